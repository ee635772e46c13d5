// The form that every language is read into. Local variables are already replaced by what they hold.

/** An index into `Code.expressions`. */
export type ExpressionId = number;
export const UNKNOWN: ExpressionId = 0;

/** The name of an argument that goes to the last parameter, as a trailing lambda does. */
export const LAST_ARGUMENT = "{}";

export enum Op {
  unknown,
  name,
  member,
  call,
  construct,
  symbol,
  module,
  builtin,
  instance,
  typeOf,
  index,
  operator,
  union,
  tuple,
  record,
  named,
  string,
  template,
  self,
  super,
  parameter,
  select,
  provided,
}

/** What a name may stand for where it is written. A bit mask. */
export enum Meaning {
  value = 1,
  function = 2,
  type = 4,
  any = 7,
}

/** An expression names only expressions that come before it. Types are expressions too. */
export type Expression =
  | [Op.unknown]
  | [Op.name, name: string, scope: number, meaning: Meaning]
  | [Op.member, name: string, owner: ExpressionId, meaning: Meaning]
  | [Op.call | Op.construct, callee: ExpressionId, ...args: ExpressionId[]]
  | [Op.symbol, symbol: number]
  | [Op.module, specifier: string]
  /** A type of the language itself. */
  | [Op.builtin, name: string]
  /** From a type to a value of it, and back. Resolving ignores `spelled`, which says what a string is made of. */
  | [Op.instance | Op.typeOf, operand: ExpressionId]
  | [Op.instance, operand: ExpressionId, spelled: ExpressionId]
  /** Type arguments on a type or a function; a subscript on anything else. */
  | [Op.index, owner: ExpressionId, ...args: ExpressionId[]]
  /** "element" of a loop, "await", a position in a tuple such as "0", or a name of the language's own. */
  | [Op.operator, name: string, operand: ExpressionId]
  /** Resolving ignores `spelled`: the key of an "index", or the joined parts of a "sum", which is its operand. */
  | [Op.operator, name: "index" | "sum", operand: ExpressionId, spelled: ExpressionId]
  /** A record holds `named` entries; any other entry is spread into it. A template's parts are joined as text. */
  | [Op.union | Op.tuple | Op.record | Op.template, ...items: ExpressionId[]]
  /** A keyword argument or a record's entry. The name of a spread argument is "*". */
  | [Op.named, name: string, value: ExpressionId]
  | [Op.string, text: string]
  | [Op.self | Op.super, scope: number]
  /**
   * A name or member that may also mean an extension function, which is bound to "." and its name, or a member of an
   * implicit receiver (the innermost comes first).
   */
  | [Op.select, plain: ExpressionId, extensions: ExpressionId, ...receivers: ExpressionId[]]
  /** A parameter without a type, which the call that its function is passed to may settle. -1 is its receiver. */
  | [Op.parameter, symbol: number, position: number]
  /** What a convention, or another file, gives this name. See `linking/conventions.ts`. */
  | [Op.provided, name: string, topic: string];

export enum Flag {
  static = 1,
  /** Read like a field, though defined like a method. */
  getter = 2,
  /** Its last parameter takes any number of arguments, and `parameters` holds the type of one. */
  variadic = 4,
  /** One of several parts of a type. */
  partial = 8,
  /** It overrides nothing and nothing overrides it. */
  private = 16,
  /** Its first parameter is the receiver that it is called on. */
  extension = 1024,
  /** It implements a method of an interface, and is called only through that. */
  explicit = 2048,
  /** Which of its arguments may be left out is said by the method that it overrides. */
  inheritsDefaults = 4096,
}

export type AnonymousKind = "function" | "class" | "typeParameter";

