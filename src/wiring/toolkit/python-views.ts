// What Python's web frameworks share: decorators on a router, and classes that serve a path.
import { isClass } from "../../languages/linking/values.ts";
import { ANY_METHOD, HOLE } from "../findings.ts";
import { pathsOf } from "./annotations.ts";
import { type Declaration, declarationOf } from "./declaration.ts";
import type { Found } from "./found.ts";
import { addRoute, routerOf } from "./routers.ts";
import type { Term } from "./term.ts";
import { methodNamed, methodsOf } from "./text.ts";

export const DECORATORS = "route|api_route|get|post|put|patch|delete|head|options";

/** Each action of a REST framework view: its method, whether it is on one object, and the bases that bring it. */
const ACTIONS: [action: string, method: string, isDetail: boolean, bases: RegExp][] = [
  ["list", "GET", false, /List|ModelViewSet/],
  ["create", "POST", false, /Create|^ModelViewSet/],
  ["retrieve", "GET", true, /Retrieve|ModelViewSet/],
  ["update", "PUT", true, /Update|^ModelViewSet/],
  ["partial_update", "PATCH", true, /Update|^ModelViewSet/],
  ["destroy", "DELETE", true, /Destroy|^ModelViewSet/],
];

export function actionsOf(view: Declaration): { method: string; isDetail: boolean; handler: Declaration }[] {
  const { methods, outsideBases } = view;
  const bases = outsideBases
    .filter((name) => name.startsWith("rest_framework"))
    .map((name) => name.replace(/.*\./, ""));
  return ACTIONS.flatMap(([action, method, isDetail, bringsIt]) => {
    const handler = methods.get(action) ?? (bases.some((base) => bringsIt.test(base)) ? view : undefined);
    return handler ? [{ method, isDetail, handler }] : [];
  });
}

/** What a view serves. A class does so with its methods `get`, `post` and so on, or else itself, for any method. */
export function servedBy(
  view: Declaration | undefined,
  methods: string[],
  otherwise: string,
): [string, Declaration | undefined][] {
  if (!view || !isClass(view.symbol))
    return (methods.length > 0 ? methods : [otherwise]).map((method) => [method, view]);
  const served = new Map(actionsOf(view).map(({ method, handler }) => [method, handler]));
  for (const [name, handler] of view.methods) {
    const method = methodNamed(name);
    if (method) served.set(method, handler);
  }
  return served.size > 0 ? [...served] : [[ANY_METHOD, view]];
}

/** `@app.get("/pets")` */
export function addDecoratedRoute(decorator: Term, view: Declaration, found: Found): void {
  const { receiver, isCall } = decorator;
  const [path = HOLE] = pathsOf(decorator);
  // `mock.patch("a.b")` has this shape too.
  if (!receiver || !isCall || !(path === "" || path.startsWith("/"))) return;
  const named = methodNamed(decorator.name);
  for (const [method, handler] of servedBy(view, named ? [named] : methodsOf(decorator.option("methods")), "GET"))
    found.route({ method, path, router: routerOf(receiver), handler, name: view.name });
}

/** `app.add_url_rule("/pets", view_func=pets)` */
export function addViewRoute(call: Term, found: Found, path = call.args[0], view = call.args.slice(1).at(-1)): void {
  const given = call.option("view_func") ?? view ?? call.option("endpoint");
  if (given)
    addRoute(call, found, { path, served: servedBy(declarationOf(given), methodsOf(call.option("methods")), "GET") });
}
