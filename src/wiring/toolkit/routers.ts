// Routes that are made by calls on a router. A router is named by the variable, parameter or function that holds it,
// so that the findings of different files meet.
import { Flag, Op } from "../../languages/code.ts";
import { FILE_KEY } from "../../languages/facts.ts";
import type { LinkedSymbol } from "../../languages/linking/model.ts";
import { folderOf } from "../../languages/linking/project.ts";
import { isFunction, isVariable } from "../../languages/linking/values.ts";
import { ANY_METHOD, HOLE, type RouterId } from "../findings.ts";
import { type CodeFile, callsAfter } from "./code-file.ts";
import { Declaration } from "./declaration.ts";
import type { Found, Target } from "./found.ts";
import type { Term } from "./term.ts";
import { methodNamed, methodsOf, textOf } from "./text.ts";

const ROUTER_NAME = /(app|router?|routes|server|fastify|instance|api|mux|group)$|^(r|v\d+)$/i;
const CLIENT_TYPE = /axios|superagent|supertest|^(got|ky|request|needle|node:https?|https?)\b|resty|Client/;
const LONGEST_CHAIN = 500;

export const SCRIPT_VERBS = "get|post|put|patch|delete|head|options|all";
export const GO_VERBS = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|Get|Post|Put|Patch|Delete|Head|Options|All";

/** For `handlers` and `appliesTo.calls`. */
export const hasPath = ({ label }: { label?: string }): boolean => label === "" || Boolean(label?.includes("/"));

export const routerIn = (path: string, key: number): RouterId => `${path}#${key}`;
export const heldBy = ({ file, key }: LinkedSymbol): RouterId => routerIn(file.path, key);
export const passedTo = (owner: LinkedSymbol, position: number): RouterId => `${heldBy(owner)}@${position}`;
/** The number of an expression holds only in the file that is being linked. */
export const madeBy = ({ file, id, frame }: Term): RouterId => `${file.path}@${frame ? "" : id}`;

const isGroup = (call: Term) =>
  call.isCall && call.context.routerWords(call.file).some((words) => words.isGroup?.(call));

/** The start of a chain such as `Router().use(a).get(b)`. */
function startOfChain(term: Term): Term {
  const keepsRouter = ({ name, context, file }: Term) =>
    methodNamed(name) !== undefined || context.routerWords(file).some(({ keeps }) => keeps?.test(name));
  let start = term;
  for (let step = 0; step < LONGEST_CHAIN; step++) {
    const { expression, receiver, argument } = start;
    if (argument) start = argument;
    else if (expression[0] === Op.operator) start = start.at(expression[2]);
    else if (expression[0] === Op.union) start = start.at(expression[1]);
    else if (start.isCall && receiver && keepsRouter(start) && !isGroup(start)) start = receiver;
    else break;
  }
  return start;
}

export function routerOf(term: Term): RouterId {
  const start = startOfChain(term);
  const { expression, file } = start;
  if (expression[0] === Op.parameter) return passedTo(file.symbol(expression[1]), expression[2]);
  if (expression[0] === Op.instance && !start.frame) {
    const index = file.code.symbols.findIndex(({ parameters }) => parameters?.includes(start.id));
    const position = file.code.symbols[index]?.parameters?.indexOf(start.id);
    if (position !== undefined) return passedTo(file.symbol(index), position);
  }
  const holder = start.isCall ? start.callee.symbol : start.symbol;
  if (!holder) return madeBy(start);
  const holds = start.isCall
    ? isFunction(holder) && !isGroup(start) && !isConstructor(start, holder)
    : isVariable(holder);
  return holds ? heldBy(holder) : madeBy(start);
}

/** Whether a function is the framework's own way to make a router, when the framework is indexed too. */
function isConstructor(call: Term, callee: LinkedSymbol): boolean {
  return call.values.some(
    (made) =>
      made.kind === "instance" &&
      /^(Mux|Engine|Router)$/.test(made.symbol.name) &&
      folderOf(made.symbol.file.path) === folderOf(callee.file.path),
  );
}

