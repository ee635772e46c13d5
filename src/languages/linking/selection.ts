// Names whose meaning depends on what applies: overloads, extension functions in scope, and implicit receivers.

import { type Expression, type ExpressionId, Flag, Op } from "../code.ts";
import { merge } from "./bindings.ts";
import { infer } from "./generics.ts";
import { declaredIn, ownInstance } from "./members.ts";
import type {
  Arguments,
  Choose,
  Found,
  LinkedSymbol,
  Reference,
  Resolver,
  SourceFile,
  Value,
  Values,
} from "./model.ts";
import { mostSpecific } from "./most-specific.ts";
import { lookUpName } from "./names.ts";
import { COST, cost, MISFIT, matchArguments, parameterType } from "./overloads.ts";
import {
  conversionsOf,
  each,
  isClass,
  isFunction,
  isFunctionReference,
  isVariable,
  MOST_OVERLOADS,
  NOTHING,
  shortName,
} from "./values.ts";

type Select = Extract<Expression, [Op.select, ...unknown[]]>;

function visibleFrom(file: SourceFile, values: Values): Values {
  const isHidden = (value: Value) =>
    value.kind === "symbol" && value.symbol.flags & Flag.private && value.symbol.file !== file && !value.accessor;
  if (!values.some(isHidden) || file.scopes.some(({ data }) => data.kind === "type" && data.name)) return values;
  return values.filter((value) => !isHidden(value));
}

/** Those extensions that take this receiver, with the type parameters that it settles. */
function extending(resolver: Resolver, file: SourceFile, extensions: Values, receivers: Values): Values {
  const given = receivers.map(
    (value): Value => (value.kind === "symbol" && isClass(value.symbol) ? { ...value, kind: "instance" } : value),
  );
  return extensions.flatMap((extension) => {
    if (extension.kind !== "symbol" || !(extension.symbol.flags & Flag.extension)) return [];
    const declared = parameterType(resolver, extension, 0);
    const passing = cost(resolver, given, declared, file);
    const isGuess = passing === COST.undecided && declared[0]?.kind === "instance";
    if (passing === MISFIT || isGuess) return [];
    const bindings = new Map<LinkedSymbol, Values>();
    infer(resolver, declared, given, bindings);
    return [{ ...extension, receiver: undefined, extended: given, bindings: merge(extension.bindings, bindings) }];
  });
}

function named(resolver: Resolver, file: SourceFile, id: ExpressionId, choose: Choose): Found {
  const expression = file.code.expressions[id] as Expression;
  if (expression[0] !== Op.name) return choose(resolver.evaluate(file, id));
  // The nearest binding is remembered, and mostly applies. Only otherwise is the search made again, past it.
  const nearest = resolver.evaluate(file, id);
  const [first] = nearest;
  if (first?.kind === "outside" && first.name === expression[1]) return nearest;
  return (
    (first && choose(nearest)) || lookUpName(resolver, file.scope(expression[2]), expression[1], expression[3], choose)
  );
}

/** Tries each receiver's members, then the extensions for it, and at last the plain name. */
export function select(resolver: Resolver, file: SourceFile, expression: Select, given?: Choose): Values {
  const [, plainId, extensionsId, ...implicitIds] = expression;
  const plain = file.code.expressions[plainId] as Expression;
  if (plain[0] !== Op.name && plain[0] !== Op.member) return resolver.evaluate(file, plainId);
  const [op, name, ownerId, meaning] = plain;
  const choose: Choose = (values) => {
    const visible = visibleFrom(file, values);
    if (visible.length === 0) return undefined;
    return given ? given(visible) : visible;
  };
  const membersOf = (owners: Values, member: string) =>
    each(owners, (owner) => resolver.memberOrAccessor(owner, member, file, meaning) ?? NOTHING);

  const onReceiver = (receivers: Values): Found => {
    const own = receivers.length > 0 ? choose(membersOf(receivers, name)) : undefined;
    if (own || receivers.length === 0) return own;
    const chooseExtension: Choose = (values) => choose(extending(resolver, file, values, receivers));
    for (const id of implicitIds) {
      const found = chooseExtension(membersOf(resolver.value(file, id), `.${name}`));
      if (found) return found;
    }
    const found = named(resolver, file, extensionsId, chooseExtension);
    return found?.[0]?.kind === "symbol" ? found : undefined;
  };

  if (op === Op.member) {
    const receivers = resolver.value(file, ownerId);
    const found = onReceiver(receivers);
    if (found) return found;
    return (
      choose(resolver.evaluate(file, plainId)) ??
      each(receivers, (owner) => resolver.libraryMember(owner, name, file) ?? NOTHING)
    );
  }
  for (const id of implicitIds) {
    const receivers = resolver.value(file, id);
    const found = onReceiver(receivers) ?? (receivers[0] && resolver.libraryMember(receivers[0], name, file));
    if (found) return found;
  }
  return named(resolver, file, plainId, choose) ?? NOTHING;
}

