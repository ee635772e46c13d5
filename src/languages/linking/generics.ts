// Puts types in for type parameters, and works out which ones to put in.

import { entriesOf, merge } from "./bindings.ts";
import { fill, ruleFor } from "./library.ts";
import type { Bindings, LinkedSymbol, Resolver, Value, Values } from "./model.ts";
import { each, isClass, isFunction, NOTHING, shortName } from "./values.ts";

const DEEPEST = 5;

export function typeParametersOf(resolver: Resolver, symbol: LinkedSymbol): LinkedSymbol[] {
  const ids = resolver.project.header(symbol).typeParameters;
  if (!ids) return [];
  const values = resolver.remember(symbol.memos, "type parameters", () =>
    each(ids, (id) => resolver.instances(resolver.evaluate(symbol.file, id))),
  );
  return values.filter((value) => value.kind === "generic").map((value) => value.symbol);
}

export function substitute(values: Values, bindings: Bindings | undefined, depth = 0): Values {
  if (!bindings?.size || values.length === 0) return values;
  if (depth > DEEPEST) return NOTHING;
  const inner = (nested: Values) => substitute(nested, bindings, depth + 1);
  return each(values, (value): Values => {
    switch (value.kind) {
      case "generic": {
        const bound = bindings.get(value.symbol);
        return !bound?.length ? [value] : value.isType ? typesOf(bound) : bound;
      }
      case "outside":
        return [value.args ? { ...value, args: value.args.map(inner) } : value];
      case "tuple":
        return [{ kind: "tuple", items: value.items.map(inner) }];
      case "symbol":
      case "instance":
      case "record": {
        // A named type mentions only its own parameters. Anything else may mention those around it.
        const isClosed = value.kind !== "record" && !value.symbol.anonymous && isClass(value.symbol);
        if (isClosed && !value.bindings) return [value];
        return [{ ...value, bindings: merge(isClosed ? undefined : bindings, value.bindings, inner) }];
      }
      default:
        return [value];
    }
  });
}

/** From values to their types. */
export function typesOf(values: Values): Values {
  return values.map((value): Value => {
    if (value.kind === "instance") return { ...value, kind: "symbol" };
    if (value.kind === "generic") return { ...value, isType: true };
    return value.kind === "outside" && !value.vague ? { ...value, isValue: false } : value;
  });
}

/** Whether a type parameter stands anywhere in these values. */
export function isOpen(values: Values, depth = 0): boolean {
  const open = (nested: Values) => depth < DEEPEST && isOpen(nested, depth + 1);
  return values.some((value) => {
    if (value.kind === "generic") return value.symbol.kind === "typeParameter";
    if (value.kind === "outside") return value.args?.some(open);
    if (value.kind === "tuple") return value.items.some(open);
    if (value.kind !== "symbol" && value.kind !== "instance") return value.kind === "record";
    return value.symbol.anonymous || entriesOf(value.bindings).some(([, bound]) => open(bound));
  });
}

/** Adds to `found` what the type parameters in `declared` must be for `actual` to fit it. */
export function infer(
  resolver: Resolver,
  declared: Values,
  actual: Values,
  found: Map<LinkedSymbol, Values>,
  depth = 0,
): void {
  if (depth > DEEPEST || actual.length === 0) return;
  const inner = (wanted: Values, given: Values | undefined) =>
    infer(resolver, wanted, given ?? NOTHING, found, depth + 1);
  // In `T | Box<T>`, the bare parameter is the last resort.
  for (const wanted of declared.toSorted((a, b) => Number(a.kind === "generic") - Number(b.kind === "generic"))) {
    if (wanted.kind === "generic") {
      if (wanted.symbol.kind !== "typeParameter" || found.has(wanted.symbol)) continue;
      found.set(wanted.symbol, wanted.isType ? resolver.instances(actual) : actual);
      continue;
    }
    for (const given of actual) {
      if (
        given.kind === "symbol" &&
        isFunction(given.symbol) &&
        (wanted.kind === "instance" || wanted.kind === "outside")
      ) {
        for (const signature of resolver.callables([wanted])) {
          const rule = signature.kind === "outside" && ruleFor(given.symbol.file.language.library, signature, "()");
          const result =
            signature.kind === "symbol" ? resolver.resultOf(signature) : rule ? fill(rule.result, signature) : NOTHING;
          if (isOpen(result)) inner(result, resolver.resultOf(given));
        }
      }
      if (wanted.kind === "instance" && wanted.bindings) {
        const view = resolver.lineage(given).find((base) => base.kind === "instance" && base.symbol === wanted.symbol);
        if (view?.kind !== "instance") continue;
        for (const [parameter, bound] of entriesOf(wanted.bindings)) inner(bound, view.bindings?.get(parameter));
      } else if (wanted.kind === "outside" && wanted.args) {
        const view = resolver.lineage(given).find((base) => base.kind === "outside" && base.args);
        if (
          view?.kind === "outside" &&
          (shortName(view) === shortName(wanted) || view.args?.length === wanted.args.length)
        ) {
          for (const [at, argument] of wanted.args.entries()) inner(argument, view.args?.[at]);
        } else if (given.kind === "tuple") inner(wanted.args[0] ?? NOTHING, resolver.operator("element", [given]));
      } else if (wanted.kind === "tuple" && given.kind === "tuple") {
        for (const [at, item] of wanted.items.entries()) inner(item, given.items[at]);
      } else if (wanted.kind === "symbol" && given.kind === "symbol" && wanted.symbol.kind === "function") {
        const result = resolver.resultOf(wanted);
        if (isOpen(result)) inner(result, resolver.resultOf(given));
      }
    }
  }
}
