// Makes, joins and tells apart the values of model.ts.
import { Meaning, meaningOfKind } from "../code.ts";
import type { LinkedSymbol, Outside, Reference, Resolver, Semantics, Value, Values } from "./model.ts";

export const NOTHING: Values = [];

const WIDEST_UNION = 48;
/** Assertion libraries give one name over a hundred. A call of a name that has more stays unresolved. */
export const MOST_OVERLOADS = 160;

/** Maps each value to values, and joins them without repeats. */
export function each<T>(items: readonly T[], map: (item: T) => Values): Values {
  if (items.length === 1) return map(items[0] as T);
  const joined: Value[] = [];
  for (const item of items) {
    if (joined.length >= MOST_OVERLOADS) break;
    for (const value of map(item)) {
      const most = value.kind === "symbol" && value.symbol.file.language.overloads ? MOST_OVERLOADS : WIDEST_UNION;
      if (joined.length < most && !joined.some((other) => same(value, other))) joined.push(value);
    }
  }
  return joined;
}

function same(first: Value, second: Value): boolean {
  if (first.kind === "outside") {
    if (second.kind !== "outside" || first.name !== second.name || first.isValue !== second.isValue) return false;
    return first.args !== undefined || second.args === undefined;
  }
  if (first.kind === "module") return second.kind === "module" && first.path === second.path;
  if (first.kind === "namespace") return second.kind === "namespace" && first.key === second.key;
  return "symbol" in first && "symbol" in second && first.kind === second.kind && first.symbol === second.symbol;
}

export function outside(name: string, more?: Partial<Outside>): Values {
  return [{ kind: "outside", name, ...more }];
}

/** Where `Task` and `Task<T>` are two types, the second is bound to "Task`1". */
export const withoutArity = (name: string): string => (name.includes("`") ? name.replace(/`\d+$/, "") : name);

export function shortName({ name }: Outside): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

export const isFunction = ({ kind }: LinkedSymbol): boolean => meaningOfKind(kind) === Meaning.function;
export const isFunctionReference = (value: Value): value is Reference =>
  value.kind === "symbol" && isFunction(value.symbol);
export const isVariable = ({ kind }: LinkedSymbol): boolean => meaningOfKind(kind) === Meaning.value;
/** A type that has members of its own, unlike an alias or a type parameter. */
export function isClass({ kind, body }: LinkedSymbol): boolean {
  if (kind === "type") return body !== undefined;
  return kind !== "namespace" && kind !== "typeParameter" && !!(meaningOfKind(kind) & Meaning.type);
}

/** `name` comes from the code, where it may well be "constructor" or "toString". */
export function conversionsOf(name: string, { conversions }: Semantics): string[] | undefined {
  return conversions && Object.hasOwn(conversions, name) ? conversions[name] : undefined;
}

export function isPrimitive(type: Value | undefined, { neverNull }: Semantics): boolean {
  return type?.kind === "outside" && !!neverNull?.includes(type.name);
}

export function parameterCount({ project }: Resolver, symbol: LinkedSymbol): number {
  return project.header(symbol).parameters?.length ?? 0;
}

export function withMeaning(values: Values, meaning: Meaning): Values {
  if (meaning === Meaning.any) return values;
  return values.filter((value) => value.kind !== "symbol" || meaningOfKind(value.symbol.kind) & meaning);
}
