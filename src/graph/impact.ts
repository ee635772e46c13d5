import { breathe } from "../base/breathe.ts";
import { groupBy } from "../base/collections.ts";
import { fileNode } from "./catalog.ts";
import { declaredLinks } from "./declared-links.ts";
import { ALL_KINDS, EDGE_KINDS, FEEDING_KINDS, kindsThat } from "./edge-kinds.ts";
import { callsByName, callsThroughBases, pathUsesOf } from "./guesses.ts";
import { fileIdOf, type GraphNode, type IndexedFile, isThing, isUnder, type NodeId } from "./model.ts";
import { farEnd, type Neighbor, stepFrom, withoutPlainImports } from "./neighbors.ts";
import type { Reading } from "./reading.ts";
import { byImportance, lookUp, MAX_EDGES, type Relation } from "./relations.ts";
import { filesOfSubject, type Subject } from "./targets/resolve.ts";
import { fedByLines, usesOfThingsIn } from "./thing-edges.ts";
import { usesBySpelling } from "./thing-uses.ts";

/** What is changed, or about to be. */
export interface Change {
  /** Single definitions, and files whose top level changes. */
  nodes: GraphNode[];
  /** Files that change as a whole. */
  files: IndexedFile[];
  /** Definitions that are gone, so that only their names can find their callers. */
  removed?: GraphNode[];
  /** The users that no stored edge leads to: imports of files that are gone, and lines that spell a changed thing. */
  users?: Relation[];
  /** The things that the changed lines declare, write or publish. */
  feeds?: Relation[];
}

const CALLING_MEDIA = ["socket.io", "signalr", "nest"];
export const MAX_AFFECTED = 10_000;
export const ONWARD_KINDS = kindsThat(({ affected }) => affected === "always");
/** A declaration that merely uses what changes still declares the same. */
const ONWARD_FEEDS = FEEDING_KINDS.filter((kind) => kind !== "declares");

export async function changeOf(reading: Reading, subject: Subject): Promise<Change> {
  if (subject.kind === "file" && subject.lines) {
    const { file, lines } = subject;
    const inside = reading.catalog
      .symbolsIn(file)
      .filter(({ firstLine, lastLine }) => firstLine <= lines.last && lastLine >= lines.first);
    const feeds = await fedByLines(reading, file, (line) => lines.first <= line && line <= lines.last);
    return { nodes: [fileNode(file), ...inside], files: [], feeds };
  }
  if (subject.kind !== "symbol") {
    const files = filesOfSubject(reading, subject);
    return { nodes: [], files, feeds: await usesOfThingsIn(reading, files, FEEDING_KINDS) };
  }
  return { nodes: subject.copies.flatMap((node) => reading.catalog.withMembers(node)), files: [] };
}

export interface Impact {
  /** Everything that the change reaches within the depth, each once, nearest first, with the edge that it came by. */
  reached: Neighbor[];
  isComplete: boolean;
  /** The depth at which the search ended, and the steps from which `lookFurther` goes on. */
  depth: number;
  onward: Neighbor[];
  /** A file that merely imports a changed definition passes nothing on to its own importers. */
  followsImports: boolean;
  /** Without the node, it is taken for code. */
  isChanged(id: NodeId, node?: GraphNode): boolean;
}

