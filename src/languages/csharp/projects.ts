// What a C# file gets from its project: global usings, and references to other projects.
import { posix } from "node:path";
import { FILE_KEY, type LinkedEdge } from "../facts.ts";
import { namespaceListing, SHAPE } from "../keys.ts";
import type { Found, Project, Resolver, SourceFile } from "../linking/model.ts";
import { exportedBy } from "../linking/names.ts";
import { folderOf, foldersAbove, nearest, repositoryOf } from "../linking/project.ts";
import { each, NOTHING } from "../linking/values.ts";
import { GLOBAL_USINGS, PROJECT_PATH } from "./names.ts";

const inFolder = (folder: string) => `csharp project in ${folder}`;
const named = (path: string) => `csharp project ${posix.basename(path).toLowerCase()}`;

export const projectListings = (path: string): string[] =>
  path.endsWith(".csproj") ? [inFolder(folderOf(path)), named(path)] : [];

export const namespaceKey = (path: string, name: string): string =>
  name === GLOBAL_USINGS ? `${name} ${repositoryOf(path)}` : name;

export function projectFolder(project: Project, path: string): string {
  return foldersAbove(path).find((folder) => project.listed(inFolder(folder)).length > 0) ?? repositoryOf(path);
}

export function throughGlobalUsings(name: string, file: SourceFile, resolver: Resolver): Found {
  const { project } = resolver;
  const paths = project.listed(namespaceListing(file.language, namespaceKey(file.path, GLOBAL_USINGS)));
  if (paths.length === 0) return undefined;
  const folder = projectFolder(project, file.path);
  const found = resolver.remember(resolver.memos, `csharp ${folder} ${name}`, () => {
    const applies = (path: string) =>
      path.endsWith(".cs")
        ? path.startsWith(`${folder}/`) && projectFolder(project, path) === folder
        : `${folder}/`.startsWith(`${folderOf(path)}/`);
    const listing = namespaceListing(file.language, namespaceKey(file.path, GLOBAL_USINGS));
    const scopes = [...project.sharing(listing, name), ...project.sharing(listing, SHAPE)];
    return each(
      scopes.filter((scope) => applies(scope.file.path)),
      (scope) => exportedBy(resolver, scope, name) ?? NOTHING,
    );
  });
  return found.length > 0 ? found : undefined;
}

export function projectEdges(file: SourceFile, { project }: Resolver): LinkedEdge[] {
  return (file.facts.manifest?.dependencies ?? []).flatMap(({ name, line }) => {
    if (!name.startsWith(PROJECT_PATH)) return [];
    const written = name.slice(PROJECT_PATH.length);
    // A path that starts with a property, or leads to a checkout of another name, is matched by its file's name.
    const toPath =
      project.file(posix.join(folderOf(file.path), written))?.path ??
      nearest(project.listed(named(written.replace(/.*\)/, ""))), file.path);
    return toPath && toPath !== file.path
      ? [{ kind: "depends_on", from: FILE_KEY, line, toPath, toKey: FILE_KEY }]
      : [];
  });
}
