import { breathe } from "../base/breathe.ts";
import type { Database, SqlValue } from "../base/sqlite.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { type Edge, KEYS_PER_FILE, type NodeId } from "./model.ts";

export type Direction = "in" | "out";

/**
 * Where edges are followed. A traversal asks once for each level, however many nodes the level has.
 * Answers include hidden repositories. They hold at most `limit` edges, in the order of: the given end's id,
 * the other end's id, kind, line.
 */
export interface GraphStore {
  /** The edges of these kinds that end ("in") or start ("out") at any of the nodes. */
  edges(nodes: readonly NodeId[], direction: Direction, kinds: readonly EdgeKind[], limit: number): Promise<Edge[]>;
  /** The edges of these kinds that enter ("in") or leave ("out") a set of files, with their other end outside it. */
  edgesAcross(
    files: readonly number[],
    direction: Direction,
    kinds: readonly EdgeKind[],
    limit: number,
  ): Promise<Edge[]>;
}

const ENDS = { in: ["target", "source"], out: ["source", "target"] } as const;

export class EmbeddedGraph implements GraphStore {
  constructor(private readonly db: Database) {}

  async edges(nodes: readonly NodeId[], direction: Direction, kinds: readonly EdgeKind[], limit: number) {
    const [near, far] = ENDS[direction];
    return this.#select(
      `SELECT * FROM edges WHERE ${near} ${IN_LIST} AND +kind ${IN_LIST} ORDER BY ${near}, ${far}, kind, line LIMIT ?`,
      JSON.stringify(nodes),
      JSON.stringify(kinds),
      limit,
    );
  }

  async edgesAcross(files: readonly number[], direction: Direction, kinds: readonly EdgeKind[], limit: number) {
    const [near, far] = ENDS[direction];
    return this.#select(
      `SELECT edges.* FROM json_each(?) AS file CROSS JOIN edges
         ON ${near} >= file.value * ${KEYS_PER_FILE} AND ${near} < (file.value + 1) * ${KEYS_PER_FILE}
       WHERE ${far} / ${KEYS_PER_FILE} NOT ${IN_LIST} AND +kind ${IN_LIST}
       ORDER BY ${near}, ${far}, kind, line LIMIT ?`,
      JSON.stringify(files),
      JSON.stringify(files),
      JSON.stringify(kinds),
      limit,
    );
  }

  async #select(query: string, ...values: SqlValue[]): Promise<Edge[]> {
    await breathe();
    const edges = selectEdges(this.db, `(${query})`, ...values);
    await breathe();
    return edges;
  }
}

export function selectEdges(db: Database, from: string, ...values: SqlValue[]): Edge[] {
  return db
    .tuples<[NodeId, NodeId, EdgeKind, number, number]>("source, target, kind, line, possible", from, ...values)
    .map(([source, target, kind, line, possible]) => ({ source, target, kind, line, possible: possible === 1 }));
}
