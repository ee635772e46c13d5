// graph_neighbors: call sites, against those of a compiler.
import path from "node:path";
import { byGroup, micro, pluck, tally, where } from "../arithmetic.mjs";
import { askEach, incoming, indexed } from "../ask.mjs";
import { compare, parsePlace, placeOf, sitesOf } from "../places.mjs";

export async function scoreCallers(_set, workspaces, bench) {
  const outcomes = [];
  for (const workspace of workspaces) {
    const product = await indexed(bench, workspace.name, workspace.repos);
    const answered = await askEach(product, workspace.cases.slice(0, bench.limit), {
      ask: (client, item) => incoming(client, placeOf([item.repo, item.path, item.line]), ["calls"]),
      judge: (item, answer) => judgeCallers(workspace, item, answer),
    });
    outcomes.push(...answered);
  }
  const figures = (some) => {
    const shared = micro(some.filter((o) => o.shared));
    return {
      ...micro(some),
      precision_shared: shared.precision,
      recall_shared: shared.recall,
      f1_shared: shared.f1,
      recall_possible: micro(pluck(some, "withPossible")).recall,
      ...tally(some),
    };
  };
  const baselines = Object.fromEntries(workspaces.map(({ name, baselines }) => [name, baselines]));
  return { outcomes, overall: figures(outcomes), groups: byGroup(outcomes, figures), baselines };
}

function judgeCallers(workspace, item, { edges = [], possible = [] }) {
  const undecided = new Set(item.maybe.map(placeOf));
  const isScored = (site) =>
    !undecided.has(site.at) &&
    (item.callers_in?.includes(site.repo) ?? true) &&
    workspace.extensions.includes(path.extname(site.path)) &&
    // A site in an unknown repository is a wrong answer, not one out of scope.
    (where(workspace.repos, "name", site.repo)[0]?.scope ?? [""]).some((p) => site.path.startsWith(p));
  const expected = item.callers.map(placeOf).map(parsePlace);
  const result = compare(expected, sitesOf(edges).filter(isScored), 0);
  const withPossible = compare(expected, sitesOf([...edges, ...possible]), 0);
  return {
    label: `${item.name} at ${placeOf([item.repo, item.path, item.line])}`,
    group: workspace.name,
    shared: item.shared,
    ...result,
    withPossible,
    quality: micro([result]).f1 ?? 1,
    detail: {
      missing: withPossible.missing,
      only_possible: result.missing.filter((at) => !withPossible.missing.includes(at)),
      wrong: result.wrong,
    },
  };
}
