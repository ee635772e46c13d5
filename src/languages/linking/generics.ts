// Puts types in for type parameters, and works out which ones to put in.

import { entriesOf, merge } from "./bindings.ts";
import { fill, ruleFor } from "./library.ts";
import type { Bindings, LinkedSymbol, Reference, Resolver, Value, Values } from "./model.ts";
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
        if (!bound?.length) return [value];
        return value.isType ? typesOf(bound) : bound;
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

/** `infer`, one level further in. */
type InferInner = (declared: Values, actual: Values | undefined) => void;

/**
 * Adds to `found` what the type parameters in `declared` must be for `actual` to fit it. The first answer for each stays.
 *
 *     declared  Map<K, V>
 *     actual    Map<string, Cart>       K is string, and V is Cart
 */
export function infer(
  resolver: Resolver,
  declared: Values,
  actual: Values,
  found: Map<LinkedSymbol, Values>,
  depth = 0,
): void {
  if (depth > DEEPEST || actual.length === 0) return;
  const inner: InferInner = (wanted, given) => infer(resolver, wanted, given ?? NOTHING, found, depth + 1);
  // In `T | Box<T>`, the bare parameter is the last resort.
  for (const wanted of declared.toSorted((a, b) => Number(a.kind === "generic") - Number(b.kind === "generic"))) {
    if (wanted.kind === "generic") {
      if (wanted.symbol.kind !== "typeParameter" || found.has(wanted.symbol)) continue;
      found.set(wanted.symbol, wanted.isType ? resolver.instances(actual) : actual);
      continue;
    }
    for (const given of actual) {
      if (given.kind === "symbol") inferFromResult(resolver, wanted, given, inner);
      inferFromParts(resolver, wanted, given, inner);
    }
  }
}

/** A function that is passed for `() => R`, or for a type that can be called such as `Supplier<R>`, says what R is. */
function inferFromResult(resolver: Resolver, wanted: Value, given: Reference, inner: InferInner): void {
  const match = (result: Values) => {
    if (isOpen(result)) inner(result, resolver.resultOf(given));
  };
  if (wanted.kind === "symbol" && wanted.symbol.kind === "function") match(resolver.resultOf(wanted));
  if (!isFunction(given.symbol) || (wanted.kind !== "instance" && wanted.kind !== "outside")) return;
  const { library } = given.symbol.file.language;
  for (const signature of resolver.callables([wanted])) {
    if (signature.kind === "symbol") match(resolver.resultOf(signature));
    if (signature.kind === "outside") match(fill(ruleFor(library, signature, "()")?.result, signature));
  }
}

/** Pairs the type arguments or items of `wanted` with those of `given`, or of the base of `given` that is like it. */
function inferFromParts(resolver: Resolver, wanted: Value, given: Value, inner: InferInner): void {
  if (wanted.kind === "instance" && wanted.bindings) {
    const view = resolver.lineage(given).find((base) => base.kind === "instance" && base.symbol === wanted.symbol);
    if (view?.kind !== "instance") return;
    for (const [parameter, bound] of entriesOf(wanted.bindings)) inner(bound, view.bindings?.get(parameter));
  } else if (wanted.kind === "outside" && wanted.args) {
    // A library's bases are unknown, so `List<Cart>` is taken to fit `Iterable<T>` by its number of arguments.
    const view = resolver.lineage(given).find((base) => base.kind === "outside" && base.args);
    if (
      view?.kind === "outside" &&
      (shortName(view) === shortName(wanted) || view.args?.length === wanted.args.length)
    ) {
      for (const [at, argument] of wanted.args.entries()) inner(argument, view.args?.[at]);
    } else if (given.kind === "tuple") inner(wanted.args[0] ?? NOTHING, resolver.operator("element", [given]));
  } else if (wanted.kind === "tuple" && given.kind === "tuple") {
    for (const [at, item] of wanted.items.entries()) inner(item, given.items[at]);
  }
}
