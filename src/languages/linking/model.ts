// The linker's types. They stand together because each names the others: a value belongs to a file, a file to a language,
// and a language's hooks are given the resolver, which gives values.
import type { AnonymousKind, Code, CodeSymbol, Expression, ExpressionId, Manifest, Meaning, Scope } from "../code.ts";
import type { Definition, FileFacts, LinkedEdge } from "../facts.ts";
import type { Traits } from "../traits.ts";
import type { Memo, MemoTable, Tracker } from "./memo.ts";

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
  | { kind: "module"; path: string; language: Semantics }
  | { kind: "super"; scope: FileScope }
  | { kind: "record"; file: SourceFile; entries: ExpressionId[]; bindings?: Bindings }
  | { kind: "tuple"; items: readonly Values[] };

/** Any one of these. Empty when nothing is known. */
export type Values = readonly Value[];
/** Undefined when a name is not bound; empty when it is bound to something unknown. */
export type Found = Values | undefined;

/** Keeps those of some candidates that apply, or gives undefined so that the search goes on. */
export type Choose = (candidates: Values) => Found;

/** A type's own symbol is the key of its `this`. A Map will do. */
export interface Bindings {
  /** Zero exactly when there are none. */
  readonly size: number;
  get(parameter: LinkedSymbol): Values | undefined;
  keys(): Iterable<LinkedSymbol>;
}

/** The arguments of a call, which are evaluated only when they matter. */
export interface Arguments {
  file: SourceFile;
  ids: ExpressionId[];
}

/** A scope of some file. There is one object for each. */
export interface FileScope {
  readonly file: SourceFile;
  readonly data: Scope;
  readonly owner: LinkedSymbol | undefined;
  readonly bindings: Map<string, ExpressionId[]>;
  readonly memos: Map<string, Memo<Values>>;
}

/** Read `facts` and `code` directly only in the file that is being linked. */
export interface SourceFile {
  readonly path: string;
  readonly language: Semantics;
  readonly facts: FileFacts;
  readonly code: Code;
  readonly hash: number;
  readonly scopes: FileScope[];
  readonly results: Map<ExpressionId, Memo<Values>>;
  /** What each call names, and what it runs. */
  readonly callees: Map<Expression, Memo<Values>>;
  readonly targets: Map<Expression, Memo<Values>>;
  scope(index: number): FileScope;
  symbol(index: number): LinkedSymbol;
}

/** The only way to other files. */
export interface Project {
  readonly tracker: Tracker;
  file(path: string): SourceFile | undefined;
  isGenerated(file: SourceFile): boolean;
  manifest(path: string): Manifest | undefined;
  listed(listing: string): readonly string[];
  /** The path of the manifest that provides a package to this file. */
  packageNamed(name: string, from: SourceFile): string | undefined;
  exportsOf(path: string): FileScope | undefined;
  bound(scope: FileScope, name: string): ExpressionId[] | undefined;
  namesIn(scope: FileScope): string[];
  shape(scope: FileScope): Pick<Scope, "wildcards" | "reexports" | "offered" | "target" | "bases">;
  /** The scopes under a listing that bind a name; for SHAPE, that have bases or re-exports; for "", any name. */
  sharing(listing: string, name: string): readonly FileScope[];
  /** The types, extensions and namespaces that declare this name, in the repository of a file. */
  scopesDeclaring(name: string, near: SourceFile): FileScope[];
  header(symbol: LinkedSymbol): Omit<CodeSymbol, "value" | "forwards" | "definition" | "anonymous">;
  valueOf(symbol: LinkedSymbol): ExpressionId | undefined;
  forwardsOf(symbol: LinkedSymbol): readonly number[];
  marksOf(file: SourceFile): readonly string[];
}