export function isRouter(term: Term): boolean {
  const start = startOfChain(term);
  const { typeNames, context, file } = start;
  return isGroup(start) || context.routerWords(file).some(({ types }) => typeNames.some((name) => types.test(name)));
}

/** The router that a call is made on. One that a function builds is taken for its result, which a declared type would hide. */
export function receivingRouter(call: Term, found: Found): RouterId {
  const receiver = call.receiver ?? call;
  const router = routerOf(receiver);
  if (startOfChain(receiver).isCall && found.from !== FILE_KEY && !call.frame)
    found.mount(router, routerIn(call.file.path, found.from), "", { isFallback: true });
  return router;
}

export interface RouteParts {
  path?: Term | string;
  handler?: Term;
  /** By default, the one that the call is named after, or else any. */
  methods?: string[];
  /** In place of `methods` and `handler`. */
  served?: [method: string, handler: Target][];
  name?: string;
}

/** `router.verb(path, …, handler)`, unless the parts say otherwise. */
export function addRoute(call: Term, found: Found, parts: RouteParts = {}): void {
  const { path = call.args[0], handler = call.option("handler") ?? call.args.slice(1).at(-1), name } = parts;
  if (path === undefined || !call.receiver || !(handler || parts.served)) return;
  const methods = parts.methods?.length ? parts.methods : [methodNamed(call.name) ?? ANY_METHOD];
  const served = parts.served ?? methods.map((method) => [method, handler?.items.at(-1)?.target()] as const);
  for (const text of typeof path === "string" ? [path] : path.items.map(textOf)) {
    if (text === HOLE) continue;
    const router = receivingRouter(call, found);
    for (const [method, target] of served) found.route({ method, path: text, router, handler: target, name });
  }
}

/** The same for a name such as `get`, which clients and maps have too. */
export function addVerbRoute(call: Term, found: Found): void {
  const { args, receiver } = call;
  if (!receiver || args.length === 0) return;
  const start = startOfChain(receiver);
  // `router.route("/pets").get(list)`
  if (start.name === "route" && isGroup(start)) addRoute(call, found, { path: "", handler: args.at(-1) });
  else if (args.length > 1 && isRouteCall(start, args)) addRoute(call, found);
}

function isRouteCall(start: Term, args: Term[]): boolean {
  const paths = args[0]?.items.map(textOf) ?? [];
  const target = args.at(-1)?.items.at(-1)?.target();
  if (!paths.every((path) => path === "" || path === "*" || path.includes("/") || target)) return false;
  if (isRouter(start)) return true;
  return Boolean(
    target && paths.every((path) => path.startsWith("/")) && ROUTER_NAME.test(start.name) && !start.isA(CLIENT_TYPE),
  );
}

/** `router.Handle("GET", path, handler)` */
export function addRouteAfterMethod(call: Term, found: Found): void {
  const [listed, path, handler] = call.args;
  const methods = handler ? methodsOf(listed) : [];
  if (methods.length > 0) addRoute(call, found, { methods, path });
}

/** Go's `mux.Handle(pattern, handler)`. A pattern may start with a method and a host, and a handler may be a router. */
export function addPattern(call: Term, found: Found, methods: string[] = []): void {
  const [pattern, handler, further] = call.args;
  if (!handler || further || !call.receiver) return;
  const [, verb, path = textOf(pattern)] = /^([A-Z]+) +[^/]*(\/.*)$/.exec(textOf(pattern)) ?? [];
  if (!path.includes("/") && path !== "") return;
  const router = receivingRouter(call, found);
  if (handler.name === "StripPrefix" || isRouter(handler)) {
    const [stripped, inner = handler] = handler.name === "StripPrefix" ? handler.args : [];
    found.mount(routerOf(inner), router, stripped ? textOf(stripped) : "");
    return;
  }
  const isSubtree = methods.length === 0 && /.\/$/.test(path);
  for (const method of methods.length > 0 ? methods : [verb ?? ANY_METHOD])
    found.route({ method, path, router, handler: handler.target(), isSubtree });
}

