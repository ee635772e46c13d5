import * as z from "zod";
import { LoregateError } from "../base/errors.ts";
import { type Change, changeOf, impactOf } from "../graph/impact.ts";
import { folderOf, type GraphNode, repoNameOf } from "../graph/model.ts";
import { farEnd, type Neighbor } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import { shownKind, siteOf } from "../graph/relations.ts";
import { isChoice } from "../graph/targets/resolve.ts";
import { decisionsFor } from "../wiki/decisions/find.ts";
import { moduleOf, pagesAbout } from "../wiki/modules.ts";
import { choiceDraft } from "./choice.ts";
import { defineTool, type ToolContext } from "./define.ts";
import type { Draft, Part } from "./draft.ts";
import { resolveInGraph } from "./target.ts";

const EMPTY = { repos: [], modules: [], affected: [], possible: [], tests: [], decisions: [] };
const DEFAULT_DEPTH = 3;

/** How many items each list gets in a turn, so that even the first page of a vast answer shows some of each. */
const TURN: Record<string, number> = {
  repos: 50,
  affected: 8,
  tests: 3,
  decisions: 5,
  tools: 5,
  modules: 3,
  possible: 1,
};

export const graphImpact = defineTool({
  name: "graph_impact",
  description:
    "Call before changing code: what breaks if a target or a diff changes, across repositories and services, nearest first, with the tests to run and the decisions concerned.",
  input: z.object({
    target: z.string().trim().min(1).optional(),
    diff: z.string().min(1).optional().describe("<repo> for uncommitted work, <repo>@<git range>, or a unified diff"),
    depth: z.int().min(1).optional(),
  }),
  async run({ target, diff, depth = DEFAULT_DEPTH }, context) {
    if (diff !== undefined && target === undefined) {
      const { readDiff } = await import("../graph/diff/read-diff.ts");
      return impactDraft(context, await readDiff(context, diff), depth);
    }
    if (target === undefined || diff !== undefined) {
      const hint = 'Send {"target": "Invoice.refund"} or {"diff": "<repository>"}.';
      throw new LoregateError("invalid_arguments", "graph_impact takes either `target` or `diff`.", hint);
    }
    const subject = resolveInGraph(context, target);
    return isChoice(subject) ? choiceDraft(subject, EMPTY) : impactDraft(context, changeOf(context, subject), depth);
  },
});

async function impactDraft(context: ToolContext, change: Change, depth: number): Promise<Draft> {
  const { catalog } = context;
  const { reached, isComplete } = await impactOf(context, change, depth);
  const [certain, possible] = [reached.filter((step) => !step.possible), reached.filter((step) => step.possible)];
  const nodes = [...change.nodes, ...certain.map(farEnd)];
  const files = [
    ...new Map([...change.files, ...nodes.map(({ file }) => file)].map((file) => [file.id, file])).values(),
  ];
  const named = (list: string, values: readonly string[]): Part[] =>
    [...new Set(values)].map((value) => ({ list, value, evidence: citeRepo(catalog, value) }));

  // A test that reaches the change only through an interface is still one to run.
  const dispatched = possible.filter(({ byName }) => !byName).map((step) => farEnd(step).file);
  const tests = [...files, ...dispatched].filter(({ role }) => role === "test").map(({ path }) => path);
  const paths = [...files, ...(change.removed ?? []).map(({ file }) => file)].map(({ path }) => path);
  const folders = new Set(paths.map(folderOf));
  const lists = [
    named("repos", [...folders].map(repoNameOf)),
    certain.map((step) => stepPart(context, "affected", step)),
    named("tests", tests),
    decisionParts(context, change, certain),
    await toolParts(context, nodes),
    named("modules", [
      ...[...folders].flatMap((folder) => moduleOf(context, folder) ?? []),
      ...pagesAbout(context, paths),
    ]),
    possible.map((step) => stepPart(context, "possible", step)),
  ];
  const counts = reached.length > 50 ? countsOf(certain, possible, new Set(tests).size) : undefined;
  return { fields: { ...EMPTY, counts }, parts: inTurns(lists), truncated: !isComplete };
}

function stepPart(context: ToolContext, list: string, step: Neighbor): Part {
  const node = farEnd(step);
  const via =
    step.direction === "out"
      ? `handled by ${step.source.qualifiedName}`
      : `${shownKind(context, step)} ${step.target.qualifiedName}`;
  const value = { symbol: node.qualifiedName, at: siteOf(step), depth: step.depth, via };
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

function inTurns(lists: readonly Part[][]): Part[] {
  return lists
    .flatMap((list) => list.map((part, index) => ({ part, turn: Math.floor(index / (TURN[part.list ?? ""] ?? 1)) })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ part }) => part);
}
