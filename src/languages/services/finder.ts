// Collects what one file says about services, while it is linked.
import { type Expression, type ExpressionId, Op } from "../code.ts";
import { familyOf } from "../language.ts";
import type { SourceFile } from "../linking/project.ts";
import type { Resolver } from "../linking/resolver.ts";
import type { Values } from "../linking/values.ts";
import { Annotations } from "./annotations.ts";
import { calledName, ROUTER_METHODS } from "./calls.ts";
import { fileRoutes } from "./file-routes.ts";
import type { Finding } from "./findings.ts";
import { maySendRequest, requestOf } from "./requests.ts";
import { Routers } from "./routers.ts";
import { isGenerated } from "./stub-origins.ts";
import { Stubs } from "./stubs.ts";
import { Term } from "./term.ts";
import { methodNamed } from "./text.ts";
import { URL_PATTERNS, UrlPatterns } from "./views.ts";

export class ServiceFinder {
  private readonly findings: Finding[] = [];
  private readonly family: string;
  private readonly routers: Routers;
  private readonly patterns: UrlPatterns;
  private readonly stubs: Stubs;
  private readonly isStub: boolean;
  /** For each call, the one that is made on its result. */
  private nextCalls: Map<ExpressionId, Term> | undefined;
  private decorators: Set<ExpressionId> | undefined;

  static for(resolver: Resolver, file: SourceFile): ServiceFinder | undefined {
    const family = familyOf(file.language);
    return ROUTER_METHODS[family] || family === "jvm" ? new ServiceFinder(resolver, file) : undefined;
  }

  private constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
  ) {
    this.family = familyOf(file.language);
    this.routers = new Routers(resolver, file, this.findings);
    this.patterns = new UrlPatterns(resolver, file, this.routers.ids, this.findings);
    this.stubs = new Stubs(resolver, file, this.findings);
    this.isStub = isGenerated(resolver, file);
  }

  call(id: ExpressionId, callees: Values, from: number, line: number): void {
    const { resolver, file } = this;
    const { expressions, mayRoute } = file.code;
    const name = calledName(expressions, expressions[id] as Expression);
    if (mayRoute) {
      const call = new Term(resolver, file, id);
      if (this.routers.call(call, name, callees, from, line)) return;
      if (this.family === "python" && URL_PATTERNS.has(name)) return void this.patterns.pattern(call, line);
    }
    if (name === "register" && this.family === "python") this.patterns.viewSet(new Term(resolver, file, id), line);
    if (!this.isStub) this.stubs.call(id, name, callees, from, line);
    if (!maySendRequest(name)) return;
    const request = requestOf(new Term(resolver, file, id), (call) => this.methodAfter(call));
    if (request && !this.isDecorator(id)) this.findings.push({ kind: "request", ...request, from, line });
  }

  finish(): Finding[] {
    const { resolver, file, findings } = this;
    this.patterns.finish();
    new Annotations(resolver, file, this.routers.ids, this.stubs, findings).find();
    if (file.code.mayRoute) this.routers.variables();
    if (this.family === "typescript") findings.push(...fileRoutes(resolver, file));
    for (const scope of this.isStub ? [] : file.scopes) {
      if (scope.data.kind === "type" || scope.data.bases) this.stubs.type(scope);
    }
    return findings;
  }

  private isDecorator(id: ExpressionId): boolean {
    this.decorators ??= new Set(this.file.code.symbols.flatMap(({ decorators }) => decorators ?? []));
    return this.decorators.has(id);
  }

  private methodAfter(call: Term): string | undefined {
    this.nextCalls ??= new Map(
      this.file.code.expressions.flatMap(([op], id) =>
        op === Op.call ? [[call.at(id).receiver?.id ?? 0, call.at(id)]] : [],
      ),
    );
    for (let next = this.nextCalls.get(call.id); next; next = this.nextCalls.get(next.id)) {
      const method = methodNamed(next.name);
      if (method || next.name === "build") return method ?? "GET";
    }
    return undefined;
  }
}
