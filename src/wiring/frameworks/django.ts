// Django's URL patterns. Those of a module lie on a router that is named by its path.
import { Op } from "../../languages/code.ts";
import { ANY_METHOD, HOLE, type RouterId } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { type Declaration, declarationOf } from "../toolkit/declaration.ts";
import { withOptionalParts } from "../toolkit/optional-parts.ts";
import { servedBy } from "../toolkit/python-views.ts";
import { madeBy, routerOf } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";
import { methodsOf, textOf } from "../toolkit/text.ts";

const OPTIONAL_PART = /\(\?:((?:[^()]|\([^()]*\))*)\)\?/;

export const django = defineFramework({
  appliesTo: { family: "python", imports: ["django.urls", "django.conf.urls"] },
  file(file, found) {
    const patterns = file.calls.filter(
      ({ name, args }) => /^(path|re_path|url)$/.test(name) && args[1] && textOf(args[0]) !== HOLE,
    );
    const includedBy = new Map<number, RouterId>();
    for (const view of patterns.map(({ args }) => args[1] as Term)) {
      const inner = view.name === "include" ? view.args[0]?.items.flatMap(({ items }) => items) : [];
      for (const pattern of inner?.filter((one) => one.file === file.source) ?? []) {
        const { expression } = pattern;
        // `*router.urls`
        const spread = expression[0] === Op.named ? pattern.at(expression[2]) : undefined;
        if (spread?.name === "urls" && spread.receiver) found.mount(routerOf(spread.receiver), madeBy(view), "");
        includedBy.set(pattern.id, madeBy(view));
      }
    }
    for (const pattern of patterns) {
      const [written, view] = pattern.args as [Term, Term];
      const path = textOf(written);
      const router = includedBy.get(pattern.id) ?? file.path;
      if (view.name === "include" || view.name === "urls") {
        for (const inner of included(view)) found.mount(inner, router, path);
        continue;
      }
      const target = declarationOf([view, view.args[0]].find((term) => term?.target()));
      const name = pattern.option("name");
      for (const [method, handler] of servedBy(target, allowedMethods(target), ANY_METHOD))
        for (const spelling of withOptionalParts(path, OPTIONAL_PART))
          found.at(pattern).route({ method, path: spelling, router, handler, name: name && textOf(name) });
    }
  },
});

function included(view: Term): RouterId[] {
  const [source] = view.isCall ? (view.args[0]?.items ?? []) : [view];
  if (!source) return [];
  if (source.name === "urls" && source.receiver?.symbol) return [routerOf(source.receiver)];
  const { resolver, file } = view;
  const { expression } = source;
  const values =
    expression[0] === Op.string ? file.language.resolveModule?.(expression[1], file, resolver) : source.values;
  const modules = values?.flatMap((value) => (value.kind === "module" ? value.path : [])) ?? [];
  return [madeBy(view), ...modules, ...(source.file === file ? [] : [source.file.path])];
}

function allowedMethods(view: Declaration | undefined): string[] {
  return (view?.annotations ?? []).flatMap(({ name, args }) => {
    if (name === "api_view" || name === "require_http_methods") return methodsOf(args[0]);
    return /^require_(GET|POST)$/.exec(name)?.[1] ?? [];
  });
}
