import { defineFramework } from "../framework.ts";
import { addGroup, addMount, addRouteAfterMethod, addVerbRoute, GO_VERBS, hasPath } from "../toolkit/routers.ts";

export const chi = defineFramework({
  appliesTo: { family: "go", imports: ["github.com/go-chi/chi"] },
  routers: { types: /\/chi(\/v\d+)?\.|(^|\.)Mux\b/, isGroup: ({ name }) => name === "Route" || name === "Group" },
  calls: {
    [GO_VERBS]: addVerbRoute,
    "Method|MethodFunc": addRouteAfterMethod,
    "Route|Group": addGroup,
    Mount: addMount,
  },
  handlers: { [`${GO_VERBS}|Method|MethodFunc`]: hasPath },
});
