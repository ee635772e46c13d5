import { defineFramework } from "../framework.ts";
import { addGroup, addRouteAfterMethod, addVerbRoute, GO_VERBS, hasPath } from "../toolkit/routers.ts";

export const gin = defineFramework({
  appliesTo: { family: "go", imports: ["github.com/gin-gonic/gin"] },
  routers: { types: /\/gin\.|(^|\.)(Engine|RouterGroup)\b/, isGroup: ({ name }) => name === "Group" },
  calls: { [GO_VERBS]: addVerbRoute, "Handle|Match": addRouteAfterMethod, Group: addGroup },
  handlers: { [`${GO_VERBS}|Handle`]: hasPath },
});
