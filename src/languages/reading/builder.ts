import { hash32 } from "../../base/hash.ts";
import {
  type AnonymousKind,
  type ExpressionId,
  Flag,
  type Manifest,
  Meaning,
  meaningOfKind,
  mix,
  Op,
  type Scope,
  type ScopeKind,
  UNKNOWN,
  Use,
} from "../code.ts";
import { type Definition, FILE_KEY, type PackageFacts } from "../facts.ts";
import type { Traits } from "../traits.ts";
import { type Branch, findLocal, reachingValues, type ScopeDraft, type SymbolDraft } from "./drafts.ts";
import { Expressions } from "./expressions.ts";
import { firstParagraph, oneLine } from "./text.ts";

/** Reads a file into the builder. If it throws, what it has built so far is kept. */
export type Reader = (builder: Builder, text: string, fileName: string) => void | Promise<void>;

export interface NewDefinition extends Pick<Definition, "name" | "kind" | "line" | "signature"> {
  firstLine?: number;
  lastLine?: number;
  /** Without comment marks. Its first paragraph is kept. */
  doc?: string;
  exported?: boolean;
  flags?: number;
  /** The name to bind it to if not its own, or false for none. */
  bindAs?: string | false;
  /** The scope that it belongs to, if not the current one. */
  scope?: ScopeDraft;
}

const MOST_ARGUMENTS = 255;

/** What a language's reader writes to, in the order of the text. Every `open…` is matched by a `close`. */
export class Builder extends Expressions {
  readonly symbols: SymbolDraft[] = [];
  readonly scopes: ScopeDraft[] = [];
  /** As in `Code.uses`, with the index of a symbol in place of a definition's. */
  readonly uses: number[] = [];
  readonly stores: { owner: ExpressionId; key: string; value: ExpressionId; from: SymbolDraft | undefined }[] = [];
  doc?: string;
  problem?: string;
  package?: PackageFacts;
  manifest?: Manifest;
  /** As in `Code`. */
  readonly marks: string[] = [];
  isGenerated = false;
  /** Whether two values of one type stay apart, as two routers must. */
  keepsValuesApart = false;
  /** The long strings to keep. All others are emptied. */
  readonly wantedStrings = new Set<ExpressionId>();
  /** The scope that importers see, if not the file's. */
  exports?: ScopeDraft;
  scope: ScopeDraft;
  readonly fileScope: ScopeDraft;
  private branch: Branch = { parent: undefined, choice: undefined, open: true, exits: false };
  private offers: Map<string, ScopeDraft> | undefined;
  private readonly repeats = new Map<number, number>();

  constructor(readonly language: Traits) {
    super();
    this.scope = this.fileScope = this.keep(this.newScope(undefined), "file", "");
  }

  // Symbols

  define(given: NewDefinition): SymbolDraft {
    const { name, kind, line, scope = this.scope } = given;
    const extended = scope.kept?.kind === "extension" && scope.kept.name !== "*" ? scope.kept.name : undefined;
    const parent = scope.named?.definition;
    const owner = extended ?? parent?.qualifiedName;
    const qualifiedName = owner ? `${owner}.${name}` : name;
    const symbol = this.newSymbol(kind, this.uniqueKey(mix(hash32(qualifiedName), meaningOfKind(kind))));
    symbol.definition = {
      key: symbol.key,
      parent: parent?.key ?? FILE_KEY,
      name,
      qualifiedName,
      kind,
      line,
      firstLine: given.firstLine ?? line,
      lastLine: given.lastLine ?? line,
      signature: oneLine(given.signature),
      exported: given.exported ?? false,
    };
    if (given.doc) symbol.definition.doc = firstParagraph(given.doc);
    if (given.flags) symbol.code.flags = given.flags;
    if (given.bindAs !== false) this.bind(given.bindAs ?? name, symbol.expression, meaningOfKind(kind), scope);
    return symbol;
  }

  /** Defines a variable or field at its first assignment, and finds it again at the later ones. */
  defineOnce(given: NewDefinition): SymbolDraft {
    const scope = given.scope ?? this.scope;
    scope.variables ??= new Map();
    const symbol = scope.variables.get(given.name) ?? this.define(given);
    scope.variables.set(given.name, symbol);
    return symbol;
  }

