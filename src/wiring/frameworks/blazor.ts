// Blazor's pages, which name their routes with `@page`, and the life cycle of its components.
import { defineFramework } from "../framework.ts";
import { addVisit } from "../toolkit/visits.ts";

const LIFE_CYCLE = /^(On(Initialized|ParametersSet|AfterRender)|SetParameters|ShouldRender|Dispose)(Async)?$/;

export const blazor = defineFramework({
  appliesTo: { files: /\.razor$/, calls: { NavigateTo: () => true } },
  calls: { NavigateTo: (call, found) => addVisit(call.args[0], found, "/") },
  text({ path, text, facts }, found) {
    const key = facts.definitions.find(({ kind }) => kind === "class")?.key;
    const handler = key === undefined ? undefined : { path, key };
    for (const { name, key } of facts.definitions)
      if (LIFE_CYCLE.test(name)) found.add({ kind: "entry", handler: { path, key }, how: "Blazor's life cycle" });
    for (const [at, line] of text.split("\n").entries()) {
      const route = /^\s*@page\s+"([^"]+)"/.exec(line)?.[1];
      if (route) found.add({ kind: "route", method: "GET", path: route, line: at + 1, handler });
    }
  },
});
