// The switches that describe a language. Reading and linking both consult them.

/**
 * By type (several names may share an entry), its members; under "", functions by their whole name or its last two parts.
 * "*" is every type. Operators are members too: "@element", "@index", "@await", and "()" for calling a value of the type.
 *
 * A rule is `(types of a callback's parameters) result`, either part optional, or `=type` for a property:
 *
 *     List: { get: "0", map: "(0) List<R>", size: "=int" }
 *
 *     0, 1, … last   that type argument of the receiver       self       the receiver
 *     A, B           the first and the second argument        E, F       an element of A, and of B
 *     R              what the callback returns                S          an element of R
 *     T              a value of the type that A names         G          the call's own first type argument
 *     [a,b]          a tuple                                  Name<a,b>  a type of the library
 *     Either<a,b>    any one of them                          ?          unknown
 */
export type Library = Record<string, Record<string, string>>;

export interface Traits {
  name: string;
  /** Languages of one family share their packages and namespaces. By default, the name. */
  family?: string;
  /** Whether a whole file can be called, as a template is when it is rendered. */
  isRendered?: boolean;
  /** Whether the members of the enclosing types are visible without a receiver. */
  implicitThis?: boolean;
  /** Whether a call with no receiver may mean a method all the same, of whatever `self` is at run time. */
  bareMethodCalls?: boolean;
  /** Whether a type implements an interface without naming it. */
  implicitInterfaces?: boolean;
  /** Whether a call may leave out any of its arguments. */
  looseArguments?: boolean;
  /** Whether functions of one name are separate definitions, told apart by their arguments. */
  overloads?: boolean;
  /** Whether functions that differ only in their parameters' names are different functions. */
  labelledParameters?: boolean;
  /** Whether a call may give the result of any signature that its arguments leave open, and not only the first's. */
  keepsTiedSignatures?: boolean;
  /** Whether types get members from outside their bodies: extensions and partial types. */
  extensionMembers?: boolean;
  /** Whether a local is visible only after its declaration, so that `url := url.Parse(…)` names two things. */
  orderedLocals?: boolean;
  /** Whether functions are capitalised too, so that a call of `Name` need not make a `Name`. */
  capitalFunctions?: boolean;
  /** Whether namespaces have dotted names that code spells out. With "nested", `a.b` also sees into `a`. */
  dottedNamespaces?: "flat" | "nested";
  /** The name that constructors are bound to, for the type arguments that they settle. */
  constructorName?: string;
  /** The member that is called when a value is. */
  callMember?: string;
  /** The methods behind operators, such as `{ index: "__getitem__" }`. */
  operatorMembers?: Record<string, string>;
  /** The built-in type of a string literal. */
  stringType?: string;
  /** Names that need no import. A call of any other unbound name is reported as unresolved. */
  builtins?: ReadonlySet<string>;
  /** What the standard library does with the project's types. */
  library?: Library;
  /** All that an outside type converts to, nearest first, for choosing among overloads. */
  conversions?: Record<string, string[]>;
  /** The outside types that no other outside type converts to, except as `conversions` says. */
  finalTypes?: string[];
  /** The outside types that `null` does not convert to. */
  neverNull?: string[];
  /** The outside types that cannot settle a type parameter. */
  neverInferred?: string[];
  /** Whether a type parameter fits an argument better than any base of its type does. */
  exactGenerics?: boolean;
  /** The outside types that take any value. */
  topTypes?: string[];
  /** The key under which a namespace's files meet, when it depends on the path. By default, its name. */
  namespaceKey?(path: string, name: string): string;
  /** The key under which a type meets its extensions, when they lie near it. By default, its name. */
  extensionKey?(path: string, typeName: string): string;
}

export function familyOf(language: Traits): string {
  return language.family ?? language.name;
}
