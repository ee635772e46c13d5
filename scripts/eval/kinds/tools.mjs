// mcp search: how early it lists the right API operation.

import { byGroup, mean, pluck, ranksOf, share, tally, where } from "../arithmetic.mjs";
import { attempt, casesOf, command, freshHome, SETUP_TIMEOUT_MS } from "../ask.mjs";
import { specFile } from "../checkouts.mjs";

const UNUSED_BASE_URL = "http://127.0.0.1:9"; // Operations are only listed, never called.

export async function scoreTools(set, apis, bench) {
  const outcomes = [];
  for (const api of apis) {
    bench.log?.(`registering ${api.name}`);
    const product = freshHome(bench, api.name);
    const setup = { ...product, timeoutMs: SETUP_TIMEOUT_MS };
    await command(setup, "registry", "add", api.name, "--openapi", specFile(bench, api), "--base-url", UNUSED_BASE_URL);
    await command(setup, "registry", "enable", api.name, "--all");
    for (const item of casesOf(set.queries, "api", api.name, bench)) {
      const args = ["mcp", "search", item.query, "--server", api.name, "--limit", "10", "--json"];
      const search = (...more) =>
        attempt(
          async () => JSON.parse(await command(product, ...args, ...more)),
          (answer) => judgeTools(item, answer),
        );
      outcomes.push({ ...(await search()), guided: item.terms && (await search("--terms", item.terms.join(","))) });
    }
  }
  const figures = (some) => {
    const [any, all] = [where(some, "mode", "any"), where(some, "mode", "all")];
    const english = where(any, "english", true);
    const recall = ({ ranks }, k) => share(ranks, (rank) => rank <= k) ?? 0;
    return {
      hit1: share(any, (o) => recall(o, 1) > 0),
      hit5: share(any, (o) => recall(o, 5) > 0),
      hit1_en: share(english, (o) => recall(o, 1) > 0),
      hit5_en: share(english, (o) => recall(o, 5) > 0),
      hit5_terms: share(pluck(any, "guided").filter(Boolean), (o) => recall(o, 5) > 0),
      recall5: mean(all.map((o) => recall(o, 5))),
      recall10: mean(all.map((o) => recall(o, 10))),
      all_hit5: share(all, (o) => recall(o, 5) === 1),
      all_hit10: share(all, (o) => recall(o, 10) === 1),
      ...tally(some),
    };
  };
  const groups = byGroup(outcomes, figures);
  const others = outcomes.filter((o) => !o.english);
  if (others.length > 0) groups["non-english"] = figures(others);
  const baselines = {};
  for (const [key, value] of Object.entries(set.baselines ?? {})) {
    const api = apis.find(({ name }) => key.startsWith(`${name}_`));
    if (api) baselines[api.name] = { ...baselines[api.name], [key.slice(api.name.length + 1)]: value };
  }
  return { outcomes, overall: figures(outcomes), groups, baselines };
}

function judgeTools({ api, query, gold, gold_mode: mode, lang = "en" }, answer) {
  const expected = gold.map((operation) => `${operation.method} ${operation.path}`);
  const got = pluck(answer.tools, "operation").slice(0, 10);
  const ranks = ranksOf(expected, got);
  const quality = mode === "any" ? 1 / Math.min(...ranks) : (share(ranks, Number.isFinite) ?? 0);
  return {
    label: `${api}: ${query}`,
    group: api,
    mode,
    english: lang === "en",
    ranks,
    quality,
    detail: { expected, got },
  };
}
