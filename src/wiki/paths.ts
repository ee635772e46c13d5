import path from "node:path";
import type { Catalog } from "../graph/catalog.ts";
import { connectionOf } from "../graph/connection.ts";
import { isUnder, repoNameOf } from "../graph/model.ts";

/** The files or folders that a path in a text may mean. What `repo` holds comes before what the others hold. */
export function pathNamed(catalog: Catalog, written: string, repo?: string): string[] {
  const name = written
    .replaceAll("\\", "/")
    .replace(/^(?:\.{0,2}\/)+|[:#][^/]*$|\/[^/]*\*.*$|\/+$/g, "")
    .trim();
  if (name === "" || name === ".") return repo ? [repo] : [];
  const exists = (candidate: string) =>
    catalog.repoOf(candidate)?.kind === "repository" && (catalog.hasFolder(candidate) || catalog.file(candidate));
  const direct = [...(repo ? [`${repo}/${name}`] : []), name].find(exists);
  if (direct) return [direct];

  const files = catalog
    .filesWithStem([path.posix.parse(name).name, path.posix.basename(name)])
    .filter(({ source }) => source === "code" || source === "docs")
    .map((file) => file.path)
    .filter((file) => file.endsWith(`/${name}`) || file.replace(/\.\w+$/, "").endsWith(`/${name}`));
  const folders = connectionOf(catalog).column<string>(
    "SELECT folder FROM folder_digests WHERE substr(folder, -length(?1)) = ?1",
    `/${name}`,
  );
  const elsewhere = repo ? [] : catalog.repos.map((other) => `${other.name}/${name}`).filter(exists);
  const found = [...new Set([...files, ...folders, ...elsewhere])].filter((other) => catalog.isVisible(other)).sort();
  return preferring(repo, found, (other) => other);
}

/**
 * The files that a citation may mean on a page about these folders and files. Its own come first, so that
 * `response.py` is not taken for a namesake elsewhere.
 */
export function filesCited(catalog: Catalog, scope: readonly string[], written: string): string[] {
  if (catalog.file(written)) return [written];
  const name = written.replaceAll("\\", "/");
  const beside = scope.map((folder) => path.posix.join(folder, name)).filter((file) => catalog.file(file));
  const inside = catalog
    .filesWithStem([path.posix.parse(name).name])
    .map((file) => file.path)
    .filter((file) => file.endsWith(`/${name}`) && scope.some((folder) => isUnder(folder, file)));
  const found = [beside, inside].find(({ length }) => length > 0);
  return found ? [...new Set(found)].sort() : pathNamed(catalog, written, scope[0] && repoNameOf(scope[0]));
}

/** The items in this repository, if there are any, and else all. */
export function preferring<Item>(repo: string | undefined, items: Item[], pathOf: (item: Item) => string): Item[] {
  const near = repo ? items.filter((item) => isUnder(repo, pathOf(item))) : [];
  return near.length > 0 ? near : items;
}
