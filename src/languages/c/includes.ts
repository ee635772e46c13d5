// Finds the file behind an #include without knowing the build's include paths. A specifier keeps its opening mark.
import { posix } from "node:path";
import type { Resolver, SourceFile, Value, Values } from "../linking/model.ts";
import { existingNamespace } from "../linking/names.ts";
import { folderOf, foldersAbove, nearest, repositoryOf } from "../linking/project.ts";
import { NOTHING } from "../linking/values.ts";

/** The name that a file binds its includes to. */
export const INCLUDES = "#include";
const MOST_HEADERS = 2000;

export const isHeader = (path: string): boolean => !/\.(c|cc|cpp|cxx|c\+\+|cu)$/.test(path);
export const fileListing = (path: string): string => `c file ${posix.basename(path)}`;

function included(specifier: string, file: SourceFile, { project }: Resolver): string | undefined {
  const written = specifier.slice(1);
  const isQuoted = specifier.startsWith('"');
  const named = project.listed(fileListing(written)).filter((path) => path !== file.path);
  const beside = posix.join(folderOf(file.path), written);
  if (isQuoted && named.includes(beside)) return beside;
  const ending = named.filter((path) => path.endsWith(`/${written}`));
  const isPublic = (path: string) => path.endsWith(`/include/${written}`);
  const own = ending.filter((path) => repositoryOf(path) === repositoryOf(file.path));
  // A bare <name> is mostly the system's, whatever the project has of that name.
  const fitting = own.filter((path) => isQuoted || written.includes("/") || isPublic(path));
  const above = foldersAbove(file.path).find((folder) => fitting.includes(`${folder}/${written}`));
  if (above) return `${above}/${written}`;
  return nearest(
    own.length > 0 ? fitting : ending.filter((path) => isPublic(path) && written.includes("/")),
    file.path,
  );
}

export function resolveModule(specifier: string, file: SourceFile, resolver: Resolver): Values {
  if (specifier === "") return existingNamespace(resolver, "", file) ?? NOTHING;
  const path = included(specifier, file, resolver);
  return path ? [{ kind: "module", path, language: file.language }] : NOTHING;
}

const pathSets = new WeakMap<Values, Set<string>>();

/** The file and all that it includes, directly or not. */
export function filesSeenFrom(file: SourceFile, resolver: Resolver): Set<string> {
  const { project } = resolver;
  const modules = resolver.remember(file.scope(0).memos, INCLUDES, () => {
    const found = new Map<string, Value>([[file.path, { kind: "module", path: file.path, language: file.language }]]);
    for (const path of found.keys()) {
      const scope = found.size < MOST_HEADERS ? project.exportsOf(path) : undefined;
      if (!scope) continue;
      for (const id of project.bound(scope, INCLUDES) ?? []) {
        for (const header of resolver.evaluate(scope.file, id))
          if (header.kind === "module") found.set(header.path, header);
      }
    }
    return [...found.values()];
  });
  const paths = pathSets.get(modules) ?? new Set(modules.flatMap((it) => (it.kind === "module" ? [it.path] : [])));
  pathSets.set(modules, paths);
  return paths;
}
