// config/routes.rb: each route's path, name and action, as `rails routes` lists them.
import { pluralize, singularize, underscore } from "inflection";
import { groupBy } from "../../base/collections.ts";
import { Meaning, Op } from "../../languages/code.ts";
import type { LinkedSymbol, Values } from "../../languages/linking/model.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import { each, NOTHING } from "../../languages/linking/values.ts";
import { autoloaded, findMember, namespaceNamed } from "../../languages/ruby/members.ts";
import { ANY_METHOD, HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { callsAround } from "../toolkit/code-file.ts";
import type { Found } from "../toolkit/found.ts";
import { withOptionalParts } from "../toolkit/optional-parts.ts";
import type { Term } from "../toolkit/term.ts";
import { methodsOf, textOf } from "../toolkit/text.ts";

type Level = "collection" | "member" | "new" | "nested";

/** What the blocks around a route give it. */
interface Scope {
  path: string;
  modules: string[];
  names: string[];
  controller?: string;
  action?: string;
  /** The path and the names of the namespaces alone, where a shallow resource's members lie. */
  outermost: Pick<Scope, "path" | "names">;
  isShallow?: boolean;
  /** Inside a resource: the scope at each level, and the name that routes take at this one. */
  levels?: Record<Level, Scope>;
  subject?: string;
  defaultLevel?: Level;
}

interface Table {
  found: Found;
  router: string;
  inside: ReadonlyMap<number | undefined, Term[]>;
  concerns: Map<string, Term>;
  /** The path that each name has. The first to take a name keeps it. */
  named: Map<string, string>;
  routesLeft: number;
}

/** Concerns may use each other without end. */
const MOST_ROUTES = 20_000;
const DEEPEST = 24;
const OPTIONAL_PART = /\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)/;
const ACTIONS: [action: string, method: string, level: Level, suffix?: string][] = [
  ["index", "GET", "collection"],
  ["create", "POST", "collection"],
  ["new", "GET", "new"],
  ["edit", "GET", "member", "edit"],
  ["show", "GET", "member"],
  ["update", "PATCH", "member"],
  ["update", "PUT", "member"],
  ["destroy", "DELETE", "member"],
];
const CANONICAL_ACTION = /^(index|create|new|show|update|destroy)$/;

const known = (term: Term | undefined) => (term && textOf(term) !== HOLE ? textOf(term) : undefined);
const listed = (term: Term | undefined) => term?.items.flatMap((item) => known(item) ?? []);
const isSet = (term: Term | undefined) => term?.name === "true";
const engineOf = (type: Term | undefined) => (type?.name === "Engine" ? type.owner?.name : undefined);
const routerOf = ({ file }: Term, engine = "") => `${repositoryOf(file.path)} rails ${engine}`;

function actionOf({ resolver, file }: Term, controller: string, action: string): LinkedSymbol | undefined {
  let owners: Values = [namespaceNamed("", file)];
  for (const part of `${controller}_controller`.split("/").filter(Boolean)) {
    owners = each(owners, (owner) => autoloaded(owner, part, resolver));
  }
  const methods = each(
    resolver.instances(owners),
    (one) => findMember(one, action, Meaning.function, resolver) ?? NOTHING,
  );
  return methods.find((method) => method.kind === "symbol")?.symbol;
}

function addRoute(
  table: Table,
  call: Term,
  scope: Scope,
  route: { method: string; path: string; to?: string; name: string },
): void {
  const [written, action] = route.to?.split("#") ?? [];
  const controller = written?.startsWith("/") ? written : [...scope.modules, written].filter(Boolean).join("/");
  const handler = controller && action ? actionOf(call, controller, action) : undefined;
  table.found.at(call).edge("references", handler);
  const paths = withOptionalParts(`${scope.path}/${route.path}`.replace("(.:format)", ""), OPTIONAL_PART);
  for (const [at, spelling] of paths.entries()) {
    const path = spelling
      .replace(/:(\w+)/g, "{$1}")
      .replace(/\*(\w+)/g, "{$1...}")
      .replace(/\/+/g, "/");
    if (at === 0 && !table.named.has(route.name)) table.named.set(route.name, path);
    const name = route.name && table.named.get(route.name) === path ? route.name : undefined;
    if (table.routesLeft-- > 0)
      table.found.at(call).route({ method: route.method, path, handler, name, router: table.router });
  }
}

