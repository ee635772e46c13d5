// Only the build knows a target's files, so a repository is one namespace, and the nearest of two namesakes counts.
import type { Arguments, Resolver, SourceFile, Values } from "../linking/model.ts";
import { nearest, repositoryOf } from "../linking/project.ts";
import { NOTHING } from "../linking/values.ts";

/** The name that a file binds its imports to. */
export const IMPORTS = "import()";
const moduleListing = (name: string): string => `swift module ${name}`;

export function moduleListings(path: string): string[] {
  const [, target] = path.match(/\/Sources\/([^/]+)\//) ?? path.match(/^([^/]+)\/(?:Sources?|\1)\//) ?? [];
  return target ? [moduleListing(target)] : [];
}

/** "Name" is a file that stands for the module, and "Name.*" what the module's repository declares. */
export function resolveModule(specifier: string, file: SourceFile, { project }: Resolver): Values {
  const paths = project.listed(moduleListing(specifier.replace(".*", "")));
  const repositories = [...new Set(paths.map((path) => `${repositoryOf(path)}/`))];
  const repository = nearest(repositories, file.path);
  const path = repository && paths.find((other) => other.startsWith(repository));
  if (!path) return NOTHING;
  if (specifier.endsWith(".*")) return [{ kind: "namespace", key: repositoryOf(path), viewer: file }];
  return [{ kind: "module", path, language: file.language }];
}

/** An extension in another repository counts only where that one is imported. */
export function reachableCallees(callees: Values, { file }: Arguments, resolver: Resolver): Values {
  const imported = (file.scope(0).bindings.get(IMPORTS) ?? []).flatMap((id) => resolver.evaluate(file, id));
  return callees.filter((callee) => {
    if (callee.kind !== "symbol") return true;
    const home = repositoryOf(callee.symbol.file.path);
    const isOnOwnType = callee.receiver?.kind === "instance" && repositoryOf(callee.receiver.symbol.file.path) === home;
    return (
      home === repositoryOf(file.path) ||
      isOnOwnType ||
      imported.some((it) => it.kind === "namespace" && it.key === home)
    );
  });
}
