// The links of a system, from the queries that give `wiki_list_modules` its services, and with what makes each.
import type { SystemLink } from "../../../api/system.ts";
import { groupBy } from "../../../base/collections.ts";
import type { Catalog } from "../../../graph/catalog.ts";
import type { Message } from "../../../graph/dependencies.ts";
import { compareText, type GraphNode, type IndexedFile, isUnder } from "../../../graph/model.ts";
import { callsByPart, partHolding, partsOf, partsRunning, tablesWith, topicsWith } from "../../../graph/system.ts";
import { copiesOfThing } from "../../../graph/thing-copies.ts";
import { topicsHeardBy } from "../../../graph/topic-patterns.ts";

export interface Call {
  from: string;
  to: string;
  messages: Message[];
}

/** What one part does with a topic or a table. `copy` is the thing's node in the file that does it. */
export interface Touch {
  part: string;
  does: Exclude<SystemLink["does"], "calls">;
  thing: GraphNode;
  copy: GraphNode;
}

/** Things that the same parts use in the same way. The first names them all in an address. */
export interface Bundle {
  things: GraphNode[];
  touches: Touch[];
}

export interface System {
  parts: string[];
  calls: Call[];
  bundles: Bundle[];
}

/** Between the services of a repository and whatever they reach in others; without one, between repositories. */
export function linksOfSystem(catalog: Catalog, repo?: string): System {
  const deployed = partsOf(catalog, repo);
  const parts = repo && deployed.length < 2 ? [...new Set([repo, ...deployed])] : deployed;
  // A library that calls, serves or listens is no service.
  const isPart = (part: string) => part !== repo || parts.includes(part);
  const isInside = (part: string) => !repo || isUnder(repo, part);
  const runnersOf = (file: IndexedFile) => [...new Set(partsRunning(catalog, repo, file))].filter(isPart);

  const sent = callsByPart(catalog, repo).flatMap(([message, callers]) => {
    const to = partHolding(catalog, repo, message[1]);
    return [...new Set(callers)]
      .filter(isPart)
      .flatMap((from) => (from !== to && isPart(to) && (isInside(from) || isInside(to)) ? { from, to, message } : []));
  });
  const calls = [...groupBy(sent, ({ from, to }) => `${from}\0${to}`).values()].flatMap((own) =>
    own.slice(0, 1).map(({ from, to }) => ({ from, to, messages: own.map(({ message }) => message) })),
  );
  const touches = thingsTouched(catalog).flatMap((touch) =>
    runnersOf(touch.copy.file).map((part) => ({ ...touch, part })),
  );
  const bundles = bundled(touches).filter((bundle) => bundle.touches.some(({ part }) => isInside(part)));
  return { parts, calls, bundles };
}

function thingsTouched(catalog: Catalog): Omit<Touch, "part">[] {
  const touch = (does: Touch["does"], copy: GraphNode, meant = copy) => ({
    does,
    copy,
    thing: copiesOfThing(catalog, meant)[0] ?? meant,
  });
  const published = topicsWith(catalog, ["publishes"]);
  const sent = new Set(published.map(({ id }) => id));
  // A subscription to `orders.*` is drawn at each topic that it hears.
  const subscribed = topicsWith(catalog, ["subscribes"]).flatMap((copy) => {
    const heard = topicsHeardBy(catalog, [copy]).filter(({ id }) => sent.has(id));
    return (heard.length > 0 ? heard : [copy]).map((topic) => touch("subscribes", copy, topic));
  });
  return [
    ...published.map((copy) => touch("publishes", copy)),
    ...subscribed,
    ...tablesWith(catalog, ["writes", "declares"]).map((copy) => touch("stores", copy)),
    ...tablesWith(catalog, ["reads"]).map((copy) => touch("reads", copy)),
  ];
}

function bundled(touches: readonly Touch[]): Bundle[] {
  const byThing = [...groupBy(touches, ({ thing }) => thing.id).values()].map((own) => {
    // To read what it stores is part of storing it.
    const storing = new Set(own.flatMap(({ does, part }) => (does === "stores" ? part : [])));
    return own.map((touch): Touch => (storing.has(touch.part) ? { ...touch, does: "stores" } : touch));
  });
  const patternOf = (own: Touch[]) => [...new Set(own.map(({ part, does }) => `${does} ${part}`))].sort().join("\0");
  return [...groupBy(byThing, patternOf).values()].map((alike) => ({
    things: alike.flatMap((own) => own[0]?.thing ?? []).sort((a, b) => compareText(a.name, b.name)),
    touches: alike.flat(),
  }));
}
