// Which definition a bare name on a page means. It is told from the code that the text is about, never guessed.
import { distinct } from "../../base/collections.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { fileDependencies } from "../../graph/dependencies.ts";
import { type GraphNode, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { symbolsCalled, withoutBorrowed } from "../../graph/targets/symbols.ts";
import { mostUsed } from "../../wiki/facts/digest.ts";
import { loadOutline, type Outline } from "../../wiki/facts/outline.ts";

/** Of a name as common as `get`, nobody's use tells which one is meant. */
const MAX_TRACED = 20;

const outlines = new WeakMap<Catalog, Map<string, Outline>>();

/** The file whose definition a page of facts names when it says what a folder defines. */
function listedFile(reading: Reading, folder: string, name: string): string | undefined {
  const repo = repoNameOf(folder);
  const byRepo = outlines.get(reading.catalog) ?? new Map<string, Outline>();
  const outline = byRepo.get(repo) ?? loadOutline(reading, repo);
  outlines.set(reading.catalog, byRepo.set(repo, outline));
  const listed = mostUsed(outline.digestsUnder(folder).flatMap(({ exports }) => exports));
  return listed.find((one) => one.name === name)?.path;
}

/** Overloads count as one. */
function definitionsOf(catalog: Catalog, name: string): GraphNode[] {
  const named = withoutBorrowed(symbolsCalled(catalog, name), ({ file }) => file.role);
  return distinct(named, ({ file, qualifiedName }) => `${file.id} ${qualifiedName}`);
}

function preferring(nodes: GraphNode[], test: (node: GraphNode) => boolean): GraphNode[] {
  return nodes.some(test) ? nodes.filter(test) : nodes;
}

/**
 * What the first of these files and folders that defines or uses the name means by it.
 * Several where even that leaves a choice, and none where nothing ties the name to them.
 */
export function meaningsOf(reading: Reading, name: string, places: readonly string[], isFact: boolean): GraphNode[] {
  const { catalog } = reading;
  const all = definitionsOf(catalog, name);
  const traced = all.length <= MAX_TRACED ? all : [];
  for (const place of places) {
    const defined = all.filter(({ file }) => file.path === place || (file.role === "own" && isUnder(place, file.path)));
    const isUsedThere = ({ file }: GraphNode) =>
      fileDependencies(catalog, [file], "in").some(([user]) => isUnder(place, user.path));
    const near = defined.length > 0 ? defined : traced.filter((node) => node.exported && isUsedThere(node));
    const found = preferring(near, ({ qualifiedName }) => qualifiedName === name);
    const listed = isFact && found.length > 1 ? listedFile(reading, place, name) : undefined;
    if (found.length > 0) return preferring(found, ({ file }) => file.path === listed);
  }
  return [];
}
