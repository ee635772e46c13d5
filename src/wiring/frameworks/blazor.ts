// Blazor's pages, which name their routes with `@page`.
import { defineFramework } from "../framework.ts";

export const blazor = defineFramework({
  appliesTo: { files: /\.razor$/ },
  text({ path, text, facts }, found) {
    const key = facts.definitions.find(({ kind }) => kind === "class")?.key;
    const handler = key === undefined ? undefined : { path, key };
    for (const [at, line] of text.split("\n").entries()) {
      const route = /^\s*@page\s+"([^"]+)"/.exec(line)?.[1];
      if (route) found.add({ kind: "route", method: "GET", path: route, line: at + 1, handler });
    }
  },
});
