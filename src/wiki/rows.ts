import type { Database, SqlValue } from "../base/sqlite.ts";

/** The values of a query's column `value`, handed over as one JSON text: the driver is slow with many rows. */
export function valuesOf<Value>(db: Database, query: string, ...values: SqlValue[]): Value[] {
  return JSON.parse(db.column<string>(`SELECT json_group_array(value) FROM (${query})`, ...values)[0] ?? "[]");
}

/** The same for several columns, each row as an array. `from` is all that follows FROM. */
export function tuplesOf<Tuple>(db: Database, columns: string, from: string, ...values: SqlValue[]): Tuple[] {
  const [json = "[]"] = db.column<string>(`SELECT json_group_array(json_array(${columns})) FROM ${from}`, ...values);
  return JSON.parse(json);
}

export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** An order of texts that is the same in every locale. */
export function byText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** A path or module id, then each folder above it. */
export function selfAndAncestors(id: string): string[] {
  const segments = id.split("/");
  return segments.map((_, dropped) => segments.slice(0, segments.length - dropped).join("/"));
}

/** The sum of each name's weights, the largest first. */
export function totalsOf(weighted: readonly (readonly [string, number])[]): [string, number][] {
  const totals = new Map<string, number>();
  for (const [name, weight] of weighted) totals.set(name, (totals.get(name) ?? 0) + weight);
  return [...totals].sort(([a, x], [b, y]) => y - x || byText(a, b));
}
