// Matches arguments to parameters, and chooses among functions of one name.
//
// Of the candidates that take this many arguments, those win whose arguments cost least to pass:
//
//     add(Book b)    add(Item i)    add(Object o)    add(Cart c)
//     0              1              COST.top         MISFIT          for add(book), where Book extends Item

import { type Expression, type ExpressionId, Flag, LAST_ARGUMENT, Op } from "../code.ts";
import { entriesOf } from "./bindings.ts";
import { substitute } from "./generics.ts";
import { ruleFor } from "./library.ts";
import type {
  Arguments,
  Generic,
  Instance,
  Outside,
  Reference,
  Resolver,
  Semantics,
  SourceFile,
  Value,
  Values,
} from "./model.ts";
import {
  conversionsOf,
  isFunctionReference,
  isPrimitive,
  NOTHING,
  outside,
  parameterCount,
  shortName,
} from "./values.ts";

export interface Match {
  position: number;
  argument: ExpressionId;
}

export const MISFIT = Number.POSITIVE_INFINITY;
/** Costs of passing an argument; an exact type costs nothing, and each step up its bases costs 1. */
export const COST = { inferred: 0.5, undecided: 20, null: 21, generic: 30, top: 40, variadic: 100 };

export function parameterType(resolver: Resolver, { symbol, bindings }: Reference, position: number): Values {
  const id = resolver.project.header(symbol).parameters?.[position];
  return id ? substitute(resolver.value(symbol.file, id), bindings) : NOTHING;
}

/** Which parameter takes each argument, and whether their number is right. */
export function matchArguments(
  resolver: Resolver,
  { symbol, extended }: Reference,
  { file, ids }: Arguments,
): [Match[], boolean] {
  const { parameters = [], parameterNames = [], optional = 0, variadicAt } = resolver.project.header(symbol);
  const last = symbol.flags & Flag.variadic ? (variadicAt ?? parameters.length - 1) : Number.POSITIVE_INFINITY;
  const first = extended ? 1 : 0;
  const matches: Match[] = [];
  let fits = true;
  for (const [at, id] of ids.entries()) {
    const expression = file.code.expressions[id] as Expression;
    const isNamed = expression[0] === Op.named;
    if (isNamed && expression[1] === "*") return [matches, fits && (!file.language.overloads || Number.isFinite(last))];
    let position = Math.min(first + at, last);
    if (isNamed)
      position = expression[1] === LAST_ARGUMENT ? parameters.length - 1 : parameterNames.indexOf(expression[1]);
    if (position >= first && position < parameters.length)
      matches.push({ position, argument: isNamed ? expression[2] : id });
    else if (file.language.overloads || !(symbol.flags & Flag.variadic)) fits = false;
  }
  return [matches, fits && first + ids.length >= parameters.length - optional];
}

/** The candidates that fit best. Several remain when the arguments do not settle it. */
export function bestOverloads(resolver: Resolver, candidates: Reference[], args: Arguments): Reference[] {
  if (candidates.length < 2) return candidates;
  const matched = candidates.map((candidate) => [candidate, ...matchArguments(resolver, candidate, args)] as const);
  const counted = matched.filter(([, , fits]) => fits);
  if (counted.length < 2) return counted.length === 1 ? counted.map(([candidate]) => candidate) : candidates;
  let lowest = MISFIT;
  const costs = counted.map(([candidate, matches]) => {
    let sum = candidate.symbol.flags & Flag.variadic ? COST.variadic : 0;
    for (const { position, argument } of matches) {
      if (sum > lowest || sum === MISFIT) break;
      sum += cost(
        resolver,
        resolver.value(args.file, argument),
        parameterType(resolver, candidate, position),
        args.file,
      );
    }
    lowest = Math.min(lowest, sum);
    return sum;
  });
  return counted.filter((_, at) => costs[at] === lowest).map(([candidate]) => candidate);
}

/** `file` is where the argument is written. */
export function cost(resolver: Resolver, actual: Values, declared: Values, file: SourceFile): number {
  // The name of a library's constant says nothing of its type.
  const known = actual.filter(
    (given) => given.kind !== "outside" || (!given.vague && (given.isValue || !file.language.overloads)),
  );
  if (known.length === 0 || declared.length === 0) return COST.undecided;
  let lowest = MISFIT;
  for (const given of known) {
    for (const wanted of declared) if (lowest > 0) lowest = Math.min(lowest, costOfOne(resolver, given, wanted, file));
  }
  return lowest;
}

