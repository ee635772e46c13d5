// Routes that are listed and not decorated: aiohttp, Starlette and Tornado.
import { ANY_METHOD } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { servedBy } from "../toolkit/python-views.ts";
import type { Term } from "../toolkit/term.ts";
import { methodNamed, methodsOf, textOf } from "../toolkit/text.ts";

function add([path, view]: Term[], methods: string[], otherwise: string, found: Found): void {
  if (!view?.target() || !textOf(path).startsWith("/")) return;
  for (const [method, handler] of servedBy(declarationOf(view), methods, otherwise))
    found.route({ method, path: textOf(path), handler });
}

export const pythonRouteTables = defineFramework({
  appliesTo: { family: "python", imports: ["aiohttp.web", "starlette.routing", "tornado.web"] },
  calls: {
    "(add_)?(get|post|put|patch|delete|view)": ({ name, args }, found) =>
      add(args, [], methodNamed(name.replace("add_", "")) ?? ANY_METHOD, found),
    Route: (call, found) =>
      add([...call.args, call.option("endpoint") ?? call.at()], methodsOf(call.option("methods")), "GET", found),
    Application(call, found) {
      for (const pair of (call.args[0] ?? call.option("handlers"))?.items ?? []) add(pair.items, [], ANY_METHOD, found);
    },
  },
});
