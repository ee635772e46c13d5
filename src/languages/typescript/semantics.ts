// The rules of the language that hold between files, and so wait for linking.
import { Meaning, Op } from "../code.ts";
import type { LinkedEdge } from "../facts.ts";
import type { Found, Outside, Resolver, SourceFile, Value, Values } from "../linking/model.ts";
import { parameterType } from "../linking/overloads.ts";
import { each, isClass, isFunction, NOTHING, outside, shortName } from "../linking/values.ts";
import { CONSTRUCTOR } from "../typed.ts";
import { ANY_MEMBER, DOCUMENTED, FAILED, HELD, PARAMETER, PASSED, SIGNATURES, WHOLE_EXPORT } from "./names.ts";
import { BUILTIN_METHODS, BUILTINS } from "./standard-library.ts";

const SAME_MEMBERS = new Set("Partial Required Readonly NonNullable NoInfer Pick Omit Exclude".split(" "));

export function outsideType({ name, args }: Outside, resolver: Resolver): Values | undefined {
  const [first = NOTHING, second = NOTHING] = args ?? [];
  if (SAME_MEMBERS.has(name)) return first;
  if (name === "Extract") return second.some(({ kind }) => kind === "instance") ? second : first;
  if (name === "Awaited") return resolver.operator("await", each(first, awaited));
  if (name === "InstanceType") return resolver.instances(first);
  if (name !== "ReturnType") return undefined;
  return each(resolver.callables(first), (callee) => (callee.kind === "symbol" ? resolver.resultOf(callee) : NOTHING));
}

const awaited = (value: Value): Values =>
  value.kind === "outside" && value.name === "Promise" ? (value.args?.[0] ?? NOTHING) : [value];

/** Overloads may expect different things, so they say nothing. */
function expectedBy(callee: Value, position: number, resolver: Resolver): Values {
  const isMaker = callee.kind === "symbol" && isClass(callee.symbol);
  const targets = isMaker
    ? each(resolver.resultOf(callee), (made) => resolver.ownMember(made, CONSTRUCTOR, Meaning.any) ?? NOTHING)
    : resolver.callables([callee]);
  const [target] = targets;
  if (target?.kind !== "symbol" || targets.length > 1) return NOTHING;
  const { signatures = [] } = resolver.project.header(target.symbol);
  return signatures.length > 1 ? NOTHING : parameterType(resolver, target, position);
}

function narrowed([[test] = NOTHING, before = NOTHING]: readonly Values[], holds: boolean, resolver: Resolver): Values {
  const tested = (test?.kind === "outside" && test.args?.[0]) || NOTHING;
  const classes = tested.flatMap((type) => (type.kind === "instance" ? [type.symbol] : []));
  const passes = (value: Value) =>
    resolver.lineage(value).some((base) => base.kind === "instance" && classes.includes(base.symbol));
  const kept = before.filter((value) => passes(value) === holds);
  if (kept.length > 0) return kept;
  return holds && tested.some(({ kind }) => kind !== "generic") ? tested : before;
}

export function operator(name: string, operand: Value, resolver: Resolver): Found {
  if (name === HELD) return [operand];
  if (name === DOCUMENTED) return operand.kind === "outside" && !BUILTINS.has(operand.name) ? NOTHING : [operand];
  if (name.startsWith(PARAMETER)) return expectedBy(operand, Number(name.slice(PARAMETER.length)), resolver);
  if ((name === PASSED || name === FAILED) && operand.kind === "tuple")
    return narrowed(operand.items, name === PASSED, resolver);
  if (name === SIGNATURES) return resolver.callables([operand]);
  return name === "index" && operand.kind === "instance"
    ? resolver.ownMember(operand, ANY_MEMBER, Meaning.any)
    : undefined;
}

function membersOf(owners: Values, name: string, resolver: Resolver): Found {
  const members = each(owners, (owner) => resolver.ownMember(owner, name, Meaning.any) ?? NOTHING);
  return members.length > 0 ? members : undefined;
}

function refTo(objects: Values, name: string, resolver: Resolver): Values {
  const held = resolver.read(membersOf(objects, name, resolver) ?? NOTHING);
  const isRef = held.some((value) => value.kind === "outside" && /^(\w*Ref|ref|computed)$/.test(shortName(value)));
  return isRef ? held : outside("Ref", { isValue: true, args: [held] });
}

export function missingMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  switch (owner.kind) {
    case "module": {
      const whole = resolver.ownMember(owner, WHOLE_EXPORT, Meaning.any) ?? NOTHING;
      if (name === WHOLE_EXPORT || name === "default") return [...whole, owner];
      return each(resolver.read(whole), (value) => resolver.ownMember(value, name, meaning) ?? NOTHING);
    }
    case "outside":
      if (owner.name === "Refs") return refTo(owner.args?.[0] ?? NOTHING, name, resolver);
      if (owner.isValue) return owner.name === "Record" && owner.args?.[1]?.length ? owner.args[1] : undefined;
      return name === WHOLE_EXPORT || name === "default" ? [owner] : undefined;
    case "symbol":
      if (owner.symbol.kind === "component") return membersOf(resolver.resultOf(owner), name, resolver);
      if (name === "prototype") return resolver.instances([owner]);
      if (name === "call" || name === "apply") return [owner];
      if (name !== "bind" || !isFunction(owner.symbol)) return undefined;
      return outside("Function.bind", {
        receiver: { kind: "outside", name: "Function", isValue: true, args: [[owner]] },
      });
    case "instance":
    case "record":
      return resolver.ownMember(owner, ANY_MEMBER, Meaning.any);
    default:
      return undefined;
  }
}

/** A namespace that is merged with a function is not called, and neither is a method that a built-in type lacks. */
export function reachableCallees(callees: Values): Values {
  if (callees.length < 2) return callees;
  const reachable = callees.filter((callee) =>
    callee.kind === "outside"
      ? !callee.receiver || !BUILTINS.has(callee.receiver.name) || BUILTIN_METHODS.has(shortName(callee))
      : callee.kind !== "symbol" || callee.symbol.kind !== "namespace",
  );
  return reachable.length > 0 ? reachable : callees;
}

/** A method of an object literal fills in the member of the type that the object is expected to have. */
export function literalOverrides(file: SourceFile, resolver: Resolver): LinkedEdge[] {
  return file.code.symbols.flatMap(({ definition, context }) => {
    const method = context ? file.facts.definitions[definition ?? -1] : undefined;
    if (!context || method?.kind !== "method" || file.code.expressions[context]?.[0] !== Op.member) return [];
    return resolver.evaluate(file, context).flatMap((member): LinkedEdge[] => {
      if (member.kind !== "symbol" || member.symbol.anonymous || member.symbol.name !== method.name) return [];
      const toPath = member.symbol.file.path;
      const toKey = member.symbol.key;
      return toPath === file.path && toKey === method.key
        ? []
        : [{ kind: "overrides", from: method.key, line: method.line, toPath, toKey }];
    });
  });
}
