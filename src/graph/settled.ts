// What the index knows about the places where a word is spelt.

import { groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import { definitionTag, TAGS } from "../languages/linking/settled.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { type GraphNode, type IndexedFile, keyOf, type NodeId } from "./model.ts";

/** Of one word in one file. */
export interface SettledUses {
  /** By line, a tag for the meaning of each use that the linker resolved. */
  tags: Map<number, number[]>;
  /** The functions that have a local of that name. */
  locals: [first: number, last: number][];
}

export function tagOf(node: GraphNode): number {
  return definitionTag(node.file.path, keyOf(node));
}

/** By file id. */
export function settledUses(catalog: Catalog, word: string, files: readonly IndexedFile[]): Map<number, SettledUses> {
  if (/["\\]/.test(word)) return new Map();
  const rows = connectionOf(catalog).tuples<[number, number[] | null]>(
    "file_id, names -> ?1",
    "settled WHERE file_id IN (SELECT value FROM json_each(?2))",
    `$."${word}"`,
    JSON.stringify(files.map(({ id }) => id)),
  );
  return new Map(
    rows.map(([id, entries]) => {
      const uses: SettledUses = { tags: new Map(), locals: [] };
      for (let at = 0; entries && at < entries.length; at++) {
        const entry = entries[at] as number;
        const line = Math.floor(entry / TAGS);
        if (entry < 0) uses.locals.push([-entry, -(entries[++at] as number)]);
        else if (!uses.tags.get(line)?.push(entry % TAGS)) uses.tags.set(line, [entry % TAGS]);
      }
      return [id, uses];
    }),
  );
}

/** By file id, the lines on which a resolved edge to one of these nodes is written. */
export function linesUsing(catalog: Catalog, nodes: readonly NodeId[]): Map<number, number[]> {
  const rows = connectionOf(catalog).tuples<[number, number]>(
    "file, line",
    `(SELECT DISTINCT source >> 32 AS file, line FROM edges WHERE target ${IN_LIST} AND NOT possible)`,
    JSON.stringify(nodes),
  );
  return new Map([...groupBy(rows, ([file]) => file)].map(([file, found]) => [file, found.map(([, line]) => line)]));
}

/** Why each of these files was read only in part, by path. */
export function problemsOf(catalog: Catalog, files: readonly IndexedFile[]): Map<string, string> {
  const ids = JSON.stringify(files.map(({ id }) => id));
  return new Map(connectionOf(catalog).tuples("path, problem", `files WHERE id ${IN_LIST} AND problem NOT NULL`, ids));
}
