import { targetOf } from "../graph/catalog.ts";
import { mostUsedUnder } from "../graph/figures.ts";
import { reachOf } from "../graph/further.ts";
import { compareText, type GraphNode, repoNameOf } from "../graph/model.ts";
import { farEnd, type Neighbor, neighborsOf } from "../graph/neighbors.ts";
import type { Reading } from "../graph/reading.ts";
import { siteOf } from "../graph/relations.ts";
import { type Choice, nodesOfSubject, pathOfSubject, type Subject } from "../graph/targets/resolve.ts";
import { mentionsOfAll, notePartlyRead, soughtFor } from "../search/mentions/mentions.ts";
import { unknownTarget } from "../search/mentions/unknown.ts";
import { searchPassages } from "../search/search.ts";
import { isChangelog } from "../search/standing.ts";
import { decisionItems, pageItem, pagesAround, passageItem } from "./background.ts";
import { Quoter } from "./code.ts";
import { historyItems, historyOf } from "./history.ts";
import { isInTest, mentionsItem, noteEntry, pathsOf, testsItem, usedItem, usersItem } from "./lists.ts";
import type { Item, Plan } from "./plan.ts";

/** One more neighbour is quoted for each so many tokens of the budget. */
const TOKENS_PER_NEIGHBOR = 2500;
const MAX_HELPER_LINES = 150;
const VALUES = new Set(["constant", "variable"]);

/** A target that names exactly this subject. */
export function spelling(subject: Subject): string {
  return subject.kind === "symbol" ? targetOf(subject.node) : pathOfSubject(subject);
}

export async function explain(reading: Reading, subject: Subject, maxTokens: number): Promise<Plan> {
  const quoter = new Quoter(reading);
  const path = pathOfSubject(subject);
  const target = spelling(subject);
  const count = Math.ceil(maxTokens / TOKENS_PER_NEIGHBOR);
  const isModule = subject.kind === "module";
  const nodes = isModule ? mostUsedUnder(reading.catalog, path, count * 3) : nodesOfSubject(subject);
  const source = nodes.flatMap((node, index) => quoter.symbol(node, isModule ? 0.8 * 0.93 ** index : 2 / (index + 1)));

  noteEntry(reading, subject);
  const around = await neighborsOf(reading, subject, { direction: "in" });
  const incoming = around.filter(({ possible }) => !possible);
  const outgoing = (await neighborsOf(reading, subject, { direction: "out" })).filter(({ possible }) => !possible);
  const users = incoming.filter((step) => !isInTest(step));
  const used = outgoing.filter(({ target: end }) => !quoter.holds(end.file, end.line) || isModule);
  const helpers = isModule ? [] : helpersIn(used).slice(0, count);
  const examples = isModule
    ? []
    : firstOfEachFile([...users, ...incoming.filter(isInTest).slice(0, 1)]).slice(0, count);
  const neighbors = [
    ...helpers.flatMap((node, index) =>
      quoter.symbol(node, 0.55 * 0.9 ** index, { title: `Used: ${node.qualifiedName}` }),
    ),
    ...examples.flatMap(({ source: user, line }, index) =>
      quoter.symbol(user, 0.5 * 0.9 ** index, { title: `User: ${user.qualifiedName}`, focus: [line] }),
    ),
  ];
  const ask = (direction: string) => ({ tool: "graph_neighbors", arguments: { target, direction } });
  const guesses = around.filter((step) => step.possible && !isInTest(step));
  const shown = new Set([...users, ...guesses].map(siteOf));
  const mentions = await mentionsOfAll(reading, [await soughtFor(reading, subject)], { shown });
  notePartlyRead(
    reading,
    [...nodes, ...mentions].map(({ file }) => file),
  );
  return {
    items: [
      ...(isModule ? pageItem(reading, path, 2, "full") : pagesAround(reading, path, 0.7)),
      ...source,
      ...usersItem(reading, quoter, { title: "Used by", value: isModule ? 0.5 : 0.9, call: ask("in") }, users),
      ...usersItem(reading, quoter, { title: "Possibly used by", value: 0.4, call: ask("in") }, guesses),
      ...mentionsItem(reading, quoter, { title: "Mentions", value: isModule ? 0.3 : 0.7, call: ask("in") }, mentions),
      ...usedItem(reading, quoter, { title: "Uses", value: isModule ? 0.4 : 0.8, call: ask("out") }, used),
      ...decisionItems(reading, subject.kind === "symbol" ? { symbols: nodes } : { paths: [path] }, 0.85),
      ...neighbors,
      ...testsItem(reading, { title: "Tests", value: 0.6, call: ask("in") }, incoming.map(reachOf)),
      ...(await docsOn(reading, subject)),
      ...(await historyItems(reading, [path], 0.55, subject.kind === "symbol" ? historyOf(subject.node) : {})),
    ],
    files: pathsOf([...nodes, ...helpers, ...users.map(farEnd), ...used.map(farEnd), ...incoming.map(farEnd)]),
  };
}

/** What it calls or extends and the values that it reads, those of its own file first. */
function helpersIn(used: readonly Neighbor[]): GraphNode[] {
  const isFar = ({ source, target }: Neighbor) => Number(source.file.id !== target.file.id);
  const steps = used
    .filter(
      ({ kind, target }) =>
        kind !== "imports" &&
        (kind !== "references" || VALUES.has(target.kind)) &&
        target.lastLine - target.firstLine < MAX_HELPER_LINES,
    )
    .sort((a, b) => isFar(a) - isFar(b) || compareText(a.source.file.path, b.source.file.path) || a.line - b.line);
  return [...new Map(steps.map(({ target }) => [target.id, target])).values()];
}

function firstOfEachFile(steps: readonly Neighbor[]): Neighbor[] {
  const seen = new Set<number>();
  return steps.filter(({ source: { kind, file } }) => kind !== "file" && !seen.has(file.id) && seen.add(file.id));
}

/** The documentation that writes a symbol's name. */
async function docsOn(reading: Reading, subject: Subject): Promise<Item[]> {
  if (subject.kind !== "symbol") return [];
  const { qualifiedName, name, file } = subject.node;
  const passages = await searchPassages(reading, qualifiedName, {
    scope: repoNameOf(file.path),
    sources: ["docs"],
    limit: 2,
    accepts: (passage) => !isChangelog(passage.file.path),
  });
  return passages
    .map((passage, index) => passageItem(reading, passage, 0.45 - index * 0.1))
    .filter((item) =>
      item
        .forms()
        .at(-1)
        ?.lines.some((line) => line.includes(name)),
    );
}

/** The pack of a name that the graph does not have: the lines that spell it, if there are any. */
export function spelt(reading: Reading, target: string, found: Choice): Plan | Choice {
  const { mentions } = unknownTarget(reading, target, found);
  if (mentions.length === 0) return found;
  const heading = { title: "Mentions", value: 1, call: { tool: "graph_neighbors", arguments: { target } } };
  return { items: mentionsItem(reading, new Quoter(reading), heading, mentions), files: pathsOf(mentions) };
}