function costOfGeneric(resolver: Resolver, given: Value, wanted: Generic, file: SourceFile): number {
  const { language } = file;
  if (given.kind === "generic" && given.symbol === wanted.symbol) return 0;
  if (!language.overloads) return COST.generic;
  const isLambda = given.kind === "symbol" && given.symbol.anonymous && language.exactGenerics;
  if (isLambda || (given.kind === "outside" && language.neverInferred?.includes(given.name))) return COST.generic;
  // The bound may mention the parameter itself, so its own type arguments are left aside.
  const bound = resolver.bound(wanted.symbol).map((type) => ({ ...type, args: undefined, bindings: undefined }));
  const top = outside(language.topTypes?.[0] ?? "", { isValue: true });
  const isIntersection = bound.some((type) => type.kind === "instance" && type.symbol.anonymous);
  const passing = isIntersection ? COST.undecided : cost(resolver, [given], bound.length > 0 ? bound : top, file);
  return passing === MISFIT || passing === COST.undecided || !language.exactGenerics ? passing : COST.inferred;
}

/** Each type argument of `wanted`, after the one that `given` has in its place. */
function pairedArguments(given: Value, wanted: Value): [given: Values | undefined, wanted: Values][] {
  if (wanted.kind === "outside" && given.kind === "outside")
    return (wanted.args ?? []).map((type, at) => [given.args?.[at], type]);
  if (wanted.kind === "instance" && given.kind === "instance")
    return entriesOf(wanted.bindings).map(([parameter, type]) => [given.bindings?.get(parameter), type]);
  return [];
}

/** Whether two uses of one generic type differ too much in an argument, as `List<Cart>` and `List<Book>` do. */
function clash(resolver: Resolver, given: Value, wanted: Value, file: SourceFile): boolean {
  const { overloads, exactGenerics } = file.language;
  if (!overloads) return false;
  const isArray = wanted.kind === "outside" && wanted.name === "Array";
  return pairedArguments(given, wanted).some(([ones = NOTHING, others]) => {
    const [one] = ones;
    const [other] = others;
    if (!one || !other || (one.kind === "outside" && one.vague)) return false;
    // An `int` converts to a `long`, but an `int[]` is no `long[]`.
    if (isPrimitive(one, file.language) || isPrimitive(other, file.language)) {
      if (isArray && !(exactGenerics && other.kind === "generic")) return !sameType(one, other);
      if (exactGenerics && one.kind === "outside" && other.kind === "outside") return !sameType(one, other);
    }
    return cost(resolver, ones, others, file) === MISFIT && (isArray || cost(resolver, others, ones, file) === MISFIT);
  });
}

function costOfOne(resolver: Resolver, given: Value, wanted: Value, file: SourceFile): number {
  const { language } = file;
  if (wanted.kind === "generic") return costOfGeneric(resolver, given, wanted, file);
  if (wanted.kind === "outside" && wanted.vague && language.overloads) return COST.undecided;
  const wantedName = wanted.kind === "outside" ? shortName(wanted) : "";
  const givenName = given.kind === "outside" ? shortName(given) : "";
  if (givenName === "null" && language.overloads) return language.neverNull?.includes(wantedName) ? MISFIT : COST.null;
  if (language.topTypes?.includes(wantedName)) {
    if (language.topTypes.includes(givenName)) return 0;
    return (conversionsOf(givenName, language)?.indexOf(wantedName) ?? -1) + 1 || COST.top;
  }
  if (isFunctionReference(given)) return costOfFunction(resolver, given, wanted, language);
  if (given.kind !== "instance" && given.kind !== "outside" && given.kind !== "generic") {
    return wanted.kind === given.kind ? 0 : costOfUnrelated(wantedName, language);
  }
  if (wanted.kind !== "instance" && wanted.kind !== "outside") return costOfUnrelated(givenName, language);
  return costOfBases(resolver, given, wanted, file);
}

/** The conversions list all that a type converts to. Of a type that they do not describe, anything may be true. */
function costOfUnrelated(name: string, language: Semantics): number {
  return conversionsOf(name, language) ? MISFIT : COST.undecided;
}

/** The steps from `given` up its bases, and on through the language's conversions, to `wanted`. */
function costOfBases(resolver: Resolver, given: Value, wanted: Instance | Outside, file: SourceFile): number {
  const { language } = file;
  let lowest = MISFIT;
  for (const [distance, base] of resolver.lineage(given).entries()) {
    if (base.kind === "instance" && wanted.kind === "instance" && base.symbol === wanted.symbol)
      return clash(resolver, base, wanted, file) ? MISFIT : Math.min(distance, COST.undecided - 1);
    if (base.kind !== "outside") continue;
    const name = shortName(base);
    if (name === "null") return COST.undecided;
    if (wanted.kind !== "outside" || language.topTypes?.includes(name)) continue;
    if (name === shortName(wanted)) return clash(resolver, base, wanted, file) ? MISFIT : distance;
    lowest = Math.min(lowest, costOfConversion(resolver, base, distance, wanted, file));
  }
  return lowest;
}

