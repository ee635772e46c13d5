// What files do with operations and things, and where control goes from a definition: for pages.

import { groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { IN_PROCESS, TENTATIVE } from "../wiring/findings.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import type { Message } from "./dependencies.ts";
import { kindsThat } from "./edge-kinds.ts";
import { compareText, type GraphNode, type IndexedFile, inFile, isThing, type NodeId } from "./model.ts";
import { perCatalog } from "./per-catalog.ts";
import { selectEdges } from "./store.ts";
import { copiesOf } from "./targets/operations.ts";
import { copiesOfThing } from "./thing-copies.ts";
import { patternsHearing } from "./topic-patterns.ts";

/** A certain edge between a definition and an operation or a thing. */
export interface WiredUse {
  kind: EdgeKind;
  user: GraphNode;
  thing: GraphNode;
}

export interface Step {
  kind: EdgeKind;
  line: number;
  target: GraphNode;
}

const WIRED_KINDS = JSON.stringify(kindsThat(({ ties, shown }) => shown && !ties));
const STEP_KINDS = ["calls", "invokes", "publishes", "reads", "writes"] satisfies EdgeKind[];
/** What this many definitions call is plumbing, such as a logger. */
const PLUMBING_USES = 25;
const FILES = `json_each(?) AS file CROSS JOIN edges ON ${inFile("source", "file.value")}`;
/** A statement that a constant holds runs where the constant is used. */
const THROUGH_CONSTANTS = `CROSS JOIN symbols AS holder ON holder.id = edges.target
  CROSS JOIN edges AS held ON held.source = holder.id CROSS JOIN symbols AS thing ON thing.id = held.target
  WHERE NOT edges.possible AND +edges.kind = 'references' AND holder.kind IN ('constant', 'variable', 'field')
    AND NOT held.possible AND +held.kind IN ('reads', 'writes') AND thing.kind = 'table'`;
const idsOf = (files: readonly IndexedFile[]) => JSON.stringify(files.map(({ id }) => id));

/** Those that are written in these files, by file and line. A handler that is only named there counts as the user. */
export function wiredUses(catalog: Catalog, files: readonly IndexedFile[]): WiredUse[] {
  const condition = `WHERE NOT possible AND (+kind ${IN_LIST} OR +kind IN ('delivered_to', 'mapped_to'))`;
  const edges = selectEdges(connectionOf(catalog), `${FILES} ${condition}`, idsOf(files), WIRED_KINDS);
  const nodes = catalog.nodes(edges.flatMap(({ source, target }) => [source, target]));
  return edges
    .flatMap(({ source, target, kind, line }) => {
      const from = nodes.get(source);
      const to = nodes.get(target);
      return from && to && to.signature !== TENTATIVE && from.signature !== TENTATIVE ? { from, to, kind, line } : [];
    })
    .sort(
      (a, b) =>
        compareText(a.from.file.path, b.from.file.path) ||
        a.line - b.line ||
        compareText(
          a.to.qualifiedName + a.kind + a.from.qualifiedName,
          b.to.qualifiedName + b.kind + b.from.qualifiedName,
        ),
    )
    .map(({ from, to, kind }) =>
      isThing(from)
        ? { kind: kind === "delivered_to" ? "subscribes" : kind, user: to, thing: from }
        : { kind, user: from, thing: to },
    );
}

/** For each of these files, what its definitions call, in order. It changes whenever a flow through them would. */
export function callsIn(
  catalog: Catalog,
  files: readonly IndexedFile[],
): Map<number, [source: NodeId, target: NodeId][]> {
  const rows = connectionOf(catalog).tuples<[number, NodeId, NodeId]>(
    "file, source, target",
    `(SELECT file.value AS file, source, target, line FROM ${FILES}
      WHERE NOT possible AND (+kind ${IN_LIST} OR +kind = 'overrides')
      UNION ALL SELECT file.value, edges.source, held.target, edges.line FROM json_each(?) AS file
        CROSS JOIN edges ON ${inFile("edges.source", "file.value")} ${THROUGH_CONSTANTS}
      ORDER BY 2, 4, 3)`,
    idsOf(files),
    JSON.stringify(STEP_KINDS),
    idsOf(files),
  );
  const byFile = groupBy(rows, ([file]) => file);
  return new Map([...byFile].map(([file, own]) => [file, own.map(([, source, target]) => [source, target])]));
}

/**
 * What a definition calls, sends, reads and writes, in the order of its lines and without plumbing. The functions inside
 * it count as it.
 */
export function stepsFrom(catalog: Catalog, node: GraphNode, alsoBy: readonly EdgeKind[] = []): Step[] {
  const edges = selectEdges(
    connectionOf(catalog),
    `edges WHERE ${inFile("source", "?1")} AND line BETWEEN ?2 AND ?3 AND NOT possible
       AND +kind IN (SELECT value FROM json_each(?4))`,
    node.file.id,
    node.line,
    node.lastLine,
    JSON.stringify([...STEP_KINDS, ...alsoBy]),
  );
  const held = connectionOf(catalog).tuples<[EdgeKind, number, NodeId]>(
    "held.kind, edges.line, held.target",
    `edges ${THROUGH_CONSTANTS} AND ${inFile("edges.source", "?1")} AND edges.line BETWEEN ?2 AND ?3`,
    node.file.id,
    node.line,
    node.lastLine,
  );
  const steps = [...edges, ...held.map(([kind, line, target]) => ({ kind, line, target }))];
  const nodes = catalog.nodes(steps.map(({ target }) => target));
  const uses = catalog.useCounts([...nodes.keys()]);
  return steps
    .filter(({ kind, target }) => kind !== "calls" || (uses.get(target) ?? 0) < PLUMBING_USES)
    .flatMap(({ kind, line, target }) =>
      nodes.has(target) ? { kind, line, target: nodes.get(target) as GraphNode } : [],
    )
    .sort((a, b) => a.line - b.line || compareText(a.target.qualifiedName + a.kind, b.target.qualifiedName + b.kind));
}

/** The definitions of the project's own code that handle an operation, get a topic's messages or override a method. */
export function receiversOf(catalog: Catalog, node: GraphNode): GraphNode[] {
  const db = connectionOf(catalog);
  const copies = copiesOf(catalog, node);
  const ids = JSON.stringify([...copies, ...patternsHearing(catalog, copies)].map(({ id }) => id));
  const receivers = db.column<NodeId>(
    `SELECT source FROM edges WHERE target IN (SELECT value FROM json_each(?1)) AND NOT possible
       AND kind IN ('handles', 'subscribes', 'overrides')
     UNION SELECT target FROM edges WHERE source IN (SELECT value FROM json_each(?1)) AND +kind = 'delivered_to'`,
    ids,
  );
  return [...catalog.nodes(receivers).values()]
    .filter(({ file }) => file.role === "own")
    .sort((a, b) => compareText(a.file.path, b.file.path) || a.line - b.line);
}

/** What a call runs. A method with one override is an interface before its only implementation. */
export function calleeOf(catalog: Catalog, called: GraphNode): GraphNode {
  const [only, rival] = called.kind === "method" ? receiversOf(catalog, called) : [];
  return only && !rival ? only : called;
}

/** From each file that publishes on a topic to each that subscribes to it, other than within a process. */
export const notices = perCatalog((catalog): Message[] => {
  const nodes = catalog.thingsStarting("topic:");
  const rows = connectionOf(catalog).tuples<[NodeId, EdgeKind]>(
    "target, kind",
    `edges WHERE target ${IN_LIST} AND kind IN ('publishes', 'subscribes') AND NOT possible`,
    JSON.stringify(nodes.map(({ id }) => id)),
  );
  const uses = new Set(rows.map(String));
  const topics = new Set(nodes.map((node) => copiesOfThing(catalog, node)));
  return [...topics].flatMap((copies) => {
    const all = [...copies, ...patternsHearing(catalog, copies)];
    const doing = (kind: EdgeKind) =>
      all.filter(
        ({ id, file, signature }) => signature !== IN_PROCESS && file.role === "own" && uses.has(`${id},${kind}`),
      );
    const receivers = doing("subscribes");
    return doing("publishes").flatMap(({ file, qualifiedName }) =>
      receivers.map((other): Message => [file, other.file, qualifiedName]),
    );
  });
});

/** The definitions that these files say a framework calls, each with the id of the file that says so. */
export function entriesIn(
  catalog: Catalog,
  files: readonly IndexedFile[],
): [file: number, node: GraphNode, how: string][] {
  const rows = connectionOf(catalog).tuples<[number, NodeId, string]>(
    "file_id, symbol, how",
    `framework_calls WHERE file_id ${IN_LIST}`,
    idsOf(files),
  );
  const nodes = catalog.nodes(rows.map(([, symbol]) => symbol));
  return rows
    .flatMap(([file, symbol, how]): [number, GraphNode, string][] =>
      nodes.has(symbol) ? [[file, nodes.get(symbol) as GraphNode, how]] : [],
    )
    .sort(
      ([, a, x], [, b, y]) =>
        compareText(a.file.path, b.file.path) || compareText(a.qualifiedName + x, b.qualifiedName + y),
    );
}