/** A class's own constructors that these arguments reach. */
export function constructorsFor(resolver: Resolver, type: Reference, args: Arguments): Reference[] {
  const { language } = type.symbol.file;
  const own = ownInstance(resolver, type.symbol);
  const all = declaredIn(
    resolver,
    { ...own, bindings: merge(own.bindings, type.bindings) },
    language,
    language.constructorName ?? "",
  ).filter(isFunctionReference);
  const counted = all.filter((maker) => matchArguments(resolver, maker, args)[1]);
  if (counted.length < 2) return counted;
  const best = mostSpecific(resolver, counted, args);
  return best.length > 0 ? best : mostSpecific(resolver, counted, args, true);
}

function isCallable(resolver: Resolver, variable: Reference, args: Arguments): boolean {
  const held = resolver.resultOf(variable);
  const [only] = held;
  if (only && isFunctionReference(only) && !variable.accessor) {
    // The receiver of a function type may be passed or implied.
    const implied = only.symbol.flags & Flag.extension ? [{ ...only, extended: NOTHING }] : [];
    return [only, ...implied].some((signature) => matchArguments(resolver, signature, args)[1]);
  }
  const isPlain = (value: Value) => value.kind === "outside" && !value.vague && !value.name.includes("Func");
  return variable.accessor || !resolver.callables(held).every(isPlain);
}

function applicable(resolver: Resolver, candidates: Values, args: Arguments): Values {
  let routines = candidates.filter(isFunctionReference);
  const isStatic = ({ receiver, symbol }: Reference) => receiver?.kind === "symbol" && symbol.flags & Flag.static;
  if (routines.some(isStatic)) routines = routines.filter(isStatic);
  const chosen: Reference[] = [];
  for (const receiver of new Set(routines.map((routine) => routine.receiver))) {
    const rivals = routines.filter((routine) => routine.receiver === receiver);
    chosen.push(...mostSpecific(resolver, rivals, args));
  }
  if (routines.length === candidates.length) return chosen;
  const others = candidates.filter((other) => {
    if (other.kind !== "symbol") return other.kind === "outside" ? chosen.length === 0 || !!other.receiver : true;
    if (isVariable(other.symbol)) return chosen.length === 0 && isCallable(resolver, other, args);
    return !isFunction(other.symbol) && (chosen.length === 0 || constructorsFor(resolver, other, args).length > 0);
  });
  return [...chosen, ...others];
}

/** Whether a method that the project does not show may have been meant. */
function mayInherit(resolver: Resolver, { receiver, symbol }: Reference): boolean {
  const { topTypes = [] } = symbol.file.language;
  if (/^(equals|toString)$/i.test(symbol.name)) return true;
  const bases = receiver ? resolver.lineage(receiver) : NOTHING;
  return bases.some((base) => base.kind === "outside" && !topTypes.includes(shortName(base)));
}

