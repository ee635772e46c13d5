// Actix, and Rocket, whose attributes look the same.
import { defineFramework } from "../framework.ts";
import { operationsOf } from "../toolkit/annotations.ts";
import { callsBeside } from "../toolkit/clients.ts";
import { definitionOf } from "../toolkit/declaration.ts";
import {
  addMethodChain,
  hasPath,
  heldBy,
  madeBy,
  passedTo,
  receivingRouter,
  routerIn,
  routerOf,
} from "../toolkit/routers.ts";
import { textOf } from "../toolkit/text.ts";

export const actix = defineFramework({
  appliesTo: { family: "rust", everywhere: true, imports: ["actix_web"] },
  routers: { types: /^actix_web\b.*\.(App|Scope|ServiceConfig)\b/, keeps: /^(service|configure|wrap|app_data|guard)$/ },
  annotations: {
    "get|post|put|patch|delete"(annotation, handler, found) {
      for (const { method, path } of operationsOf(annotation, undefined))
        found.route({ method, path: path.replace(/\?<.*/, ""), handler, router: heldBy(handler.symbol) });
    },
  },
  calls: {
    route: addMethodChain,
    // Rocket's lists are also returned by functions, which gather those of others.
    "routes!"(list, found) {
      for (const { symbol } of list.args)
        if (symbol) found.mount(heldBy(symbol), routerIn(list.file.path, found.from), "", { isFallback: true });
    },
    "\\w*routes"(call, found) {
      const callee = call.args.length === 0 ? call.soleCallee?.symbol : undefined;
      if (callee && /\bRoute\b/.test(definitionOf(callee)?.signature ?? ""))
        found.mount(heldBy(callee), routerIn(call.file.path, found.from), "", { isFallback: true });
    },
    mount(call, found) {
      const gathering = call.args[1]?.soleCallee?.symbol;
      if (gathering) found.mount(heldBy(gathering), call.file.path, textOf(call.args[0]));
      // A macro has no value, but it is read just before the call that it is passed to.
      const list = callsBeside(call, /^(routes!|mount)$/).findLast(({ id }) => id < call.id);
      for (const { symbol } of list?.name === "routes!" && !call.args[1]?.id ? list.args : [])
        if (symbol) found.mount(heldBy(symbol), call.file.path, textOf(call.args[0]));
    },
    "scope|resource": (call, found) =>
      call.receiver?.name === "web" &&
      found.add({ kind: "prefix", router: madeBy(call), prefix: textOf(call.args[0]) }),
    "service|configure"(call, found) {
      const [inner] = call.args;
      if (!inner?.symbol && !inner?.isCall) return;
      const held = inner.symbol && (call.name === "service" ? heldBy(inner.symbol) : passedTo(inner.symbol, 0));
      found.mount(held ?? routerOf(inner), receivingRouter(call, found), "");
    },
  },
  handlers: { route: hasPath },
});
