// An edge to a thing ends in its own file's copy, so it is none of those that cross a file's border.
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { connectionOf } from "./connection.ts";
import { FEEDING_KINDS } from "./edge-kinds.ts";
import { type IndexedFile, KEYS_PER_FILE } from "./model.ts";
import type { Reading } from "./reading.ts";
import { lookUp, MAX_EDGES, type Relation } from "./relations.ts";
import { selectEdges } from "./store.ts";
import { keyOfThing } from "./thing-copies.ts";

/** What these files do with variables, tables, topics and the like. */
export async function usesOfThingsIn(
  reading: Reading,
  files: readonly IndexedFile[],
  kinds: readonly EdgeKind[],
): Promise<Relation[]> {
  const edges = `(SELECT edges.* FROM json_each(?) AS file CROSS JOIN symbols
      ON symbols.id > file.value * ${KEYS_PER_FILE} AND symbols.id < (file.value + 1) * ${KEYS_PER_FILE} AND NOT symbols.parent
    CROSS JOIN edges ON target = symbols.id WHERE +edges.kind ${IN_LIST} ORDER BY target, source, edges.kind, edges.line LIMIT ?)`;
  const ids = JSON.stringify(files.map(({ id }) => id));
  return lookUp(reading, selectEdges(connectionOf(reading.catalog), edges, ids, JSON.stringify(kinds), MAX_EDGES));
}

/** What some lines declare, write or publish. */
export async function fedByLines(
  reading: Reading,
  file: IndexedFile,
  isChanged: (line: number) => boolean,
): Promise<Relation[]> {
  const feeds = (await usesOfThingsIn(reading, [file], FEEDING_KINDS)).filter(({ line }) => isChanged(line));
  const columns = feeds.filter(({ kind, target }) => kind === "declares" && target.kind === "column");
  return withoutAlteredTables(
    feeds,
    columns.map(({ target }) => keyOfThing(target)),
  );
}

/** To change one column is not to change its table for all who use that. */
export function withoutAlteredTables(relations: readonly Relation[], columnKeys: readonly string[]): Relation[] {
  const altered = new Set(columnKeys.map((key) => key.replace(/^column(:.*)\..*/, "table$1")));
  return relations.filter(({ kind, target }) => kind !== "declares" || !altered.has(keyOfThing(target)));
}