/** The one method of its name that takes this many arguments is chosen without working out their types. */
function isOnlyChoice(resolver: Resolver, candidates: Values, args: Arguments): boolean {
  const [only] = candidates;
  if (candidates.length > 1 || !only || !isFunctionReference(only) || only.extended || only.typeArguments) return false;
  return matchArguments(resolver, only, args)[1] && !mayInherit(resolver, only);
}

/** What a call reaches in a language with overloads. `reachable` is the language's own filter. */
export function selectCallees(
  resolver: Resolver,
  calleeId: ExpressionId,
  args: Arguments,
  reachable: (callees: Values) => Values,
): Values {
  const { file } = args;
  const callee = file.code.expressions[calleeId] as Expression;
  const inner = callee[0] === Op.index ? (file.code.expressions[callee[1]] as Expression) : callee;
  let nearMiss: Reference[] = [];
  const hasNoRival =
    inner[0] !== Op.select ||
    (inner.length === 3 &&
      file.code.expressions[inner[1]]?.[0] === Op.member &&
      resolver.evaluate(file, inner[2]).every(({ kind }) => kind === "outside"));
  const isUntyped = (value: Value): value is Reference =>
    value.kind === "symbol" && isVariable(value.symbol) && resolver.resultOf(value).length === 0;
  const choose: Choose = (found) => {
    // The list was cut, and the right one may be among the rest.
    if (found.length >= MOST_OVERLOADS) return NOTHING;
    const typed =
      inner[0] === Op.select && callee[0] === Op.index ? resolver.index(file, found, callee.slice(2)) : found;
    const candidates = reachable(typed);
    if (candidates.every(({ kind }) => kind === "outside")) return candidates.length > 0 ? candidates : undefined;
    if (hasNoRival && isOnlyChoice(resolver, candidates, args)) return candidates;
    const chosen = applicable(resolver, candidates, args);
    if (chosen.length > 0) return chosen;
    // A conversion that is not modelled may still make the only method of that name fit.
    const sole = candidates
      .filter(isFunctionReference)
      .filter((routine) => !routine.extended && !mayInherit(resolver, routine));
    if (nearMiss.length === 0) nearMiss = mostSpecific(resolver, sole, args, true);
    if (nearMiss.length === 0) nearMiss = candidates.filter(isUntyped);
    return undefined;
  };
  const chosen =
    inner[0] === Op.select
      ? select(resolver, file, inner, choose)
      : (choose(visibleFrom(file, resolver.evaluate(file, calleeId))) ?? NOTHING);
  if (chosen.some(({ kind }) => kind === "symbol")) return chosen;
  if (nearMiss.length > 0) return nearMiss;
  // An unbound name has not been through `choose`.
  return inner[0] === Op.select && callee[0] === Op.index ? resolver.index(file, chosen, callee.slice(2)) : chosen;
}

/** The type that arithmetic gives ("widest"), or that all the arms of a choice have ("common"). */
export function joinTypes(resolver: Resolver, how: string, items: readonly Values[], file: SourceFile): Values {
  const { stringType } = file.language;
  const isNamed = (value: Value, ...names: unknown[]) => value.kind === "outside" && names.includes(shortName(value));
  const known = items
    .flat()
    .filter((value) => !isNamed(value, "null", "Nothing") && !(value.kind === "outside" && value.vague));
  if (how === "widest") {
    const text = known.find((value) => isNamed(value, stringType));
    if (text) return [text];
    if (known[0]?.kind === "instance" && known[0].symbol.kind === "enum") return [known[0]];
    if (known.length < items.length || known.some((value) => value.kind !== "outside")) return NOTHING;
  }
  if (known.length < 2) return known;
  const takesAll = (type: Value) => known.every((value) => cost(resolver, [value], [type], file) < COST.undecided);
  const common = [...known, ...resolver.lineage(known[0] as Value)].find(takesAll);
  if (!common) return known.every(({ kind }) => kind === "symbol") ? known : NOTHING;
  const isSmall =
    how === "widest" && common.kind === "outside" && conversionsOf(shortName(common), file.language)?.includes("int");
  return isSmall ? [{ kind: "outside", name: "int", isValue: true }] : [common];
}
