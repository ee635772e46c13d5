// rag_search: NDCG@10.

import { byGroup, mean, median, pluck, sum, tally } from "../arithmetic.mjs";
import { askEach, callTool, casesOf, indexed, MAX_TOKENS } from "../ask.mjs";
import { parsePlace } from "../places.mjs";

export async function scoreSearch(set, repos, bench) {
  const outcomes = [];
  for (const repo of repos) {
    const product = await indexed(bench, repo.name, [repo]);
    const scope = repo.root ? `${repo.name}/${repo.root}` : undefined;
    const settings = { scope, sources: ["code"], limit: 10, max_tokens: MAX_TOKENS };
    const answered = await askEach(product, casesOf(set.queries, "repo", repo.name, bench), {
      ask: (client, { query }) => callTool(client, "rag_search", { query, ...settings }),
      judge({ query, category, relevant, secondary }, answer) {
        const targets = [...relevant, ...secondary];
        const got = pluck(answer.hits, "at").slice(0, 10);
        const quality = ndcg10(got.map(parsePlace), targets);
        const detail = { expected: pluck(targets, "path"), got };
        return { label: `${repo.name}: ${query}`, group: repo.name, korean: category === "korean", quality, detail };
      },
    });
    outcomes.push(...answered);
  }
  const figures = (some) => ({
    ndcg10: mean(Object.values(byGroup(some, (ofRepo) => mean(pluck(ofRepo, "quality")) ?? 0))),
    median_ms: median(pluck(some, "ms")),
    ...tally(some),
  });
  const english = outcomes.filter((o) => !o.korean);
  const korean = figures(outcomes.filter((o) => o.korean));
  const { ndcg10: overall, median_ms } = figures(english);
  return {
    outcomes,
    overall: { ndcg10: overall, ndcg10_korean: korean.ndcg10, median_ms },
    groups: { ...byGroup(english, figures), ...(korean.cases ? { korean } : {}) },
    baselines: { overall: set.baselines },
  };
}

function ndcg10(hits, targets) {
  const covers = (hit, target) =>
    (`/${hit.path}`.endsWith(`/${target.path}`) || target.path.endsWith(`/${hit.path}`)) &&
    (target.start === undefined || (hit.first <= target.end && target.start <= hit.last));
  const found = new Set(targets.map((target) => hits.findIndex((hit) => covers(hit, target))));
  found.delete(-1);
  const gain = (indexes) => sum([...indexes].sort((a, b) => a - b).map((index) => 1 / Math.log2(index + 2)));
  return gain(found) / gain(targets.slice(0, 10).keys());
}
