// Who depends on whom: the one answer that pages, packs and the map share.

import { groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { declaredLinks } from "./declared-links.ts";
import { kindsThat } from "./edge-kinds.ts";
import {
  type Edge,
  type GraphNode,
  type IndexedFile,
  inFile,
  isUnder,
  type NodeId,
  pathRange,
  type Repo,
  repoNameOf,
} from "./model.ts";
import { perGeneration } from "./per-catalog.ts";
import type { Reading } from "./reading.ts";
import { serviceOf, serviceTies } from "./services.ts";
import { type Direction, selectEdges } from "./store.ts";
import { groupOperations } from "./targets/operations.ts";

export type Dependency = [user: IndexedFile, used: IndexedFile];

const TYING_KINDS = JSON.stringify(kindsThat(({ ties }) => ties));
const DEPENDED_ON = new Set(["own", "data", "generated"]);

/** The pairs of files with a resolved use between them, whose user ("out") or used file ("in") is among these. */
export function fileDependencies(catalog: Catalog, files: readonly IndexedFile[], direction: Direction): Dependency[] {
  const pairs = connectionOf(catalog).tuples<[number, number]>(
    "user, used",
    `(SELECT DISTINCT source >> 32 AS user, target >> 32 AS used FROM json_each(?) AS file
      CROSS JOIN edges ON ${inFile(direction === "out" ? "source" : "target", "file.value")}
      WHERE NOT possible AND +kind ${IN_LIST}) WHERE user != used`,
    JSON.stringify(files.map(({ id }) => id)),
    TYING_KINDS,
  );
  const asked = new Set(files.map(({ id }) => id));
  catalog.filesById(pairs.flat());
  return pairs.flatMap(([from, to]): Dependency[] => {
    const user = catalog.fileById(from);
    const used = catalog.fileById(to);
    return user && used && (asked.has(to) || DEPENDED_ON.has(used.role)) ? [[user, used]] : [];
  });
}

/** A dependency over a network. `via` is its operation or topic, and empty where only an address shows it. */
export type Message = [sender: IndexedFile, receiver: IndexedFile, via: string];

export interface ServiceCalls {
  /** The files that handle each operation. The copies of a definition count as one operation. */
  handlers: IndexedFile[][];
  /** From the file that calls an operation to the file that handles it, wherever the definition lies; and between
   * services of which one has the other's address. */
  calls: Message[];
}

export const serviceCalls = perGeneration((catalog): ServiceCalls => {
  const operations = groupOperations(catalog, catalog.operations());
  const filesBy = (kind: EdgeKind) => {
    const rows = connectionOf(catalog).tuples<[NodeId, number]>(
      "target, source >> 32",
      `symbols INDEXED BY operations CROSS JOIN edges ON target = symbols.id
       WHERE symbols.kind = 'operation' AND edges.kind = ? AND NOT possible`,
      kind,
    );
    const byOperation = groupBy(rows, ([operation]) => operation);
    catalog.filesById(rows.map(([, file]) => file));
    return operations.map((copies) =>
      catalog
        .filesById(copies.flatMap(({ id }) => byOperation.get(id) ?? []).map(([, file]) => file))
        .filter(({ role }) => role === "own"),
    );
  };
  const handlers = filesBy("handles");
  const isOneService = (files: IndexedFile[]) => new Set(files.map(({ path }) => serviceOf(catalog, path))).size === 1;
  const called = filesBy("invokes").flatMap((clients, operation) => {
    // A call of what several services implement, such as a health check, does not say which it goes to.
    const servers = isOneService(handlers[operation] ?? []) ? (handlers[operation] ?? []) : [];
    const via = operations[operation]?.[0]?.qualifiedName ?? "";
    return clients.flatMap((client) => servers.map((server): Message => [client, server, via]));
  });
  const inside = (service: string) => catalog.topmostFiles(service, 1)[0];
  const tied = serviceTies(catalog).flatMap(([path, from, to]): Message[] => {
    const user = serviceOf(catalog, path) === from ? catalog.file(path) : inside(from);
    const used = inside(to);
    return user && used && user.role !== "example" ? [[user, used, ""]] : [];
  });
  return { handlers, calls: [...called, ...tied] };
});

/** A repository and those that use it: by a manifest, a resolved name, a call over a network or an entry of `links`. */
export function reposUsing(reading: Reading, name: string): Set<string> {
  const { catalog } = reading;
  if (catalog.repos.length === 1) return new Set([name]);
  const byCode = connectionOf(catalog).column<string>(
    `SELECT name FROM repos WHERE id IN
       (SELECT files.repo_id FROM repo_uses CROSS JOIN files ON files.id = file_id WHERE used = ?)`,
    name,
  );
  const links = [
    ...declaredLinks(reading).map(({ from, to }) => [from, to]),
    ...serviceCalls(catalog).calls.map(([user, used]) => [user.path, used.path]),
  ];
  return new Set([
    name,
    ...byCode,
    ...links.flatMap(([from = "", to = ""]) => (isUnder(name, to) ? repoNameOf(from) : [])),
  ]);
}

/** The files of a repository that changed after a generation, each with the nodes of other files that it uses. */
export function usesSince(catalog: Catalog, repo: Repo, generation?: number): [path: string, used: NodeId[]][] {
  return connectionOf(catalog).tuples(
    `path, json((SELECT json_group_array(DISTINCT target) FROM edges
       WHERE ${inFile("source", "files.id")} AND NOT possible AND target >> 32 != files.id))`,
    `files ${generation === undefined ? "" : "INDEXED BY files_by_generation"} WHERE generation > ? AND path > ? AND path < ?`,
    generation ?? -1,
    ...pathRange(repo.name),
  );
}

/** The edges that start in these files, from the index itself whatever the graph's store. For what cannot wait. */
export function edgesFrom(catalog: Catalog, files: readonly IndexedFile[]): Edge[] {
  const from = `json_each(?) AS file CROSS JOIN edges ON ${inFile("source", "file.value")}`;
  return selectEdges(connectionOf(catalog), from, JSON.stringify(files.map(({ id }) => id)));
}

/** The same for the edges that end at these nodes. */
export function edgesInto(catalog: Catalog, nodes: readonly GraphNode[]): Edge[] {
  return selectEdges(connectionOf(catalog), `edges WHERE target ${IN_LIST}`, JSON.stringify(nodes.map(({ id }) => id)));
}

/** For each of these nodes, the ids of the other files that it uses. */
export function filesUsedBy(catalog: Catalog, nodes: readonly NodeId[]): [user: NodeId, file: number][] {
  const pairs = `(SELECT DISTINCT source, target >> 32 AS file FROM edges WHERE source ${IN_LIST} AND file != source >> 32)`;
  return connectionOf(catalog).tuples("source, file", pairs, JSON.stringify(nodes));
}

/** These types and those that they extend or implement, at any distance. */
export function withAncestors(catalog: Catalog, types: readonly GraphNode[]): GraphNode[] {
  const ids = connectionOf(catalog).column<NodeId>(
    `WITH RECURSIVE line(id) AS (
       SELECT value FROM json_each(?)
       UNION SELECT target FROM line JOIN edges ON source = line.id WHERE kind IN ('extends', 'implements')
     ) SELECT id FROM line`,
    JSON.stringify(types.map(({ id }) => id)),
  );
  return [...catalog.nodes(ids).values()];
}
