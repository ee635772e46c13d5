// A subscription to `orders.*` is a topic of its own. It hears each topic that fits, though those have nothing to do with
// each other, so they are matched and never merged.

import { groupBy } from "../base/collections.ts";
import { IN_PROCESS, OWN_BROKER } from "../wiring/findings.ts";
import type { Catalog } from "./catalog.ts";
import { type GraphNode, repoNameOf } from "./model.ts";
import { perCatalog } from "./per-catalog.ts";

const PREFIX = "topic:";
/** One word in NATS, AMQP and MQTT; the rest in NATS; any number in AMQP and MQTT. Redis's `*` takes anything. */
const WILDCARD = /\*|(?<=^|[./])[>#+](?=$|[./])/;

/** A topic can only fit a pattern whose lead it starts with. So both are kept by those, and not all pairs are tried. */
interface Topics {
  byLead: Map<string, GraphNode[]>;
  order: Map<GraphNode, number>;
}

const nameOf = ({ qualifiedName }: GraphNode) => qualifiedName.slice(PREFIX.length);
const isPattern = (node: GraphNode) => WILDCARD.test(nameOf(node));
/** Without its last separator, since `orders.#` hears `orders` too. */
const leadOf = (pattern: GraphNode) => nameOf(pattern).replace(/[./]?[*>#+].*/s, "");
const startsOf = (topic: GraphNode) =>
  Array.from({ length: nameOf(topic).length + 1 }, (_, end) => nameOf(topic).slice(0, end));

function fitsWords(pattern: readonly string[], words: readonly string[]): boolean {
  // The numbers of words that the pattern can have taken so far.
  let taken = [0];
  for (const part of pattern) {
    const [least = Infinity] = taken;
    const onward = [...words.keys(), words.length];
    if (part === "#" || part === "**") taken = onward.filter((count) => count >= least);
    else if (part === ">") taken = onward.filter((count) => count > least);
    else
      taken = taken
        .filter((count) => count < words.length && (part === words[count] || part === "*" || part === "+"))
        .map((count) => count + 1);
  }
  return taken.includes(words.length);
}

function hears(pattern: GraphNode, topic: GraphNode): boolean {
  const medium = pattern.signature;
  const isNear = repoNameOf(pattern.file.path) === repoNameOf(topic.file.path);
  const mayCarry = medium === topic.signature || (isNear && [medium, topic.signature].includes(OWN_BROKER));
  if (!mayCarry || (!isNear && (medium === IN_PROCESS || !/\w/.test(nameOf(pattern))))) return false;
  if (medium === "redis") return fitsWords([...nameOf(pattern).replaceAll("*", "#")], [...nameOf(topic)]);
  const separator = medium === "mqtt" ? "/" : ".";
  return fitsWords(nameOf(pattern).split(separator), nameOf(topic).split(separator));
}

const orderOf = (nodes: readonly GraphNode[]) => new Map(nodes.map((node, index) => [node, index]));

const patternsOf = perCatalog((catalog): Topics => {
  const patterns = catalog.thingsHolding(PREFIX, "*>#+").filter(isPattern);
  return { byLead: groupBy(patterns, leadOf), order: orderOf(patterns) };
});

const plainTopicsOf = perCatalog((catalog): Topics => {
  const plain = catalog.thingsStarting(PREFIX).filter((node) => !isPattern(node));
  const byLead = new Map([...patternsOf(catalog).byLead.keys()].map((lead): [string, GraphNode[]] => [lead, []]));
  for (const topic of plain) for (const start of startsOf(topic)) byLead.get(start)?.push(topic);
  return { byLead, order: orderOf(plain) };
});

function inOrder(nodes: readonly GraphNode[], topics: () => Topics): GraphNode[] {
  const placeOf = (node: GraphNode) => topics().order.get(node) ?? 0;
  return [...new Set(nodes)].sort((a, b) => placeOf(a) - placeOf(b));
}

/** The nodes of the patterns that hear any of these copies of a topic. */
export function patternsHearing(catalog: Catalog, copies: readonly GraphNode[]): GraphNode[] {
  const patterns = () => patternsOf(catalog);
  const hearing = (topic: GraphNode) =>
    startsOf(topic)
      .flatMap((start) => patterns().byLead.get(start) ?? [])
      .filter((pattern) => hears(pattern, topic));
  return inOrder(copies.filter((copy) => copy.kind === "topic" && !isPattern(copy)).flatMap(hearing), patterns);
}

export function topicsHeardBy(catalog: Catalog, copies: readonly GraphNode[]): GraphNode[] {
  const topics = () => plainTopicsOf(catalog);
  const heard = (pattern: GraphNode) =>
    (topics().byLead.get(leadOf(pattern)) ?? []).filter((topic) => hears(pattern, topic));
  return inOrder(copies.filter((copy) => copy.kind === "topic" && isPattern(copy)).flatMap(heard), topics);
}
