import { defineFramework } from "../framework.ts";
import { addGroup, addRoute, addRouteAfterMethod, GO_VERBS, hasPath, isRouter } from "../toolkit/routers.ts";

export const echo = defineFramework({
  appliesTo: { family: "go", imports: ["github.com/labstack/echo"] },
  routers: { types: /\/echo(\/v\d+)?\.(New|Echo|Group)\b/, isGroup: ({ name }) => name === "Group" },
  calls: {
    // Middleware comes after the handler.
    [GO_VERBS]: (call, found) =>
      call.receiver && isRouter(call.receiver) && addRoute(call, found, { handler: call.args[1] }),
    Add: addRouteAfterMethod,
    Group: addGroup,
  },
  handlers: { [GO_VERBS]: hasPath },
});