export interface Resolver {
  readonly project: Project;
  readonly conventions: readonly Convention[];
  /** For results that belong to no file, scope or symbol. */
  readonly memos: Map<string, Memo<Values>>;
  remember<Key>(table: MemoTable<Key, Values>, key: Key, compute: () => Values): Values;
  /** What an expression names. A variable stays a variable. */
  evaluate(file: SourceFile, id: ExpressionId): Values;
  /** What an expression holds. */
  value(file: SourceFile, id: ExpressionId): Values;
  /** Replaces variables and getters by what they hold. */
  read(values: Values): Values;
  /** What a function returns, a class makes, or a variable holds. */
  resultOf({ symbol, bindings }: Reference): Values;
  /** From types to values of them. */
  instances(types: Values, language?: Semantics): Values;
  self(scope: FileScope): Values;
  /** What is known of a value whose type is a parameter or `this`. */
  bound(symbol: LinkedSymbol): Values;
  /** A value as each of its types, nearest first. */
  lineage(value: Value): Values;
  /** Replaces objects by the member that runs when they are called. */
  callables(values: Values, member?: string): Values;
  /** A member that the project declares. */
  ownMember(owner: Value, name: string, meaning: Meaning): Found;
  memberOrAccessor(owner: Value, name: string, file: SourceFile, meaning: Meaning): Found;
  /** A member that the language's library table knows an outside type of this value to have. */
  libraryMember(owner: Value, name: string, file: SourceFile): Found;
  /** A member of any origin, as code in `file` sees it. */
  member(owners: Values, name: string, file: SourceFile, meaning?: Meaning): Values;
  /** `file` is where the operator is written. */
  operator(name: string, operands: Values, file?: SourceFile): Values;
  index(file: SourceFile, owners: Values, ids: ExpressionId[]): Values;
}

/** A language's hooks. They learn of other files through the resolver alone, which records what they looked up. */
export interface Semantics extends Traits {
  /** What `builder.module(specifier)` means. By default, the namespace or outside name that it spells. */
  resolveModule?(specifier: string, file: SourceFile, resolver: Resolver): Values;
  /** A member that a module or namespace does not bind, such as a submodule. `place` is its path or key. */
  submodule?(place: string, name: string, resolver: Resolver): Values | undefined;
  /** What a name means that no scope binds. */
  unboundName?(
    name: string,
    file: SourceFile,
    resolver: Resolver,
    scope: FileScope,
    meaning: Meaning,
  ): Values | undefined;
  /** Those of the things that a callee names which the language's own rules let this call reach. */
  reachableCallees?(callees: Values, args: Arguments, resolver: Resolver): Values;
  /** A member that the compiler adds, asked for when the type declares none of that name. */
  missingMember?(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Values | undefined;
  /** An operator that the language defines itself, asked before any other rule. */
  operator?(name: string, operand: Value, resolver: Resolver, file: SourceFile): Values | undefined;
  /** More keys under which `project.listed` finds this file. */
  listings?(path: string, facts: FileFacts): string[];
  /** An outside type that stands for something else, as `Optional[T]` does for `T`. */
  outsideType?(type: Outside, resolver: Resolver): Values | undefined;
  /** What a parameter holds when neither a type nor a call says. */
  untypedParameter?(owner: LinkedSymbol, position: number, resolver: Resolver): Values;
  /** Edges that no use in the file spells out. */
  moreEdges?(file: SourceFile, resolver: Resolver): LinkedEdge[];
}

export type Provider = (name: string, file: SourceFile, resolver: Resolver) => Found;

/** Like a language's hooks, these learn of other files through the resolver alone. */
export interface Convention {
  /** By family: what a framework's base classes and collections add. The language's own are asked first. */
  adds?: Record<string, Pick<Semantics, "library" | "missingMember">>;
  /** By topic, what `builder.provided` means. The first answer counts, and without one, what files offer. */
  provides?: Record<string, Provider>;
  /** What a name means that no scope binds. */
  unboundName?: Provider;
  /** More keys under which `project.listed` finds this file. */
  listings?(path: string, facts: FileFacts): string[];
}