export async function impactOf(reading: Reading, change: Change, maxDepth: number): Promise<Impact> {
  const changedFiles = new Set(change.files.map(({ id }) => id));
  const changedNodes = new Set(change.nodes.map(({ id }) => id));
  const isChanged: Impact["isChanged"] = (id, node) =>
    changedNodes.has(id) || (changedFiles.has(fileIdOf(id)) && !(node && (node.kind === "operation" || isThing(node))));
  const followsImports = change.files.length > 0;
  const affected = new Map<NodeId, Neighbor>();

  let level = await firstLevel(reading, change);
  let isComplete = true;
  for (let depth = 1; ; depth++) {
    isComplete &&= level.length < MAX_EDGES;
    await breathe();
    const onward: Neighbor[] = [];
    for (const step of level.sort((a, b) => doubtOf(a) - doubtOf(b) || byImportance(a, b))) {
      const node = farEnd(step);
      const known = affected.get(node.id);
      if (isChanged(node.id, node) || (known && doubtOf(known) <= doubtOf(step))) continue;
      affected.delete(node.id);
      step.depth = depth;
      affected.set(node.id, step);
      if (!step.byName && (step.kind !== "imports" || followsImports)) onward.push(step);
    }
    const isLast = depth === maxDepth || onward.length === 0;
    if (isLast || affected.size >= MAX_AFFECTED) {
      if (!isLast) reading.caveats.note(`Only depth ${depth} was reached, with ${affected.size} symbols.`);
      const reached = [...affected.values()];
      return { reached, isComplete: isComplete && isLast, depth, onward, followsImports, isChanged };
    }
    level = [];
    for (const [doubt, steps] of groupBy(onward, doubtOf)) {
      for (const step of await nextLevel(reading, steps)) {
        if (doubt > doubtOf(step)) [step.possible, step.byDispatch] = [true, doubt === DOUBT.dispatch];
        level.push(step);
      }
    }
  }
}

/** What a step leaves open: which override runs, which of several types is meant, or all but a name. */
export const DOUBT = { none: 0, dispatch: 1, type: 2, name: 3 };

export function doubtOf({ possible, byName, byDispatch }: Relation): number {
  if (byName) return DOUBT.name;
  if (byDispatch) return DOUBT.dispatch;
  return possible ? DOUBT.type : DOUBT.none;
}

async function firstLevel(reading: Reading, change: Change): Promise<Neighbor[]> {
  const { nodes, files, removed = [], users: given = [], feeds = [] } = change;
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
  const direct = withoutPlainImports([
    ...(await lookUp(reading, entering)),
    ...users,
    ...(await usesBySpelling(reading, nodes, users)),
  ]);
  const touched = [...files, ...new Map(nodes.map(({ file }) => [file.id, file])).values()];
  const named = [...inside.filter(({ kind }) => kind !== "field" && kind !== "variable"), ...removed];
  const guesses = [...(await callsByName(reading, named)), ...given, ...pathUsesOf(reading, touched)];
  return [
    ...incoming([...direct, ...linksInto(reading, touched), ...guesses]),
    ...outgoing(await lookUp(reading, fed)),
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

export async function nextLevel(reading: Reading, steps: readonly Neighbor[]): Promise<Neighbor[]> {
  if (steps.length === 0) return [];
  const using = steps.filter(({ direction }) => direction === "in");
  const nodes = using.map(farEnd);
  // To search the text costs as much as a whole impact, so it is done only for what the change itself feeds.
  const stored = { ...reading, speltSteps: undefined };
  const ofFed = steps[0]?.depth === 1 ? reading : stored;
  const users = withoutPlainImports(await stepFrom(stored, nodes, "in", ONWARD_KINDS));
  for (const feeding of FEEDING_KINDS) {
    const fed = steps.filter(({ direction, kind }) => direction === "out" && kind === feeding).map(farEnd);
    users.push(...(await stepFrom(ofFed, fed, "in", EDGE_KINDS[feeding].feeds)));
  }
  const links = linksInto(
    reading,
    steps.map((step) => farEnd(step).file),
  );
  return [
    ...incoming([...users, ...links, ...(await callsThroughBases(reading, nodes))]),
    ...outgoing(await stepFrom(stored, using.filter(altersOutput).map(farEnd), "out", ONWARD_FEEDS)),
  ];
}

/** Who writes a changed thing writes the others as before, and so do the other statements of a script that reads it. */
function altersOutput({ kind, source, target }: Neighbor): boolean {
  return !isThing(target) || (source.kind !== "file" && kind !== "writes" && kind !== "declares");
}

export function linksInto(reading: Reading, files: readonly IndexedFile[]): Neighbor[] {
  return incoming(declaredLinks(reading).filter(({ to }) => files.some(({ path }) => isUnder(to, path))));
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
export function outgoing(relations: readonly Relation[]): Neighbor[] {
  return relations
    .filter(({ source, target }) => source.file.role !== "test" || !isThing(target))
    .map((relation) => stepAlong(relation, "out"));
}
