// The uses of a thing that no edge to it records: those of the definitions that stand for it, as a model's field does
// for a column, and those in repositories that may mean another thing by the same name.
import { breathe } from "../base/breathe.ts";
import { distinct, groupBy } from "../base/collections.ts";
import { partsOf } from "../base/words.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { fieldsByLook, tableKeyOf } from "./look-alikes.ts";
import { type Edge, type GraphNode, isThing, type NodeId } from "./model.ts";
import type { Reading } from "./reading.ts";
import { lookUp, MAX_EDGES, type Relation, siteOf } from "./relations.ts";
import { sourceRange } from "./source.ts";
import { carriersOf, mappedTo, relationsAt } from "./stand-ins.ts";
import type { Direction } from "./store.ts";
import { copiesOfThing, keyOfThing, namesakesOfThing, thingsKeyed } from "./thing-copies.ts";
import { patternsHearing, topicsHeardBy } from "./topic-patterns.ts";

const OF_DEFINITIONS: readonly EdgeKind[] = ["calls", "references", "extends"];
const OF_THINGS: readonly EdgeKind[] = ["declares", "reads", "writes", "publishes", "subscribes"];
/** To name a model or an event's class is not yet to read or send anything, and no assignment sets a variable. */
const USES_OF_STAND_INS = new Map<string, EdgeKind>([
  ["table", "references"],
  ["topic", "references"],
  ["env", "reads"],
]);
const LONGEST_CALL_LINES = 60;
const LONGEST_LITERAL_LINES = 20;
/** A word, with the dot before it and the assignment after it, if any. */
/** A colon sets a key. After a member it ends a condition or a case. */
const WORD_IN_USE = /(\.|->)?(\w+)["']?(\s*(?:\+\+|--|[-+*|]?=(?![=~>])|(?<!(?:\.|->)\w+\s*):(?![:=])))?/g;
const ACCESSOR = /^(get|set|is|has|with)$/;

/** `direct` are the edges to these things, which say more than a use of a stand-in on the same line. */
export async function indirectUses(
  reading: Reading,
  things: readonly GraphNode[],
  direct: readonly Relation[],
): Promise<Relation[]> {
  const bound = await relationsAt(reading, things, "out", ["mapped_to", "delivered_to"]);
  const bindings = bound.map(({ kind, source, target, possible }): Relation => {
    return {
      kind: kind === "mapped_to" ? "declares" : "subscribes",
      source: target,
      target: source,
      line: target.line,
      possible,
    };
  });
  const places = new Set(direct.map(placeKey));
  const sources = new Set(direct.map(({ source, target, kind }) => `${source.id} ${target.id} ${kind}`));
  if (new Set(things.map(keyOfThing)).size === 1 && bindings.length === 0)
    bindings.push(...(await bindingsByLook(reading, things[0] as GraphNode)));
  const mappings = bindings.filter(({ kind }) => kind !== "subscribes");
  const carriers = await carriersOf(reading, direct);
  const used = [
    ...(await usesOfStandIns(reading, [...mappings, ...carriers.filter(({ source }) => !isThing(source))])),
    ...(await readsThroughKeys(reading, [
      ...carriers.filter(({ source }) => isThing(source)),
      ...sectionsOf(reading, things),
    ])),
  ];
  return [
    ...bindings.filter(({ source, target, kind }) => !sources.has(`${source.id} ${target.id} ${kind}`)),
    ...used.filter((relation) => !places.has(placeKey(relation))),
    ...(await usesOfNamesakes(reading, things)),
    ...(await usesThroughPatterns(reading, things)),
  ];
}

/** Where the table has a model, a class that looks like it is a copy. */
async function bindingsByLook(reading: Reading, target: GraphNode): Promise<Relation[]> {
  const { catalog } = reading;
  const isColumn = target.kind === "column";
  const tables = isColumn ? thingsKeyed(catalog, tableKeyOf(target)).flat() : [];
  const own = tables.filter(({ file }) => file.repoId === target.file.repoId);
  if ((await mappedTo(reading, own)).length > 0) return [];
  return fieldsByLook(catalog, target).map(({ field: source, possible }) => {
    return { kind: isColumn ? "declares" : "reads", source, target, line: source.line, possible };
  });
}

/** It reads the source, so it is left to the things that a question is about. */
export async function usesBySpelling(
  reading: Reading,
  nodes: readonly GraphNode[],
  known: readonly Relation[],
): Promise<Relation[]> {
  const [thing, other] = distinct(nodes.filter(isThing), keyOfThing);
  if (!thing || other || !reading.speltUses) return [];
  const edges = await reading.speltUses(reading, thing, new Set(known.filter(({ possible }) => !possible).map(siteOf)));
  return lookUpSpelt(reading, edges);
}

export async function lookUpSpelt(reading: Reading, edges: Edge[] = []): Promise<Relation[]> {
  return edges.length > 0 ? (await lookUp(reading, edges)).map((use) => ({ ...use, byName: use.possible })) : [];
}

function placeKey({ source, target, line }: Relation): string {
  return `${source.file.id} ${line} ${target.id}`;
}

async function usesOfStandIns(reading: Reading, mappings: readonly Relation[]): Promise<Relation[]> {
  const standIns = new Map<number, Relation[]>();
  for (const mapping of mappings) {
    for (const { id } of withAccessors(reading, mapping.source))
      standIns.set(id, [...(standIns.get(id) ?? []), mapping]);
  }
  if (standIns.size === 0) return [];
  const shared = await sharedFields(reading, mappings);
  const uses = await lookUp(reading, await reading.graph.edges([...standIns.keys()], "in", OF_DEFINITIONS, MAX_EDGES));
  return uses.flatMap((use) =>
    (standIns.has(use.source.id) ? [] : (standIns.get(use.target.id) ?? [])).map(({ source, target, possible }) => ({
      ...use,
      target,
      kind: USES_OF_STAND_INS.get(target.kind) ?? accessOf(reading, use),
      possible: use.possible || possible || shared.has(source.id),
    })),
  );
}

/** Who reads a key reads the thing that it holds. */
async function readsThroughKeys(reading: Reading, holders: readonly Relation[]): Promise<Relation[]> {
  const reads: Relation[] = [];
  for (const { source: key, target, possible } of holders) {
    const direct = await relationsAt(reading, [key], "in", ["reads"]);
    // The fields of a bound section say which of its keys they take.
    const fields = target.kind === "env" ? await mappedTo(reading, [key]) : [];
    const mappings = fields.map((source): Relation => ({ kind: "declares", source, target, line: 0, possible }));
    for (const read of [...direct, ...(await usesOfStandIns(reading, mappings))])
      reads.push({ ...read, target, possible: read.possible || possible });
  }
  return reads;
}

/** Code that takes the whole of `mail` may read `mail.host`. */
function sectionsOf({ catalog }: Reading, things: readonly GraphNode[]): Relation[] {
  return things.flatMap((target) => {
    const key = keyOfThing(target);
    const section = target.kind === "config" && key.includes(".") ? key.slice(0, key.lastIndexOf(".")) : undefined;
    return (section ? thingsKeyed(catalog, section) : []).flatMap((copies): Relation[] => {
      const source = copies.find(({ file }) => file.repoId === target.file.repoId);
      return source ? [{ kind: "reads", source, target, line: source.line, possible: true }] : [];
    });
  });
}

/** A base class's field is a column in the table of each heir, and a use of it does not say which. */
async function sharedFields(reading: Reading, mappings: readonly Relation[]): Promise<Set<NodeId>> {
  const fields = mappings.filter(({ target }) => target.kind === "column").map(({ source }) => source.id);
  if (fields.length === 0) return new Set();
  const all = await lookUp(reading, await reading.graph.edges([...new Set(fields)], "in", ["mapped_to"], MAX_EDGES));
  const columns = groupBy(
    all.filter(({ source }) => source.kind === "column"),
    ({ target }) => target.id,
  );
  const isShared = (own: readonly Relation[] = []) => new Set(own.map(({ source }) => keyOfThing(source))).size > 1;
  return new Set(fields.filter((id) => isShared(columns.get(id))));
}

/** An argument has no line of its own, so a key in a call of several lines is stored at the call's first. */
export function atItsName(reading: Reading, relation: Relation): Relation {
  const { source, target, line } = relation;
  if (target.kind !== "column") return relation;
  const lines = sourceRange(reading, source.file, line, line + LONGEST_CALL_LINES);
  return { ...relation, line: line - 1 + lineOfName(target.name, lines, 1) };
}

/** Where the call that starts on line `first` spells a name, or else that line. */
export function lineOfName(name: string, lines: readonly string[], first: number): number {
  const plain = (text: string) => text.replaceAll("_", "").toLowerCase();
  const wanted = plain(name);
  let depth = 0;
  for (const [offset, text] of lines.slice(first - 1, first + LONGEST_CALL_LINES).entries()) {
    if (text.match(/\w+/g)?.some((word) => plain(word) === wanted)) return first + offset;
    depth = Math.max(
      0,
      depth +
        text.replace(/[^([{]/g, "").length -
        (offset > 0 ? text : text.replace(/^[^([{]*/, "")).replace(/[^)\]}]/g, "").length,
    );
    if (depth === 0 && !/[,=]\s*$/.test(text)) break;
  }
  return first;
}

/** A field, with the methods beside it that are named after it: `firstName`, `getFirstName`, `set_first_name`. */
function withAccessors({ catalog }: Reading, node: GraphNode): GraphNode[] {
  if (node.kind !== "field") return [node];
  const wanted = partsOf(node.name).join("");
  const accessors = catalog.methodsOf(node.parent).filter(({ name }) => {
    const [verb = "", ...rest] = partsOf(name);
    return (ACCESSOR.test(verb) ? rest : [verb, ...rest]).join("") === wanted;
  });
  return [node, ...accessors];
}

/** An edge does not say whether a field is read or set, but its line does. */
function accessOf(reading: Reading, { source, target, line }: Relation): EdgeKind {
  if (target.kind === "method") return /^(set|with)/i.test(target.name) ? "writes" : "reads";
  const lines = sourceRange(reading, source.file, Math.max(1, line - LONGEST_LITERAL_LINES), line);
  const words = [...(lines.at(-1) ?? "").matchAll(WORD_IN_USE)];
  const uses = words.filter(([, , name]) => name === target.name.replace(/^\W+/, ""));
  const members = uses.filter(([, dot]) => dot);
  // In `email: user.email` the key is the field only where its own class is being made.
  const owner = target.qualifiedName.split(".").at(-2);
  const isMade = lines.some((text) => text.includes(`${owner}(`) || text.includes(`${owner}{`));
  return (members.length === 0 || isMade ? uses : members).some(([, , , assigns]) => assigns) ? "writes" : "reads";
}

async function usesThroughPatterns(reading: Reading, things: readonly GraphNode[]): Promise<Relation[]> {
  const { catalog, graph } = reading;
  const edgesAt = async (nodes: GraphNode[], direction: Direction, kind: EdgeKind) =>
    nodes.length > 0
      ? await lookUp(
          reading,
          await graph.edges(
            nodes.map(({ id }) => id),
            direction,
            [kind],
            MAX_EDGES,
          ),
        )
      : [];
  const uses: Relation[] = [];
  for (const target of things.filter(({ kind }) => kind === "topic")) {
    await breathe();
    const copies = copiesOfThing(catalog, target);
    const patterns = patternsHearing(catalog, copies);
    for (const { target: source, possible } of await edgesAt(patterns, "out", "delivered_to"))
      uses.push({ kind: "subscribes", source, target, line: source.line, possible });
    for (const use of await edgesAt(patterns, "in", "subscribes")) uses.push({ ...use, target });
    for (const use of await edgesAt(topicsHeardBy(catalog, copies), "in", "publishes")) uses.push({ ...use, target });
  }
  return uses;
}

async function usesOfNamesakes(reading: Reading, things: readonly GraphNode[]): Promise<Relation[]> {
  const { catalog, graph } = reading;
  const namesakes = things.flatMap((thing) => namesakesOfThing(catalog, thing)).map(({ id }) => id);
  if (namesakes.length === 0) return [];
  const uses = await lookUp(reading, await graph.edges(namesakes, "in", OF_THINGS, MAX_EDGES));
  return uses.map((use) => ({ ...use, possible: true, byName: true }));
}