/** A definition, or a function, type or type parameter that has none. */
export interface CodeSymbol {
  /** An index into `FileFacts.definitions`. */
  definition?: number;
  anonymous?: [kind: AnonymousKind, key: number, line: number];
  flags?: number;
  /** What a variable holds or a function returns; a value of an alias's type, or of a type parameter's bound. */
  value?: ExpressionId;
  /** A value of each parameter's type, without the receiver. */
  parameters?: ExpressionId[];
  parameterNames?: string[];
  /** How many of the parameters may be left out. */
  optional?: number;
  /** The position of the variadic parameter, if it is not the last. */
  variadicAt?: number;
  typeParameters?: ExpressionId[];
  /** The type that a type parameter stands for when none is given. */
  fallback?: ExpressionId;
  /** Overloads that share this one definition. */
  signatures?: ExpressionId[];
  bases?: ExpressionId[];
  /** Decorators, annotations and attributes. */
  decorators?: ExpressionId[];
  /** The scope of a type's or a namespace's members. */
  body?: number;
  /** The call that an anonymous function is passed to, or a value of the type that it is declared to have. */
  context?: ExpressionId;
  /** Where a function passes parameters on. Three numbers each: a call or subscript, its argument, a mask of positions. */
  forwards?: number[];
}

/** An `extension` adds members to a type that is declared elsewhere. `offers` holds what a file offers under a topic. */
export type ScopeKind = "file" | "namespace" | "type" | "extension" | "offers";

export interface Scope {
  kind: ScopeKind;
  /** Stays the same while other code is added or moved. */
  id: number;
  parent?: number;
  /** The symbol whose body this is. */
  owner?: number;
  /** For a namespace that spans files, its whole name. For an extension, the last name of its type, or "*". */
  name?: string;
  /** A value of the type that an extension extends, and the types that it makes it implement. */
  target?: ExpressionId;
  bases?: ExpressionId[];
  /** Two lists of one length. A name may be bound several times. */
  names: string[];
  values: ExpressionId[];
  /** Names that only this file sees. */
  hidden?: string[];
  /** Modules, namespaces and types whose members are all visible here; those in `reexports` from outside too. */
  wildcards?: ExpressionId[];
  reexports?: ExpressionId[];
  /** If set, a wildcard import of this scope gives only these names. */
  offered?: string[];
}

export enum Use {
  calls,
  imports,
  extends,
  implements,
  references,
  /** It makes no edge, and is kept for the linker's observer. */
  observed,
}

export interface Code {
  expressions: Expression[];
  symbols: CodeSymbol[];
  /** The first is the file's own. */
  scopes: Scope[];
  /** The scope that importers see, if it is not the first. */
  exports?: number;
  /** Four numbers each: the Use, its expression, the index of the definition around it or -1, and its line. */
  uses: number[];
  /** What the reader's observer noted about the whole file. */
  marks?: string[];
  /** A generator wrote it. */
  isGenerated?: boolean;
}

export interface Manifest {
  /** The names under which other packages depend on this one. */
  provides: string[];
  dependencies: { name: string; line: number }[];
  /** Whatever the language needs to resolve imports. It holds no line numbers. */
  settings?: unknown;
}

/** Where the operands of an expression start; they run to its end, except in a member. */
export function operandRange(expression: Expression): [first: number, end: number] {
  switch (expression[0]) {
    case Op.member:
    case Op.named:
      return [2, 3];
    case Op.operator:
      return [2, expression.length];
    case Op.call:
    case Op.construct:
    case Op.instance:
    case Op.typeOf:
    case Op.index:
    case Op.union:
    case Op.tuple:
    case Op.record:
    case Op.template:
    case Op.select:
      return [1, expression.length];
    default:
      return [0, 0];
  }
}

export function meaningOfKind(kind: string): Meaning {
  switch (kind) {
    case "function":
    case "method":
    case "constructor":
    case "macro":
    case "component":
      return Meaning.function;
    case "interface":
    case "trait":
    case "type":
    case "typeParameter":
      return Meaning.type;
    case "class":
    case "struct":
    case "enum":
    case "namespace":
      return Meaning.type | Meaning.value;
    default:
      return Meaning.value;
  }
}

/** Combines two hashes; the order matters. */
export function mix(first: number, second: number): number {
  const value = Math.imul(Math.imul(first ^ (first >>> 15), 0x85ebca6b) + second + 0x9e3779b9, 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}
