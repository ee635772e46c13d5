import type { Database } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import type { Edge, NodeId } from "./model.ts";

export type Direction = "in" | "out";

/** Where edges are followed. A traversal asks once for each level, however many nodes the level has. */
export interface GraphStore {
  /**
   * The edges of these kinds that end ("in") or start ("out") at any of the nodes, hidden repositories included.
   * At most `limit`, in the order of: the given end's id, the other end's id, kind, line.
   */
  edges(nodes: readonly NodeId[], direction: Direction, kinds: readonly EdgeKind[], limit: number): Promise<Edge[]>;
}

export class EmbeddedGraph implements GraphStore {
  constructor(private readonly db: Database) {}

  async edges(nodes: readonly NodeId[], direction: Direction, kinds: readonly EdgeKind[], limit: number) {
    const [near, far] = direction === "in" ? ["target", "source"] : ["source", "target"];
    // As one JSON text, since the driver is slow to hand over many rows.
    const [rows = "[]"] = this.db.column<string>(
      `SELECT json_group_array(json_array(source, target, kind, line, possible)) FROM (
         SELECT * FROM edges
         WHERE ${near} IN (SELECT value FROM json_each(?)) AND +kind IN (SELECT value FROM json_each(?))
         ORDER BY ${near}, ${far}, kind, line LIMIT ?)`,
      JSON.stringify(nodes),
      JSON.stringify(kinds),
      limit,
    );
    return (JSON.parse(rows) as [NodeId, NodeId, EdgeKind, number, number][]).map(
      ([source, target, kind, line, possible]): Edge => ({ source, target, kind, line, possible: possible === 1 }),
    );
  }
}
