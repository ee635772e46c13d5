import { defineFramework } from "../framework.ts";
import { addGroup, addMount, addRouteAfterMethod, addVerbRoute, hasPath, SCRIPT_VERBS } from "../toolkit/routers.ts";

export const hono = defineFramework({
  appliesTo: {
    family: "typescript",
    imports: ["hono", "@hono"],
    calls: { route: (call) => hasPath(call) && call.argumentCount === 2 },
  },
  routers: {
    types: /^@?hono\b|(^|\.)Hono\b/,
    keeps: /^(on|route|onError|notFound)$/,
    isGroup: ({ name }) => name === "basePath",
  },
  calls: {
    [SCRIPT_VERBS]: addVerbRoute,
    on: addRouteAfterMethod,
    basePath: addGroup,
    route: (call, found) => call.args.length === 2 && addMount(call, found),
  },
  handlers: { [`${SCRIPT_VERBS}|on`]: hasPath },
});
