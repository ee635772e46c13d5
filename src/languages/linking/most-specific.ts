// Chooses among overloads as compilers do: of those that apply, the most specific. What is not known settles nothing.
import { Flag } from "../code.ts";
import { typeParametersOf } from "./generics.ts";
import type { Arguments, Reference, Resolver, Semantics, Values } from "./model.ts";
import { COST, cost, MISFIT, matchArguments, parameterType, sameType } from "./overloads.ts";
import { isFunction, isPrimitive, NOTHING, outside, shortName } from "./values.ts";

interface Fit {
  candidate: Reference;
  /** For each argument, its value, the parameter's type and the cost of passing it. */
  given: Values[];
  types: Values[];
  costs: number[];
  /** Whether the arguments are gathered into its variadic parameter. */
  gathers: boolean;
  /** Whether an argument passes between a primitive type and a class. */
  boxes: boolean;
  omitted: number;
}

/** Whether the parameter has the type of one of the caller's own type parameters, which no class fits. */
function isFixedOtherwise(
  resolver: Resolver,
  candidate: Reference,
  [type]: Values,
  [given]: Values,
  args: Arguments,
): boolean {
  if (type?.kind !== "generic" || type.symbol.kind !== "typeParameter" || given?.kind !== "instance") return false;
  if (type.symbol.file !== args.file || candidate.symbol.file === args.file) return false;
  return !typeParametersOf(resolver, candidate.symbol).includes(type.symbol);
}

function fitOf(resolver: Resolver, candidate: Reference, args: Arguments): Fit | undefined {
  const [matches, isCounted] = matchArguments(resolver, candidate, args);
  const { parameters = [], typeParameters = [] } = resolver.project.header(candidate.symbol);
  const written = candidate.typeArguments?.length;
  if (!isCounted || (written && typeParameters.length > 0 && written !== typeParameters.length)) return undefined;
  const { language } = args.file;
  const gathers = !!(candidate.symbol.flags & Flag.variadic);
  const omitted = parameters.length - matches.length - (candidate.extended ? 1 : 0);
  const fit: Fit = { candidate, given: [], types: [], costs: [], gathers, boxes: false, omitted };
  for (const { position, argument } of matches) {
    const given = resolver.value(args.file, argument);
    let type = parameterType(resolver, candidate, position);
    if (gathers && omitted === 0 && position === parameters.length - 1) {
      const whole: Values = [{ kind: "outside", name: "Array", isValue: true, args: [type] }];
      if (cost(resolver, given, whole, args.file) < COST.undecided) [type, fit.gathers] = [whole, false];
    }
    fit.types.push(type);
    fit.given.push(given);
    let passing = isFixedOtherwise(resolver, candidate, type, given, args)
      ? MISFIT
      : cost(resolver, given, type, args.file);
    // Only a method's own type parameter adapts to its argument.
    const [only] = type;
    if (
      passing === COST.inferred &&
      only?.kind === "generic" &&
      !typeParametersOf(resolver, candidate.symbol).includes(only.symbol)
    )
      passing = COST.generic;
    fit.costs.push(passing);
    if (passing !== COST.undecided && isPrimitive(given[0], language) !== isPrimitive(type[0], language))
      fit.boxes = true;
  }
  if (candidate.extended) {
    const type = parameterType(resolver, { kind: "symbol", symbol: candidate.symbol }, 0);
    fit.types.push(type);
    fit.costs.push(cost(resolver, candidate.extended, type, args.file));
  }
  if (written && typeParameters.length === 0 && language.exactGenerics) return undefined;
  return fit;
}

function isNarrower(resolver: Resolver, first: Values, second: Values, args: Arguments): boolean {
  const fits = (given: Values, wanted: Values) =>
    ![MISFIT, COST.undecided].includes(cost(resolver, given, wanted, args.file));
  // A type parameter stands here for all that it admits.
  const widest = (type: Values): Values => {
    const [only] = type;
    if (only?.kind !== "generic") return type;
    const bound = resolver.bound(only.symbol);
    return bound.length > 0 ? bound : [{ kind: "outside", name: topOf(args.file.language), isValue: true }];
  };
  const one = widest(first);
  const other = widest(second);
  return fits(one, other) && !fits(other, one);
}

const topOf = (language: Semantics) => language.topTypes?.[0] ?? "";

const isVoid = ([type]: Values) => type?.kind === "outside" && type.name === "void";

