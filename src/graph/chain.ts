import { distinct } from "../base/collections.ts";
import { SHOWN_KINDS } from "./edge-kinds.ts";
import { callsThroughBases, overrideLine } from "./guesses.ts";
import { type GraphNode, isUnder, type NodeId } from "./model.ts";
import { farEnd, type Neighbor, type NeighborQuery, neighborsOf, stepFrom, storedKinds } from "./neighbors.ts";
import type { Reading } from "./reading.ts";
import { byImportance, MAX_EDGES, type Relation } from "./relations.ts";
import type { Direction } from "./store.ts";
import { pathOfSubject, type Subject } from "./targets/resolve.ts";

/** A request runs from its operation to the handler, and a message from its topic to the subscriber. */
const DELIVERING_KINDS = ["handles", "subscribes"] as const;

/**
 * The shortest chain of edges from one subject to another, or none. It passes from a call of an operation to its
 * handler, and by a possible edge from a call of a method to its overrides, but only where no certain chain exists.
 */
export async function chainBetween(
  reading: Reading,
  from: Subject,
  to: Subject,
  query: Required<Pick<NeighborQuery, "direction" | "depth">> & NeighborQuery,
): Promise<Neighbor[]> {
  const certain = await search(reading, from, to, query, false);
  return certain.length > 0 ? certain : search(reading, from, to, query, true);
}

async function search(reading: Reading, from: Subject, to: Subject, query: NeighborQuery, dispatch: boolean) {
  const { direction, kinds = SHOWN_KINDS, depth: maxDepth = 1 } = query;
  const goals = new Set(to.kind === "symbol" ? to.copies.map(({ id }) => id) : []);
  const isGoal = (node: GraphNode) =>
    to.kind === "symbol" ? goals.has(node.id) : isUnder(pathOfSubject(to), node.file.path);
  const start = from.kind === "symbol" ? from.copies : [];
  const cameBy = new Map<NodeId, Neighbor | undefined>(start.map(({ id }) => [id, undefined]));

  const first = await neighborsOf(reading, from, { direction, kinds });
  let level = [...first.filter(({ possible }) => !possible), ...(await hops(reading, start, query, dispatch))];
  for (let depth = 1; depth <= maxDepth && cameBy.size < MAX_EDGES; depth++) {
    const reached: GraphNode[] = [];
    for (const step of level.sort(byImportance)) {
      const node = farEnd(step);
      if (cameBy.has(node.id)) continue;
      cameBy.set(node.id, { ...step, depth });
      if (isGoal(node)) return trace(cameBy, node);
      reached.push(node);
    }
    if (reached.length === 0) break;
    const edges = (await stepFrom(reading, reached, direction, storedKinds(kinds))).filter(({ possible }) => !possible);
    level = [...edges.map(heading(direction)), ...(await hops(reading, reached, query, dispatch))];
  }
  return [];
}

/** The steps that run against an edge's own direction, as control does. */
async function hops(reading: Reading, nodes: GraphNode[], { direction, kinds }: NeighborQuery, dispatch: boolean) {
  const against: Direction = direction === "in" ? "out" : "in";
  const crossing = DELIVERING_KINDS.filter((kind) => kinds?.includes(kind) ?? true);
  const steps = (await stepFrom(reading, nodes, against, crossing)).map(heading(against));
  if (!dispatch) return steps;
  if (direction === "in") return [...steps, ...(await callsThroughBases(reading, nodes)).map(heading("in"))];
  const overrides = await overrideLine(reading, nodes, "in");
  const toOverrides = nodes.flatMap((target) =>
    (overrides.get(target.id) ?? []).map(
      (source): Relation => ({ kind: "overrides", source, target, line: source.line, possible: true }),
    ),
  );
  // A prop or a context's member is filled in by the component that passes it.
  const members = nodes.filter(({ kind }) => kind === "method" || kind === "field");
  const supplied = await stepFrom(reading, members, "in", ["implements"]);
  // Of several members that one component supplies, the one that was called comes first.
  const inOrder = members.flatMap(({ id }) => supplied.filter(({ target }) => target.id === id));
  const toSuppliers = distinct(inOrder, ({ source }) => String(source.id)).map((edge) => ({ ...edge, possible: true }));
  return [...steps, ...[...toOverrides, ...toSuppliers].map(heading("in"))];
}

function heading(direction: Direction): (relation: Relation) => Neighbor {
  return (relation) => ({ ...relation, direction, depth: 0 });
}

function trace(cameBy: ReadonlyMap<NodeId, Neighbor | undefined>, goal: GraphNode): Neighbor[] {
  const chain: Neighbor[] = [];
  let step = cameBy.get(goal.id);
  while (step) {
    chain.unshift(step);
    const near = step.direction === "in" ? step.target : step.source;
    // The near end may be the class of a constructor, or a copy of an operation, that was reached.
    const depth: number = step.depth - 1;
    const stands = (other?: Neighbor) =>
      other?.depth === depth && (farEnd(other).parent === near.id || farEnd(other).name === near.name);
    if (depth === 0) break;
    const direct = cameBy.get(near.id);
    step = direct?.depth === depth ? direct : [...cameBy.values()].find(stands);
  }
  return chain;
}
