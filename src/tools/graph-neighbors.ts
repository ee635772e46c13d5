import * as z from "zod";
import { targetOf } from "../graph/catalog.ts";
import { chainBetween } from "../graph/chain.ts";
import { SHOWN_KINDS, type ShownKind } from "../graph/edge-kinds.ts";
import { placeOf } from "../graph/model.ts";
import { farEnd, type Neighbor, neighborsOf } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { MAX_EDGES, shownKind, siteOf } from "../graph/relations.ts";
import type { Direction } from "../graph/store.ts";
import { isChoice, type Subject } from "../graph/targets/resolve.ts";
import { choiceDraft } from "./choice.ts";
import { defineTool } from "./define.ts";
import type { Part } from "./draft.ts";
import { resolveInGraph } from "./target.ts";

const EMPTY = { edges: [], possible: [] };

export const graphNeighbors = defineTool({
  name: "graph_neighbors",
  description:
    "Find who calls or uses a target (in), or what it uses (out), across repositories. `edges` are resolved as by a compiler; `possible` are guesses. With `to`: the shortest chain to that target.",
  input: z.object({
    target: z.string().trim().min(1),
    direction: z.enum(["in", "out", "both"]).optional(),
    kinds: z.array(z.enum(SHOWN_KINDS)).min(1).optional(),
    depth: z.int().min(1).optional(),
    to: z.string().trim().min(1).optional(),
  }),
  async run({ target, direction, kinds, depth, to }, reading) {
    const subject = resolveInGraph(reading, target);
    if (isChoice(subject)) return choiceDraft(subject, EMPTY);
    if (to !== undefined) {
      const goal = resolveInGraph(reading, to);
      if (isChoice(goal)) return choiceDraft(goal, EMPTY);
      const chain = await shortestChain(reading, subject, goal, { direction, kinds, depth });
      return { fields: EMPTY, parts: chain.map((step) => partOf(reading, step, true)) };
    }
    const found: Neighbor[] = [];
    for (const way of direction === "both" ? (["in", "out"] as const) : [direction ?? "in"]) {
      for (const one of await neighborsOf(reading, subject, { direction: way, kinds, depth })) found.push(one);
    }
    const parts = found
      .sort((a, b) => Number(a.possible) - Number(b.possible) || a.depth - b.depth)
      .map((neighbor) => partOf(reading, neighbor, (depth ?? 1) > 1));
    const distinct = [...new Map(parts.map((part) => [JSON.stringify(part.value), part] as const).reverse()).values()];
    return { fields: EMPTY, parts: distinct.reverse(), truncated: found.length >= MAX_EDGES };
  },
});

/** With no direction given, a chain either way will do. */
async function shortestChain(
  reading: Reading,
  from: Subject,
  to: Subject,
  query: { direction?: Direction | "both"; kinds?: ShownKind[]; depth?: number },
): Promise<Neighbor[]> {
  const { direction = "both", kinds, depth = reading.settings.limits.graph_depth } = query;
  for (const way of direction === "both" ? (["out", "in"] as const) : [direction]) {
    const chain = await chainBetween(reading, from, to, { direction: way, kinds, depth });
    if (chain.length > 0) return chain;
  }
  reading.caveats.note(`No chain of at most ${depth} resolved edges joins the two.`);
  return [];
}

function partOf(reading: Reading, neighbor: Neighbor, withDepth: boolean): Part {
  const other = farEnd(neighbor);
  const defined = other.kind === "file" ? placeOf(other.file.path, 1) : targetOf(other);
  return {
    list: neighbor.possible ? "possible" : "edges",
    value: {
      kind: shownKind(reading, neighbor),
      symbol: other.qualifiedName,
      at: siteOf(neighbor),
      defined: neighbor.direction === "out" ? defined : undefined,
      depth: withDepth ? neighbor.depth : undefined,
    },
    evidence: [neighbor.source, other].flatMap(({ file }) => citeRepo(reading.catalog, file.path)),
  };
}
