import { Meaning } from "../code.ts";
import { csharp } from "../csharp/language.ts";
import { projectFolder } from "../csharp/projects.ts";
import type { Language } from "../language.ts";
import { closest } from "../linking/conventions.ts";
import type { Resolver, SourceFile, Values } from "../linking/model.ts";
import { boundIn } from "../linking/names.ts";
import { each, isClass, NOTHING, withMeaning } from "../linking/values.ts";
import { renderedBy } from "../templates/semantics.ts";

/** A Razor file sees the namespaces of the folders above it, whose names only its project knows. */
export function typesNear(name: string, file: SourceFile, resolver: Resolver): Values {
  const project = `${projectFolder(resolver.project, file.path)}/`;
  const scopes = resolver.project
    .scopesDeclaring(name, file)
    .filter(
      (scope) =>
        scope.data.kind === "namespace" && scope.file.path.startsWith(project) && scope.file.path.endsWith(".cs"),
    );
  const nearest = closest(scopes, file.path, (scope) => scope.file.path);
  return each(nearest, (scope) => withMeaning(boundIn(resolver, scope, name) ?? NOTHING, Meaning.type)).filter(
    (type) => type.kind === "symbol" && isClass(type.symbol),
  );
}

export const razor: Language = {
  ...renderedBy(csharp),
  name: "razor",
  extensions: [".razor", ".cshtml"],
  manifests: undefined,
  reader: async () => (await import("./reader.ts")).readRazor,
  unboundName(name, file, resolver, ...rest) {
    const found = csharp.unboundName?.(name, file, resolver, ...rest) ?? typesNear(name, file, resolver);
    return found.length > 0 ? found : undefined;
  },
};
