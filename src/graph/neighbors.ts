import { breathe, mapBreathing } from "../base/breathe.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { fileNode } from "./catalog.ts";
import { few } from "./caveats.ts";
import { connectionOf } from "./connection.ts";
import { classesBuiltBy } from "./constructors.ts";
import { linksAcross } from "./declared-links.ts";
import { ALL_KINDS, EDGE_KINDS, SHOWN_KINDS, type ShownKind } from "./edge-kinds.ts";
import { callsByName, callsThroughBases, overrideLine, pathUsesOf } from "./guesses.ts";
import { type GraphNode, type IndexedFile, isThing } from "./model.ts";
import type { Reading } from "./reading.ts";
import { byImportance, lookUp, MAX_EDGES, type Relation, shownKind } from "./relations.ts";
import type { Direction } from "./store.ts";
import { copiesOf, operationTarget } from "./targets/operations.ts";
import { filesOfSubject, pathOfSubject, type Subject } from "./targets/resolve.ts";
import { keyOfThing, loadThings } from "./thing-copies.ts";
import { usesOfThingsIn } from "./thing-edges.ts";
import { atItsName, indirectUses, lookUpSpelt, usesBySpelling } from "./thing-uses.ts";
import { noteUnseenCallers } from "./unseen-callers.ts";

export interface Neighbor extends Relation {
  direction: Direction;
  depth: number;
}

export interface NeighborQuery {
  direction: Direction;
  kinds?: readonly ShownKind[];
  depth?: number;
}

export function farEnd({ direction, source, target }: Neighbor): GraphNode {
  return direction === "in" ? source : target;
}

/** The edges around a subject, nearest first, possible ones among them. Only certain edges are followed further. */
export async function neighborsOf(reading: Reading, subject: Subject, query: NeighborQuery): Promise<Neighbor[]> {
  const { direction, kinds = SHOWN_KINDS, depth: maxDepth = 1 } = query;
  const stored = storedKinds(kinds);
  const start = subject.kind === "symbol" ? startNodes(reading, subject, direction) : [];
  const seen = new Set(start.map(({ id }) => id));
  let level = await (subject.kind === "symbol"
    ? aroundSymbol(reading, start, direction, stored)
    : aroundFiles(reading, subject, direction, stored));
  if (!query.kinds && subject.kind === "symbol") level = withoutPlainImports(level);

  const found: Neighbor[] = [];
  for (let depth = 1; level.length > 0; depth++) {
    await breathe();
    const neighbors = distinct(level.filter((relation) => kinds.includes(shownKind(reading, relation))))
      .sort(byImportance)
      .map((relation) => ({ ...relation, direction, depth }));
    for (const neighbor of neighbors) found.push(neighbor);
    if (depth === maxDepth || found.length >= MAX_EDGES) break;
    const next = neighbors.filter(({ possible }) => !possible).map(farEnd);
    const unseen = next.filter(({ id }) => !seen.has(id) && seen.add(id));
    level = await stepFrom(reading, unseen, direction, stored);
    if (!query.kinds && subject.kind === "symbol") level = withoutPlainImports(level);
  }
  return found;
}

export function storedKinds(kinds: readonly ShownKind[]): EdgeKind[] {
  return kinds.includes("extends") || kinds.includes("implements") ? [...kinds, "overrides"] : [...kinds];
}

/** What a definition uses includes what its members use. */
function startNodes(reading: Reading, { node, copies }: Subject & { kind: "symbol" }, direction: Direction) {
  return direction === "out" && copies.length === 1 ? reading.catalog.withMembers(node) : copies;
}

/** One level of edges. A call of a class counts for its constructor. */
export async function stepFrom(
  reading: Reading,
  nodes: readonly GraphNode[],
  direction: Direction,
  kinds: readonly EdgeKind[] = ALL_KINDS,
): Promise<Relation[]> {
  if (nodes.length === 0) return [];
  loadThings(reading.catalog, nodes.filter(isThing));
  const ids = (await mapBreathing(nodes, (node) => copiesOf(reading.catalog, node))).flat().map(({ id }) => id);
  const edges = await reading.graph.edges(ids, direction, kinds, MAX_EDGES);
  const classes = direction === "in" && kinds.includes("calls") ? await classesBuiltBy(reading, nodes) : [];
  const constructions = classes.length > 0 ? await reading.graph.edges(classes, "in", ["calls"], MAX_EDGES) : [];
  const things = direction === "in" ? nodes.filter(isThing) : [];
  const stored = await lookUp(reading, [...edges, ...constructions]);
  await breathe();
  // It reads the source, so it is left to questions about one thing.
  const direct =
    new Set(things.map(keyOfThing)).size === 1 ? stored.map((relation) => atItsName(reading, relation)) : stored;
  const indirect = things.length > 0 ? await indirectUses(reading, things, direct) : [];
  const spelt = await reading.speltSteps?.(nodes, direction, kinds, [...direct, ...indirect]);
  return [...direct, ...indirect.filter(({ kind }) => kinds.includes(kind)), ...(await lookUpSpelt(reading, spelt))];
}

