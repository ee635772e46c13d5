import { breathe } from "../base/breathe.ts";
import { groupBy } from "../base/collections.ts";
import { fileNode } from "./catalog.ts";
import { declaredLinks } from "./declared-links.ts";
import { ALL_KINDS, EDGE_KINDS, FEEDING_KINDS, kindsThat } from "./edge-kinds.ts";
import { callsByName, callsThroughBases, pathUsesOf } from "./guesses.ts";
import { type GraphNode, type IndexedFile, isThing, isUnder, type NodeId } from "./model.ts";
import { farEnd, type Neighbor, stepFrom, withoutPlainImports } from "./neighbors.ts";
import type { Reading } from "./reading.ts";
import { byImportance, lookUp, MAX_EDGES, type Relation } from "./relations.ts";
import { filesOfSubject, type Subject } from "./targets/resolve.ts";
import { fedByLines, usesOfThingsIn } from "./thing-edges.ts";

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
  /** The things that the changed lines declare, write or publish. */
  feeds?: Relation[];
}

const CALLING_MEDIA = ["socket.io", "signalr", "nest"];
const MAX_AFFECTED = 10_000;
const ONWARD_KINDS = kindsThat(({ affected }) => affected === "always");
/** A declaration that merely uses what changes still declares the same. */
const ONWARD_FEEDS = FEEDING_KINDS.filter((kind) => kind !== "declares");

export function changeOf(reading: Reading, subject: Subject): Change {
  if (subject.kind === "file" && subject.lines) {
    const { file, lines } = subject;
    const inside = reading.catalog
      .symbolsIn(file)
      .filter(({ firstLine, lastLine }) => firstLine <= lines.last && lastLine >= lines.first);
    const feeds = fedByLines(reading, file, (line) => lines.first <= line && line <= lines.last);
    return { nodes: [fileNode(file), ...inside], files: [], feeds };
  }
  if (subject.kind !== "symbol") {
    const files = filesOfSubject(reading, subject);
    return { nodes: [], files, feeds: usesOfThingsIn(reading, files, FEEDING_KINDS) };
  }
  return { nodes: subject.copies.flatMap((node) => reading.catalog.withMembers(node)), files: [] };
}

export interface Impact {
  /** Everything that the change reaches within the depth, each once, nearest first, with the edge that it came by. */
  reached: Neighbor[];
  /** The same for what lies further. */
  further: Neighbor[];
  isComplete: boolean;
}

/** The search goes on past `maxDepth` to the end of the graph, since a test may lie at any distance. */
export async function impactOf(reading: Reading, change: Change, maxDepth: number): Promise<Impact> {
  const changedFiles = new Set(change.files.map(({ id }) => id));
  const changedNodes = new Set(change.nodes.map(({ id }) => id));
  const isChanged = (node: GraphNode) =>
    changedNodes.has(node.id) || (changedFiles.has(node.file.id) && node.kind !== "operation" && !isThing(node));
  // A file that merely imports a changed definition passes nothing on to its own importers.
  const passesOn = ({ byName, kind }: Neighbor) => !byName && (kind !== "imports" || change.files.length > 0);
  const affected = new Map<NodeId, Neighbor>();
  let reached: Neighbor[] | undefined;

  let level = await firstLevel(reading, change);
  let isComplete = true;
  for (let depth = 1; level.length > 0; depth++) {
    isComplete &&= level.length < MAX_EDGES;
    await breathe();
    const onward: Neighbor[] = [];
    for (const step of level.sort((a, b) => doubtOf(a) - doubtOf(b) || byImportance(a, b))) {
      const node = farEnd(step);
      const known = affected.get(node.id);
      if (isChanged(node) || (known && doubtOf(known) <= doubtOf(step))) continue;
      affected.delete(node.id);
      step.depth = depth;
      affected.set(node.id, step);
      if (passesOn(step)) onward.push(step);
    }
    if (depth === maxDepth) reached = [...affected.values()];
    if (onward.length > 0 && affected.size >= MAX_AFFECTED) {
      reading.caveats.note(
        `The search ended at depth ${depth}, with ${affected.size} symbols reached. Tests may lie further.`,
      );
      isComplete = false;
      break;
    }
    level = [];
    for (const [doubt, steps] of groupBy(onward, doubtOf)) {
      for (const step of await nextLevel(reading, steps)) {
        if (doubt > doubtOf(step)) [step.possible, step.byDispatch] = [true, doubt === BY_DISPATCH];
        level.push(step);
      }
    }
  }
  const all = [...affected.values()];
  return { reached: reached ?? all, further: all.filter(({ depth }) => depth > maxDepth), isComplete };
}

