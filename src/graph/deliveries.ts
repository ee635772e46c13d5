// Whose messages reach whom.
import { groupBy } from "../base/collections.ts";
import { IN_PROCESS, TENTATIVE } from "../wiring/findings.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import type { GraphNode, NodeId } from "./model.ts";
import { copiesOfThing, isTentative, loadThings } from "./thing-copies.ts";
import { patternsHearing } from "./topic-patterns.ts";

/** The brokers on which a binding passes a topic's messages on to a queue. */
const BINDING = new Set(["amqp", "sns", "sqs", "pubsub"]);

/** A definition publishes or subscribes. `topic` is the node in its own file. */
export interface TopicUse {
  topic: GraphNode;
  source: NodeId;
  line: number;
  publishes: boolean;
}

export type Delivery = [sender: string, hearer: string, topics: GraphNode[]];

export const isOnBroker = ({ signature }: GraphNode): boolean => signature !== IN_PROCESS && signature !== TENTATIVE;

function topicUses(catalog: Catalog): TopicUse[] {
  const rows = connectionOf(catalog).tuples<[NodeId, NodeId, number, string]>(
    "target, source, edges.line, edges.kind",
    `symbols CROSS JOIN edges ON target = symbols.id
     WHERE name >= ?1 COLLATE NOCASE AND name < ?1 || char(65535) COLLATE NOCASE AND NOT parent
       AND NOT possible AND +edges.kind IN ('publishes', 'subscribes')`,
    "topic:",
  );
  const topics = catalog.nodes(rows.map(([id]) => id));
  loadThings(catalog, [...topics.values()]);
  return rows.flatMap(([id, source, line, kind]) => {
    const topic = topics.get(id);
    if (!topic || !/^(own|data)$/.test(topic.file.role) || isTentative(copiesOfThing(catalog, topic)[0] ?? topic))
      return [];
    return { topic, source, line, publishes: kind === "publishes" };
  });
}

/** `partsOf` gives the services or repositories in which a use runs. */
export function deliveries(catalog: Catalog, partsOf: (use: TopicUse) => string[]): Delivery[] {
  const uses = topicUses(catalog).map((use) => ({ ...use, parts: partsOf(use) }));
  type Use = (typeof uses)[number];
  const byTopic = groupBy(uses, ({ topic }) => topic.id);
  const usesOf = (topics: GraphNode[]) => topics.flatMap(({ id }) => byTopic.get(id) ?? []);
  const hearersOf = ({ topic }: Use) =>
    usesOf([...copiesOfThing(catalog, topic), ...patternsHearing(catalog, [topic])]).filter((use) => !use.publishes);

  // A binding subscribes and publishes on one line. It may be declared by either side, or by neither.
  const placeOf = ({ topic, line }: Use) => `${topic.file.id} ${line}`;
  const byPlace = groupBy(
    uses.filter(({ topic }) => BINDING.has(topic.signature)),
    placeOf,
  );
  const otherSideOf = (use: Use) =>
    byPlace.get(placeOf(use))?.filter(({ publishes }) => publishes !== use.publishes) ?? [];
  const consumersOf = (queue: Use) => usesOf(copiesOfThing(catalog, queue.topic)).filter((use) => !use.publishes);
  // A consumer may build the message that it takes from a broker, to call its own handler.
  const alsoHears = (use: Use) =>
    consumersOf(use).some(({ topic, parts }) => isOnBroker(topic) && parts.some((part) => use.parts.includes(part)));
  const isInService = ({ parts }: Use) => parts.some((part) => part.includes("/"));
  const isLocalCopy = (use: Use) =>
    // One file has one node for a topic, which is firm if the file listens too.
    (isTentative(use.topic) ||
      (use.topic.signature === "bus" && usesOf([use.topic]).some(({ publishes }) => !publishes))) &&
    alsoHears(use) &&
    usesOf(copiesOfThing(catalog, use.topic)).some(
      (other) => other.publishes && isInService(other) && !alsoHears(other),
    );
  const senders = uses.filter((use) => use.publishes && otherSideOf(use).length === 0 && !isLocalCopy(use));
  const sent = new Set(senders);
  const fed = new Set(senders.flatMap(hearersOf));
  const unfed = uses.filter((use) => use.publishes && otherSideOf(use).some((binding) => !fed.has(binding)));
  const behind = (hearer: Use) => {
    const consumers = otherSideOf(hearer).flatMap(consumersOf);
    return consumers.length > 0 ? consumers : [hearer];
  };

  const pairs = [
    ...senders.flatMap((sender) =>
      hearersOf(sender)
        .flatMap(behind)
        .map((hearer) => [sender, hearer] as const),
    ),
    ...unfed.flatMap((binder) => consumersOf(binder).map((hearer) => [binder, hearer] as const)),
  ];
  return pairs.flatMap(([sender, hearer]) => {
    // What looks like an event of one process comes from another if the one that hears it never sends it.
    const isCarried = isOnBroker(sender.topic) && isOnBroker(hearer.topic);
    const copies = isCarried ? [] : usesOf(copiesOfThing(catalog, sender.topic));
    const sending = copies.filter((use) => sent.has(use));
    const hearing = hearer.parts.filter((part) => !sending.some(({ parts }) => parts.includes(part)));
    return sender.parts.flatMap((from) => hearing.map((to): Delivery => [from, to, [sender.topic, hearer.topic]]));
  });
}
