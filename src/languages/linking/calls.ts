// What a call reaches, what it returns, and what it passes to a callback.

import { type Expression, type ExpressionId, Flag, Meaning, Op } from "../code.ts";
import { entriesOf, merge } from "./bindings.ts";
import { infer, isOpen, substitute, typeParametersOf } from "./generics.ts";
import { callRule, fill, ruleFor } from "./library.ts";
import { ownInstance } from "./members.ts";
import type { Arguments, Bindings, LinkedSymbol, Outside, Reference, Resolver, SourceFile, Values } from "./model.ts";
import { bestOverloads, matchArguments, parameterType } from "./overloads.ts";
import { constructorsFor, selectCallees } from "./selection.ts";
import { each, isClass, isFunctionReference, MOST_OVERLOADS, NOTHING, outside, shortName } from "./values.ts";

export type Call = Extract<Expression, [Op.call | Op.construct, ...unknown[]]>;

/** The member that stands for `new` on a value that is not a class. */
export const CONSTRUCT_MEMBER = "new()";

const argumentsOf = (file: SourceFile, call: Call): Arguments => ({ file, ids: call.slice(2) });

/** The definitions that the callee names, with overloads settled as far as the arguments go. */
export function calleesOf(resolver: Resolver, file: SourceFile, call: Call): Values {
  const args = argumentsOf(file, call);
  const reachable = (named: Values) => file.language.reachableCallees?.(named, args, resolver) ?? named;
  return file.language.overloads
    ? resolver.remember(file.callees, call, () => selectCallees(resolver, call[1], args, reachable))
    : reachable(resolver.evaluate(file, call[1]));
}

/** The functions, classes and outside names that run. */
function targetsOf(resolver: Resolver, file: SourceFile, call: Call): Values {
  return resolver.remember(file.targets, call, () =>
    each(resolver.read(calleesOf(resolver, file, call)), (callee) => {
      const targets = resolver.callables([callee], call[0] === Op.construct ? CONSTRUCT_MEMBER : undefined);
      const signatures = targets.filter(isFunctionReference).flatMap((target) => signaturesOf(resolver, target));
      if (signatures.length === 0) return targets;
      const best = bestOverloads(resolver, signatures, argumentsOf(file, call));
      return file.language.keepsTiedSignatures ? best : best.slice(0, 1);
    }),
  );
}

function signaturesOf(resolver: Resolver, target: Reference): Reference[] {
  const { signatures } = resolver.project.header(target.symbol);
  if (!signatures || signatures.length >= MOST_OVERLOADS) return [target];
  const declared = signatures
    .flatMap((id) => substitute(resolver.callables(resolver.evaluate(target.symbol.file, id)), target.bindings))
    .filter(isFunctionReference)
    .map(({ symbol, bindings }) => ({
      ...target,
      symbol,
      bindings: merge(bindings, carryTypeArguments(resolver, target, symbol)),
    }));
  return declared.length > 0 ? declared : [target];
}

/** Explicit type arguments go by position, whichever signature is chosen. */
function carryTypeArguments(resolver: Resolver, target: Reference, signature: LinkedSymbol): Bindings | undefined {
  const { typeArguments } = target;
  if (!typeArguments) return target.bindings;
  const given = typeParametersOf(resolver, signature).map(
    (parameter, at) => [parameter, typeArguments[at] ?? NOTHING] as const,
  );
  return merge(target.bindings, new Map(given));
}

export function resultOfCall(resolver: Resolver, file: SourceFile, call: Call): Values {
  const args = argumentsOf(file, call);
  return each(targetsOf(resolver, file, call), (target) => {
    if (target.kind === "outside") return outsideResult(resolver, target, args, call[0] === Op.construct);
    if (target.kind === "generic") return [{ ...target, isType: false }];
    if (target.kind !== "symbol") return NOTHING;
    if (isClass(target.symbol)) return constructed(resolver, target, args);
    const result = resolver.resultOf(target);
    if (!isOpen(result)) return result;
    return substitute(substitute(result, inferred(resolver, target, args)), unsettled(resolver, target, file));
  });
}

/** A method's type parameter that nothing settled says nothing about the overloads that its result is passed to. */
function unsettled(resolver: Resolver, { symbol }: Reference, file: SourceFile): Bindings | undefined {
  if (!file.language.overloads) return undefined;
  const open = typeParametersOf(resolver, symbol).filter((parameter) => resolver.bound(parameter).length === 0);
  return new Map(open.map((parameter) => [parameter, outside("", { isValue: true, vague: true })]));
}

function constructorOf(resolver: Resolver, type: Reference, args: Arguments): Reference | undefined {
  if (args.file.language.overloads) return constructorsFor(resolver, type, args)[0];
  const name = type.symbol.file.language.constructorName;
  const own = ownInstance(resolver, type.symbol);
  const found = name
    ? resolver.ownMember({ ...own, bindings: merge(own.bindings, type.bindings) }, name, Meaning.any)
    : undefined;
  const signatures = found?.filter(isFunctionReference).flatMap((member) => signaturesOf(resolver, member));
  return bestOverloads(resolver, signatures ?? [], args)[0];
}