async function aroundSymbol(reading: Reading, nodes: GraphNode[], direction: Direction, kinds: EdgeKind[]) {
  const relations = await stepFrom(reading, nodes, direction, kinds);
  const spelt = direction === "in" ? await usesBySpelling(reading, nodes, relations) : [];
  if (spelt.length > 0) return [...relations, ...spelt];
  if (!kinds.includes("calls") || nodes.some(isThing)) return relations;
  if (direction === "in") {
    await noteHandled(reading, nodes);
    if (relations.length === 0) await noteUnseenCallers(reading, nodes);
    return [...relations, ...(await callsThroughBases(reading, nodes)), ...(await callsByName(reading, nodes))];
  }
  noteUnresolved(reading, nodes);
  const members = new Set(nodes.slice(1).map(({ id }) => id));
  const outward = relations.filter(({ target }) => !members.has(target.id));
  const calls = outward.filter(({ kind }) => kind === "calls");
  const overrides = await overrideLine(
    reading,
    calls.map(({ target }) => target),
    "in",
  );
  const dispatches = calls.flatMap((call) =>
    (overrides.get(call.target.id) ?? [])
      .filter(({ id }) => id !== call.source.id)
      .map((target) => ({ ...call, target, possible: true })),
  );
  return [...outward, ...dispatches];
}

async function aroundFiles(reading: Reading, subject: Subject, direction: Direction, kinds: EdgeKind[]) {
  const files = filesOfSubject(reading, subject);
  const ids = files.map(({ id }) => id);
  const crossing = await lookUp(reading, await reading.graph.edgesAcross(ids, direction, kinds, MAX_EDGES));
  // `import { a, b } from "./file"` is one import of the file.
  const whole = (relation: Relation) =>
    relation.kind === "imports" ? { ...relation, target: fileNode(relation.target.file) } : relation;
  const ofThings = await (direction === "out" ? usesOfThingsIn : usersOfDeclared)(reading, files, kinds);
  const inside =
    direction === "out" && subject.kind === "file"
      ? files.flatMap((file) => [fileNode(file), ...reading.catalog.symbolsIn(file)])
      : [];
  return [
    ...crossing.map(whole),
    ...ofThings,
    ...(await lookUpSpelt(reading, await reading.speltSteps?.(inside, "out", kinds, ofThings))),
    ...linksAcross(reading, pathOfSubject(subject), direction),
    ...(direction === "in" ? pathUsesOf(reading, files) : []),
  ];
}

/** Who else uses the tables, variables and fields that these files declare. */
async function usersOfDeclared(reading: Reading, files: readonly IndexedFile[], kinds: readonly EdgeKind[]) {
  const declared = new Map(
    (await usesOfThingsIn(reading, files, ["declares"])).map(({ target }) => [target.id, target]),
  );
  const using = kinds.filter((kind) => EDGE_KINDS.declares.feeds?.includes(kind));
  const own = new Set(files.map(({ id }) => id));
  return (await stepFrom(reading, [...declared.values()], "in", using)).filter(
    ({ source }) => !own.has(source.file.id),
  );
}

/** A handler without callers must not look unused, and neither must its controller. */
async function noteHandled(reading: Reading, nodes: readonly GraphNode[]): Promise<void> {
  const handlers = nodes.flatMap((node) => (node.kind === "class" ? reading.catalog.withMembers(node) : node));
  const handled = await stepFrom(reading, handlers, "out", ["handles"]);
  const names = [...new Set(handled.map(({ target }) => operationTarget(reading.catalog, target)))].sort();
  if (names.length > 0) reading.caveats.note(`It handles ${few(names, 4)}. Ask for that to see other services' calls.`);
}

function noteUnresolved({ catalog, caveats }: Reading, nodes: readonly GraphNode[]): void {
  const query = `SELECT DISTINCT name FROM unresolved WHERE source ${IN_LIST} ORDER BY name`;
  const names = connectionOf(catalog).column<string>(query, JSON.stringify(nodes.map(({ id }) => id)));
  if (names.length > 0) caveats.note(`Calls that could not be resolved: ${few(names, 8)}.`);
}

/** An import says nothing new about a file whose use of the name is listed too. */
export function withoutPlainImports(relations: readonly Relation[]): Relation[] {
  const keyOf = ({ source, target }: Relation) => `${source.file.id} ${target.id}`;
  if (relations.every(({ kind }) => kind !== "imports")) return [...relations];
  const used = new Set(relations.filter(({ kind, possible }) => kind !== "imports" && !possible).map(keyOf));
  return relations.filter((relation) => relation.kind !== "imports" || !used.has(keyOf(relation)));
}

/** Each relation once; a certain one displaces the same as a possible one. */
function distinct(relations: readonly Relation[]): Relation[] {
  const kept = new Map<string, Relation>();
  for (const relation of relations) {
    const key = `${relation.source.id} ${relation.target.id} ${relation.kind} ${relation.line}`;
    if (kept.get(key)?.possible !== false) kept.set(key, relation);
  }
  return [...kept.values()];
}
