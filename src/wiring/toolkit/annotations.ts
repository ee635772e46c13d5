// Routes that are written on their handlers: Flask, FastAPI, NestJS, Spring, JAX-RS, ASP.NET controllers, Actix.
import { UNKNOWN } from "../../languages/code.ts";
import type { LinkedSymbol, Resolver, SourceFile } from "../../languages/linking/model.ts";
import { isClass, isFunction } from "../../languages/linking/values.ts";
import { familyOf } from "../../languages/traits.ts";
import { ANY_METHOD, type Finding, HOLE, type Route } from "../findings.ts";
import { handlerOf, methodsOfType } from "./members.ts";
import type { RouterIds } from "./router-ids.ts";
import type { Stubs } from "./stubs.ts";
import { Term } from "./term.ts";
import { methodNamed, methodsOf, textOf } from "./text.ts";

/** The annotations that give a method a route, by language family. */
const ON_METHODS: Record<string, RegExp | undefined> = {
  python: /^(route|api_route|get|post|put|patch|delete|head|options)$/,
  typescript: /^(Get|Post|Put|Patch|Delete|Head|Options|All|GrpcMethod|GrpcStreamMethod|GrpcStreamCall)$/,
  jvm: /^((Get|Post|Put|Patch|Delete|Request)Mapping|(Get|Post|Put|Patch|Delete)Exchange|GET|POST|PUT|PATCH|DELETE)$/,
  csharp: /^(Http(Get|Post|Put|Patch|Delete|Head|Options)|Route)(Attribute)?$/,
  rust: /^(get|post|put|patch|delete)$/,
};
const ON_CLASSES = /^(Controller|RequestMapping|HttpExchange|Path|Route|RoutePrefix)(Attribute)?$/;
const SERVES = /^(RestController|Controller|Path|Component|Service|\w+Scoped)$/;
const DECLARES_CLIENT = /^(FeignClient|RegisterRestClient)$/;

function pathsOf(annotation: Term | undefined): string[] {
  const written = annotation?.option("value", "path", "url", "template", "rule") ?? annotation?.args[0];
  return written && written.entries.length === 0 ? written.items.map(textOf) : [""];
}

export class Annotations {
  private readonly family: string;

  constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
    private readonly ids: RouterIds,
    private readonly stubs: Stubs,
    private readonly findings: Finding[],
  ) {
    this.family = familyOf(file.language);
  }

  find(): void {
    const { file, resolver } = this;
    const pattern = ON_METHODS[this.family];
    if (!pattern) return;
    file.code.symbols.forEach(({ decorators, definition }, index) => {
      if (!decorators || definition === undefined) return;
      const all = decorators.map((id) => new Term(resolver, file, id));
      const routing = all.filter(({ name }) => pattern.test(name));
      if (routing.length === 0) return;
      const [symbol, { line, parent }] = [file.symbol(index), file.facts.definitions[definition] ?? { line: 1 }];
      if (this.family === "python") for (const decorator of routing) this.decorated(decorator, symbol, line);
      else if (isFunction(symbol)) this.annotated(routing, all, symbol, this.symbolWithKey(parent), line);
    });
    if (this.family === "jvm")
      for (const { owner } of file.scopes) if (owner?.kind === "class") this.inherited(owner, pattern);
  }

  /** The routes of an interface are served by the class that implements it. */
  private inherited(owner: LinkedSymbol, pattern: RegExp): void {
    const { resolver, file } = this;
    const term = new Term(resolver, file, UNKNOWN);
    const isRouting = ({ name }: Term) => pattern.test(name) && !name.endsWith("Exchange");
    if (!term.decoratorsOf(owner).some(({ name }) => SERVES.test(name))) return;
    const declared = resolver
      .lineage({ kind: "instance", symbol: owner })
      .flatMap((type) =>
        type.kind === "instance" && type.symbol.kind === "interface" ? methodsOfType(resolver, type) : [],
      );
    const own = new Map(methodsOfType(resolver, { kind: "instance", symbol: owner }));
    for (const [name, method] of declared) {
      const [handler, all] = [own.get(name), term.decoratorsOf(method)];
      if (handler?.file !== file || !all.some(isRouting) || term.decoratorsOf(handler).some(isRouting)) continue;
      const line = file.facts.definitions.find(({ key }) => key === handler.key)?.line ?? 1;
      this.annotated(all.filter(isRouting), all, handler, owner, line);
    }
  }

  private decorated(decorator: Term, symbol: LinkedSymbol, line: number): void {
    const { receiver, name } = decorator;
    const [path = HOLE] = pathsOf(decorator);
    // `mock.patch("a.b")` has this shape too.
    if (!receiver || !decorator.isCall || !(path === "" || path.startsWith("/"))) return;
    const named = methodNamed(name);
    const listed = named ? [named] : methodsOf(decorator.option("methods"));
    const served: [string, LinkedSymbol][] = isClass(symbol)
      ? methodsOfType(this.resolver, { kind: "instance", symbol }).flatMap(([member, handler]) => {
          const method = methodNamed(member);
          return method ? [[method, handler]] : [];
        })
      : (listed.length > 0 ? listed : ["GET"]).map((method) => [method, symbol]);
    const router = this.ids.of(receiver);
    for (const [method, handler] of served) {
      this.findings.push({ kind: "route", method, path, line, router, handler: handlerOf(handler) });
    }
  }

  private annotated(
    routing: Term[],
    all: Term[],
    symbol: LinkedSymbol,
    owner: LinkedSymbol | undefined,
    line: number,
  ): void {
    const [first] = routing as [Term];
    if (first.name.startsWith("Grpc")) {
      this.stubs.annotated(first, symbol, owner?.name ?? "");
      return;
    }
    const onClass = this.annotationsOfClass(first, owner);
    const prefixes = onClass.filter(({ name }) => ON_CLASSES.test(name)).flatMap(pathsOf);
    if (this.family === "typescript" && prefixes.length === 0) return;
    const client = onClass.find(({ name }) => DECLARES_CLIENT.test(name));
    // Retrofit puts the path into `@GET`, where JAX-RS has `@Path`.
    const isClient =
      client !== undefined ||
      /Exchange$/.test(first.name) ||
      (/^[A-Z]+$/.test(first.name) && first.isCall && first.args.length > 0);
    if (!isClient && owner?.kind === "interface") return;
    const separate = all.find(({ name }) => name === "Path" || name === "Route");
    const verbs = routing.filter((annotation) => annotation !== separate);
    for (const annotation of verbs.length > 0 ? verbs : routing) {
      const named = methodNamed(annotation.name);
      const listed = named ? [named] : methodsOf(annotation.option("method"));
      const paths = pathsOf(annotation.args.length === 0 && separate ? separate : annotation);
      for (const prefix of prefixes.length > 0 ? prefixes : [""]) {
        for (const own of paths) {
          const path = this.joined(prefix, own, symbol, owner);
          for (const method of listed.length > 0 ? listed : [ANY_METHOD]) {
            if (isClient) this.request(method, path, client, symbol, line);
            else if (path !== undefined) this.route({ kind: "route", method, path, line, handler: handlerOf(symbol) });
          }
        }
      }
    }
  }

  private route(route: Route): void {
    this.findings.push(this.family === "typescript" ? { ...route, takesGlobalPrefix: true } : route);
  }

  private request(
    method: string,
    path: string | undefined,
    client: Term | undefined,
    from: LinkedSymbol,
    line: number,
  ): void {
    const [host, base] = [client?.option("name", "value") ?? client?.args[0], client?.option("path")];
    const address = host && /^[\w-]+$/.test(textOf(host)) ? `http://${textOf(host)}` : HOLE;
    const url = `${address}/${base ? textOf(base) : ""}/${path}`;
    this.findings.push({ kind: "request", method: method === ANY_METHOD ? "GET" : method, url, from: from.key, line });
  }

  /** Undefined for an action of ASP.NET that has its route by convention. */
  private joined(
    prefix: string,
    own: string,
    method: LinkedSymbol,
    owner: LinkedSymbol | undefined,
  ): string | undefined {
    if (this.family !== "csharp") return `${prefix}/${own}`;
    if (!prefix && !own) return undefined;
    return (/^~?\//.test(own) ? own.replace("~", "") : `${prefix}/${own}`)
      .replace(/\[controller\]/gi, () => owner?.name.replace(/Controller$/, "").toLowerCase() ?? "")
      .replace(/\[action\]/gi, () => method.name.replace(/Async$/, "").toLowerCase());
  }

  /** Those of the class, or of its nearest base that has a route. */
  private annotationsOfClass(term: Term, owner: LinkedSymbol | undefined): Term[] {
    if (!owner || !isClass(owner)) return [];
    const lists = this.resolver
      .lineage({ kind: "instance", symbol: owner })
      .map((type) => (type.kind === "instance" ? term.decoratorsOf(type.symbol) : []));
    return lists.find((list) => list.some(({ name }) => ON_CLASSES.test(name) || DECLARES_CLIENT.test(name))) ?? [];
  }

  private symbolWithKey(key: number | undefined): LinkedSymbol | undefined {
    return this.file.scopes.find(({ owner }) => owner?.key === key)?.owner;
  }
}