function constructed(resolver: Resolver, type: Reference, args: Arguments): Values {
  const parameters = typeParametersOf(resolver, type.symbol);
  const maker = parameters.length > 0 && !type.typeArguments ? constructorOf(resolver, type, args) : undefined;
  const found = maker && inferred(resolver, maker, args);
  const bindings = found && new Map(entriesOf(found).filter(([parameter]) => parameters.includes(parameter)));
  return [{ kind: "instance", symbol: type.symbol, bindings: merge(type.bindings, bindings) }];
}

/** With `before`, only from the other arguments, since that one's parameters are being asked for. */
function inferred(resolver: Resolver, target: Reference, args: Arguments, before?: LinkedSymbol): Bindings {
  const found = new Map<LinkedSymbol, Values>();
  for (const { position, argument } of matchArguments(resolver, target, args)[0]) {
    if (before && isSymbol(args.file, argument, before)) continue;
    const declared = parameterType(resolver, target, position);
    if (isOpen(declared)) infer(resolver, declared, resolver.value(args.file, argument), found);
  }
  return found;
}

function isSymbol(file: SourceFile, id: ExpressionId, symbol: LinkedSymbol): boolean {
  const expression = file.code.expressions[id] as Expression;
  if (expression[0] === Op.named) return isSymbol(file, expression[2], symbol);
  return expression[0] === Op.symbol && expression[1] === symbol.index;
}

/** What the letters of a library's rule stand for in this call. `Library` in ../traits.ts lists them. */
function letters(resolver: Resolver, { file, ids }: Arguments, callee: Outside): (letter: string) => Values {
  const argument = (at: number) => resolver.value(file, ids[at] ?? 0);
  return (letter) => {
    if (letter === "A" || letter === "B") return argument(letter === "A" ? 0 : 1);
    if (letter === "E" || letter === "F") return resolver.operator("element", argument(letter === "E" ? 0 : 1), file);
    if (letter === "G") return callee.args?.[0] ?? NOTHING;
    if (letter === "T") return resolver.instances(argument(0));
    const callback = ids.flatMap((_, at) => argument(at)).find((value) => value.kind === "symbol");
    const result = callback ? resolver.resultOf(callback) : NOTHING;
    return letter === "S" ? resolver.operator("element", result, file) : result;
  };
}

function outsideResult(resolver: Resolver, callee: Outside, args: Arguments, constructs: boolean): Values {
  const [rule, receiver] = callRule(args.file.language.library, callee);
  // Written type arguments are those of the result, as in `emptyList<Item>()`.
  if (args.file.language.overloads && callee.args && !receiver && rule?.result && rule.result.name.length > 1)
    return outside(rule.result.name, { isValue: true, args: callee.args });
  const mayBeGenericType = callee.args && rule?.result?.name !== "G";
  if (rule && (callee.isValue || callee.receiver || !mayBeGenericType || args.file.language.overloads))
    return fill(rule.result, receiver, letters(resolver, args, callee));
  const isType =
    !callee.isValue &&
    (constructs || (!callee.receiver && !args.file.language.capitalFunctions && /^[A-Z]/.test(shortName(callee))));
  const vague = !isType || (callee.vague && !constructs);
  return outside(callee.name, { isValue: true, args: callee.args, receiver: callee.receiver, vague });
}

/** What a parameter without a type holds. */
export function contextualParameter(resolver: Resolver, owner: LinkedSymbol, position: number): Values {
  const { file } = owner;
  const { context } = resolver.project.header(owner);
  if (!context) return file.language.untypedParameter?.(owner, position, resolver) ?? NOTHING;
  const passedBy = (expected: Values) =>
    each(resolver.callables(expected), (signature) => {
      if (signature.kind === "outside")
        return fill(ruleFor(file.language.library, signature, "()")?.callback[position], signature);
      if (signature.kind !== "symbol") return NOTHING;
      return parameterType(resolver, signature, position + (signature.symbol.flags & Flag.extension ? 1 : 0));
    });
  const call = file.code.expressions[context] as Expression;
  if (call[0] !== Op.call && call[0] !== Op.construct) return passedBy(resolver.value(file, context));
  const args = argumentsOf(file, call);
  return each(targetsOf(resolver, file, call), (target) => {
    if (target.kind === "outside") {
      const [rule, receiver] = callRule(file.language.library, target);
      if (rule || position < 0) return fill(rule?.callback[position], receiver, letters(resolver, args, target));
      return outside(`${target.name}.callback${position}`, { isValue: true, vague: true });
    }
    if (target.kind !== "symbol") return NOTHING;
    const callee = isClass(target.symbol) ? constructorOf(resolver, target, args) : target;
    const match =
      callee && matchArguments(resolver, callee, args)[0].find(({ argument }) => isSymbol(file, argument, owner));
    if (!callee || !match) return NOTHING;
    const passed = passedBy(parameterType(resolver, callee, match.position));
    return isOpen(passed) ? substitute(passed, inferred(resolver, callee, args, owner)) : passed;
  });
}
