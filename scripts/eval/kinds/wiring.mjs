// graph_neighbors: the files that use what is wired by a name. wiki_list_modules: links between services.

import { byGroup, micro, pluck, tally, where } from "../arithmetic.mjs";
import { askEach, callTool, casesOf, incoming, indexed, MAX_TOKENS } from "../ask.mjs";
import { compareNames, globToRegExp } from "../places.mjs";

export async function scoreWiring(set, repos, bench) {
  const outcomes = [];
  for (const repo of repos) {
    const product = await indexed(bench, repo.name, [repo]);
    const ignored = [...set.ignore, ...(repo.ignore ?? [])].map(globToRegExp);
    const wires = await askEach(product, casesOf(set.wires, "repo", repo.name, bench), {
      async ask(client, { kind, target: name }) {
        const target = kind === "symbol" ? `${repo.name}/${name}` : name;
        const { symbols } = await callTool(client, "graph_get_symbol", { target });
        return { ...(await incoming(client, target)), symbols };
      },
      judge: (wire, answer) => judgeWire(wire, answer, ignored),
    });
    const systems = await askEach(product, where(set.systems, "repo", repo.name), {
      ask: (client) => callTool(client, "wiki_list_modules", { parent: repo.name, max_tokens: MAX_TOKENS }),
      judge: judgeSystem,
    });
    outcomes.push(...wires, ...systems);
  }
  const figures = (some) => ({ ...micro(some), recall_listed: micro(pluck(some, "listed")).recall, ...tally(some) });
  const links = micro(where(outcomes, "group", "services"));
  return {
    outcomes,
    overall: {
      ...figures(outcomes.filter((o) => o.group !== "services")),
      links_precision: links.precision,
      links_recall: links.recall,
    },
    groups: byGroup(outcomes, figures),
    baselines: { overall: set.baselines },
  };
}

function judgeWire(wire, { symbols = [], edges = [], possible = [], mentions = [] }, ignored) {
  const against = (places) => {
    const files = places.map((at) => at.replace(/^[^/]+\/|:\d+(-\d+)?$/g, ""));
    const scored = files.filter((file) => !wire.maybe?.includes(file) && !ignored.some((glob) => glob.test(file)));
    return compareNames(wire.files, scored);
  };
  const certain = pluck([...symbols, ...edges], "at").filter(Boolean);
  const result = against(certain);
  const listed = against([...certain, ...pluck(possible, "at"), ...pluck(mentions, "path")]);
  return {
    label: `${wire.repo}: ${wire.target}`,
    group: wire.kind,
    ...result,
    listed,
    quality: micro([result]).f1 ?? 1,
    detail: {
      missing: listed.missing,
      only_listed: result.missing.filter((file) => !listed.missing.includes(file)),
      wrong: result.wrong,
    },
  };
}

function judgeSystem(system, { services = [] }) {
  const isIn = (inner, outer) => `${inner}/`.startsWith(`${outer}/`);
  const labelled = (id) => system.services.find((s) => isIn(id, `${system.repo}/${s}`));
  const link = (ends) => ends.join(" -> ");
  const undecided = (system.maybe ?? []).map(link);
  const got = services
    .flatMap(({ module_id, calls = [], notifies = [] }) => [...calls, ...notifies].map((to) => [module_id, to]))
    .map((ends) => ends.map(labelled))
    .filter(([from, to]) => from && to && from !== to)
    .map(link);
  const result = compareNames(
    system.links.map(link),
    got.filter((one) => !undecided.includes(one)),
  );
  const { missing, wrong } = result;
  const quality = micro([result]).f1 ?? 1;
  return {
    label: `${system.repo}: services`,
    group: "services",
    ...result,
    listed: result,
    quality,
    detail: { missing, wrong },
  };
}
