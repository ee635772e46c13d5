// A subscription to `orders.*` is a topic of its own. It hears each topic that fits, though those have nothing to do with
// each other, so they are matched and never merged.
import { IN_PROCESS } from "../wiring/findings.ts";
import type { Catalog } from "./catalog.ts";
import { type GraphNode, repoNameOf } from "./model.ts";

const PREFIX = "topic:";
/** One word in NATS, AMQP and MQTT; the rest in NATS; any number in AMQP and MQTT. Redis's `*` takes anything. */
const WILDCARD = /\*|(?<=^|[./])[>#+](?=$|[./])/;

const known = new WeakMap<Catalog, { patterns: GraphNode[]; plain: GraphNode[] }>();

const nameOf = ({ qualifiedName }: GraphNode) => qualifiedName.slice(PREFIX.length);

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
  if (medium !== topic.signature || (!isNear && (medium === IN_PROCESS || !/\w/.test(nameOf(pattern))))) return false;
  if (medium === "redis") return fitsWords([...nameOf(pattern).replaceAll("*", "#")], [...nameOf(topic)]);
  const separator = medium === "mqtt" ? "/" : ".";
  return fitsWords(nameOf(pattern).split(separator), nameOf(topic).split(separator));
}

function topicsOf(catalog: Catalog) {
  let topics = known.get(catalog);
  if (!topics) {
    const all = catalog.thingsStarting(PREFIX);
    const isPattern = (node: GraphNode) => WILDCARD.test(nameOf(node));
    topics = { patterns: all.filter(isPattern), plain: all.filter((node) => !isPattern(node)) };
    known.set(catalog, topics);
  }
  return topics;
}

/** The nodes of the patterns that hear any of these copies of a topic. */
export function patternsHearing(catalog: Catalog, copies: readonly GraphNode[]): GraphNode[] {
  const plain = copies.filter((copy) => copy.kind === "topic" && !WILDCARD.test(nameOf(copy)));
  return plain.length > 0
    ? topicsOf(catalog).patterns.filter((pattern) => plain.some((copy) => hears(pattern, copy)))
    : [];
}

export function topicsHeardBy(catalog: Catalog, copies: readonly GraphNode[]): GraphNode[] {
  const patterns = copies.filter((copy) => copy.kind === "topic" && WILDCARD.test(nameOf(copy)));
  return patterns.length > 0
    ? topicsOf(catalog).plain.filter((topic) => patterns.some((copy) => hears(copy, topic)))
    : [];
}
