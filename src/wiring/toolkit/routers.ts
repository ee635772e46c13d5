// Routes that are made by calls on a router: Express, Hono, Fastify, net/http, chi, gin, axum, ASP.NET and their kin.
import { type ExpressionId, Flag, Op } from "../../languages/code.ts";
import { FILE_KEY } from "../../languages/facts.ts";
import type { LinkedSymbol, Resolver, SourceFile, Values } from "../../languages/linking/model.ts";
import { folderOf } from "../../languages/linking/project.ts";
import { isClass, isFunction, isVariable } from "../../languages/linking/values.ts";
import { familyOf } from "../../languages/traits.ts";
import { ANY_METHOD, type Finding, HOLE, type Route, type RouterId } from "../findings.ts";
import { ROUTER_METHODS } from "./calls.ts";
import { handlerOf } from "./members.ts";
import { heldBy, madeBy, makesGroup, passedTo, RouterIds, routerIn, startOfChain } from "./router-ids.ts";
import { Term } from "./term.ts";
import { methodNamed, methodOf, methodsOf, textOf } from "./text.ts";
import { verbsOfView } from "./views.ts";

const ROUTER_TYPE =
  /^(express|hono|fastify|flask|fastapi|koa-router|@koa\/router|@hono|axum)\b|\/(gin|chi|echo|fiber|mux)(\/v\d+)?\.|ServeMux|(^|\.)(Hono|Flask|Blueprint|FastAPI|APIRouter|Router|Mux|Engine|RouterGroup|WebApplication|IEndpointRouteBuilder|RouteGroupBuilder)\b/;
const ROUTER_NAME = /(app|router?|routes|server|fastify|instance|api|mux|group)$|^(r|v\d+)$/i;
const CLIENT_TYPE = /axios|superagent|supertest|^(got|ky|request|needle|node:https?|https?)\b|resty|Client/;
const MAKES_ROUTER = /^(\w*Router|Blueprint|Hono)$/;

export class Routers {
  readonly ids: RouterIds;
  private readonly family: string;
  /** The routes that each call made, for a later `.Methods("GET")`. */
  private readonly made = new Map<ExpressionId, Route>();

  constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
    private readonly findings: Finding[],
  ) {
    this.ids = new RouterIds(file);
    this.family = familyOf(file.language);
  }

  /** Tells whether the call was one on a router. */
  call(call: Term, from: number, line: number): boolean {
    const { name } = call;
    const role = ROUTER_METHODS[this.family]?.get(name);
    if (name === "Methods") this.narrowMethods(call);
    if (MAKES_ROUTER.test(name)) this.creation(call, from);
    const receiver = role && call.receiver;
    if (!receiver) return false;
    const router = this.ids.of(receiver);
    if (role === "settings") this.findings.push({ kind: "globalPrefix", prefix: textOf(call.args[0]) });
    else if (makesGroup(call) && !call.option("url", "path")) this.group(call, router);
    else if (role === "mount" || this.mountsLikeRoute(call)) this.mount(call, router);
    else if (!this.route(call, receiver, router, line)) return false;
    // A router that a function builds is taken for its result, which a declared type would hide.
    if (startOfChain(receiver).isCall && from !== FILE_KEY) {
      const parent = routerIn(this.file.path, from);
      this.findings.push({ kind: "mount", router, parent, prefix: "", isFallback: true });
    }
    return true;
  }

  /** Ties this file's variables to the routers that they are given. */
  variables(): void {
    this.file.code.symbols.forEach(({ value }, index) => {
      const [symbol, held] = [this.file.symbol(index), new Term(this.resolver, this.file, value ?? 0)];
      if (isVariable(symbol) && held.id && held.expression[0] !== Op.instance && this.isRouter(held))
        this.findings.push({ kind: "same", routers: [heldBy(symbol), this.ids.of(held)] });
    });
  }

  private creation(call: Term, from: number): void {
    const [router, prefix] = [this.ids.of(call), call.option("prefix", "url_prefix")];
    if (!prefix) return;
    this.findings.push({ kind: "prefix", router, prefix: textOf(prefix) });
    const holder = this.file.facts.definitions.find(({ key }) => key === from)?.kind;
    if (holder === "variable" || holder === "constant")
      this.findings.push({ kind: "same", routers: [routerIn(this.file.path, from), router] });
  }

  private isRouter(term: Term): boolean {
    const start = startOfChain(term);
    if (start.isCall && makesGroup(start)) return true;
    return start.typeNames.some((name) => ROUTER_TYPE.test(name));
  }

  /** A router that is passed to a function of the project gets the routes that it adds. */
  passing(call: Term, callees: Values): void {
    const callee = callees.find((value) => value.kind === "symbol")?.symbol;
    if (!callee || !isFunction(callee)) return;
    const { receiver, args } = call;
    for (const [position, argument] of (callee.flags & Flag.extension && receiver
      ? [receiver, ...args]
      : args
    ).entries()) {
      // Every module that reverses a URL imports Django's routing, so in Python the name has to hint at it too.
      if (this.family === "python" && !argument.isCall && !ROUTER_NAME.test(argument.name)) continue;
      if (this.isRouter(argument)) this.addMount(passedTo(callee, position), this.ids.of(argument), "");
    }
  }

  private group(call: Term, parent: RouterId): void {
    const [first] = call.args;
    const last = call.args.at(-1)?.symbol;
    const prefix = first && !(first.symbol && isFunction(first.symbol)) ? textOf(first) : "";
    this.addMount(madeBy(call), parent, prefix);
    const takesBody = call.name === "Route" || call.args.length === 1;
    if (last && isFunction(last) && takesBody) this.addMount(passedTo(last, 0), parent, prefix);
  }

  /** Hono's `route(prefix, app)`, and a Go router that is another's handler. */
  private mountsLikeRoute(call: Term): boolean {
    const { name, args } = call;
    if (this.family === "typescript") return name === "route" && args.length === 2;
    const handler = name === "Handle" ? args[1] : undefined;
    return handler !== undefined && (handler.name === "StripPrefix" || this.isRouter(handler));
  }

  private mount(call: Term, parent: RouterId): void {
    const { name, args } = call;
    const [first, second] = args;
    if (!first) return;
    const option = call.option("prefix", "url_prefix");
    const given = option ? textOf(option) : "";
    if (name === "register") {
      const [plugin, folder] = [first.target(), call.option("dir")];
      if (folder && /autoload/i.test(first.name)) this.autoload(folder, parent, call.option("options"));
      else if (plugin) this.addMount(passedTo(plugin, 0), parent, given);
    } else if (name === "include_router" || name === "register_blueprint") {
      const replaces = name === "register_blueprint" && option !== undefined;
      this.findings.push({ kind: "mount", router: this.ids.of(first), parent, prefix: given, replaces });
    } else if (name === "Handle" && second) {
      const [stripped, inner = second] = second.name === "StripPrefix" ? second.args : [];
      this.addMount(this.ids.of(inner), parent, stripped ? textOf(stripped) : "");
    } else {
      const hasPrefix = second && (name !== "use" || first.items.some((item) => textOf(item).includes("/")));
      for (const prefix of hasPrefix ? first.items.map(textOf) : [""]) {
        for (const child of args.slice(hasPrefix ? 1 : 0)) this.addMount(this.ids.of(child), parent, prefix);
      }
    }
  }

  /** Fastify's autoloader mounts the plugins of a folder, each under the name of its own folder. */
  private autoload(written: Term, parent: RouterId, options: Term | undefined): void {
    const name = textOf(written.origin().args.at(-1) ?? written).replace(/^(\{\}|\.)?\//, "");
    const prefix = options?.entries.find(([key]) => key === "prefix")?.[1];
    const folder = `${folderOf(this.file.path)}/${name}`;
    this.findings.push({ kind: "folderMount", folder, parent, prefix: prefix ? textOf(prefix) : "" });
  }

  private addMount(router: RouterId, parent: RouterId, prefix: string): void {
    this.findings.push({ kind: "mount", router, parent, prefix });
  }

  private route(call: Term, receiver: Term, router: RouterId, line: number): boolean {
    const { name } = call;
    const args = [...call.args];
    const takesMethodFirst = args.length > 2 && /^(on|Method|MethodFunc|Handle)$/.test(name);
    const methods = methodsOf(takesMethodFirst ? args.shift() : call.option("method", "methods"));
    if ((name === "on" || takesMethodFirst) && methods.length === 0) return false;
    if (name === "MapMethods") methods.push(...methodsOf(args[1]));
    if (name === "add_resource") args.push(...args.splice(0, 1));
    const start = startOfChain(receiver);
    const isOnPath = this.family === "typescript" && start.isCall && start.name === "route";
    const written = isOnPath ? undefined : name === "route" && args.length === 1 ? call.option("url", "path") : args[0];
    const given = call.option("handler", "view_func", "endpoint") ?? args.slice(written ? 1 : 0).at(-1);
    if (!given || (!written && !isOnPath)) return false;
    const paths = written?.items.map(textOf) ?? [""];
    const target = given.items.at(-1)?.target();
    if (methodNamed(name) && !name.startsWith("Map") && !this.isRouteCall(start, paths, target)) return false;

    const named = methodNamed(name);
    let served: [method: string, handler: LinkedSymbol | undefined][];
    if (this.family === "rust") served = methodRouter(given);
    else if (target && isClass(target) && this.family === "python") served = verbsOfView(this.resolver, target);
    else if (named || methods.length > 0) served = (named ? [named] : methods).map((method) => [method, target]);
    else served = [[this.family === "python" ? "GET" : ANY_METHOD, target]];
    for (const pattern of paths.filter((path) => path !== HOLE)) {
      // Go's patterns may start with a method and a host.
      const [, verb, path = pattern] = /^([A-Z]+) +[^/]*(\/.*)$/.exec(pattern) ?? [];
      if (name.startsWith("Handle") && !path.includes("/") && path !== "") continue;
      for (const [method, handler] of served) {
        const route: Route = { kind: "route", method: verb ?? method, path, line, router, handler: handlerOf(handler) };
        if (name.startsWith("Handle") && /.\/$/.test(path)) route.isSubtree = true;
        this.findings.push(route);
        this.made.set(call.id, route);
      }
    }
    return true;
  }

  /** Clients and maps have a `get` too. */
  private isRouteCall(start: Term, paths: string[], target: LinkedSymbol | undefined): boolean {
    if (!paths.every((path) => path === "" || path === "*" || path.includes("/") || target)) return false;
    if (this.isRouter(start)) return true;
    if (!target || !paths.every((path) => path.startsWith("/"))) return false;
    return ROUTER_NAME.test(start.name) && !start.typeNames.some((name) => CLIENT_TYPE.test(name));
  }

  private narrowMethods(call: Term): void {
    const route = this.made.get(call.receiver?.id ?? 0);
    const [first, ...others] = call.args.flatMap((argument) => methodOf(argument) ?? []);
    if (!route || !first) return;
    Object.assign(route, { method: first, isSubtree: false });
    for (const method of others) this.findings.push({ ...route, method });
  }
}

/** The links of axum's `get(list).post(create)`. */
function methodRouter(chain: Term): [method: string, handler: LinkedSymbol | undefined][] {
  const served: [string, LinkedSymbol | undefined][] = [];
  // Actix writes `web::get().to(list)`.
  const [last] = chain.name === "to" ? chain.args : [];
  for (let link: Term | undefined = chain; link?.isCall; link = link.receiver) {
    const method = link.name === "any" ? ANY_METHOD : methodNamed(link.name);
    if (method) served.push([method, (link.args[0] ?? last)?.target()]);
  }
  return served;
}
