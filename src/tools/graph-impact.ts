import * as z from "zod";
import { breathe } from "../base/breathe.ts";
import { LoregateError } from "../base/errors.ts";
import { EDGE_KINDS } from "../graph/edge-kinds.ts";
import { lookFurther } from "../graph/further.ts";
import { type Change, changeOf, impactOf } from "../graph/impact.ts";
import { folderOf, type GraphNode, type IndexedFile, repoNameOf } from "../graph/model.ts";
import { farEnd, type Neighbor } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import { shownKind, siteOf } from "../graph/relations.ts";
import { entryOf, isChoice } from "../graph/targets/resolve.ts";
import { mentionsOfAll, notePartlyRead, type Sought, soughtFor } from "../search/mentions/mentions.ts";
import { followingText } from "../search/mentions/spelt-steps.ts";
import { decisionsFor } from "../wiki/decisions/find.ts";
import { moduleOf, pagesAbout } from "../wiki/modules.ts";
import { unknownDraft } from "./choice.ts";
import { defineTool, type ToolContext } from "./define.ts";
import type { Draft, Part } from "./draft.ts";
import { interleaved } from "./draft.ts";
import { linesIn, NARROWING, Narrowing } from "./narrowing.ts";
import { quoteParts } from "./quotes.ts";
import { resolveInGraph } from "./target.ts";

const EMPTY = { repos: [], modules: [], affected: [], possible: [], mentions: [], tests: [], decisions: [] };
const DEFAULT_DEPTH = 3;

const TURN: Record<string, number> = {
  repos: 50,
  affected: 8,
  tests: 3,
  decisions: 5,
  tools: 5,
  modules: 3,
  mentions: 4,
  quotes: 8,
  possible: 1,
};

export const graphImpact = defineTool({
  name: "graph_impact",
  description:
    "Call before changing behaviour: what a change of a target or a diff reaches, across repositories and services, nearest first, with the tests to run, the decisions concerned, and the `mentions` of its name (for a diff, of the names that it removes). `beyond` counts what lies one step past `depth` (3).",
  input: z.object({
    target: z.string().trim().min(1).optional(),
    diff: z.string().min(1).optional().describe("<repo> for uncommitted work, <repo>@<git range>, or a unified diff"),
    depth: z.int().min(1).optional(),
    ...NARROWING,
  }),
  async run({ target, diff, depth = DEFAULT_DEPTH, ...asked }, context) {
    const narrowing = new Narrowing(context, asked);
    if (diff !== undefined && target === undefined) {
      const { readCheckedDiff } = await import("../check/check.ts");
      const change = await readCheckedDiff(context, diff);
      return impactDraft(context, change, change.sought(), depth, narrowing);
    }
    if (target === undefined || diff !== undefined) {
      const hint = 'Send {"target": "Invoice.refund"} or {"diff": "<repository>"}.';
      throw new LoregateError("invalid_arguments", "graph_impact takes either `target` or `diff`.", hint);
    }
    const subject = resolveInGraph(context, target, asked.tests);
    if (isChoice(subject)) return unknownDraft(context, target, subject, narrowing, EMPTY);
    const draft = await impactDraft(
      context,
      await changeOf(context, subject),
      [await soughtFor(context, subject)],
      depth,
      narrowing,
    );
    return { ...draft, fields: { entry: entryOf(subject), ...draft.fields } };
  },
});

