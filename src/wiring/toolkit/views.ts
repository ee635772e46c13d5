// Django's URL patterns, and the classes that serve a path in Python.
import { type ExpressionId, Op } from "../../languages/code.ts";
import type { LinkedSymbol, Resolver, SourceFile } from "../../languages/linking/model.ts";
import { isClass } from "../../languages/linking/values.ts";
import { ANY_METHOD, type Finding, HOLE, type RouterId } from "../findings.ts";
import { handlerOf, methodsOfType } from "./members.ts";
import { madeBy, type RouterIds } from "./router-ids.ts";
import type { Term } from "./term.ts";
import { methodNamed, methodsOf, textOf } from "./text.ts";

export const URL_PATTERNS = new Set(["path", "re_path", "url"]);

/** Each action of a REST framework view: its method, whether it is on one object, and the bases that bring it. */
const ACTIONS: [action: string, method: string, isDetail: boolean, bases: RegExp][] = [
  ["list", "GET", false, /List|ModelViewSet/],
  ["create", "POST", false, /Create|^ModelViewSet/],
  ["retrieve", "GET", true, /Retrieve|ModelViewSet/],
  ["update", "PUT", true, /Update|^ModelViewSet/],
  ["partial_update", "PATCH", true, /Update|^ModelViewSet/],
  ["destroy", "DELETE", true, /Destroy|^ModelViewSet/],
];

function actionsOf(
  resolver: Resolver,
  view: LinkedSymbol,
): { method: string; isDetail: boolean; handler: LinkedSymbol }[] {
  const methods = new Map(methodsOfType(resolver, { kind: "instance", symbol: view }));
  const bases = resolver
    .lineage({ kind: "instance", symbol: view })
    .flatMap((base) => (base.kind === "outside" && base.name.startsWith("rest_framework") ? base.name : []))
    .map((name) => name.replace(/.*\./, ""));
  return ACTIONS.flatMap(([action, method, isDetail, bringsIt]) => {
    const handler = methods.get(action) ?? (bases.some((base) => bringsIt.test(base)) ? view : undefined);
    return handler ? [{ method, isDetail, handler }] : [];
  });
}

/** What a class serves with its methods `get`, `post` and so on. One that has none serves any method itself. */
export function verbsOfView(resolver: Resolver, view: LinkedSymbol): [method: string, handler: LinkedSymbol][] {
  const served = new Map(actionsOf(resolver, view).map(({ method, handler }) => [method, handler]));
  for (const [name, handler] of methodsOfType(resolver, { kind: "instance", symbol: view })) {
    const method = methodNamed(name);
    if (method) served.set(method, handler);
  }
  return served.size > 0 ? [...served] : [[ANY_METHOD, view]];
}

export class UrlPatterns {
  private readonly patterns: [call: Term, line: number][] = [];
  /** The `include` that holds each pattern of an inner list. All others belong to the module. */
  private readonly includedBy = new Map<ExpressionId, RouterId>();

  constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
    private readonly ids: RouterIds,
    private readonly findings: Finding[],
  ) {}

  pattern(call: Term, line: number): void {
    const [path, view] = call.args;
    if (!path || !view || textOf(path) === HOLE) return;
    this.patterns.push([call, line]);
    for (const item of (view.name === "include" && view.args[0]?.items) || []) {
      for (const inner of item.items) if (inner.file === this.file) this.includedBy.set(inner.id, madeBy(view));
    }
  }

  /** `router.register("users", UserViewSet)`. */
  viewSet(call: Term, line: number): void {
    const { receiver, args } = call;
    const view = args[1]?.symbol;
    if (!receiver || !view || !isClass(view) || !receiver.typeNames.some((name) => name.endsWith("Router"))) return;
    const [router, prefix] = [this.ids.of(receiver), textOf(args[0])];
    this.findings.push({ kind: "mount", router, parent: this.file.path, prefix: "", isFallback: true });
    const add = (method: string, isDetail: boolean, rest: string, handler: LinkedSymbol) => {
      const path = `${prefix}${isDetail ? "/{pk}" : ""}/${rest}`;
      this.findings.push({ kind: "route", method, path, line, router, handler: handlerOf(handler) });
    };
    for (const { method, isDetail, handler } of actionsOf(this.resolver, view)) add(method, isDetail, "", handler);
    for (const [name, handler] of methodsOfType(this.resolver, { kind: "instance", symbol: view })) {
      const action = call.decoratorsOf(handler).find((decorator) => decorator.name === "action");
      if (!action) continue;
      const [methods, path] = [methodsOf(action.option("methods")), action.option("url_path")];
      // An action on one object takes its key after the request.
      const isDetail = /^(pk|id|slug|uuid)$|_(pk|id)$/.test(
        this.resolver.project.header(handler).parameterNames?.[1] ?? "",
      );
      for (const method of methods.length > 0 ? methods : ["GET"])
        add(method, isDetail, path ? textOf(path) : name, handler);
    }
  }

  finish(): void {
    for (const [call, line] of this.patterns) {
      const [written, view] = call.args as [Term, Term];
      const [path, parent] = [textOf(written), this.includedBy.get(call.id) ?? this.file.path];
      if (view.name === "include" || view.name === "urls") {
        for (const router of this.included(view)) this.findings.push({ kind: "mount", router, parent, prefix: path });
        continue;
      }
      for (const [method, handler] of this.served(view)) {
        this.findings.push({ kind: "route", method, path, line, router: parent, handler: handlerOf(handler) });
      }
    }
  }

  private included(view: Term): RouterId[] {
    const [source] = view.isCall ? (view.args[0]?.items ?? []) : [view];
    if (!source) return [];
    if (source.name === "urls" && source.receiver?.symbol) return [this.ids.of(source.receiver)];
    const { resolver, file } = this;
    const { expression } = source;
    const values =
      expression[0] === Op.string ? file.language.resolveModule?.(expression[1], file, resolver) : source.values;
    const modules = values?.flatMap((value) => (value.kind === "module" ? value.path : [])) ?? [];
    return [madeBy(view), ...modules, ...(source.file === file ? [] : [source.file.path])];
  }

  private served(view: Term): [method: string, handler: LinkedSymbol | undefined][] {
    const target = view.target() ?? view.args[0]?.target();
    if (target && isClass(target)) return verbsOfView(this.resolver, target);
    const methods = (target ? view.decoratorsOf(target) : []).flatMap((decorator) => {
      if (decorator.name === "api_view" || decorator.name === "require_http_methods")
        return methodsOf(decorator.args[0]);
      return /^require_(GET|POST)$/.exec(decorator.name)?.[1] ?? [];
    });
    return (methods.length > 0 ? methods : [ANY_METHOD]).map((method) => [method, target]);
  }
}
