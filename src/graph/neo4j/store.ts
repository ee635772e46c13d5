import type { EdgeKind } from "../../languages/facts.ts";
import { type Edge, KEYS_PER_FILE, type NodeId } from "../model.ts";
import type { Direction, GraphStore } from "../store.ts";
import type { Neo4jConnection } from "./connection.ts";
import { filePrefix, nodeKey } from "./layout.ts";

/** Neo4j holds another state of the index than the one that is being read. */
export class OutOfStep extends Error {
  constructor(readonly version: string | null | undefined) {
    super();
  }
}

interface Row {
  before: string | null;
  after: string | null;
  edges: [near: NodeId, far: NodeId, type: string, line: number, possible: boolean][];
}

export class Neo4jGraph implements GraphStore {
  constructor(
    private readonly connection: Neo4jConnection,
    private readonly home: string,
    private readonly version: string,
  ) {}

  edges(nodes: readonly NodeId[], direction: Direction, kinds: readonly EdgeKind[], limit: number) {
    const starts = [...new Set(nodes)].map((id) => nodeKey(this.home, id));
    return this.#follow("near.key = start", { starts, inside: [], limit }, direction, kinds);
  }

  edgesAcross(files: readonly number[], direction: Direction, kinds: readonly EdgeKind[], limit: number) {
    const starts = files.map((id) => filePrefix(this.home, id));
    return this.#follow("near.key STARTS WITH start", { starts, inside: files, limit }, direction, kinds);
  }

  /** Neo4j has no snapshots, so the version is read on both sides of the edges. */
  async #follow(
    condition: string,
    parameters: { starts: string[]; inside: readonly number[]; limit: number },
    direction: Direction,
    kinds: readonly EdgeKind[],
  ): Promise<Edge[]> {
    if (parameters.starts.length === 0 || kinds.length === 0) return [];
    // With the kinds as a parameter there are four queries in all, and planning one costs more than running it.
    const edge = direction === "in" ? "<-[edge]-" : "-[edge]->";
    const types = kinds.map((kind) => kind.toUpperCase());
    const cypher = `
      MATCH (first:LoregateIndex {home: $home})
      WITH first.version AS before, [file IN $inside | toInteger(file)] AS inside
      CALL (inside) {
        UNWIND $starts AS start
        MATCH (near:Loregate) USING INDEX near:Loregate(key) WHERE ${condition}
        MATCH (near)${edge}(far:Loregate)
        WHERE type(edge) IN $types AND edge.line IS NOT NULL AND NOT far.id / ${KEYS_PER_FILE} IN inside
        WITH near.id AS nearId, far.id AS farId, type(edge) AS type, edge.line AS line, edge.possible AS possible
        ORDER BY nearId, farId, type, line LIMIT toInteger($limit)
        RETURN collect([nearId, farId, type, line, possible]) AS edges
      }
      MATCH (last:LoregateIndex {home: $home})
      RETURN before, edges, last.version AS after`;
    const [row] = await this.connection.read<Row>({ cypher, parameters: { ...parameters, types, home: this.home } });
    if (row?.before !== this.version || row.after !== this.version) throw new OutOfStep(row?.after);
    return row.edges.map(([near, far, type, line, possible]) => ({
      source: direction === "in" ? far : near,
      target: direction === "in" ? near : far,
      kind: type.toLowerCase() as EdgeKind,
      line,
      possible,
    }));
  }
}
