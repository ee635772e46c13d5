// Finds files by the layout that gems share, since the load path is only known at run time.
import { posix } from "node:path";
import type { Found, Resolver, SourceFile, Values } from "../linking/model.ts";
import { inNamespace } from "../linking/names.ts";
import { folderOf, nearest, repositoryOf } from "../linking/project.ts";
import { NOTHING } from "../linking/values.ts";
import { namespaceNamed } from "./members.ts";

/** `my_gem.rb` and `mygem.rb` may both hold `MyGem`. */
export const fileListing = (path: string): string =>
  `ruby file ${posix.basename(path, ".rb").replaceAll("_", "").toLowerCase()}`;

/** A specifier is "require path", "require_relative path" or "namespace name". */
export function resolveModule(specifier: string, file: SourceFile, { project }: Resolver): Values {
  const [, how, name = ""] = specifier.match(/^(\w+) (.*)/s) ?? [];
  if (how === "namespace") return [namespaceNamed(name, file)];
  const wanted = `${name.replace(/\.rb$/, "")}.rb`;
  const isOnLoadPath = (path: string) =>
    (repositoryOf(path) === repositoryOf(file.path) ? ["lib", "test", "spec"] : ["lib"]).some((folder) =>
      path.endsWith(`/${folder}/${wanted}`),
    );
  const path =
    how === "require"
      ? nearest(project.listed(fileListing(wanted)).filter(isOnLoadPath), file.path)
      : project.file(posix.join(folderOf(file.path), wanted))?.path;
  return path ? [{ kind: "module", path, language: file.language }] : NOTHING;
}

/** A constant that this repository lacks is another's, if that one is a gem of its name. */
export function constantOfGem(name: string, resolver: Resolver): Found {
  const { project } = resolver;
  const isMainFile = (path: string) =>
    folderOf(path).endsWith("/lib") &&
    project.file(`${folderOf(folderOf(path))}/${posix.basename(path, ".rb")}.gemspec`);
  const [path, rival] = project.listed(fileListing(name)).filter(isMainFile);
  const main = path && !rival ? project.file(path) : undefined;
  return main && inNamespace(resolver, namespaceNamed("", main), name, new Set());
}
