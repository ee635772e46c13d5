// Matches arguments to parameters, and chooses among functions of one name.
import { type Expression, type ExpressionId, Flag, Op } from "../code.ts";
import type { Language } from "../language.ts";
import { substitute } from "./generics.ts";
import type { SourceFile } from "./project.ts";
import type { Resolver } from "./resolver.ts";
import { isFunction, NOTHING, type Reference, shortName, type Value, type Values } from "./values.ts";

/** The arguments of a call, which are evaluated only when they matter. */
export interface Arguments {
  file: SourceFile;
  ids: ExpressionId[];
}

export interface Match {
  position: number;
  argument: ExpressionId;
}

const MISFIT = Number.POSITIVE_INFINITY;
/** Costs of passing an argument; an exact type costs nothing, and each step up its bases costs 1. */
const COST = { undecided: 20, generic: 30, top: 40, variadic: 100 };

export function parameterType(resolver: Resolver, { symbol, bindings }: Reference, position: number): Values {
  const id = resolver.project.header(symbol).parameters?.[position];
  return id ? substitute(resolver.value(symbol.file, id), bindings) : NOTHING;
}

/** Which parameter takes each argument, and whether their number is right. */
export function matchArguments(
  resolver: Resolver,
  { symbol }: Reference,
  { file, ids }: Arguments,
): [Match[], boolean] {
  const { parameters = [], parameterNames = [], optional = 0 } = resolver.project.header(symbol);
  const last = symbol.flags & Flag.variadic ? parameters.length - 1 : Number.POSITIVE_INFINITY;
  const matches: Match[] = [];
  let fits = true;
  for (const [at, id] of ids.entries()) {
    const expression = file.code.expressions[id] as Expression;
    const isNamed = expression[0] === Op.named;
    if (isNamed && expression[1] === "*") return [matches, fits];
    const position = isNamed ? parameterNames.indexOf(expression[1]) : Math.min(at, last);
    if (position >= 0 && position < parameters.length)
      matches.push({ position, argument: isNamed ? expression[2] : id });
    else if (!(symbol.flags & Flag.variadic)) fits = false;
  }
  return [matches, fits && ids.length >= parameters.length - optional];
}

/** The candidates that fit best. Several remain when the arguments do not settle it. */
export function bestOverloads(resolver: Resolver, candidates: Reference[], args: Arguments): Reference[] {
  if (candidates.length < 2) return candidates;
  const matched = candidates.map((candidate) => [candidate, ...matchArguments(resolver, candidate, args)] as const);
  const counted = matched.filter(([, , fits]) => fits);
  if (counted.length < 2) return counted.length === 1 ? counted.map(([candidate]) => candidate) : candidates;
  const costs = counted.map(([candidate, matches]) =>
    matches.reduce(
      (sum, { position, argument }) =>
        sum +
        cost(
          resolver,
          resolver.value(args.file, argument),
          parameterType(resolver, candidate, position),
          args.file.language,
        ),
      candidate.symbol.flags & Flag.variadic ? COST.variadic : 0,
    ),
  );
  const lowest = Math.min(...costs);
  return counted.filter((_, at) => costs[at] === lowest).map(([candidate]) => candidate);
}

function cost(resolver: Resolver, actual: Values, declared: Values, language: Language): number {
  const known = actual.filter((given) => given.kind !== "outside" || !given.vague);
  if (known.length === 0 || declared.length === 0) return COST.undecided;
  return Math.min(...known.flatMap((given) => declared.map((wanted) => costOfOne(resolver, given, wanted, language))));
}

function costOfOne(resolver: Resolver, given: Value, wanted: Value, language: Language): number {
  if (wanted.kind === "generic") return given.kind === "generic" && given.symbol === wanted.symbol ? 0 : COST.generic;
  const wantedName = wanted.kind === "outside" ? shortName(wanted) : "";
  if (language.topTypes?.includes(wantedName))
    return given.kind === "outside" && shortName(given) === wantedName ? 0 : COST.top;
  if (given.kind === "symbol" && isFunction(given.symbol)) return costOfFunction(resolver, given, wanted, language);
  if (given.kind !== "instance" && given.kind !== "outside" && given.kind !== "generic") {
    return wanted.kind === given.kind ? 0 : language.conversions?.[wantedName] ? MISFIT : COST.undecided;
  }
  if (wanted.kind !== "instance" && wanted.kind !== "outside")
    return given.kind === "outside" && language.conversions?.[shortName(given)] ? MISFIT : COST.undecided;
  let lowest = MISFIT;
  for (const [distance, base] of resolver.lineage(given).entries()) {
    if (base.kind === "instance" && wanted.kind === "instance" && base.symbol === wanted.symbol)
      return Math.min(distance, COST.undecided - 1);
    if (base.kind !== "outside") continue;
    const name = shortName(base);
    if (name === "null") return COST.undecided;
    if (wanted.kind !== "outside" || language.topTypes?.includes(name)) continue;
    if (name === wantedName) return distance;
    const conversions = language.conversions?.[name];
    const steps = conversions?.indexOf(wantedName) ?? -1;
    if (steps >= 0) lowest = Math.min(lowest, distance + steps + 1);
    else if (!conversions && !isFinal(wantedName, language)) lowest = Math.min(lowest, COST.undecided);
  }
  return lowest;
}

/** An outside type that the conversions describe, and that nothing unlisted is taken to convert to. */
function isFinal(name: string, language: Language): boolean {
  return language.finalTypes?.includes(name) ?? false;
}

function costOfFunction(resolver: Resolver, given: Reference, wanted: Value, language: Language): number {
  if (wanted.kind === "outside") return isFinal(shortName(wanted), language) ? MISFIT : COST.undecided;
  const [signature] = resolver.callables([wanted]);
  if (signature?.kind !== "symbol") return MISFIT;
  const count = ({ symbol }: Reference) => resolver.project.header(symbol).parameters?.length ?? 0;
  return count(signature) === count(given) ? 0 : COST.undecided;
}

/** Whether one method overrides the other, where overloads are separate definitions. */
export function sameParameters(resolver: Resolver, first: Value, second: Value): boolean {
  if (first.kind !== "symbol" || second.kind !== "symbol") return false;
  const count = ({ symbol }: Reference) => resolver.project.header(symbol).parameters?.length ?? 0;
  if (count(first) !== count(second)) return false;
  for (let position = 0; position < count(first); position++) {
    const [one, other] = [parameterType(resolver, first, position)[0], parameterType(resolver, second, position)[0]];
    if (!one || !other || (one.kind === "generic" && other.kind === "generic")) continue;
    if (one.kind !== other.kind) return false;
    if (one.kind === "outside" && other.kind === "outside" && shortName(one) !== shortName(other)) return false;
    if (one.kind === "instance" && other.kind === "instance" && one.symbol !== other.symbol) return false;
  }
  return true;
}
