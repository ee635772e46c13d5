import { targetOf } from "../../graph/catalog.ts";
import { reachOf } from "../../graph/further.ts";
import { type GraphNode, type IndexedFile, nodeId, placeOf, repoNameOf } from "../../graph/model.ts";
import { type Neighbor, stepFrom } from "../../graph/neighbors.ts";
import type { Reading } from "../../graph/reading.ts";
import { byImportance } from "../../graph/relations.ts";
import { pathOfSubject } from "../../graph/targets/resolve.ts";
import { CALLABLE_KINDS } from "../../languages/facts.ts";
import { IS_PREAMBLE, IS_TEST } from "../../search/layout.ts";
import { searchPassages } from "../../search/search.ts";
import { relative } from "../../search/signals.ts";
import { topIndexes } from "../../search/top.ts";
import { decisionsNamed } from "../../wiki/decisions/find.ts";
import { shelvesOf } from "../../wiki/shelves/find.ts";
import { decisionItem, decisionItems, pagesAround, passageItem } from "../background.ts";
import { Quoter } from "../code.ts";
import { historyItems, historyOf } from "../history.ts";
import { isInTest, listItem, testsItem, usersItem } from "../lists.ts";
import { type Item, type Plan, type Request, thrift } from "../plan.ts";
import { cluesIn } from "./clues.ts";
import { locate, type Suspect, type Wording } from "./locate.ts";

/** A passage that may have to change. */
interface Spot {
  file: IndexedFile;
  first: number;
  last: number;
  node?: GraphNode;
  focus: number[];
  value: number;
}

/** The value that a token has to buy. */
const PRICE = 0.0008;
const LISTED_FILES = 10;
/** Enough for the likeliest function to be whole before the background gets in. */
const TOP_SPOT = 1.6;
/** A weaker lead counts, but is no reason to give. */
const TELLING = 0.25;
const RIVAL_SHARE = 0.75;
const TOKENS_PER_SPOT = 600;
const MAX_WHOLE_LINES = 160;

/** From a bug report or a request to the files and functions to change. */
export async function task(reading: Reading, { text, terms, subject }: Request, maxTokens: number): Promise<Plan> {
  const clues = cluesIn(text);
  const { suspects, matches, byTitle } = await locate(reading, clues, terms, subject && pathOfSubject(subject));
  const onward = { tool: "rag_search", arguments: { query: clues.title.slice(0, 120) || "task", limit: 20 } };
  const quoter = new Quoter(reading);
  const asked = subject?.kind === "symbol" ? [subject.node] : [];
  const count = Math.ceil(maxTokens / TOKENS_PER_SPOT) + 2;
  const listed = withoutStrays(suspects).slice(0, Math.max(LISTED_FILES, Math.ceil(count / 3)));
  const topScore = suspects[0]?.score ?? 1;
  const found = listed
    .flatMap((suspect, rank) =>
      spotsIn(reading, { matches, byTitle }, suspect, TOP_SPOT * (suspect.score / topScore) ** 2 * 0.9 ** rank, count),
    )
    .sort((a, b) => b.value - a.value);
  const spots = found.slice(0, count);
  const code = [
    ...asked.flatMap((node) => quoter.symbol(node, TOP_SPOT)),
    ...spots.flatMap((spot) => quoteSpot(quoter, spot)),
  ];
  const likely = spots.slice(0, 6).flatMap(({ node }) => node ?? []);
  const functions = likely.filter(({ kind }) => CALLABLE_KINDS.has(kind));
  const nodes = [...asked, ...(functions.length > 0 ? functions : likely).slice(0, 3)];
  const paths = [...new Set([...asked, ...listed].map(({ file }) => file.path))];
  const [likeliest] = paths;
  const inLikeliest = nodes.find(({ file }) => file.path === likeliest);
  const decisions = decisionItems(reading, { symbols: nodes, paths: paths.slice(0, 1) }, 0.8);
  const written = await writtenOn(reading, clues.title, likeliest, decisions);
  if (!likeliest && written.length === 0) reading.caveats.note("Nothing in the index matches this text.");
  const overview = listItem(reading, { title: "Likely files", value: 2, call: onward }, listed, ({ file, leads }) => {
    const reasons = leads.filter(({ strength }) => strength >= TELLING).map(({ reason }) => reason);
    const inside = found.filter((spot) => spot.file.id === file.id).flatMap(({ node }) => node ?? []);
    const names = [...new Set(inside.map(({ qualifiedName, line }) => `${qualifiedName}:${line}`))].slice(0, 3);
    const why = reasons.length > 0 ? ` (${[...new Set(reasons)].slice(0, 3).join("; ")})` : "";
    return { path: file.path, text: `${file.path} ${names.join(", ")}`.trim() + why };
  });
  return {
    items: [
      ...overview,
      ...code,
      ...(await userItems(reading, quoter, nodes)),
      ...decisions,
      ...written,
      ...(likeliest
        ? [
            ...pagesAround(reading, likeliest, 0.35),
            ...(await historyItems(reading, [likeliest], 0.5, {
              ...(inLikeliest && historyOf(inLikeliest)),
              topic: clues.title,
            })),
          ]
        : []),
    ],
    files: paths,
    onward,
    price: PRICE * thrift(reading, maxTokens),
  };
}

