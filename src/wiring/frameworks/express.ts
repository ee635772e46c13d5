import { defineFramework } from "../framework.ts";
import { addGroup, addMount, addVerbRoute, hasPath, SCRIPT_VERBS } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";

/** `router.route("/pets")` */
const isGroup = (call: Term) => call.name === "route" && call.args.length === 1 && !call.option("url", "path");

export const express = defineFramework({
  appliesTo: { family: "typescript", imports: ["express"] },
  routers: { types: /^express\b/, keeps: /^(all|use)$/, isGroup },
  calls: {
    [SCRIPT_VERBS]: addVerbRoute,
    use: addMount,
    route: (call, found) => isGroup(call) && addGroup(call, found),
  },
  handlers: { [SCRIPT_VERBS]: hasPath },
});
