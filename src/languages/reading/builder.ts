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
import type { PackageFacts } from "../facts.ts";
import type { Traits } from "../traits.ts";
import { Branches } from "./branches.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "./drafts.ts";
import { Expressions } from "./expressions.ts";
import type { Arity } from "./kinds.ts";
import { addName, findLocal, holdsMembers, keptAround, newScope } from "./scopes.ts";
import { addParameter, Keys, newDefinition, newSymbol } from "./symbols.ts";

/** Reads a file into the builder. If it throws, what it has built so far is kept. */
export type Reader = (builder: Builder, text: string, fileName: string) => void | Promise<void>;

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
  readonly branches = new Branches();
  private readonly keys = new Keys();
  private offers: Map<string, ScopeDraft> | undefined;

  constructor(readonly language: Traits) {
    super();
    this.scope = this.fileScope = this.keptScope("file", "");
  }

  // Symbols

  define(given: NewDefinition): SymbolDraft {
    const { name, kind, scope = this.scope } = given;
    const definition = newDefinition(given, scope, this.keys);
    const symbol = this.addSymbol(kind, definition.key);
    symbol.definition = definition;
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
    const symbol = this.addSymbol(kind, this.keys.unique(mix(this.scope.symbol?.key ?? 0, hash32(kind))));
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
  parameter(name: string, value = UNKNOWN, arity?: Arity): ExpressionId {
    const { code, index } = this.scope.symbol as SymbolDraft;
    const position = addParameter(code, name, value, arity);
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

  /** What a constructor puts into a string field counts as its text. A local of that name hides the field from a bare name. */
  initializes(name: string, value: ExpressionId, isOnSelf: boolean): void {
    const maker = this.scope.symbol;
    if (!value || maker?.kind !== "constructor" || (!isOnSelf && findLocal(this.scope, name, Meaning.value))) return;
    const field = this.symbols.findLast(
      ({ kind, definition }) =>
        kind === "field" && definition?.name === name && definition.parent === maker.definition?.parent,
    );
    if (field?.code.value && this.isString(field.code.value)) field.inferred.push(value);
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
    this.branches.open();
  }

  openBlock(): void {
    this.scope = newScope(this.scope, this.branches.current);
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
    this.branches.closeUpTo(this.scope.outerBranch);
    this.scope = this.scope.parent ?? this.scope;
  }

  /** A scope of exports, for languages whose modules do not show all that they bind. */
  exportScope(): ScopeDraft {
    this.exports ??= this.keptScope("file", "exports");
    return this.exports;
  }

  /** The innermost type or extension. */
  typeScope(): ScopeDraft | undefined {
    let scope: ScopeDraft | undefined = this.scope;
    while (scope && !holdsMembers(scope)) scope = scope.parent;
    return scope;
  }

  // Names

  /** Gives a name to an import or a symbol. */
  bind(name: string, value: ExpressionId, meaning = Meaning.any, scope = this.scope): void {
    addName(scope, name, value, meaning, this.branches.current);
  }

  /** Gives a value to the files that ask for it with `provided`. */
  offer(topic: string, name: string, value: ExpressionId): void {
    if (!value) return;
    this.offers ??= new Map();
    const scope = this.offers.get(topic) ?? this.keptScope("offers", topic);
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
    const kept = keptAround(from).kept as Scope;
    const list = reexport ? "reexports" : "wildcards";
    kept[list] = [...(kept[list] ?? []), source];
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
    local?.assignments.push({ value, branch: this.branches.current, narrows: false });
    return local !== undefined;
  }

  /** Says what a local holds until the current branch closes, as a test of its type does. */
  narrow(name: string, value: ExpressionId): void {
    findLocal(this.scope, name, Meaning.value)?.assignments.push({
      value,
      branch: this.branches.current,
      narrows: true,
    });
  }

  name(name: string, meaning = Meaning.any): ExpressionId {
    const local = findLocal(this.scope, name, meaning);
    const held = local ? this.union(this.branches.reaching(local)) : UNKNOWN;
    if (held || (local && this.language.orderedLocals)) return held;
    // It may be declared or assigned further down, so `finish` settles it.
    const scope = this.language.orderedLocals ? keptAround(this.scope, !this.language.implicitThis) : this.scope;
    if (scope.index < 0) scope.index = this.scopes.push(scope) - 1;
    return this.add([Op.name, name, scope.index, meaning]);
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

  private addSymbol(kind: SymbolDraft["kind"], key: number): SymbolDraft {
    const index = this.symbols.length;
    const symbol = newSymbol(kind, key, index, this.add([Op.symbol, index]));
    this.symbols.push(symbol);
    return symbol;
  }

  private keptScope(kind: ScopeKind, label: string, parent?: ScopeDraft): ScopeDraft {
    const scope = newScope(parent, this.branches.current);
    scope.kept = { kind, id: this.keys.unique(hash32(`${kind} ${label}`)), names: [], values: [] };
    scope.index = this.scopes.push(scope) - 1;
    return scope;
  }

  private openKept(kind: ScopeKind, label: string): Scope {
    this.scope = this.keptScope(kind, label, this.scope);
    return this.scope.kept as Scope;
  }
}
