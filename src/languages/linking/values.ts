// What an expression may stand for.
import { type AnonymousKind, type ExpressionId, Meaning, meaningOfKind } from "../code.ts";
import type { Definition } from "../facts.ts";
import type { Bindings } from "./bindings.ts";
import type { Memo } from "./memo.ts";
import type { FileScope, SourceFile } from "./project.ts";

/** A symbol of some file. There is one object for each, and `Project` reads the rest of it. */
export interface LinkedSymbol {
  file: SourceFile;
  index: number;
  key: number;
  name: string;
  kind: Definition["kind"] | AnonymousKind;
  flags: number;
  body: number | undefined;
  anonymous: boolean;
  /** Results about it, by question. */
  memos: Map<string, Memo<Values>>;
}

/** A definition itself: a function, a type or a variable that has not been read yet. */
export interface Reference {
  kind: "symbol";
  symbol: LinkedSymbol;
  bindings?: Bindings;
  /** Those that are written after its name. */
  typeArguments?: readonly Values[];
  /** The value that it was found on. */
  receiver?: Value;
  /** For an extension function, what its first parameter receives. */
  extended?: Values;
  /** A field that is called as a method, or a method that is read as a property. */
  accessor?: boolean;
}

export interface Instance {
  kind: "instance";
  symbol: LinkedSymbol;
  bindings?: Bindings;
}

/** A value whose type is a type parameter, or the `this` of the type `symbol`. With `isType`, that type itself. */
export interface Generic {
  kind: "generic";
  symbol: LinkedSymbol;
  isType?: boolean;
}

/** Something of a library or of the language. */
export interface Outside {
  kind: "outside";
  /** As it was reached, such as "grpc.insecure_channel" or "demo_pb2_grpc.CartServiceStub". */
  name: string;
  /** Whether it is a value of the type, or the result of the function, that `name` names. */
  isValue?: boolean;
  /** Values of its type arguments. */
  args?: readonly Values[];
  /** The value that it is a member of. */
  receiver?: Outside;
  /** It came from outside, but may be the project's own: a result of unknown type, an unbound name. */
  vague?: boolean;
}

export interface Namespace {
  kind: "namespace";
  key: string;
  /** The file from which it is seen. */
  viewer: SourceFile;
}

export type Value =
  | Reference
  | Instance
  | Generic
  | Outside
  | Namespace
  /** `path` is a file, or a folder that only has submodules. */
  | { kind: "module"; path: string; language: SourceFile["language"] }
  | { kind: "super"; scope: FileScope }
  | { kind: "record"; file: SourceFile; entries: ExpressionId[]; bindings?: Bindings }
  | { kind: "tuple"; items: readonly Values[] };

/** Any one of these. Empty when nothing is known. */
export type Values = readonly Value[];
export const NOTHING: Values = [];

const WIDEST_UNION = 48;
/** Assertion libraries give one name over a hundred. */
const MOST_OVERLOADS = 160;

/** Maps each value to values, and joins them without repeats. */
export function each<T>(items: readonly T[], map: (item: T) => Values): Values {
  if (items.length === 1) return map(items[0] as T);
  const joined: Value[] = [];
  for (const item of items) {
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
export const isVariable = ({ kind }: LinkedSymbol): boolean => meaningOfKind(kind) === Meaning.value;
/** A type that has members of its own, unlike an alias or a type parameter. */
export const isClass = ({ kind, body }: LinkedSymbol): boolean =>
  kind === "type"
    ? body !== undefined
    : kind !== "namespace" && kind !== "typeParameter" && !!(meaningOfKind(kind) & Meaning.type);

export function withMeaning(values: Values, meaning: Meaning): Values {
  if (meaning === Meaning.any) return values;
  return values.filter((value) => value.kind !== "symbol" || meaningOfKind(value.symbol.kind) & meaning);
}