function returnsNothing(resolver: Resolver, type: Values): boolean | undefined {
  const [signature] = resolver.callables(type);
  if (signature?.kind === "symbol") return isVoid(resolver.resultOf(signature));
  return signature?.kind === "outside" ? /^(Runnable|\w*Consumer)$/.test(shortName(signature)) : undefined;
}

/** Between a callback with a result and one without, the lambda's own result decides. Undefined if that is not the choice. */
function suitsLambda(resolver: Resolver, one: Fit, other: Fit, args: Arguments): boolean | undefined {
  for (const [at, [lambda]] of one.given.entries()) {
    if (lambda?.kind !== "symbol" || !isFunction(lambda.symbol)) continue;
    const [mine, theirs] = [one, other].map(({ types }) => returnsNothing(resolver, types[at] ?? NOTHING));
    if (mine === undefined || theirs === undefined || mine === theirs) continue;
    if (!resolver.project.valueOf(lambda.symbol)) return mine;
    const result = resolver.resultOf(lambda);
    if (isVoid(result)) return mine;
    const [signature] = resolver.callables((mine ? other : one).types[at] ?? NOTHING);
    const wanted = signature?.kind === "symbol" ? resolver.resultOf(signature) : outside("Object", { isValue: true });
    const passing = cost(resolver, result, wanted, args.file);
    return passing !== COST.undecided && (passing === MISFIT) === mine;
  }
  return undefined;
}

/** How `one` does beside `other` in a single argument. A cost below 1 is that of an exact or an inferred type. */
function compareAt(
  resolver: Resolver,
  one: Fit,
  other: Fit,
  at: number,
  args: Arguments,
): "better" | "worse" | "unknown" | "level" {
  const type = one.types[at] ?? NOTHING;
  const rival = other.types[at] ?? NOTHING;
  const mine = one.costs[at] as number;
  const theirs = other.costs[at] ?? COST.undecided;
  if (sameType(type[0], rival[0], true)) return "level";
  if (mine === COST.undecided) return "unknown";
  if (theirs === COST.undecided) {
    if (mine < 1 || isNarrower(resolver, type, rival, args)) return "better";
    return mine < theirs && !isNarrower(resolver, rival, type, args) ? "better" : "worse";
  }
  if (isNarrower(resolver, type, rival, args) && theirs >= 1) return "better";
  if (mine > theirs || (mine >= 1 && isNarrower(resolver, rival, type, args))) return "worse";
  return mine < theirs ? "better" : "level";
}

/** Whether `one` is chosen whenever `other` applies. */
function beats(resolver: Resolver, one: Fit, other: Fit, args: Arguments): boolean {
  let isBetter = false;
  let isWorse = false;
  for (const at of one.costs.keys()) {
    const standing = compareAt(resolver, one, other, at, args);
    if (standing === "unknown") return false;
    isBetter ||= standing === "better";
    isWorse ||= standing === "worse";
  }
  // Java tries the candidates in phases: as they are, then with boxing, and only then with variadic parameters.
  const inPhases = !args.file.language.exactGenerics;
  if (inPhases && one.gathers !== other.gathers) return other.gathers;
  if (inPhases && !one.gathers && one.boxes !== other.boxes) return other.boxes;
  if (isBetter || isWorse) return !isWorse;
  // Among equals: not variadic, then fewer type parameters, then fewer arguments left out.
  const rank = ({ candidate, gathers, omitted }: Fit) =>
    Number(gathers) * 1e6 + typeParametersOf(resolver, candidate.symbol).length * 1e3 + omitted;
  return suitsLambda(resolver, one, other, args) ?? rank(one) < rank(other);
}

const MOST_COMPARED = 64;

/** Those that no other beats. With `lenient`, the types of the arguments rule out none. */
export function mostSpecific(
  resolver: Resolver,
  candidates: Reference[],
  args: Arguments,
  lenient = false,
): Reference[] {
  const counted = candidates.map((candidate) => fitOf(resolver, candidate, args)).filter((fit) => fit !== undefined);
  const fits = lenient ? counted : counted.filter(({ costs }) => !costs.includes(MISFIT));
  if (lenient || fits.length < 2 || fits.length > MOST_COMPARED) return fits.map(({ candidate }) => candidate);
  const best = fits.filter((fit) => !fits.some((rival) => rival !== fit && beats(resolver, rival, fit, args)));
  return (best.length > 0 ? best : fits).map(({ candidate }) => candidate);
}
