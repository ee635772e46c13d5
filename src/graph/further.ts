// What a change reaches past the depth that an answer lists: the next step, and the tests at any distance. That may be
// most of a library, so code is followed by its ids alone. Only routes, topics and tables are looked up on the way.
import { breathe } from "../base/breathe.ts";
import { groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { connectionOf } from "./connection.ts";
import { classesBuiltBy } from "./constructors.ts";
import { DOUBT, doubtOf, type Impact, linksInto, MAX_AFFECTED, nextLevel, ONWARD_KINDS, outgoing } from "./impact.ts";
import { compareText, fileIdOf, type IndexedFile, isThing, type NodeId } from "./model.ts";
import { farEnd, type Neighbor } from "./neighbors.ts";
import type { Reading } from "./reading.ts";
import { lookUp } from "./relations.ts";
import { PASSING_ON } from "./schema.ts";
import { selectEdges } from "./store.ts";
import { copiesOf } from "./targets/operations.ts";

/** A definition that the change reaches, at the line by which it does. */
export interface Reach {
  id: NodeId;
  file: IndexedFile;
  line: number;
  depth: number;
  doubt: number;
}

export interface Further {
  /** What lies one step past the depth. */
  beyond: Reach[];
  /** One that comes through an interface is still a test to run; one that comes by a guess may be. */
  tests: { certain: Reach[]; possible: Reach[] };
  isComplete: boolean;
}

interface Lead {
  id: NodeId;
  line: number;
  doubt: number;
  isImport: boolean;
  /** Set where it was looked up. */
  step?: Neighbor;
}

export async function lookFurther(reading: Reading, impact: Impact): Promise<Further> {
  const { catalog, caveats } = reading;
  const known = new Map(impact.reached.map(reachOf).map((reach) => [reach.id, reach]));
  const beyond: Reach[] = [];
  const followed = new Map<NodeId, number>();
  let onward = impact.onward.map(leadOf);
  for (let depth = impact.depth + 1; onward.length > 0 && known.size < MAX_AFFECTED; depth++) {
    const level: Lead[] = [];
    for (const [doubt, leads] of groupBy(onward, (lead) => lead.doubt)) {
      for (const lead of await leadsFrom(reading, leads, followed)) {
        lead.doubt = Math.max(lead.doubt, doubt);
        if (lead.doubt < (known.get(lead.id)?.doubt ?? Infinity)) level.push(lead);
      }
    }
    catalog.filesHolding(level.map(({ id }) => id));
    onward = [];
    for (const lead of level.sort(
      (a, b) => a.doubt - b.doubt || Number(a.isImport) - Number(b.isImport) || a.line - b.line,
    )) {
      const { id, line, doubt, isImport, step } = lead;
      const file = catalog.fileById(fileIdOf(id));
      const before = known.get(id);
      if (!file || (before && before.doubt <= doubt) || impact.isChanged(id, step && farEnd(step))) continue;
      const reach = { id, file, line, depth, doubt };
      known.set(id, reach);
      if (!before && depth === impact.depth + 1) beyond.push(reach);
      if (doubt < DOUBT.name && (impact.followsImports || !isImport)) onward.push(lead);
    }
  }
  if (onward.length > 0) caveats.note(`The search ended with ${known.size} symbols reached. Tests may lie further.`);
  return { beyond, tests: testsAmong([...known.values()]), isComplete: onward.length === 0 };
}

export function reachOf(step: Neighbor): Reach {
  const { id, file } = farEnd(step);
  return { id, file, line: step.line, depth: step.depth, doubt: doubtOf(step) };
}

function testsAmong(reached: readonly Reach[]): Further["tests"] {
  const tests = reached.filter(({ file }) => file.role === "test");
  tests.sort(
    (a, b) => a.depth - b.depth || a.doubt - b.doubt || compareText(a.file.path, b.file.path) || a.line - b.line,
  );
  const certain = tests.filter(({ doubt }) => doubt <= DOUBT.dispatch);
  const files = new Set(certain.map(({ file }) => file.id));
  return { certain, possible: tests.filter(({ file }) => !files.has(file.id)) };
}

function leadOf(step: Neighbor): Lead {
  return { id: farEnd(step).id, line: step.line, doubt: doubtOf(step), isImport: step.kind === "imports", step };
}

/** One step on from leads of one doubt. `followed` holds the bases whose callers were taken, with the doubt then. */
async function leadsFrom(reading: Reading, leads: readonly Lead[], followed: Map<NodeId, number>): Promise<Lead[]> {
  const { catalog } = reading;
  const db = connectionOf(catalog);
  const isWired = ({ step }: Lead) => step !== undefined && (step.direction === "out" || isThing(step.target));
  const ids = leads.flatMap((lead) => (isWired(lead) ? [] : lead.id));
  const wired = leads.flatMap((lead) => (isWired(lead) && lead.step) || []);
  const passingOn = (from: readonly NodeId[]) =>
    selectEdges(
      db,
      `edges INDEXED BY edges_passing_on WHERE source ${IN_LIST} AND ${PASSING_ON}`,
      JSON.stringify(from),
    );

  await breathe();
  const unusual = `symbols WHERE id ${IN_LIST} AND +kind IN ('constructor', 'operation')`;
  const nodes = [...catalog.nodes(db.values<NodeId>("id", unusual, JSON.stringify(ids))).values()];
  const copies = nodes.flatMap((node) => copiesOf(catalog, node)).map(({ id }) => id);
  const leaving = passingOn(ids);
  const doubt = Math.max(leads[0]?.doubt ?? 0, DOUBT.dispatch);
  const bases: NodeId[] = [];
  for (let edges = leaving; edges.length > 0; ) {
    const isNew = (id: NodeId) => doubt < (followed.get(id) ?? Infinity) && followed.set(id, doubt);
    const next = edges.flatMap(({ kind, target }) => (kind === "overrides" && isNew(target) ? target : []));
    for (const id of next) bases.push(id);
    edges = passingOn(next);
  }
  const steps = [
    ...(await nextLevel(reading, wired)),
    ...outgoing(
      await lookUp(
        reading,
        leaving.filter(({ kind }) => kind !== "overrides"),
      ),
    ),
    ...linksInto(reading, catalog.filesHolding(ids)),
  ];
  const users = await usersOf(reading, [...ids, ...copies], ONWARD_KINDS, DOUBT.none);
  // An import says nothing new about a file that is reached by a use.
  const using = new Set(users.flatMap(({ id, doubt, isImport }) => (isImport || doubt ? [] : fileIdOf(id))));
  return [
    ...users.filter(({ id, isImport }) => !isImport || !using.has(fileIdOf(id))),
    ...(await usersOf(reading, await classesBuiltBy(reading, nodes), ["calls"], DOUBT.none)),
    ...(await usersOf(reading, bases, ["calls"], DOUBT.dispatch)),
    ...steps.map(leadOf),
  ];
}

async function usersOf({ catalog }: Reading, ids: readonly NodeId[], kinds: readonly EdgeKind[], least: number) {
  if (ids.length === 0) return [];
  await breathe();
  return connectionOf(catalog)
    .tuples<[NodeId, number, number, number]>(
      "source, line, possible, kind = 'imports'",
      `edges WHERE target ${IN_LIST} AND +kind ${IN_LIST}`,
      JSON.stringify(ids),
      JSON.stringify(kinds),
    )
    .map(
      ([id, line, possible, isImport]): Lead => ({
        id,
        line,
        doubt: possible ? DOUBT.type : least,
        isImport: isImport === 1,
      }),
    );
}