/** `router.Group("/admin")`, or `router.Route("/admin", func(r) {…})`. */
export function addGroup(call: Term, found: Found): void {
  const { args, receiver } = call;
  if (!receiver) return;
  const first = args[0];
  const last = call.block?.symbol;
  const prefix = first && !(first.symbol && isFunction(first.symbol)) ? textOf(first) : "";
  const parent = receivingRouter(call, found);
  found.mount(madeBy(call), parent, prefix);
  const takesBody = call.name === "Route" || args.length === 1;
  if (last && isFunction(last) && takesBody) found.mount(passedTo(last, 0), parent, prefix);
}

/** `app.use("/admin", …, router)`, where the prefix may be left out. */
export function addMount(call: Term, found: Found): void {
  const [first, second] = call.args;
  if (!first || !call.receiver) return;
  const hasPrefix = second && (call.name !== "use" || first.items.some((item) => textOf(item).includes("/")));
  const parent = receivingRouter(call, found);
  for (const prefix of hasPrefix ? first.items.map(textOf) : [""]) {
    for (const child of call.args.slice(hasPrefix ? 1 : 0)) found.mount(routerOf(child), parent, prefix);
  }
}

/** `Router({ prefix: "/admin" })` */
export function addOwnPrefix(call: Term, found: Found): void {
  const router = routerOf(call);
  const prefix = call.option("prefix", "url_prefix");
  if (!prefix || call.frame) return;
  found.add({ kind: "prefix", router, prefix: textOf(prefix) });
  const holder = call.file.facts.definitions.find(({ key }) => key === found.from)?.kind;
  if (holder === "variable" || holder === "constant")
    found.add({ kind: "same", routers: [routerIn(call.file.path, found.from), router] });
}

/** The first argument of a later call in the chain, as in `.Name("home")`. */
export function chainedText(call: Term, name: string): string | undefined {
  const later = callsAfter(call).find((next) => next.name === name);
  return later && textOf(later.args[0]);
}

/** Ties a file's routers to the variables that hold them, and to the functions that they are passed to. */
export function followRouters(file: CodeFile, found: Found): void {
  for (const { symbol, value } of file.declarations) {
    if (isVariable(symbol) && value.id && value.expression[0] !== Op.instance && isRouter(value))
      found.add({ kind: "same", routers: [heldBy(symbol), routerOf(value)] });
  }
  for (const call of file.calls) {
    const callee = call.callees.find((value) => value.kind === "symbol")?.symbol;
    // `&handlers{group: group}` keeps a router for its methods.
    for (const [name, value] of callee?.kind === "struct" ? call.options : []) {
      const field = callee && isRouter(value) && new Declaration(file.context, callee).fields.get(name);
      if (field) found.mount(heldBy(field.symbol), routerOf(value), "");
    }
    if (!callee || !isFunction(callee)) continue;
    const { receiver, args } = call;
    const passed = callee.flags & Flag.extension && receiver ? [receiver, ...args] : args;
    for (const [position, argument] of passed.entries())
      if (isRouter(argument)) found.mount(passedTo(callee, position), routerOf(argument), "");
  }
}

/** Rust's `route(path, get(list).post(create))` and `route(path, web::get().to(list))`. A resource has the path itself. */
export function addMethodChain(call: Term, found: Found): void {
  const [path, chain] = call.args.length > 1 ? call.args : ["", call.args[0]];
  if (typeof chain !== "object") return;
  const served: [string, Target][] = [];
  const [last] = chain.name === "to" ? chain.args : [];
  for (let link: Term | undefined = chain; link?.isCall; link = link.receiver) {
    const method = link.name === "any" ? ANY_METHOD : methodNamed(link.name);
    if (method) served.push([method, (link.args[0] ?? last)?.target()]);
  }
  if (served.length > 0) addRoute(call, found, { path, served });
}
