// graph_neighbors: the handlers and callers of gRPC operations.

import { micro, pluck, where } from "../arithmetic.mjs";
import { askEach, incoming, indexed } from "../ask.mjs";
import { compare, globToRegExp, parsePlace, placeOf, sitesOf } from "../places.mjs";

export async function scoreServices(set, repos, bench) {
  const ignored = set.ignore.map(globToRegExp);
  const check = (gold, edges) => {
    const expected = gold.map((site) => parsePlace(placeOf([repos[0].name, site.path, site.line])));
    return compare(
      expected,
      sitesOf(edges).filter((site) => !ignored.some((glob) => glob.test(site.path))),
      1,
    );
  };
  const outcomes = await askEach(await indexed(bench, repos[0].name, repos), set.operations.slice(0, bench.limit), {
    ask: (client, operation) => incoming(client, operation.name, ["handles", "invokes"]),
    judge(operation, { edges }) {
      const handlers = check(operation.handlers, where(edges, "kind", "handles"));
      const callers = check(operation.callers, where(edges, "kind", "invokes"));
      const detail = {
        missing_handlers: handlers.missing,
        wrong_handlers: handlers.wrong,
        missing_callers: callers.missing,
        wrong_callers: callers.wrong,
      };
      return { label: operation.name, handlers, callers, quality: micro([handlers, callers]).f1 ?? 1, detail };
    },
  });
  const [handlers, callers] = [pluck(outcomes, "handlers"), pluck(outcomes, "callers")];
  const groups = { handlers: micro(handlers), callers: micro(callers) };
  return { outcomes, overall: micro([...handlers, ...callers]), groups, baselines: { overall: set.baselines } };
}