const BY_DISPATCH = 1;

function doubtOf({ possible, byName, byDispatch }: Relation): number {
  if (byName) return 3;
  return byDispatch ? BY_DISPATCH : 2 * Number(possible);
}

/** The steps that end in a test. One that comes through an interface is still one to run; one that comes by a guess may be. */
export function testsReached({ reached, further }: Impact): { certain: Neighbor[]; possible: Neighbor[] } {
  const steps = [...reached, ...further].filter((step) => farEnd(step).file.role === "test");
  const certain = steps.filter((step) => doubtOf(step) <= BY_DISPATCH);
  const files = new Set(certain.map((step) => farEnd(step).file.id));
  return { certain, possible: steps.filter((step) => !files.has(farEnd(step).file.id)) };
}

/** How many symbols lie one step past the depth. */
export function countBeyond({ reached, further }: Impact, maxDepth: number): number {
  const known = new Set(reached.map((step) => farEnd(step).id));
  return further.filter((step) => step.depth === maxDepth + 1 && !known.has(farEnd(step).id)).length;
}

async function firstLevel(reading: Reading, change: Change): Promise<Neighbor[]> {
  const { nodes, files, removed = [], broken = [], feeds = [] } = change;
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
    ...incoming(await sendersTo(reading, inside)),
    ...outgoing(feeds),
    ...outgoing(
      // One line of a schema or a migration leaves its other declarations as they are.
      (await stepFrom(reading, inside, "out", FEEDING_KINDS)).filter(
        ({ kind, source, target }) =>
          !change.feeds ||
          !isThing(target) ||
          source.kind === "field" ||
          (kind !== "declares" && source.kind !== "file"),
      ),
    ),
  ];
}

/** Over these media a sender waits for its handler, or its answer, as a caller does. */
async function sendersTo(reading: Reading, nodes: readonly GraphNode[]): Promise<Relation[]> {
  const handlers = nodes.filter(({ kind }) => kind !== "file");
  const topics = (await stepFrom(reading, handlers, "out", ["subscribes"])).map(({ target }) => target);
  const called = topics.filter(({ signature }) => CALLING_MEDIA.includes(signature));
  return stepFrom(reading, called, "in", ["publishes"]);
}

async function nextLevel(reading: Reading, steps: readonly Neighbor[]): Promise<Neighbor[]> {
  if (steps.length === 0) return [];
  const using = steps.filter(({ direction }) => direction === "in");
  const nodes = using.map(farEnd);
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
    ...outgoing(await stepFrom(reading, using.filter(altersOutput).map(farEnd), "out", ONWARD_FEEDS)),
  ];
}

/** Who writes a changed thing writes the others as before, and so do the other statements of a script that reads it. */
function altersOutput({ kind, source, target }: Neighbor): boolean {
  return !isThing(target) || (source.kind !== "file" && kind !== "writes" && kind !== "declares");
}

function linksInto(reading: Reading, files: readonly IndexedFile[]): Relation[] {
  return declaredLinks(reading).filter(({ to }) => files.some(({ path }) => isUnder(to, path)));
}

/** Spelt out, since a spread that adds fields costs more than the queries of a wide impact. */
function stepAlong(relation: Relation, direction: Neighbor["direction"]): Neighbor {
  const { source, target, kind, line, possible, byName, byDispatch } = relation;
  return { source, target, kind, line, possible, byName, byDispatch, direction, depth: 0 };
}

function incoming(relations: readonly Relation[]): Neighbor[] {
  return relations.map((relation) => stepAlong(relation, "in"));
}

/** What a test writes or publishes reaches no reader outside it. */
function outgoing(relations: readonly Relation[]): Neighbor[] {
  return relations
    .filter(({ source, target }) => source.file.role !== "test" || !isThing(target))
    .map((relation) => stepAlong(relation, "out"));
}