  /** A lambda, a function type, an anonymous class or an object type. */
  anonymous(kind: AnonymousKind, line: number): SymbolDraft {
    const symbol = this.newSymbol(kind, this.uniqueKey(mix(this.scope.symbol?.key ?? 0, hash32(kind))));
    symbol.code.anonymous = [kind, symbol.key, line];
    return symbol;
  }

  /** Of the open symbol. Set its `code.value` to a value of its bound. */
  typeParameter(name: string): SymbolDraft {
    const symbol = this.anonymous("typeParameter", 0);
    const owner = this.scope.symbol?.code;
    if (owner && this.scope.symbol !== this.scope.parent?.symbol) {
      owner.typeParameters = [...(owner.typeParameters ?? []), symbol.expression];
    }
    this.bind(name, symbol.expression, Meaning.type);
    return symbol;
  }

  /** Of the open function; `value` is a value of its type. Gives what it holds, to destructure a nameless one. */
  parameter(name: string, value = UNKNOWN, arity?: "optional" | "variadic"): ExpressionId {
    const { code, index } = this.scope.symbol as SymbolDraft;
    code.parameters ??= [];
    code.parameterNames ??= [];
    const position = code.parameters.push(value) - 1;
    code.parameterNames.push(name);
    if (arity) code.optional = (code.optional ?? 0) + 1;
    if (arity === "variadic") code.flags = (code.flags ?? 0) | Flag.variadic;
    let held = value || this.add([Op.parameter, index, position]);
    if (this.isString(value)) held = this.spelled(value, this.add([Op.parameter, index, position]));
    if (arity === "variadic") this.declare(name, this.literal("Array", value), true);
    else this.declare(name, held, value !== UNKNOWN);
    return held;
  }

  /** Adds to what the open function returns. Beside a declared type, it counts only as the text of a string. */
  returns(value: ExpressionId): void {
    if (value) this.scope.symbol?.inferred.push(value);
  }

  /** Adds a base to the open type or extension. Without a `use` it makes no edge. */
  inherit(type: ExpressionId, line: number, use?: Use.extends | Use.implements): void {
    const holder = this.scope.kept?.kind === "extension" ? this.scope.kept : (this.scope.symbol as SymbolDraft).code;
    holder.bases = [...(holder.bases ?? []), type];
    if (use) this.use(use, type, line);
  }

  // Scopes

  /** The scope of a symbol's type parameters, parameters and locals. Uses inside it come from that symbol. */
  open(symbol: SymbolDraft): void {
    this.openBlock();
    this.scope.symbol = symbol;
    symbol.firstUse = this.uses.length;
    if (symbol.definition) this.scope.named = symbol;
    this.openBranch();
  }

  openBlock(): void {
    this.scope = this.newScope(this.scope);
  }

  /** The members of the open type, or of a namespace that is a definition of this file alone. */
  openMembers(): void {
    const owner = this.scope.symbol as SymbolDraft;
    const kept = this.openKept(owner.kind === "namespace" ? "namespace" : "type", String(owner.key));
    kept.owner = owner.index;
    owner.code.body = this.scope.index;
    if (owner.definition && (owner.code.flags ?? 0) & Flag.partial) kept.name = owner.definition.name;
  }

  /** A package or namespace that other files add to. `name` is its whole name. */
  openNamespace(name: string): void {
    this.openKept("namespace", name).name = name;
  }

  /** Members that are declared outside their type. `typeName` is its last name, or "*" for any type. */
  openExtension(typeName: string, type: ExpressionId): void {
    Object.assign(this.openKept("extension", typeName), { name: typeName, target: this.instance(type) });
  }

  close(): void {
    if (this.scope.symbol) this.scope.symbol.endOfUses = this.uses.length;
    while (this.branch !== this.scope.outerBranch && this.branch.parent) this.closeBranch();
    this.scope = this.scope.parent ?? this.scope;
  }

  /** A scope of exports, for languages whose modules do not show all that they bind. */
  exportScope(): ScopeDraft {
    this.exports ??= this.keep(this.newScope(undefined), "file", "exports");
    return this.exports;
  }

  /** The innermost type or extension. */
  typeScope(): ScopeDraft | undefined {
    let scope: ScopeDraft | undefined = this.scope;
    while (scope && scope.kept?.kind !== "type" && scope.kept?.kind !== "extension") scope = scope.parent;
    return scope;
  }

  // Names

