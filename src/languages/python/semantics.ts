// Python's protocols and decorators, which need other files and so wait for linking.
import { Meaning, Op } from "../code.ts";
import { infer, substitute, typesOf } from "../linking/generics.ts";
import type { Found, LinkedSymbol, Outside, Reference, Resolver, Value, Values } from "../linking/model.ts";
import { parameterType } from "../linking/overloads.ts";
import { each, isClass, isFunction, NOTHING, shortName } from "../linking/values.ts";
import { ASSIGNED } from "./typing.ts";

export function outsideType(type: Outside): Found {
  const name = shortName(type);
  if (name === "Any" || name === "object") return NOTHING;
  if (name === "type" || name === "Type") return typesOf(type.args?.[0] ?? NOTHING);
  return name === "tuple" && type.args ? [{ kind: "tuple", items: type.args }] : undefined;
}

function resultOfMethod(owner: Value, name: string, resolver: Resolver): Found {
  const methods = resolver.ownMember(owner, name, Meaning.any);
  return methods && each(methods, (method) => (method.kind === "symbol" ? resolver.resultOf(method) : NOTHING));
}

export function operator(name: string, operand: Value, resolver: Resolver): Found {
  const either = (owner: Value, method: string) =>
    resultOfMethod(owner, `__${method}__`, resolver) ?? resultOfMethod(owner, `__a${method}__`, resolver);
  if (name === "enter") return either(operand, "enter");
  if (name === "element") {
    const iterators = either(operand, "iter");
    const yielded = (iterator: Value) => (iterator.kind === "outside" && iterator.args?.[0]) || NOTHING;
    return iterators && each(iterators, (iterator) => either(iterator, "next") ?? yielded(iterator));
  }
  if (name !== ASSIGNED || operand.kind !== "tuple") return undefined;
  const [given = NOTHING, declared = NOTHING] = operand.items;
  const isPlainInstance = (value: Value) => value.kind === "instance" && !value.bindings?.size;
  return given.length > 0 && given.every(isPlainInstance) && declared.length > 1 ? given : declared;
}

/** What the outermost decorator of the project makes of a function, such as a command or a task. */
function decorated(target: Reference, resolver: Resolver): Values {
  const { file } = target.symbol;
  const [outermost] = resolver.project.header(target.symbol).decorators ?? [];
  if (!outermost) return NOTHING;
  const isFactory = file.code.expressions[outermost]?.[0] === Op.call;
  return each(resolver.callables(resolver.value(file, outermost)), (decorator) => {
    if (decorator.kind !== "symbol") return NOTHING;
    // Of a decorator that may be used with or without arguments, the first overload is the bare one.
    const [first] =
      isFactory || isClass(decorator.symbol) ? [] : (resolver.project.header(decorator.symbol).signatures ?? []);
    const [signature = decorator] = first ? resolver.evaluate(decorator.symbol.file, first) : [];
    if (signature.kind !== "symbol") return NOTHING;
    const bindings = new Map<LinkedSymbol, Values>();
    infer(resolver, parameterType(resolver, signature, 0), [target], bindings);
    return substitute(resolver.resultOf(signature), bindings).filter(({ kind }) => kind === "instance");
  });
}

export function missingMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  if (owner.kind !== "symbol" || !isFunction(owner.symbol)) return undefined;
  const members = each(decorated(owner, resolver), (made) => resolver.ownMember(made, name, meaning) ?? NOTHING);
  return members.length > 0 ? members : undefined;
}
