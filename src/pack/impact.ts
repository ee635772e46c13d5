import { lookFurther } from "../graph/further.ts";
import { changeOf, type Impact, impactOf } from "../graph/impact.ts";
import { repoNameOf } from "../graph/model.ts";
import { farEnd, type Neighbor } from "../graph/neighbors.ts";
import type { Reading } from "../graph/reading.ts";
import { siteOf } from "../graph/relations.ts";
import { nodesOfSubject, pathOfSubject, type Subject } from "../graph/targets/resolve.ts";
import { mentionsOfAll, notePartlyRead, type Sought, soughtFor } from "../search/mentions/mentions.ts";
import { followingText } from "../search/mentions/spelt-steps.ts";
import { decisionItems } from "./background.ts";
import { Quoter } from "./code.ts";
import { spelling } from "./explain.ts";
import { historyItems } from "./history.ts";
import { isInTest, mentionsItem, noteEntry, pathsOf, testsItem, usersItem } from "./lists.ts";
import type { Call, Item, Plan } from "./plan.ts";

export const IMPACT_DEPTH = 3;
const TOKENS_PER_CALLER = 1500;

export async function impact(reading: Reading, subject: Subject, maxTokens: number): Promise<Plan> {
  const quoter = new Quoter(reading);
  const path = pathOfSubject(subject);
  const change = await changeOf(reading, subject);
  noteEntry(reading, subject);
  const walking = followingText(reading, change.nodes);
  const impact = await impactOf(walking, change, IMPACT_DEPTH);
  const { reached } = impact;
  const nodes = nodesOfSubject(subject);
  const source = nodes.flatMap((node) => quoter.symbol(node, subject.kind === "symbol" ? 0.8 : 0.45));
  const call = { tool: "graph_impact", arguments: { target: spelling(subject) } };
  const certain = reached.filter(({ possible }) => !possible);
  const direct = certain.filter(({ depth }) => depth === 1).map(farEnd);
  const sought = [await soughtFor(reading, subject)];
  const dependents = await dependentItems(walking, quoter, { impact, sought, call, title: "Dependents", maxTokens });
  if (dependents.length === 0) reading.caveats.note("No indexed line depends on this or spells its name.");
  return {
    items: [
      ...source,
      ...dependents,
      ...decisionItems(
        reading,
        { paths: subject.kind === "symbol" ? [] : [path], symbols: [...change.nodes, ...direct] },
        0.85,
      ),
      ...(await historyItems(reading, [path], 0.4)),
    ],
    files: pathsOf([...nodes, ...certain.filter((step) => !isInTest(step)).map(farEnd), ...certain.map(farEnd)]),
  };
}

interface Dependents {
  impact: Impact;
  /** The names whose other lines are listed as mentions. */
  sought: readonly Sought[];
  /** What lists them all. */
  call: Call;
  title: string;
  maxTokens: number;
}

/** What a change reaches, by repository, with the tests to run and the code around the nearest call sites. */
export async function dependentItems(
  reading: Reading,
  quoter: Quoter,
  { impact, sought, call, title, maxTokens }: Dependents,
): Promise<Item[]> {
  const { reached } = impact;
  const code = reached.filter((step) => !isInTest(step));
  const certain = code.filter(({ possible }) => !possible);
  const repoOf = (step: Neighbor) => repoNameOf(farEnd(step).file.path);
  const repos = [...new Set(certain.map(repoOf))];
  const callers = certain.filter(
    ({ depth, source, direction }) => depth === 1 && direction === "in" && source.kind !== "file",
  );
  // Each repository gets its turn, so that the first few are not all from one.
  const turns = repos.flatMap((repo) =>
    callers.filter((step) => repoOf(step) === repo).map((step, turn) => ({ step, turn })),
  );
  const sites = turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Math.ceil(maxTokens / TOKENS_PER_CALLER))
    .flatMap(({ step: { source, line } }, index) =>
      quoter.symbol(source, 0.7 * 0.96 ** index, { title: `Call site: ${source.qualifiedName}`, focus: [line] }),
    );
  const lists = repos.flatMap((repo) => {
    const steps = certain.filter((step) => repoOf(step) === repo);
    const direct = steps.filter(({ depth }) => depth === 1);
    const indirect = steps.filter(({ depth }) => depth > 1);
    return [
      ...usersItem(reading, quoter, { title: `${title} in ${repo}`, value: 1, call }, direct),
      ...usersItem(
        reading,
        quoter,
        { title: `Reached indirectly in ${repo}`, value: direct.length > 0 ? 0.6 : 0.9, call },
        indirect,
      ),
    ];
  });
  const guesses = code.filter(({ possible, depth }) => possible && depth === 1);
  const mentions = await mentionsOfAll(reading, sought, { shown: new Set([...certain, ...guesses].map(siteOf)) });
  notePartlyRead(
    reading,
    [...certain.map(farEnd), ...mentions].map(({ file }) => file),
  );
  const { beyond, tests } = await lookFurther(reading, impact);
  if (beyond.length > 0)
    reading.caveats.note(
      `${beyond.length} more symbols lie at depth ${IMPACT_DEPTH + 1}. The tests are of all depths.`,
    );
  return [
    ...lists,
    ...usersItem(reading, quoter, { title: "Possible dependents, not resolved", value: 0.9, call }, guesses),
    ...mentionsItem(reading, quoter, { title: "Mentions", value: 0.95, call }, mentions),
    ...testsItem(reading, { title: "Tests to run", value: 0.9, call }, tests.certain),
    ...testsItem(reading, { title: "Tests that may reach it", value: 0.5, call }, tests.possible),
    ...sites,
  ];
}
