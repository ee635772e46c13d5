import { declaredLinks } from "./declared-links.ts";
import { ALL_KINDS, EDGE_KINDS, FEEDING_KINDS, kindsThat } from "./edge-kinds.ts";
import { callsByName, callsThroughBases, pathUsesOf } from "./guesses.ts";
import { type GraphNode, type IndexedFile, isUnder, type NodeId } from "./model.ts";
import { farEnd, type Neighbor, stepFrom, withoutPlainImports } from "./neighbors.ts";
import type { Reading } from "./reading.ts";
import { byImportance, lookUp, MAX_EDGES, type Relation } from "./relations.ts";
import { filesOfSubject, type Subject } from "./targets/resolve.ts";

/** What is changed, or about to be. */
export interface Change {
  /** Single definitions, and files whose top level changes. */
  nodes: GraphNode[];
  /** Files that change as a whole. */
  files: IndexedFile[];
  /** Definitions that are gone, so that only their names can find their callers. */
  removed?: GraphNode[];
  /** Imports of files that are gone. */
  broken?: Relation[];
}

const MAX_AFFECTED = 10_000;
const ONWARD_KINDS = kindsThat(({ affected }) => affected === "always");
/** A declaration that merely uses what changes still declares the same. */
const ONWARD_FEEDS = FEEDING_KINDS.filter((kind) => kind !== "declares");

export function changeOf(reading: Reading, subject: Subject): Change {
  if (subject.kind !== "symbol") return { nodes: [], files: filesOfSubject(reading, subject) };
  return { nodes: subject.copies.flatMap((node) => reading.catalog.withMembers(node)), files: [] };
}

export interface Impact {
  /** Everything that the change reaches, each once, nearest first, with the edge that it came by. */
  reached: Neighbor[];
  isComplete: boolean;
}

export async function impactOf(reading: Reading, change: Change, maxDepth: number): Promise<Impact> {
  const changedFiles = new Set(change.files.map(({ id }) => id));
  const changedNodes = new Set(change.nodes.map(({ id }) => id));
  const isChanged = ({ id, file, kind }: GraphNode) =>
    changedNodes.has(id) || (changedFiles.has(file.id) && kind !== "operation");
  // A file that merely imports a changed definition passes nothing on to its own importers.
  const passesOn = ({ byName, kind }: Neighbor) => !byName && (kind !== "imports" || change.files.length > 0);
  const affected = new Map<NodeId, Neighbor>();

  let level = await firstLevel(reading, change);
  for (let depth = 1; ; depth++) {
    const onward: Neighbor[] = [];
    for (const step of level.sort((a, b) => doubtOf(a) - doubtOf(b) || byImportance(a, b))) {
      const node = farEnd(step);
      const known = affected.get(node.id);
      if (isChanged(node) || (known && doubtOf(known) <= doubtOf(step))) continue;
      affected.delete(node.id);
      affected.set(node.id, { ...step, depth });
      if (passesOn(step)) onward.push(step);
    }
    const isComplete = onward.length === 0 || depth === maxDepth;
    if (isComplete || affected.size >= MAX_AFFECTED) {
      if (!isComplete)
        reading.caveats.note(`The search ended at depth ${depth}, with ${affected.size} symbols reached.`);
      return { reached: [...affected.values()], isComplete: isComplete && level.length < MAX_EDGES };
    }
    const doubtful = await nextLevel(
      reading,
      onward.filter(({ possible }) => possible),
    );
    level = [
      ...(await nextLevel(
        reading,
        onward.filter(({ possible }) => !possible),
      )),
      ...doubtful.map((step) => ({ ...step, possible: true })),
    ];
  }
}

function doubtOf({ possible, byName }: Relation): number {
  return byName ? 2 : Number(possible);
}

async function firstLevel(reading: Reading, { nodes, files, removed = [], broken = [] }: Change): Promise<Neighbor[]> {
  const { catalog, graph } = reading;
  const ids = files.map(({ id }) => id);
  const entering = ids.length > 0 ? await graph.edgesAcross(ids, "in", ALL_KINDS, MAX_EDGES) : [];
  const fed = ids.length > 0 ? await graph.edgesAcross(ids, "out", FEEDING_KINDS, MAX_EDGES) : [];
  // Of a whole module, matches by name would be thousands, and say nothing.
  const inside = [...nodes, ...(files.length === 1 ? files.flatMap((file) => catalog.symbolsIn(file)) : [])];
  // The users of an operation may point to another copy of its definition.
  const whole = new Set(ids);
  const operations = ids.length > 0 ? catalog.operations().filter(({ file }) => whole.has(file.id)) : [];
  const users = await stepFrom(reading, [...nodes, ...operations], "in");
  const direct = withoutPlainImports([...lookUp(reading, entering), ...users]);
  const touched = [...files, ...new Map(nodes.map(({ file }) => [file.id, file])).values()];
  const named = [...inside.filter(({ kind }) => kind !== "field" && kind !== "variable"), ...removed];
  const guesses = [...(await callsByName(reading, named)), ...broken, ...pathUsesOf(reading, touched)];
  return [
    ...incoming([...direct, ...linksInto(reading, touched), ...guesses]),
    ...outgoing(lookUp(reading, fed)),
    ...incoming(await callsThroughBases(reading, inside)),
    ...outgoing(await stepFrom(reading, inside, "out", FEEDING_KINDS)),
  ];
}

async function nextLevel(reading: Reading, steps: readonly Neighbor[]): Promise<Neighbor[]> {
  if (steps.length === 0) return [];
  const nodes = steps.filter(({ direction }) => direction === "in").map(farEnd);
  const users = withoutPlainImports(await stepFrom(reading, nodes, "in", ONWARD_KINDS));
  for (const feeding of FEEDING_KINDS) {
    const fed = steps.filter(({ direction, kind }) => direction === "out" && kind === feeding).map(farEnd);
    users.push(...(await stepFrom(reading, fed, "in", EDGE_KINDS[feeding].feeds)));
  }
  const links = linksInto(
    reading,
    steps.map((step) => farEnd(step).file),
  );
  return [
    ...incoming([...users, ...links, ...(await callsThroughBases(reading, nodes))]),
    ...outgoing(await stepFrom(reading, nodes, "out", ONWARD_FEEDS)),
  ];
}

function linksInto(reading: Reading, files: readonly IndexedFile[]): Relation[] {
  return declaredLinks(reading).filter(({ to }) => files.some(({ path }) => isUnder(to, path)));
}

function incoming(relations: readonly Relation[]): Neighbor[] {
  return relations.map((relation) => ({ ...relation, direction: "in", depth: 0 }));
}

function outgoing(relations: readonly Relation[]): Neighbor[] {
  return relations.map((relation) => ({ ...relation, direction: "out", depth: 0 }));
}
