import path from "node:path";
import { groupBy } from "../base/collections.ts";
import type { Catalog } from "../graph/catalog.ts";
import { connectionOf } from "../graph/connection.ts";
import { isUnder } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { type Excerpt, oneLineOf } from "./pages/excerpt.ts";
import { readPage } from "./pages/read.ts";
import { pathNamed } from "./paths.ts";
import { selfAndAncestors } from "./rows.ts";
import { findPage, mayDescribe, shelvesOf, WORKSPACE } from "./shelves/find.ts";

export interface ModuleEntry {
  moduleId: string;
  summary: string;
  /** Where the summary comes from: its basis, tier and evidence. */
  origin?: Excerpt;
  files: number;
  children: number;
  /** The most used first. */
  dependsOn: string[];
}

interface Tree {
  ids: ReadonlySet<string>;
  /** By the nearest module above; those at the top are under WORKSPACE. */
  children: ReadonlyMap<string, string[]>;
}

const MAX_TREES = 8;
const trees = new Map<string, Tree>();

/** The modules of the code, and the folders that have a page. */
export function moduleTree(reading: Reading): Tree {
  const { catalog } = reading;
  const key = JSON.stringify([catalog.identity, catalog.generation, [...catalog.hidden]]);
  const known = trees.get(key);
  if (known) return known;

  const withPages = shelvesOf(reading).flatMap((shelf) =>
    catalog
      .pathsStarting(shelf.prefix)
      .filter((file) => /\/index\.md$/i.test(file))
      .map((file) => path.posix.dirname(file.slice(shelf.prefix.length)))
      .filter((id) => id !== WORKSPACE && mayDescribe(reading, shelf, id)),
  );
  const mayBeAboutHidden = (id: string) => catalog.hidden.size > 0 && !catalog.repoOf(id);
  const ids = new Set([
    ...catalog.repos.map(({ name }) => name),
    ...withPages.filter((id) => !mayBeAboutHidden(id) || findPage(reading, id).page),
  ]);
  const parentOf = (id: string) => selfAndAncestors(id).find((above) => above !== id && ids.has(above)) ?? WORKSPACE;
  const tree = { ids, children: groupBy([...ids].sort(), parentOf) };
  if (trees.size >= MAX_TREES) trees.clear();
  trees.set(key, tree);
  return tree;
}

/** The nearest modules below a module or folder; without one, the repositories and the pages at the top. */
export function childrenOf(reading: Reading, parent = WORKSPACE): string[] {
  const { ids, children } = moduleTree(reading);
  if (ids.has(parent) || parent === WORKSPACE) return children.get(parent) ?? [];
  return (children.get(moduleOf(reading, parent) ?? WORKSPACE) ?? []).filter((id) => isUnder(parent, id));
}

export function listModules(reading: Reading, parent?: string): ModuleEntry[] {
  return childrenOf(reading, parent).map((moduleId) => describeModule(reading, moduleId));
}

export function describeModule(reading: Reading, moduleId: string): ModuleEntry {
  const { catalog } = reading;
  const page = readPage(reading, moduleId);
  const origin = page && oneLineOf(reading, page);
  const [dependencies = "[]"] = connectionOf(catalog).column<string>(
    "SELECT depends_on FROM modules WHERE id = ?",
    moduleId,
  );
  return {
    moduleId,
    summary: origin?.lines[0] ?? "",
    origin,
    files: codeOf(catalog, moduleId, page?.sources).reduce((sum, code) => sum + countFiles(catalog, code), 0),
    children: childrenOf(reading, moduleId).length,
    dependsOn: (JSON.parse(dependencies) as string[]).filter((id) => catalog.isVisible(id)),
  };
}

/** The innermost module that holds a path. */
export function moduleOf(reading: Reading, file: string): string | undefined {
  const { ids } = moduleTree(reading);
  return selfAndAncestors(file).find((folder) => ids.has(folder));
}

/** The modules that match no repository, and whose page's `source` holds one of these paths. */
export function pagesAbout(reading: Reading, paths: readonly string[]): string[] {
  const { catalog } = reading;
  return [...moduleTree(reading).ids]
    .filter((id) => !catalog.repoOf(id))
    .filter((id) => {
      const code = codeOf(catalog, id, findPage(reading, id).page?.fields.source);
      return code.some((folder) => paths.some((file) => isUnder(folder, file)));
    })
    .sort();
}

/** The folders and files that a page is about. */
export function codeOf(catalog: Catalog, moduleId: string, sources: readonly string[] = []): string[] {
  if (catalog.repoOf(moduleId)?.kind === "repository" && catalog.hasFolder(moduleId)) return [moduleId];
  return sources.flatMap((source) => pathNamed(catalog, source, catalog.repoOf(moduleId)?.name));
}

function countFiles(catalog: Catalog, code: string): number {
  return catalog.countUnder(code) || Number(catalog.file(code) !== undefined);
}