async function impactDraft(
  context: ToolContext,
  change: Change,
  sought: readonly Sought[],
  depth: number,
  narrowing: Narrowing,
): Promise<Draft> {
  const { catalog } = context;
  const walking = followingText(context, change.nodes);
  const impact = await impactOf(walking, change, depth);
  const further = await lookFurther(walking, impact);
  await breathe();
  const reached = impact.reached.filter((step) => narrowing.keeps(farEnd(step).file));
  const certain = reached.filter((step) => !step.possible);
  const possible = reached.filter((step) => step.possible);
  const nodes = [...change.nodes, ...certain.map(farEnd)];
  const files = [
    ...new Map([...change.files, ...nodes.map(({ file }) => file)].map((file) => [file.id, file])).values(),
  ];
  const named = (list: string, values: readonly string[]): Part[] =>
    [...new Set(values)].map((value) => ({ list, value, evidence: citeRepo(catalog, value) }));

  const testsAmong = (found: readonly IndexedFile[]) =>
    found.filter((file) => file.role === "test" && narrowing.admits(file)).map(({ path }) => path);
  const tests = new Set(testsAmong([...files, ...further.tests.certain.map(({ file }) => file)]));
  const doubtful = testsAmong(further.tests.possible.map(({ file }) => file)).filter((path) => !tests.has(path));
  const found = await mentionsOfAll(context, sought, {
    shown: new Set(impact.reached.map(siteOf)),
    scope: narrowing.scope,
  });
  await breathe();
  const mentions = narrowing.mentionParts(found);
  notePartlyRead(
    context,
    [...files, ...found.map(({ file }) => file)].filter((file) => narrowing.admits(file)),
  );
  const paths = [...files, ...(change.removed ?? []).map(({ file }) => file)].map(({ path }) => path);
  const folders = new Set(paths.map(folderOf));
  const lists = [
    named("repos", [...folders].map(repoNameOf)),
    certain.map((step) => stepPart(context, "affected", step)),
    mentions,
    quoteParts(context, found, reached),
    named("tests", [...tests]),
    decisionParts(context, change, certain),
    await toolParts(context, nodes),
    named("modules", [
      ...[...folders].flatMap((folder) => moduleOf(context, folder) ?? []),
      ...pagesAbout(context, paths),
    ]),
    possible.map((step) => stepPart(context, "possible", step)),
    named("possible_tests", doubtful),
  ];
  await breathe();
  const isLong = reached.length + mentions.length + tests.size > 50;
  const counts = isLong ? { ...countsOf(certain, possible, tests.size), mentions: linesIn(mentions) } : undefined;
  const beyond = further.beyond.filter(({ file }) => narrowing.admits(file)).length || undefined;
  return {
    fields: { ...EMPTY, beyond, counts, left_out: narrowing.leftOut },
    parts: interleaved(lists, TURN),
    truncated: !impact.isComplete || !further.isComplete,
  };
}

function stepPart(context: ToolContext, list: string, step: Neighbor): Part {
  const node = farEnd(step);
  const via =
    step.direction === "out"
      ? `${EDGE_KINDS[step.kind].passive} by ${step.source.qualifiedName}`
      : `${shownKind(context, step)} ${step.target.qualifiedName}`;
  const value = { symbol: node.qualifiedName, at: siteOf(step), depth: step.depth, via, entry: node.entry };
  return { list, value, evidence: citeRepo(context.catalog, step.source.file.path) };
}

/** Those on the changed code first, then those that name what it reaches. */
function decisionParts(context: ToolContext, change: Change, reached: readonly Neighbor[]): Part[] {
  const onChange = decisionsFor(context, { paths: change.files.map(({ path }) => path), symbols: change.nodes });
  const onReached = decisionsFor(context, { symbols: reached.map(farEnd) }).filter(
    ({ bearing, path }) => bearing === "named" && !onChange.some((known) => known.path === path),
  );
  return [...onChange, ...onReached].map(({ id, title, file }) => ({
    list: "decisions",
    value: { id, title },
    evidence: citeRepo(context.catalog, file.path),
    basis: ["decision"],
  }));
}

async function toolParts(context: ToolContext, nodes: readonly GraphNode[]): Promise<Part[]> {
  const operations = nodes.filter(({ kind }) => kind === "operation");
  const tools = operations.length > 0 ? await context.toolsFor(operations) : [];
  return tools.map((tool) => ({ list: "tools", value: { ...tool } }));
}

/** The size of a long answer, which its first page cannot show by its items. */
function countsOf(certain: readonly Neighbor[], possible: readonly Neighbor[], tests: number) {
  const byRepo = new Map<string, number>();
  for (const name of certain.map((step) => repoNameOf(farEnd(step).file.path)))
    byRepo.set(name, (byRepo.get(name) ?? 0) + 1);
  return { affected: certain.length, possible: possible.length, tests, by_repo: Object.fromEntries(byRepo) };
}
