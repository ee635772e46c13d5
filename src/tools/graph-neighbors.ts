import * as z from "zod";
import { breathe, mapBreathing } from "../base/breathe.ts";
import { distinct } from "../base/collections.ts";
import { targetOf } from "../graph/catalog.ts";
import { chainBetween } from "../graph/chain.ts";
import { SHOWN_KINDS, type ShownKind } from "../graph/edge-kinds.ts";
import { placeOf } from "../graph/model.ts";
import { farEnd, type Neighbor, neighborsOf } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { MAX_EDGES, shownKind, siteOf } from "../graph/relations.ts";
import type { Direction } from "../graph/store.ts";
import { entryOf, isChoice, nodesOfSubject, type Subject } from "../graph/targets/resolve.ts";
import { mentionsOfAll, notePartlyRead, soughtFor } from "../search/mentions/mentions.ts";
import { followingText } from "../search/mentions/spelt-steps.ts";
import { choiceDraft, unknownDraft } from "./choice.ts";
import { defineTool } from "./define.ts";
import type { Part } from "./draft.ts";
import { interleaved } from "./draft.ts";
import { linesIn, NARROWING, Narrowing } from "./narrowing.ts";
import { quoteParts } from "./quotes.ts";
import { resolveInGraph } from "./target.ts";

const EMPTY = { edges: [], possible: [] };
/** An answer with more items may be cut, so it says how long its lists are. */
const FEW_ITEMS = 80;
const TURN = { edges: 8, mentions: 4, possible: 2, quotes: 8 };

export const graphNeighbors = defineTool({
  name: "graph_neighbors",
  description:
    "Use instead of grep to find every use of a name (in), as for a rename, or what a target uses (out). `edges` are resolved, `possible` are guesses, `mentions` are all other lines that may mean it, and `quotes` has their text if they are few. With `to`: the shortest chain to that target.",
  input: z.object({
    target: z.string().trim().min(1),
    direction: z.enum(["in", "out", "both"]).optional(),
    kinds: z.array(z.enum(SHOWN_KINDS)).min(1).optional(),
    depth: z.int().min(1).optional(),
    to: z.string().trim().min(1).optional(),
    ...NARROWING,
  }),
  async run({ target, direction, kinds, depth, to, ...asked }, reading) {
    const narrowing = new Narrowing(reading, asked);
    const wantsMentions = direction !== "out" && to === undefined;
    const empty = { ...EMPTY, mentions: wantsMentions ? [] : undefined };
    const subject = resolveInGraph(reading, target, asked.tests);
    if (isChoice(subject)) {
      return wantsMentions ? unknownDraft(reading, target, subject, narrowing, empty) : choiceDraft(subject, empty);
    }
    if (to !== undefined) {
      const goal = resolveInGraph(reading, to);
      if (isChoice(goal)) return choiceDraft(goal, EMPTY);
      const chain = await shortestChain(
        followingText(reading, nodesOfSubject(subject), nodesOfSubject(goal)),
        subject,
        goal,
        { direction, kinds, depth },
      );
      return { fields: EMPTY, parts: chain.map((step) => partOf(reading, step, true)) };
    }
    const found: Neighbor[] = [];
    const walking = followingText(reading, nodesOfSubject(subject));
    for (const way of direction === "both" ? (["in", "out"] as const) : [direction ?? "in"]) {
      for (const one of await neighborsOf(walking, subject, { direction: way, kinds, depth })) found.push(one);
    }
    await breathe();
    found.sort((a, b) => Number(a.possible) - Number(b.possible) || a.depth - b.depth);
    const entries = await mapBreathing(found, (neighbor) => ({
      neighbor,
      file: farEnd(neighbor).file,
      part: partOf(reading, neighbor, (depth ?? 1) > 1),
    }));
    const kept = distinct(entries, ({ part }) => JSON.stringify(part.value)).filter(({ file }) =>
      narrowing.keeps(file),
    );
    await breathe();
    const sought = await soughtFor(reading, subject);
    const query = { shown: new Set(found.map(siteOf)), scope: narrowing.scope };
    const mentions = wantsMentions ? await mentionsOfAll(reading, [sought], query) : [];
    const touched = [...(sought.nodes ?? []), ...kept, ...mentions].map(({ file }) => file);
    notePartlyRead(
      reading,
      touched.filter((file) => narrowing.admits(file)),
    );

    const [edges = [], possible = []] = ["edges", "possible"].map((list) =>
      kept.flatMap(({ part }) => (part.list === list ? part : [])),
    );
    const mentioned = narrowing.mentionParts(mentions);
    const quotes = quoteParts(
      reading,
      mentions,
      kept.map(({ neighbor }) => neighbor),
    );
    const isLong = kept.length + mentioned.length > FEW_ITEMS;
    const counts = isLong
      ? { edges: edges.length, possible: possible.length, mentions: linesIn(mentioned) }
      : undefined;
    return {
      fields: { entry: wantsMentions ? entryOf(subject) : undefined, ...empty, counts, left_out: narrowing.leftOut },
      parts: interleaved([edges, mentioned, possible, quotes], TURN),
      truncated: found.length >= MAX_EDGES,
    };
  },
});

/** With no direction given, a chain either way will do. */
async function shortestChain(
  reading: Reading,
  from: Subject,
  to: Subject,
  query: { direction?: Direction | "both"; kinds?: ShownKind[]; depth?: number },
): Promise<Neighbor[]> {
  const { direction = "both", kinds, depth = reading.settings.limits.graph_depth } = query;
  for (const way of direction === "both" ? (["out", "in"] as const) : [direction]) {
    const chain = await chainBetween(reading, from, to, { direction: way, kinds, depth });
    if (chain.length > 0) return chain;
  }
  reading.caveats.note(`No chain of at most ${depth} resolved edges joins the two.`);
  return [];
}

function partOf(reading: Reading, neighbor: Neighbor, withDepth: boolean): Part {
  const other = farEnd(neighbor);
  const defined = other.kind === "file" ? placeOf(other.file.path, 1) : targetOf(other);
  return {
    list: neighbor.possible ? "possible" : "edges",
    value: {
      kind: shownKind(reading, neighbor),
      symbol: other.qualifiedName,
      at: siteOf(neighbor),
      entry: neighbor.direction === "in" ? other.entry : undefined,
      defined: neighbor.direction === "out" ? defined : undefined,
      depth: withDepth ? neighbor.depth : undefined,
    },
    evidence: [neighbor.source, other].flatMap(({ file }) => citeRepo(reading.catalog, file.path)),
  };
}
