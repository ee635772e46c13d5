import { posix } from "node:path";
import type { Language } from "../language.ts";
import type { Resolver, SourceFile, Values } from "../linking/model.ts";
import { boundIn, lookUpName } from "../linking/names.ts";
import { folderOf } from "../linking/project.ts";
import { NOTHING, outside } from "../linking/values.ts";
import { LIBRARY_OF_PART, library } from "./library.ts";

function resolveModule(specifier: string, file: SourceFile, { project }: Resolver): Values {
  const [, scheme, name = "", inside = ""] = specifier.match(/^(\w+):([^/]*)(.*)/) ?? [];
  const manifest = scheme === "package" ? project.packageNamed(name, file) : undefined;
  if (scheme && !manifest) return outside(name);
  const path = manifest ? `${folderOf(manifest)}/lib${inside}` : posix.join(folderOf(file.path), specifier);
  return project.file(path) ? [{ kind: "module", path, language: file.language }] : NOTHING;
}

export const dart: Language = {
  name: "dart",
  extensions: [".dart"],
  manifests: /^pubspec\.yaml$/,
  reader: async (fileName) =>
    fileName === "pubspec.yaml" ? (await import("./manifest.ts")).readPubspec : (await import("./reader.ts")).readDart,
  implicitThis: true,
  extensionMembers: true,
  constructorName: "new",
  callMember: "call",
  operatorMembers: { index: "[]" },
  stringType: "String",
  library,
  resolveModule,
  // A part sees all that its library sees.
  unboundName(name, file, resolver, _, meaning) {
    const [whole] = boundIn(resolver, file.scope(0), LIBRARY_OF_PART) ?? NOTHING;
    const scope = whole?.kind === "module" ? resolver.project.exportsOf(whole.path) : undefined;
    return (
      scope && resolver.remember(scope.memos, `${meaning} ${name}`, () => lookUpName(resolver, scope, name, meaning))
    );
  },
};