/** On a member or a collection the route's own word comes first, as in `edit_admin_story`. */
function nameIn({ names, subject }: Scope, word: string | undefined): string {
  const parts = subject ? [word, ...names, subject] : [...names, word];
  return parts.filter(Boolean).join("_").replace(/[-/]/g, "_");
}

function verb(table: Table, call: Term, around: Scope): void {
  const level = (known(call.option("on")) as Level | undefined) ?? around.defaultLevel;
  const scope = (level && around.levels?.[level]) || around;
  // `get "/about" => "pages#about"`
  const [pairPath, pairTarget] = call.args[0] ? [] : (call.options[0] ?? []);
  const written = call.name === "root" ? "" : (known(call.args[0]) ?? pairPath);
  if (written === undefined) return;
  const target = call.option("to") ?? (call.name === "root" ? call.args[0] : pairTarget);
  const plain = written.match(/^\/?([\w/-]+)(\(.*)?$/)?.[1];
  const [, owner, word] = plain?.replaceAll("-", "_").match(/^(?:(.*)\/)?(\w+)$/) ?? [];
  const namedAction = known(call.option("action")) ?? scope.action;
  const controller =
    known(call.option("controller")) ?? (namedAction || target ? undefined : owner) ?? scope.controller;
  const action = namedAction ?? word;
  // In `namespace :hooks { post "pay" }` the namespace is the controller.
  const implied = `${controller ?? ""}#${target ? known(target) : action}`;
  const to = !target || /^\w+$/.test(textOf(target)) ? implied : known(target);
  const isCanonical = Boolean(scope.subject && !written.includes("/") && CANONICAL_ACTION.test(written));
  const ownName = call.name === "root" ? "root" : written.match(/^\/?([\w/-]+?)\/?$/)?.[1];
  const name = nameIn(scope, known(call.option("as")) ?? (isCanonical ? undefined : ownName));
  const path = known(call.option("path")) ?? (isCanonical ? "" : written);
  const methods =
    call.name === "match" ? methodsOf(call.option("via")) : [call.name.replace("root", "get").toUpperCase()];
  for (const method of methods.length > 0 ? methods : [ANY_METHOD])
    addRoute(table, call, scope, { method, path, to, name });
}

function resource(table: Table, call: Term, around: Scope, written: string, depth: number): void {
  const outer = (around.defaultLevel && around.levels?.nested) || around;
  const isSingular = call.name === "resource";
  const plural = known(call.option("as")) ?? written;
  const singular = isSingular ? plural : singularize(plural);
  const segment = known(call.option("path")) ?? written;
  const parameter = known(call.option("param")) ?? "id";
  const isShallow = call.option("shallow") ? isSet(call.option("shallow")) : outer.isShallow;
  const controller = known(call.option("controller")) ?? (isSingular ? pluralize(written) : written);
  const modules = [...outer.modules, ...(listed(call.option("module")) ?? [])];
  const base = { ...outer, modules, controller, isShallow, levels: undefined, defaultLevel: undefined };
  const own = isShallow && !isSingular ? outer.outermost : outer;
  const withId = (id: string) => `${own.path}/${segment}${isSingular ? "" : `/:${id}`}`;
  const collection = `${outer.path}/${segment}`;
  const levels: Record<Level, Scope> = {
    collection: { ...base, path: collection, subject: plural === singular && !isSingular ? `${plural}_index` : plural },
    new: { ...base, path: `${collection}/new`, names: ["new", ...outer.names], subject: singular },
    member: { ...base, path: withId(parameter), names: own.names, subject: singular },
    nested: { ...base, path: withId(`${singular}_${parameter}`), names: [...own.names, singular], subject: undefined },
  };
  const only = listed(call.option("only"));
  const except = [...(listed(call.option("except")) ?? []), isSingular ? "index" : ""];
  for (const [action, method, level, suffix] of ACTIONS) {
    if (except.includes(action) || (only && !only.includes(action))) continue;
    const name = nameIn(levels[level], suffix);
    addRoute(table, call, levels[level], { method, path: suffix ?? "", to: `${controller}#${action}`, name });
  }
  const inside: Scope = { ...levels.nested, levels, defaultLevel: isSingular ? "member" : "nested" };
  for (const concern of listed(call.option("concerns")) ?? [])
    walk(table, table.concerns.get(concern)?.id ?? -1, inside, depth);
  walk(table, call.id, inside, depth);
}

/** `namespace`, `scope` and the like. */
function narrowed(call: Term, outer: Scope): Scope {
  const [first] = call.args;
  const name = call.name === "namespace" ? known(first) : undefined;
  const segment = known(call.option("path")) ?? (call.name === "controller" ? undefined : known(first)) ?? "";
  const module = known(call.option("module")) ?? name;
  const word = known(call.option("as")) ?? name;
  const grow = ({ path, names }: Scope["outermost"]) => ({
    path: `${path}/${segment}`,
    names: word ? [...names, word] : names,
  });
  const inner = (scope: Scope): Scope => ({
    ...scope,
    ...grow(scope),
    outermost: grow(scope.outermost),
    modules: module ? [...scope.modules, module] : scope.modules,
    controller: known(call.name === "controller" ? first : call.option("controller")) ?? scope.controller,
    action: known(call.option("action")) ?? scope.action,
    isShallow: call.name === "shallow" || isSet(call.option("shallow")) || scope.isShallow,
  });
  const levels =
    outer.levels && Object.fromEntries(Object.entries(outer.levels).map(([level, one]) => [level, inner(one)]));
  return { ...inner(outer), levels: levels as Scope["levels"] };
}

function walk(table: Table, block: number | undefined, scope: Scope, outerDepth: number): void {
  const depth = outerDepth + 1;
  for (const call of depth > DEEPEST ? [] : (table.inside.get(block) ?? [])) {
    if (table.routesLeft-- <= 0) return;
    const { name, args } = call;
    const level = scope.levels?.[name as Level];
    if (level) walk(table, call.id, level, depth);
    else if (/^(get|post|put|patch|delete|options|match|root)$/.test(name)) verb(table, call, scope);
    else if (/^resources?$/.test(name))
      for (const one of args.flatMap((arg) => known(arg) ?? [])) resource(table, call, scope, one, depth);
    else if (/^(namespace|scope|controller|shallow)$/.test(name)) walk(table, call.id, narrowed(call, scope), depth);
    else if (name === "concern") table.concerns.set(textOf(args[0]), call);
    else if (name === "concerns") {
      for (const one of args.flatMap((arg) => listed(arg) ?? []))
        walk(table, table.concerns.get(one)?.id ?? -1, scope, depth);
    } else if (name === "mount") {
      const [written = "", at] = call.options[0] ?? [];
      const engine = engineOf(args[0]) ?? written.match(/(\w+)::Engine$/)?.[1];
      if (engine)
        table.found.mount(routerOf(call, engine), table.router, `${scope.path}/${textOf(call.option("at") ?? at)}`);
    }
  }
}

export const railsRoutes = defineFramework({
  appliesTo: { family: "ruby", files: /\/config\/routes(\/.+)?\.rb$/ },
  blocks: "namespace|scope|controller|shallow|resources?|member|collection|new|concern",
  file(file, found) {
    const { calls } = file;
    const draw = calls.find(({ name }) => name === "draw" || name === "append");
    const engine = engineOf(calls.find(({ name }) => name === "routes")?.receiver);
    const own = calls.filter(({ receiver }) => receiver?.expression[0] === Op.module);
    const [first = draw] = own;
    if (!first) return;
    const inside = groupBy(own, (call) => callsAround(call)[0]?.id);
    const top = { path: "", names: [] };
    const table = {
      found,
      router: routerOf(first, engine),
      inside,
      concerns: new Map(),
      named: new Map(),
      routesLeft: MOST_ROUTES,
    };
    walk(table, undefined, { ...top, outermost: top, modules: engine ? [underscore(engine)] : [] }, 0);
  },
});