/** From one type of a library, which is `distance` bases above the argument's own, to another. */
function costOfConversion(
  resolver: Resolver,
  base: Outside,
  distance: number,
  wanted: Outside,
  file: SourceFile,
): number {
  const conversions = conversionsOf(shortName(base), file.language);
  if (!conversions) return isFinal(shortName(wanted), file.language) ? MISFIT : COST.undecided;
  const steps = conversions.indexOf(shortName(wanted)) + 1;
  if (steps === 0 || (base.args?.length === wanted.args?.length && clash(resolver, base, wanted, file))) return MISFIT;
  return Math.min(distance + steps, COST.undecided - 1);
}

/** An outside type that the conversions describe, and that nothing unlisted is taken to convert to. */
function isFinal(name: string, language: Semantics): boolean {
  return language.finalTypes?.includes(name) ?? false;
}

/** Of a function as the argument for a callback that is called with `passed` arguments. */
function costOfArity(resolver: Resolver, { symbol, receiver }: Reference, passed: number): number {
  const { parameters = [], optional = 0 } = resolver.project.header(symbol);
  if (symbol.anonymous) {
    const own = parameters.length - (symbol.flags & Flag.extension ? 1 : 0);
    if (passed <= own && passed >= own - optional) return 0;
    // A value of a function type may pass its receiver as a parameter.
    return passed === parameters.length ? COST.undecided : MISFIT;
  }
  if (symbol.flags & (Flag.variadic | Flag.extension)) return COST.undecided;
  // `Type::method` takes its receiver first.
  const own = parameters.length + (receiver?.kind === "symbol" && !(symbol.flags & Flag.static) ? 1 : 0);
  if (passed === own) return 0;
  return passed < own - optional - 1 || passed > own + 1 ? MISFIT : COST.undecided;
}

function costOfFunction(resolver: Resolver, given: Reference, wanted: Value, language: Semantics): number {
  // A class may be callable, but no function converts to one.
  if (language.overloads && wanted.kind === "instance" && wanted.symbol.kind === "class") return MISFIT;
  const [signature] = signatureOf(resolver, wanted);
  if (wanted.kind === "outside" || (language.overloads && signature?.kind === "outside")) {
    if (signature?.kind !== "outside" || isFinal(shortName(signature), language)) return MISFIT;
    if (!language.overloads) return COST.undecided;
    const rule = ruleFor(language.library, signature, "()");
    return rule ? costOfArity(resolver, given, rule.callback.length) : costOfUnrelated(shortName(signature), language);
  }
  if (signature?.kind !== "symbol") return MISFIT;
  const passed = parameterCount(resolver, signature.symbol);
  if (!language.overloads) return passed === parameterCount(resolver, given.symbol) ? 0 : COST.undecided;
  return costOfArity(resolver, given, passed - (signature.symbol.flags & Flag.extension ? 1 : 0));
}

/** A type's arguments seldom decide how it is called, and putting them in is what costs. */
function signatureOf(resolver: Resolver, type: Value): Values {
  if (type.kind !== "instance" || type.symbol.file.language.overloads) return resolver.callables([type]);
  const { symbol } = type;
  return resolver.remember(symbol.memos, "signature", () => resolver.callables([{ kind: "instance", symbol }]));
}

/** Whether one method overrides the other, where overloads are separate definitions. */
export function sameParameters(resolver: Resolver, first: Value, second: Value): boolean {
  if (first.kind !== "symbol" || second.kind !== "symbol") return false;
  const count = parameterCount(resolver, first.symbol);
  if (count !== parameterCount(resolver, second.symbol)) return false;
  const labels = ({ symbol }: Reference) => resolver.project.header(symbol).parameterNames?.join();
  if (first.symbol.file.language.labelledParameters && labels(first) !== labels(second)) return false;
  for (let position = 0; position < count; position++) {
    if (!sameType(parameterType(resolver, first, position)[0], parameterType(resolver, second, position)[0]))
      return false;
  }
  return true;
}

/** Unless `strictly`, what is unknown is taken to agree. */
export function sameType(one: Value | undefined, other: Value | undefined, strictly = false): boolean {
  if (!one || !other) return !strictly || one === other;
  if (one.kind === "outside" && other.kind === "outside") {
    const tops = [one, other].every((type) => /^(Object|Any)$/.test(shortName(type)));
    if (shortName(one) !== shortName(other)) return tops;
    return one.name !== "Array" || sameType(one.args?.[0]?.[0], other.args?.[0]?.[0], strictly);
  }
  if (one.kind === "instance" && other.kind === "instance") return one.symbol === other.symbol;
  if (one.kind === "symbol" && other.kind === "symbol") return !strictly || one.symbol === other.symbol;
  return one.kind === other.kind;
}
