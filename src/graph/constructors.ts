import { IN_LIST } from "../base/sqlite.ts";
import { connectionOf } from "./connection.ts";
import { fileIdOf, type GraphNode, type NodeId } from "./model.ts";
import type { Reading } from "./reading.ts";
import { MAX_EDGES } from "./relations.ts";

const MAX_HEIR_DEPTH = 10;

/**
 * The classes whose construction runs one of these constructors: its own class, and heirs that define none.
 * Where a class has several, the language's overloads have already said which is called.
 */
export async function classesBuiltBy(reading: Reading, nodes: readonly GraphNode[]): Promise<NodeId[]> {
  const asked = new Set(nodes.map(({ id }) => id));
  const owners = nodes.flatMap(({ kind, parent }) => (kind === "constructor" && !asked.has(parent) ? parent : []));
  const classes = new Set(withConstructors(reading, owners, 1));
  let level = [...classes];
  for (let depth = 0; level.length > 0 && depth < MAX_HEIR_DEPTH; depth++) {
    const heirs = (await reading.graph.edges(level, "in", ["extends"], MAX_EDGES)).map(({ source }) => source);
    level = withConstructors(reading, heirs, 0).filter((id) => !classes.has(id) && classes.add(id));
  }
  return [...classes];
}

function withConstructors({ catalog }: Reading, classes: readonly NodeId[], count: number): NodeId[] {
  if (classes.length === 0) return [];
  const parents = connectionOf(catalog).column<NodeId>(
    `SELECT symbols.parent FROM json_each(?) AS file CROSS JOIN symbols
       ON symbols.id > file.value << 32 AND symbols.id < (file.value + 1) << 32
     WHERE kind = 'constructor' AND symbols.parent ${IN_LIST}`,
    JSON.stringify([...new Set(classes.map(fileIdOf))]),
    JSON.stringify(classes),
  );
  const counts = new Map<NodeId, number>();
  for (const parent of parents) counts.set(parent, (counts.get(parent) ?? 0) + 1);
  return classes.filter((id) => (counts.get(id) ?? 0) === count);
}
