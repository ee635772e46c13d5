// The steps that lead into and out of some ranges of lines, from line to line. They rank code, and are never listed
// as edges, so they may be bolder than those: through an operation or a topic, to overrides, and by a rare name.

import { distinct as distinctBy, groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { EDGE_KINDS } from "./edge-kinds.ts";
import { fileIdOf, KEYS_PER_FILE, type NodeId } from "./model.ts";

export interface Site {
  fileId: number;
  line: number;
}

export interface Hop {
  from: Site;
  to: Site;
  /** A `message` runs through an operation or a topic; a `use` is of a constant, a field, a type or a setting. */
  kind: "call" | "message" | "use";
  /** The operation or topic. A `use` has one when it leads to the line that declares a route. */
  via?: string;
  /** Among how many ends this one is, on the more crowded side. */
  rivals: number;
}

export interface LineRange {
  fileId: number;
  first: number;
  last: number;
}

type EdgeRow = [source: NodeId, line: number, kind: EdgeKind, target: NodeId, defined: number, name: string];

/** What has more users or meanings says nothing about any of them. */
const MAX_USERS = 24;
const MAX_MEANINGS = 3;
const SENDS: readonly EdgeKind[] = ["invokes", "publishes"];
const RECEIVES: readonly EdgeKind[] = ["handles", "subscribes"];

/** The OFFSET keeps SQLite from flattening this, and so from parsing a range's JSON anew for each row of its file. */
const RANGES = `(SELECT (value ->> 0) * ${KEYS_PER_FILE} AS low, value ->> 1 AS first, value ->> 2 AS last
  FROM json_each(?) LIMIT -1 OFFSET 0) AS range`;
const inRange = (id: string, line: string) =>
  `${id} >= low AND ${id} < low + ${KEYS_PER_FILE} AND ${line} BETWEEN first AND last`;
const EDGE = "edges.source, edges.line, edges.kind, edges.target, coalesce(symbols.line, 1), symbols.qualified_name";
const usersOf = (table: string, condition: string) =>
  `(SELECT count(*) FROM (SELECT 1 FROM ${table} WHERE ${condition} LIMIT ${MAX_USERS + 1}))`;

/** Both ends of a hop may lie in a hidden repository. */
export function hopsAround(catalog: Catalog, ranges: readonly LineRange[]): Hop[] {
  const where = JSON.stringify(ranges.map(({ fileId, first, last }) => [fileId, first, last]));
  const leaving = rows<EdgeRow>(
    catalog,
    EDGE,
    `${RANGES} CROSS JOIN edges ON ${inRange("source", "edges.line")} LEFT JOIN symbols ON symbols.id = target`,
    where,
  );
  const entering = rows<EdgeRow>(
    catalog,
    EDGE,
    `${RANGES} CROSS JOIN symbols ON ${inRange("id", "symbols.line")}
       AND ${usersOf("edges", "target = symbols.id")} <= ${MAX_USERS} CROSS JOIN edges ON target = symbols.id`,
    where,
  );
  const edges = [...new Map([...leaving, ...entering].map((row) => [row.join(), row])).values()];
  return [
    ...directHops(catalog, edges),
    ...overrideHops(catalog, edges),
    ...sharedHops(catalog, edges),
    ...hopsByName(catalog, where),
  ];
}

function directHops(catalog: Catalog, edges: readonly EdgeRow[]): Hop[] {
  const direct = edges.filter(([, , kind]) => EDGE_KINDS[kind].ties && kind !== "imports" && kind !== "depends_on");
  const users = new Map(
    rows<[NodeId, number]>(
      catalog,
      `value, ${usersOf("edges", "target = value AND kind != 'imports'")}`,
      "json_each(?)",
      JSON.stringify([...new Set(direct.map((row) => row[3]))]),
    ),
  );
  return direct.map(([source, line, kind, target, defined]) => ({
    from: siteOf(source, line),
    to: siteOf(target, defined),
    kind: kind === "calls" ? "call" : "use",
    rivals: users.get(target) ?? 1,
  }));
}

/** A call of a base's method runs its overrides. */
function overrideHops(catalog: Catalog, edges: readonly EdgeRow[]): Hop[] {
  const bases = edges.filter(([, , kind]) => kind === "calls" || kind === "overrides").map((row) => row[3]);
  const around = rows<EdgeRow>(
    catalog,
    EDGE,
    `edges JOIN symbols ON symbols.id = target WHERE edges.kind IN ('calls', 'overrides') AND target IN (
       SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM edges WHERE target = value AND kind = 'overrides')
         AND ${usersOf("edges", "target = value AND kind = 'calls'")} <= ${MAX_USERS})`,
    JSON.stringify([...new Set(bases)]),
  );
  return [...groupBy(around, (row) => String(row[3])).values()].flatMap((group) =>
    between(sitesOf(group, ["calls"]), sitesOf(group, ["overrides"]), { kind: "call" }),
  );
}

/** Through what has a name and no one place: from sender to receiver, and from a use to the declaration. */
function sharedHops(catalog: Catalog, edges: readonly EdgeRow[]): Hop[] {
  const shared = edges.filter(([, , kind]) => !EDGE_KINDS[kind].ties && kind !== "overrides");
  const around = rows<EdgeRow>(
    catalog,
    EDGE,
    `symbols AS asked CROSS JOIN symbols ON symbols.name = asked.name COLLATE NOCASE AND symbols.kind = asked.kind
       AND symbols.qualified_name = asked.qualified_name CROSS JOIN edges ON target = symbols.id
     WHERE asked.id ${IN_LIST}`,
    JSON.stringify([...new Map(shared.map((row) => [row[5], row[3]])).values()]),
  );
  return [...groupBy(around, (row) => row[5])].flatMap(([via, group]) => {
    const senders = sitesOf(group, SENDS);
    const routes = group.filter(([, , kind]) => kind === "handles").map((row) => siteOf(row[3], row[4]));
    return [
      ...between(senders, sitesOf(group, RECEIVES), { kind: "message", via }),
      ...between(senders, distinct(routes), { kind: "use", via }),
      ...between(sitesOf(group, ["handles"]), distinct(routes), { kind: "use", via }),
      ...between(sitesOf(group, ["reads", "writes"]), sitesOf(group, ["declares"]), { kind: "use" }),
    ];
  });
}

/** An unresolved call most likely means one of the few functions of its name. */
function hopsByName(catalog: Catalog, where: string): Hop[] {
  const meanings = (table: string) => usersOf("symbols AS other", `other.name = ${table}.name COLLATE NOCASE`);
  const columns = `unresolved.source, unresolved.line, symbols.id, symbols.line, ${meanings("symbols")},
    ${usersOf("unresolved AS other", "other.name = symbols.name")}`;
  // Tested before the join, or a common name would be counted again for each of its meanings.
  const isRare = (table: string) => `${meanings(table)} <= ${MAX_MEANINGS}`;
  const isFunction = "symbols.kind IN ('function', 'method')";
  const found = [
    `unresolved ON ${inRange("source", "unresolved.line")} AND ${isRare("unresolved")} CROSS JOIN symbols
       ON symbols.name = unresolved.name COLLATE NOCASE AND ${isFunction}`,
    `symbols ON ${inRange("id", "symbols.line")} AND ${isFunction} AND ${isRare("symbols")}
       AND ${usersOf("unresolved", "name = symbols.name")} <= ${MAX_USERS}
       CROSS JOIN unresolved ON unresolved.name = symbols.name`,
  ].flatMap((join) =>
    rows<[NodeId, number, NodeId, number, number, number]>(catalog, columns, `${RANGES} CROSS JOIN ${join}`, where),
  );
  return found.map(([source, line, target, defined, count, users]) => ({
    from: siteOf(source, line),
    to: siteOf(target, defined),
    kind: "call",
    rivals: count * users,
  }));
}

function between(starts: readonly Site[], ends: readonly Site[], traits: Pick<Hop, "kind" | "via">): Hop[] {
  const rivals = Math.max(starts.length, ends.length);
  if (Math.min(starts.length, ends.length) > MAX_MEANINGS && rivals > MAX_USERS) return [];
  return starts.flatMap((from) => ends.map((to) => ({ from, to, rivals, ...traits })));
}

function sitesOf(edges: readonly EdgeRow[], kinds: readonly EdgeKind[]): Site[] {
  return distinct(edges.filter(([, , kind]) => kinds.includes(kind)).map(([source, line]) => siteOf(source, line)));
}

function siteOf(node: NodeId, line: number): Site {
  return { fileId: fileIdOf(node), line };
}

function distinct(sites: readonly Site[]): Site[] {
  return distinctBy(sites, ({ fileId, line }) => `${fileId} ${line}`);
}

function rows<Row extends unknown[]>(catalog: Catalog, columns: string, from: string, value: string): Row[] {
  return connectionOf(catalog).tuples<Row>(columns, from, value);
}