/** Common words match in every repository. A file from another than the likeliest one needs more to show for itself. */
function withoutStrays(suspects: readonly Suspect[]): Suspect[] {
  const [best] = suspects;
  if (!best) return [];
  return suspects.filter(
    ({ file, score, leads }) =>
      repoNameOf(file.path) === repoNameOf(best.file.path) ||
      score >= RIVAL_SHARE * best.score ||
      leads.some(({ strength }) => strength >= 2 * TELLING),
  );
}

/** A file's passages by their words and by the leads into them. Each is worth less than the one before. */
function spotsIn(
  { catalog }: Reading,
  { matches, byTitle }: Wording,
  suspect: Suspect,
  value: number,
  count: number,
): Spot[] {
  const { corpus } = matches;
  const { firstPassage, passages, id } = suspect.file;
  const file = catalog.fileById(id);
  if (!file) return [];
  const within = (scores: Float32Array) => relative(scores.subarray(firstPassage, firstPassage + passages));
  const body = within(matches.text);
  const title = within(byTitle.text);
  const name = within(byTitle.name);
  const text = (offset: number) => 0.6 * body(offset) + 0.2 * title(offset) + 0.2 * name(offset);
  const isAside = (offset: number) => corpus.has(firstPassage + offset, IS_PREAMBLE | IS_TEST);
  const scores = Float32Array.from({ length: passages }, (_, offset) => text(offset) * (isAside(offset) ? 0.5 : 1));
  const focus = new Map<number, number[]>();
  for (const { line, strength, kind } of suspect.leads) {
    if (line === undefined) continue;
    const offset = corpus.passageAt(suspect.file, line) - firstPassage;
    scores[offset] = (scores[offset] as number) + strength * (kind === "name" || kind === "callee" ? 0.5 : 1);
    if (kind === "frame" || kind === "path") focus.set(offset, [...(focus.get(offset) ?? []), line]);
  }
  const share = relative(scores);
  return topIndexes(scores, Math.ceil(count / 2))
    .sort((a, b) => share(b) - share(a) || a - b)
    .map((offset, rank) => {
      const passage = firstPassage + offset;
      const key = corpus.ownerKey(passage);
      return {
        file,
        first: corpus.firstLine(passage),
        last: corpus.lastLine(passage),
        node: key === 0 ? undefined : catalog.node(nodeId(id, key)),
        focus: focus.get(offset) ?? [],
        value: value * share(offset) * 0.85 ** rank,
      };
    });
}

/** A function is quoted whole, unless it is very long; of a class, only the part that matched. */
function quoteSpot(quoter: Quoter, { node, focus, value, ...span }: Spot): Item[] {
  const isWhole = node && node.firstLine === span.first && node.lastLine === span.last;
  if (node && (isWhole || (CALLABLE_KINDS.has(node.kind) && node.lastLine - node.firstLine < MAX_WHOLE_LINES))) {
    return quoter.symbol(node, value, { focus });
  }
  return quoter.span(span, {
    title: node ? `In ${node.qualifiedName}` : placeOf(span.file.path, span.first),
    value,
    focus,
  });
}

async function userItems(reading: Reading, quoter: Quoter, nodes: readonly GraphNode[]): Promise<Item[]> {
  const relations = await stepFrom(reading, nodes, "in", ["calls", "extends", "overrides"]);
  const steps = relations
    .filter(({ possible }) => !possible)
    .sort(byImportance)
    .map((relation): Neighbor => ({ ...relation, direction: "in", depth: 1 }));
  const callers = [...new Map(nodes.map((node) => [node.id, node])).values()].flatMap((node, index) => {
    const call = { tool: "graph_neighbors", arguments: { target: targetOf(node) } };
    const users = steps.filter((step) => step.target.id === node.id && !isInTest(step));
    return usersItem(
      reading,
      quoter,
      { title: `Callers of ${node.qualifiedName}`, value: 0.45 * 0.8 ** index, call },
      users,
    );
  });
  const [first] = nodes;
  if (!first) return callers;
  const call = { tool: "graph_impact", arguments: { target: targetOf(first) } };
  return [
    ...callers,
    ...testsItem(reading, { title: "Tests that call this code", value: 0.55, call }, steps.map(reachOf)),
  ];
}

/** Documentation and decisions on the subject, beside those that the code is tied to. With no code, pages too. */
async function writtenOn(
  reading: Reading,
  title: string,
  near: string | undefined,
  tied: readonly Item[],
): Promise<Item[]> {
  const scope = near && repoNameOf(near);
  const withRecords = scope && [scope, ...shelvesOf(reading).map(({ prefix }) => prefix + scope)];
  const docs = await searchPassages(reading, title, { scope, sources: near ? ["docs"] : ["docs", "wiki"], limit: 2 });
  const records = await searchPassages(reading, title, { scope: withRecords, sources: ["decisions"], limit: 1 });
  const decisions = records
    .flatMap(({ file }) => decisionsNamed(reading, file.path))
    .map((decision) => decisionItem(reading, decision, 0.35))
    .filter((item) => !tied.some((other) => other.title === item.title));
  return [
    ...decisions,
    ...docs.map((passage, index) => passageItem(reading, passage, (near ? 0.25 : 0.8) / (index + 1))),
  ];
}