  /** Gives a name to an import or a symbol. */
  bind(name: string, value: ExpressionId, meaning = Meaning.any, scope = this.scope): void {
    if (scope.kept) {
      scope.kept.names.push(name);
      scope.kept.values.push(value);
      return;
    }
    scope.locals ??= new Map();
    const assignments = [{ value, branch: this.branch, narrows: false }];
    scope.locals.set(name, { meaning, declared: undefined, assignments, namesake: scope.locals.get(name) });
  }

  /** Gives a value to the files that ask for it with `provided`. */
  offer(topic: string, name: string, value: ExpressionId): void {
    if (!value) return;
    this.offers ??= new Map();
    const scope = this.offers.get(topic) ?? this.keep(this.newScope(undefined), "offers", topic);
    this.offers.set(topic, scope);
    (scope.kept as Scope).name = topic;
    this.bind(name, value, Meaning.any, scope);
  }

  /** Binds an import that other files do not see. */
  bindHidden(name: string, value: ExpressionId): void {
    this.bind(name, value);
    if (this.scope.kept) this.scope.kept.hidden = [...(this.scope.kept.hidden ?? []), name];
  }

  /** Makes all members of a module, namespace or type visible, and with `reexport` to importers too. */
  wildcard(source: ExpressionId, reexport = false, from = this.scope): void {
    let scope = from;
    while (!scope.kept) scope = scope.parent as ScopeDraft;
    const list = reexport ? "reexports" : "wildcards";
    scope.kept[list] = [...(scope.kept[list] ?? []), source];
  }

  /** A new local. If `typed`, `value` is of its declared type and assignments do not change it. */
  declare(name: string, value: ExpressionId, typed = false, scope = this.scope): void {
    this.bind(name, value, Meaning.value, scope);
    const local = scope.locals?.get(name);
    if (local && typed) local.declared = value;
    if (!local || !scope.symbol) return;
    scope.symbol.locals ??= new Set();
    scope.symbol.locals.add(name);
  }

  /** Gives a visible local a new value; false if there is none of that name. */
  assign(name: string, value: ExpressionId): boolean {
    const local = findLocal(this.scope, name, Meaning.value | Meaning.function);
    local?.assignments.push({ value, branch: this.branch, narrows: false });
    return local !== undefined;
  }

  /** Says what a local holds until the current branch closes, as a test of its type does. */
  narrow(name: string, value: ExpressionId): void {
    findLocal(this.scope, name, Meaning.value)?.assignments.push({ value, branch: this.branch, narrows: true });
  }

  /** Code that may not run. Pass the same object for the arms of one `if` or `switch`. */
  openBranch(choice?: object): void {
    this.branch = { parent: this.branch, choice, open: true, exits: false };
  }

  /** Notes a `return` or `throw`. */
  exitBranch(): void {
    if (this.branch.parent !== this.functionBranch()) this.branch.exits = true;
  }

  /** Tells whether the branch ended in an exit. */
  closeBranch(): boolean {
    const closed = this.branch;
    if (!closed.parent) return false;
    closed.open = false;
    this.branch = closed.parent;
    return closed.exits;
  }

  name(name: string, meaning = Meaning.any): ExpressionId {
    const local = findLocal(this.scope, name, meaning);
    const held = local ? this.union(reachingValues(local, this.branch)) : UNKNOWN;
    if (held || (local && this.language.orderedLocals)) return held;
    // It may be declared or assigned further down, so `finish` settles it.
    const scope = this.language.orderedLocals ? this.outsideLocals() : this.scope;
    if (scope.index < 0) scope.index = this.scopes.push(scope) - 1;
    return this.add([Op.name, name, scope.index, meaning]);
  }

  /** The innermost scope that holds no locals and whose names are visible here. */
  private outsideLocals(): ScopeDraft {
    const hides = (kind: ScopeKind) => !this.language.implicitThis && (kind === "type" || kind === "extension");
    let scope = this.scope;
    while (!scope.kept || hides(scope.kept.kind)) scope = scope.parent as ScopeDraft;
    return scope;
  }

  /** The receiver of the current method. `typeOf(self())` is its type. */
  self(scope = this.typeScope()): ExpressionId {
    return scope ? this.add([Op.self, scope.index]) : UNKNOWN;
  }

  super(scope = this.typeScope()): ExpressionId {
    return scope ? this.add([Op.super, scope.index]) : UNKNOWN;
  }

