// Laravel's and Lumen's routes: verbs, resources, groups, and the files that a group loads.
import { posix } from "node:path";
import { singularize } from "inflection";
import { Op } from "../../languages/code.ts";
import type { LinkedSymbol } from "../../languages/linking/model.ts";
import { ANY_METHOD, HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { callsAfter, callsAround } from "../toolkit/code-file.ts";
import type { Found } from "../toolkit/found.ts";
import { withOptionalParts } from "../toolkit/optional-parts.ts";
import { callableOf, classNamed, methodIn } from "../toolkit/php-callables.ts";
import type { Term } from "../toolkit/term.ts";
import { methodNamed, methodsOf, textOf } from "../toolkit/text.ts";

const VERBS = "get|post|put|patch|delete|options|any|match";
const CONTROLLERS = "App\\Http\\Controllers";
const ACTIONS: [action: string, method: string, hasId: boolean, suffix?: string][] = [
  ["index", "GET", false],
  ["create", "GET", false, "create"],
  ["store", "POST", false],
  ["show", "GET", true],
  ["edit", "GET", true, "edit"],
  ["update", "PUT", true],
  ["update", "PATCH", true],
  ["destroy", "DELETE", true],
];

const callsBefore = ({ receiver }: Term): Term[] => (receiver?.isCall ? [...callsBefore(receiver), receiver] : []);

function isOnRouter(call: Term): boolean {
  const { receiver } = callsBefore(call)[0] ?? call;
  if (!receiver) return false;
  return (
    /^\$?(Route|[rR]outer)$/.test(receiver.name) ||
    (receiver.expression[0] === Op.parameter && /\/routes\//.test(call.file.path))
  );
}

/** What the groups around a call, and the chain before it, set under a name; the outermost first. */
function settings(call: Term, ...names: string[]): Term[] {
  return [...callsAround(call).reverse(), call].flatMap((one) => [
    ...callsBefore(one).flatMap((link) => (names.includes(link.name) ? link.args.slice(0, 1) : [])),
    ...(one.name === "group" ? [one.option(...names) ?? []].flat() : []),
  ]);
}

const prefixOf = (call: Term) => settings(call, "prefix").map(textOf).join("/");
const namespaceOf = (call: Term) =>
  [CONTROLLERS, ...settings(call, "namespace").map(textOf)].join("\\").replace(/^.*\\(App\\)/, "$1");

function addRoute(
  call: Term,
  found: Found,
  method: string,
  written: string,
  handler: LinkedSymbol | undefined,
  ownName?: string,
): void {
  const router = call.file.path;
  if (handler?.file !== call.file) found.edge("references", handler);
  const name = ownName && [...settings(call, "name", "as").map(textOf), ownName].join("");
  const paths = withOptionalParts(
    `${prefixOf(call)}/${written}`.replace(/\/\{(\w+)\?\}/g, "[/{$1}]"),
    /\[(\/\{\w+\})\]/,
  );
  for (const [at, path] of paths.entries())
    found.route({ method, path, handler, router, name: at === 0 ? name : undefined });
  if (router.endsWith("/routes/api.php")) found.mount(router, "", "api", { isFallback: true });
}

function verb(call: Term, found: Found): void {
  const [path, action] = call.name === "match" ? call.args.slice(1) : call.args;
  if (!isOnRouter(call) || !action || textOf(path) === HOLE) return;
  const controller = settings(call, "controller").at(-1);
  const isMethodName = controller && /^\w+$/.test(textOf(action));
  const handler = isMethodName
    ? methodIn(call, controller.values, textOf(action))
    : callableOf(action.entry("uses") ?? action, namespaceOf(call));
  if (!handler && textOf(path).includes(HOLE)) return;
  const named = callsAfter(call).find(({ name }) => name === "name")?.args[0] ?? action.entry("as");
  const ownMethod = call.name === "view" ? "GET" : (methodNamed(call.name) ?? ANY_METHOD);
  for (const method of call.name === "match" ? methodsOf(call.args[0]) : [ownMethod])
    addRoute(call, found, method, textOf(path), handler, named && textOf(named));
}

function resource(call: Term, found: Found, written: string, controller: Term): void {
  const after = new Map(callsAfter(call).map((link) => [link.name, link]));
  const listed = (name: string) =>
    (after.get(name)?.args ?? call.args[2]?.entry(name)?.items)?.flatMap(({ items }) => items.map(textOf));
  const only = listed("only");
  const except = [...(listed("except") ?? []), ...(call.name.startsWith("api") ? ["create", "edit"] : [])];
  const isSingleton = /singleton/i.test(call.name);
  if (isSingleton) except.push("index", ...(after.has("creatable") ? [] : ["create", "store", "destroy"]));
  const [, folder = "", dotted = ""] = written.match(/^(?:(.*)\/)?(.*)$/) ?? [];
  const parts = dotted.split(".");
  const last = parts.pop() ?? "";
  const parameter = (part: string) => {
    const renamed = after.get("parameters")?.option(part) ?? call.args[2]?.entry("parameters")?.entry(part);
    return `{${renamed ? textOf(renamed) : singularize(part).replaceAll("-", "_")}}`;
  };
  const owners =
    controller.expression[0] === Op.string
      ? classNamed(call, `${namespaceOf(call)}\\${textOf(controller)}`)
      : controller.values;
  const names = after.get("names");
  for (const [action, method, hasId, suffix = ""] of ACTIONS) {
    if (except.includes(action) || (only && !only.includes(action))) continue;
    const above = hasId && after.has("shallow") ? [] : parts;
    const path = [
      folder,
      ...above.flatMap((part) => [part, parameter(part)]),
      last,
      hasId && !isSingleton ? parameter(last) : "",
      suffix,
    ];
    const stem = names?.args[0]?.expression[0] === Op.string ? textOf(names.args[0]) : [...above, last].join(".");
    const handler = methodIn(call, owners, action);
    // A route to a method that the controller lacks only ever fails.
    if (handler || owners.every(({ kind }) => kind === "outside"))
      addRoute(call, found, method, path.join("/"), handler, textOf(names?.option(action) ?? `${stem}.${action}`));
  }
}

/** `base_path("routes/admin.php")` or `__DIR__ . "/../routes/admin.php"`. */
function mountFile(call: Term, written: Term | undefined, prefix: string, found: Found): void {
  const { path } = call.file;
  const fromRoot = written?.name === "base_path" ? textOf(written.args[0]) : undefined;
  const text = fromRoot ?? textOf(written).replace(HOLE, "");
  const base = fromRoot ? path.replace(/^(.*)\/(app|bootstrap|routes)\/.*/, "$1") : posix.dirname(path);
  if (text.endsWith(".php")) found.mount(posix.join(base, text), path, prefix);
}

export const laravelRoutes = defineFramework({
  appliesTo: {
    family: "php",
    imports: ["Illuminate.Support.Facades.Route", "Illuminate.Foundation.Application", "Illuminate.Routing.Router"],
    files: /\/(routes\/.*|Http\/routes|RouteServiceProvider)\.php$/,
  },
  handlers: { [VERBS]: ({ receiver, label }) => receiver === "Route" && label !== undefined },
  blocks: "group",
  calls: {
    [`${VERBS}|view|redirect`]: verb,
    "(apiR|r)esource|(apiS|s)ingleton": (call, found) => {
      const [name, controller] = call.args;
      if (controller && isOnRouter(call)) resource(call, found, textOf(name), controller);
    },
    "(apiR|r)esources": (call, found) => {
      for (const [name, controller] of isOnRouter(call) ? (call.args[0]?.entries ?? []) : [])
        resource(call, found, name, controller);
    },
    group: (call, found) => mountFile(call, call.args.at(-1), prefixOf(call), found),
    base_path: (call, found) => callsAround(call).length > 0 && mountFile(call, call, prefixOf(call), found),
    withRouting: (call, found) => {
      for (const file of call.option("api")?.items ?? [])
        mountFile(call, file, textOf(call.option("apiPrefix") ?? "api"), found);
    },
  },
});
