// Go's routes as rows of a table, which a loop or the framework hands to a router:
//
//   var routes = []Route{{"GET", "/pets", listPets}}
//   for _, route := range routes { api.Handle(route.Method, route.Path, route.Handler) }
//
// Each row is a router of its own, so that the loop can mount it from another file.
import { Op } from "../../languages/code.ts";
import { isFunction } from "../../languages/linking/values.ts";
import { defineFramework } from "../framework.ts";
import { type Found, handlerOf } from "../toolkit/found.ts";
import { GO_VERBS, receivingRouter } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";
import { methodsOf, textOf } from "../toolkit/text.ts";
import { listed } from "../toolkit/topics.ts";

function routeIn(row: Term) {
  if (row.expression[0] !== Op.construct || row.frame || row.file.path.endsWith("_test.go")) return undefined;
  const fields = [...row.args, ...row.options.map(([, value]) => value)];
  const [, verb, path] = fields.map((field) => /^(?:([A-Z]+) )?(\/\S*)$/.exec(textOf(field))).find(Boolean) ?? [];
  // A route may be named "Delete" before its method is given.
  const methods = verb ? [verb] : fields.map(methodsOf).findLast((all, at) => all.length > 0 && !runs(fields[at]));
  const handler = path && methods ? (row.option("Handler", "HandlerFunc") ?? fields.find(runs)) : undefined;
  if (!path || !methods || !handler) return undefined;
  return { methods, path, handler, router: `${row.file.path} ${methods} ${path} ${handlerOf(handler)?.key}` };
}

function runs(field: Term | undefined): boolean {
  const target = field?.target();
  return target !== undefined && isFunction(target);
}

/** A list whose type has a name is a construction, with its rows as arguments. */
function rowsOf(list: Term): Term[] {
  return listed(list).flatMap((item) => {
    const made = item.origin();
    return routeIn(made) ? made : made.args.flatMap((inner) => listed(inner).map((row) => row.origin()));
  });
}

function mount(list: Term | undefined, call: Term, prefix: string, found: Found): void {
  for (const row of list ? rowsOf(list) : []) {
    const route = routeIn(row);
    if (route) found.mount(route.router, receivingRouter(call, found), prefix);
  }
}

export const goRouteTables = defineFramework({
  appliesTo: { family: "go" },
  calls: {
    "(\\w*([rR]oute|[eE]ndpoint)\\w*)?"(row, found) {
      const { methods = [], path = "", router, handler } = routeIn(row) ?? {};
      for (const method of methods) found.route({ method, path, router, handler: handler?.target() });
    },
    [`${GO_VERBS}|Handle|HandleFunc|Method|MethodFunc|Add|Path`](call, found) {
      const field = call.args.find(({ name, isCall }) => !isCall && /^(path|pattern|ur[il]|route)$/i.test(name));
      if (call.receiver) mount(field?.receiver, call, "", found);
    },
    // go-zero.
    AddRoutes(call, found) {
      const prefix = call.args.find(({ name }) => name === "WithPrefix");
      mount(call.args[0], call, prefix ? textOf(prefix.args[0]) : "", found);
    },
  },
});
