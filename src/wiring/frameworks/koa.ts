import { defineFramework } from "../framework.ts";
import { addMount, addOwnPrefix, addVerbRoute, hasPath, routerOf, SCRIPT_VERBS } from "../toolkit/routers.ts";
import { textOf } from "../toolkit/text.ts";

export const koa = defineFramework({
  appliesTo: { family: "typescript", imports: ["koa", "koa-router", "@koa/router"] },
  routers: { types: /^(koa-router|@koa\/router)\b/, keeps: /^(routes|middleware|prefix)$/ },
  calls: {
    [SCRIPT_VERBS]: addVerbRoute,
    use: addMount,
    "\\w*Router": addOwnPrefix,
    prefix: (call, found) => found.add({ kind: "prefix", router: routerOf(call), prefix: textOf(call.args[0]) }),
  },
  handlers: { [SCRIPT_VERBS]: hasPath },
});
