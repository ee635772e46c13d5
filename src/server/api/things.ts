// Tables, topics, variables and the like: which there are, and who declares, writes and reads one.
import type { Named, ThingRow, ThingView } from "../../api/system.ts";
import { distinct, groupBy } from "../../base/collections.ts";
import { LoregateError } from "../../base/errors.ts";
import { OF_THE_PAST } from "../../base/file-roles.ts";
import { type Catalog, targetOf } from "../../graph/catalog.ts";
import { compareText, type GraphNode, isThing, repoNameOf } from "../../graph/model.ts";
import { neighborsOf } from "../../graph/neighbors.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Relation, siteOf } from "../../graph/relations.ts";
import { serviceOf } from "../../graph/services.ts";
import { isTentative, keyOfThing, thingsKeyed } from "../../graph/thing-copies.ts";
import { soughtFor } from "../../search/mentions/mentions.ts";
import type { Thing } from "../../wiring/findings.ts";
import { thingKey } from "../../wiring/thing-names.ts";
import { mentionsBeside } from "./mentions.ts";
import { subjectOf } from "./names.ts";
import { useOf } from "./symbol.ts";

const LISTED: readonly Thing[] = ["table", "topic", "env", "config"];
const SHORTEST_QUERY = 3;
const MAX_OF_A_KIND = 500;

const namedAs = (thing: GraphNode): Named => ({ name: thing.name, target: targetOf(thing) });
const isPast = ({ source }: Relation) => Number(OF_THE_PAST.test(source.file.path));
const isOwn = ({ file }: GraphNode) => file.role === "own" || file.role === "data";

function servicesOf(catalog: Catalog, copies: readonly GraphNode[]): string[] {
  return [...new Set(copies.filter(isOwn).map(({ file }) => serviceOf(catalog, file.path)))].sort(compareText);
}

/** Each as its copies, of which the first stands for it. */
function thingsStarting(catalog: Catalog, prefix: string): [GraphNode, GraphNode[]][] {
  return [...new Set(catalog.thingsStarting(prefix).map(keyOfThing))]
    .flatMap((key) => thingsKeyed(catalog, key))
    .flatMap((copies): [GraphNode, GraphNode[]][] =>
      copies[0] && !isTentative(copies[0]) ? [[copies[0], copies]] : [],
    )
    .sort(([a], [b]) => compareText(a.name.toLowerCase(), b.name.toLowerCase()));
}

/** Those whose names begin like a query, with or without a prefix such as `table:`. */
export function thingsLike(catalog: Catalog, query: string): GraphNode[] {
  return LISTED.flatMap((kind) => {
    const name = query.replace(`${kind}:`, "");
    return query.length < SHORTEST_QUERY ? [] : thingsStarting(catalog, thingKey(kind, name)).map(([thing]) => thing);
  });
}

/** Those that only tests, examples and others' code name are left out. */
export function thingRows({ catalog }: Reading, kind: string): ThingRow[] {
  if (!LISTED.some((listed) => listed === kind))
    throw new LoregateError("not_found", "There is no such kind of name.", `The kinds are ${LISTED.join(", ")}.`);
  return thingsStarting(catalog, `${kind}:`)
    .filter(([thing]) => isOwn(thing))
    .map(([thing, copies]) => ({ ...namedAs(thing), services: servicesOf(catalog, copies), files: copies.length }));
}

export async function thingView(reading: Reading, target: string): Promise<ThingView> {
  const { catalog } = reading;
  const subject = subjectOf(reading, target);
  if (subject.kind !== "symbol" || !isThing(subject.node)) {
    const hint = "Name one as in `table:users`, `topic:orders` or `env:PORT`.";
    throw new LoregateError("not_found", `${target} is no table, topic or variable.`, hint);
  }
  const { node, copies } = subject;
  const neighbors = await neighborsOf(reading, subject, { direction: "in" });
  const uses = distinct(neighbors, (use) => `${use.kind} ${siteOf(use)}`).sort((a, b) => isPast(a) - isPast(b));
  const byKind = groupBy(uses, ({ kind, possible }) => (possible ? "possible" : kind));
  return {
    target: targetOf(node),
    name: node.qualifiedName.replace(`${node.kind}:`, ""),
    kind: node.kind,
    services: servicesOf(catalog, copies),
    uses: [...byKind.values()].flatMap((own) => own.slice(0, MAX_OF_A_KIND)).map((use) => useOf(reading, use)),
    total: uses.length,
    mentions: await mentionsBeside(reading, [await soughtFor(reading, subject)], neighbors),
    kin: kinOf(catalog, node),
    notes: [...reading.caveats.notes],
  };
}

function kinOf(catalog: Catalog, node: GraphNode): Named[] {
  const [table] = keyOfThing(node).replace(/^\w+:/, "").split(".");
  const prefixes: Record<string, string> = { table: `column:${table}.`, column: `table:${table}` };
  const prefix = prefixes[node.kind];
  return (prefix ? thingsStarting(catalog, prefix) : [])
    .filter(([thing]) => node.kind === "table" || keyOfThing(thing) === prefix)
    .filter(([, copies]) => copies.some(({ file }) => repoNameOf(file.path) === repoNameOf(node.file.path)))
    .map(([thing]) => namedAs(thing));
}
