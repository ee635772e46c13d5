import type { Meaning } from "./code.ts";
import type { FileFacts, LinkedEdge } from "./facts.ts";
import type { Library } from "./linking/library.ts";
import type { Arguments } from "./linking/overloads.ts";
import type { SourceFile } from "./linking/project.ts";
import type { Resolver } from "./linking/resolver.ts";
import type { LinkedSymbol, Outside, Value, Values } from "./linking/values.ts";
import type { Builder } from "./reading/builder.ts";

/** Reads a file into the builder. If it throws, what it has built so far is kept. */
export type Reader = (builder: Builder, text: string, fileName: string) => void | Promise<void>;

/** Hooks learn of other files through the resolver alone, which records what they looked up. */
export interface Language {
  name: string;
  /** Languages of one family share their packages and namespaces. By default, the name. */
  family?: string;
  /** The longest that fits counts: ".blade.php" before ".php". */
  extensions: string[];
  /** Languages that share its extensions. The first that `recognises` a text reads it. */
  dialects?: Language[];
  recognises?(text: string, fileName: string): boolean;
  /** Whether a whole file can be called, as a template is when it is rendered. */
  isRendered?: boolean;
  /** The base names of its manifests. */
  manifests?: RegExp;
  /** Imports the reader of this source file or manifest, so that no parser loads before it is needed. */
  reader(fileName: string): Promise<Reader>;

  /** Whether the members of the enclosing types are visible without a receiver. */
  implicitThis?: boolean;
  /** Whether a call with no receiver may mean a method all the same, of whatever `self` is at run time. */
  bareMethodCalls?: boolean;
  /** Whether a type implements an interface without naming it. */
  implicitInterfaces?: boolean;
  /** Whether functions of one name are separate definitions, told apart by their arguments. */
  overloads?: boolean;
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

  /** What `builder.module(specifier)` means. By default, the namespace or outside name that it spells. */
  resolveModule?(specifier: string, file: SourceFile, resolver: Resolver): Values;
  /** A member that a module or namespace does not bind, such as a submodule. `place` is its path or key. */
  submodule?(place: string, name: string, resolver: Resolver): Values | undefined;
  /** The key under which a namespace's files meet, when it depends on the path. By default, its name. */
  namespaceKey?(path: string, name: string): string;
  /** The key under which a type meets its extensions, when they lie near it. By default, its name. */
  extensionKey?(path: string, typeName: string): string;
  /** What a name means that no scope binds. */
  unboundName?(name: string, file: SourceFile, resolver: Resolver): Values | undefined;
  /** Those of the things that a callee names which the language's own rules let this call reach. */
  reachableCallees?(callees: Values, args: Arguments, resolver: Resolver): Values;
  /** A member that the compiler adds, asked for when the type declares none of that name. */
  missingMember?(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Values | undefined;
  /** An operator that the language defines itself, asked before any other rule. */
  operator?(name: string, operand: Value, resolver: Resolver): Values | undefined;
  /** More keys under which `project.listed` finds this file. */
  listings?(path: string, facts: FileFacts): string[];
  /** An outside type that stands for something else, as `Optional[T]` does for `T`. */
  outsideType?(type: Outside, resolver: Resolver): Values | undefined;
  /** What a parameter holds when neither a type nor a call says. */
  untypedParameter?(owner: LinkedSymbol, position: number, resolver: Resolver): Values;
  /** Edges that no use in the file spells out. */
  moreEdges?(file: SourceFile, resolver: Resolver): LinkedEdge[];
}

export function familyOf(language: Language): string {
  return language.family ?? language.name;
}
