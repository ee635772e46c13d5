import { defineFramework } from "../framework.ts";
import { addGroup, addMount, addRouteAfterMethod, addVerbRoute, GO_VERBS, hasPath } from "../toolkit/routers.ts";

export const fiber = defineFramework({
  appliesTo: { family: "go", imports: ["github.com/gofiber/fiber"] },
  routers: { types: /\/fiber(\/v\d+)?\.(New|App|Router|Group)\b/, isGroup: ({ name }) => name === "Group" },
  calls: { [GO_VERBS]: addVerbRoute, Add: addRouteAfterMethod, "Group|Route": addGroup, Mount: addMount },
  handlers: { [GO_VERBS]: hasPath },
});
