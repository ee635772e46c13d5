// Collects what one file says about services, while it is linked.
import { type Expression, type ExpressionId, Op } from "../../languages/code.ts";
import type { Resolver, SourceFile, Values } from "../../languages/linking/model.ts";
import { familyOf } from "../../languages/traits.ts";
import type { Finding } from "../findings.ts";
import { Annotations } from "./annotations.ts";
import { calledName, ROUTER_METHODS } from "./calls.ts";
import { fileRoutes } from "./file-routes.ts";
import { maySendRequest, requestsOf } from "./requests.ts";
import { Routers } from "./routers.ts";
import { isGenerated } from "./stub-origins.ts";
import { mayRegister, Stubs } from "./stubs.ts";
import { Term } from "./term.ts";
import { methodNamed } from "./text.ts";
import { URL_PATTERNS, UrlPatterns } from "./views.ts";

const signsByName = new Map<string, { mayRegister: boolean; maySend: boolean }>();

/** What a call may be, by its name alone. That settles most calls. */
function signsOf(name: string) {
  let signs = signsByName.get(name);
  if (!signs) {
    signs = { mayRegister: mayRegister(name), maySend: maySendRequest(name) };
    signsByName.set(name, signs);
  }
  return signs;
}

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
  private hasOwnPatterns = false;

  static for(resolver: Resolver, file: SourceFile, isTest: boolean): ServiceFinder | undefined {
    const family = familyOf(file.language);
    return ROUTER_METHODS[family] || family === "jvm" ? new ServiceFinder(resolver, file, isTest) : undefined;
  }

  private constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
    private readonly isTest: boolean,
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
    const signs = signsOf(name);
    if (mayRoute && this.routing(new Term(resolver, file, id), callees, from, line)) return;
    if (name === "register" && this.family === "python") this.patterns.viewSet(new Term(resolver, file, id), line);
    if (!this.isStub) {
      if (signs.mayRegister) this.stubs.registration(new Term(resolver, file, id));
      this.stubs.call(id, name, callees, from, line);
    }
    if (!signs.maySend) return;
    for (const request of requestsOf(new Term(resolver, file, id), (call) => this.methodAfter(call))) {
      if (!this.isDecorator(id)) this.findings.push({ kind: "request", ...request, from, line });
    }
  }

  finish(): Finding[] {
    const { resolver, file, findings, isTest } = this;
    this.patterns.finish();
    new Annotations(resolver, file, this.routers.ids, this.stubs, findings).find();
    if (file.code.mayRoute && !isTest) this.routers.variables();
    if (this.family === "typescript") findings.push(...fileRoutes(resolver, file));
    for (const scope of this.isStub ? [] : file.scopes) {
      if (scope.data.kind === "type" || scope.data.bases) this.stubs.type(scope);
    }
    if (this.family === "go" && !this.isStub) this.stubs.constructions();
    if (!isTest) return findings;
    // The routes that a test sets up for itself are no operations, and its requests go to them.
    const servesItself = this.hasOwnPatterns || findings.some(({ kind }) => kind === "route");
    return findings.filter(({ kind }) => (kind === "request" ? !servesItself : kind.startsWith("stub")));
  }

  private routing(call: Term, callees: Values, from: number, line: number): boolean {
    if (this.family === "python" && URL_PATTERNS.has(call.name) && call.args.length > 1) {
      if (this.isTest) this.hasOwnPatterns = true;
      else this.patterns.pattern(call, line);
      return true;
    }
    if (this.routers.call(call, from, line)) return true;
    if (!this.isTest) this.routers.passing(call, callees);
    return false;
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