  // Uses

  /** Records a call, at the line of the callee's name, and gives its result. Line 0 makes no edge. */
  call(callee: ExpressionId, args: ExpressionId[], line: number, op: Op.call | Op.construct = Op.call): ExpressionId {
    const call = this.add([op, callee, ...(args.length > MOST_ARGUMENTS ? args.slice(0, MOST_ARGUMENTS) : args)]);
    for (const id of args) {
      const argument = this.at(id);
      this.expect(argument[0] === Op.named ? argument[2] : id, call);
    }
    if (callee && line) this.use(Use.calls, call, line);
    return call;
  }

  /** Lets an anonymous function take its parameters' types from `context`. See `CodeSymbol.context`. */
  expect(value: ExpressionId, context: ExpressionId): void {
    const expression = this.at(value);
    if (expression[0] === Op.union) for (const arm of expression.slice(1)) this.expect(arm, context);
    const symbol = expression[0] === Op.symbol ? this.symbols[expression[1]] : undefined;
    if (symbol?.code.anonymous && symbol.code.parameters) symbol.code.context ??= context;
  }

  /** Records that a name or member is used without being called, and gives it back. */
  reference(expression: ExpressionId, line: number): ExpressionId {
    const op = this.at(expression)[0];
    if (op === Op.name || op === Op.member || op === Op.select || op === Op.symbol || op === Op.provided)
      this.use(Use.references, expression, line);
    return expression;
  }

  /** `owner[key]`, where that is never a type with its argument. */
  subscript(owner: ExpressionId, key: ExpressionId, line: number): ExpressionId {
    if (!owner || !key) return this.operator("index", owner);
    return this.observe(this.add([Op.operator, "index", owner, key]), line);
  }

  /** Notes `owner["key"] = value`, given the subscript, for the reader's observer. */
  store(subscript: ExpressionId, value: ExpressionId): void {
    const [op, owner, written] = this.at(subscript);
    const key = op === Op.index && written ? this.at(written) : undefined;
    if (key?.[0] === Op.string)
      this.stores.push({ owner: owner as ExpressionId, key: key[1], value, from: this.scope.named });
  }

  /** Offers a subscript to the reader's observer, and gives it back. */
  observe(expression: ExpressionId, line: number): ExpressionId {
    this.use(Use.observed, expression, line);
    return expression;
  }

  use(use: Use, expression: ExpressionId, line: number): void {
    if (expression) this.uses.push(use, expression, this.scope.named?.index ?? -1, line);
  }

  private functionBranch(): Branch | undefined {
    let scope = this.scope;
    while (scope.parent && scope.parent.symbol === scope.symbol) scope = scope.parent;
    return scope.parent && scope.outerBranch;
  }

  private newSymbol(kind: SymbolDraft["kind"], key: number): SymbolDraft {
    const index = this.symbols.length;
    const expression = this.add([Op.symbol, index]);
    const symbol: SymbolDraft = {
      index,
      key,
      kind,
      expression,
      definition: undefined,
      code: {},
      inferred: [],
      firstUse: 0,
      endOfUses: 0,
    };
    this.symbols.push(symbol);
    return symbol;
  }

  private newScope(parent: ScopeDraft | undefined): ScopeDraft {
    const { symbol, named } = parent ?? {};
    const outerBranch = this.branch;
    return { parent, symbol, named, kept: undefined, index: -1, locals: undefined, variables: undefined, outerBranch };
  }

  private keep(scope: ScopeDraft, kind: ScopeKind, label: string): ScopeDraft {
    scope.kept = { kind, id: this.uniqueKey(hash32(`${kind} ${label}`)), names: [], values: [] };
    scope.index = this.scopes.push(scope) - 1;
    return scope;
  }

  private openKept(kind: ScopeKind, label: string): Scope {
    this.scope = this.keep(this.newScope(this.scope), kind, label);
    return this.scope.kept as Scope;
  }

  /** Namesakes are numbered in the order of the text. */
  private uniqueKey(wanted: number): number {
    let key = wanted;
    for (let repeat = this.repeats.get(wanted) ?? 0; key === FILE_KEY || this.repeats.has(key); ) {
      key = mix(wanted, ++repeat);
      this.repeats.set(wanted, repeat);
    }
    this.repeats.set(key, 0);
    return key;
  }
}
