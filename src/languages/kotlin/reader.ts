// Kotlin's declarations. What stands inside their bodies is read by `bodies.ts`.
import { lineFinder } from "../../idl/lines.ts";
import { type ExpressionId, Flag, Op, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder, Reader } from "../reading/builder.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { arityOf, variableKind } from "../reading/kinds.ts";
import { uncomment } from "../reading/text.ts";
import { functionType } from "../reading/typed.ts";
import { CALL_MEMBER, CONSTRUCTOR } from "../typed.ts";
import { KotlinBodies } from "./bodies.ts";
import { parseKotlin } from "./parser.ts";
import type * as Syntax from "./syntax.ts";
import type { Token } from "./tokens.ts";

type Extent = Pick<Syntax.Declaration, "modifiers" | "signatureEnd" | "end">;

const isProperty = ({ modifiers }: Syntax.Parameter) =>
  modifiers.words.some((word) => word === "val" || word === "var");

/** `@Deprecated(level = HIDDEN)` keeps a function for compiled code alone. */
const isWithdrawn = ({ modifiers }: Syntax.Declaration) =>
  modifiers.annotations.some(({ args }) =>
    args?.some(
      ({ name, value }) =>
        name === "level" && (value?.kind === "member" || value?.kind === "name") && value.name.text === "HIDDEN",
    ),
  );

class KotlinReader extends KotlinBodies {
  /** The primary constructor's plain parameters, which only the initializers of its class see. */
  private readonly initializerLocals = new Map<ScopeDraft, [name: string, value: ExpressionId][]>();
  /** The second scope that shows the members of a scope: a companion's class, or a file's class for Java. */
  private readonly mirrors = new Map<ScopeDraft, ScopeDraft>();
  /** The bodies of `fun interface`s. */
  private readonly samOwners = new Set<ScopeDraft>();

  constructor(
    b: Builder,
    private readonly text: string,
  ) {
    super(b, lineFinder(text));
  }

  file(fileName: string): void {
    const { b } = this;
    const file = parseKotlin(this.text);
    if (file.errorAt !== undefined) b.problem = `Syntax error near line ${this.lineAt(file.errorAt)}`;
    b.openNamespace(file.packageName);
    if (file.statements.some(({ kind }) => kind === "function" || kind === "property")) this.facade(file, fileName);
    this.statements(file.statements);
    b.doc = b.symbols.find(({ definition }) => definition)?.definition?.doc;
    if (file.overflow) throw file.overflow;
  }

  /** The class through which Java calls the functions of this file. */
  private facade({ annotations }: Syntax.KotlinFile, fileName: string): void {
    const { b } = this;
    const renaming = annotations.find(
      ({ type }) => type?.kind === "named" && type.parts.at(-1)?.name.text === "JvmName",
    );
    const given = renaming?.args?.[0]?.value;
    const name =
      given?.kind === "text"
        ? String(given.parts[0])
        : fileName.replace(/^.|\.kts?$/g, (part) => (part.length > 1 ? "Kt" : part.toUpperCase()));
    const symbol = b.anonymous("class", 0);
    const namespace = b.scope;
    b.bind(name, symbol.expression);
    b.open(symbol);
    b.openMembers();
    this.mirrors.set(namespace, b.scope);
    b.close();
    b.close();
  }

  protected declaration(node: Syntax.DeclarationNode): ExpressionId {
    if (node.kind === "class") return this.class(node);
    if (node.kind === "function") return this.function(node);
    if (node.kind === "import") this.import(node);
    else if (node.kind === "property") this.property(node);
    else if (node.kind === "entry") this.entry(node);
    else {
      const symbol = this.define(node, node.name, "type");
      this.inside(symbol, node, () => {
        symbol.code.value = this.valueOf(node.type);
      });
    }
    return UNKNOWN;
  }

  private import({ parts, alias }: Syntax.ImportNode): void {
    const { b } = this;
    const [first = "", ...rest] = parts.map(({ text }) => text);
    const last = rest.pop();
    const owner = rest.reduce((outer, part) => b.member(outer, part), b.module(first));
    const imported = [last ? b.member(owner, last) : owner];
    if (alias === "*") b.wildcard(imported[0] as ExpressionId);
    else if (last) {
      imported.push(b.member(owner, `.${last}`));
      for (const [at, value] of imported.entries()) b.bindHidden(`${at ? "." : ""}${alias ?? last}`, value);
    }
    b.use(Use.imports, b.union(imported), this.lineOf(parts[0] as Token));
  }

  private define(node: Extent, name: Token, kind: DefinitionKind, more: Partial<NewDefinition> = {}): SymbolDraft {
    const { b, text } = this;
    const { first, start, words } = node.modifiers;
    const mirror = this.mirrors.get(b.scope);
    const isStatic = mirror && b.scope.kept?.kind === "type" && !words.includes("override");
    const isLocal = !b.scope.kept || (b.scope.symbol?.code.anonymous && !mirror);
    const symbol = b.define({
      name: name.text,
      kind,
      line: this.lineOf(name),
      firstLine: this.lineAt(first.comment?.start ?? first.start),
      lastLine: this.lineAt(node.end - 1),
      signature: text.slice(start, node.signatureEnd),
      doc: first.comment && uncomment(text.slice(first.comment.start, first.comment.end)),
      exported: !isLocal && !words.includes("private") && !words.includes("internal"),
      ...more,
      flags: (more.flags ?? 0) | (words.includes("private") ? Flag.private : 0) | (isStatic ? Flag.static : 0),
    });
    const isForJava = b.scope.kept?.kind === "namespace";
    if (mirror && more.bindAs !== false)
      b.bind((!isForJava && more.bindAs) || name.text, symbol.expression, undefined, mirror);
    return symbol;
  }

  private annotations({ annotations }: Syntax.Modifiers): ExpressionId[] {
    return annotations.map(({ type, args }) =>
      args ? this.b.call(this.type(type), this.arguments(args), 0) : this.type(type),
    );
  }

  private inside(
    symbol: SymbolDraft,
    node: Pick<Syntax.Declaration, "modifiers" | "typeParameters">,
    read: () => void,
  ): void {
    const { receivers } = this;
    this.b.open(symbol);
    const decorators = this.annotations(node.modifiers);
    if (decorators.length > 0) symbol.code.decorators = decorators;
    this.typeParameters(node.typeParameters);
    read();
    this.b.close();
    this.receivers = receivers;
  }

  private class(node: Syntax.ClassNode): ExpressionId {
    const { b } = this;
    const { name, keyword, modifiers } = node;
    let kind: DefinitionKind = modifiers.words.includes("enum") ? "enum" : "class";
    if (keyword === "interface" || modifiers.words.includes("annotation")) kind = "interface";
    const symbol = name ? this.define(node, name, kind) : b.anonymous("class", this.lineOf(modifiers.first));
    const companionOf = modifiers.words.includes("companion") ? b.scope : undefined;
    if (companionOf && !name) b.bind("Companion", symbol.expression);
    // What a companion inherits is also called on its class.
    if (companionOf && node.bases.length > 0) b.wildcard(symbol.expression, true);
    // A nested class does not see the `this` of the class around it.
    const { receivers } = this;
    if (b.scope.kept && (name || companionOf) && !modifiers.words.includes("inner")) this.receivers = [];
    this.inside(symbol, node, () => {
      const bases = this.bases(node, kind);
      if (!node.parameters) this.baseArguments(node, bases, []);
      this.members(name?.text, () => {
        // The primary constructor sees the nested classes and the companion.
        const [maker, locals] = this.primaryConstructor(node);
        if (node.parameters) this.baseArguments(node, bases, locals);
        if (companionOf) this.mirrors.set(b.scope, companionOf);
        this.initializerLocals.set(
          b.scope,
          locals.filter((_, at) => !isProperty(node.parameters?.[at] as Syntax.Parameter)),
        );
        this.addedMembers(node, symbol, maker);
        return node.members;
      });
    });
    this.receivers = receivers;
    return b.instance(symbol.expression);
  }

  private members(label: string | undefined, begin: () => Syntax.Node[]): void {
    const { b } = this;
    b.openMembers();
    this.receivers = [...this.receivers, { label, value: b.self(), scope: b.scope }];
    const { scope } = b;
    for (const member of begin()) {
      if (member.kind !== "block") this.visit(member);
      else this.inBlock(() => this.initializer(member, scope));
    }
    b.close();
  }

  private initializer(node: Syntax.Node | undefined, scope: ScopeDraft): ExpressionId {
    for (const [name, value] of this.initializerLocals.get(scope) ?? []) this.b.declare(name, value, true);
    return this.visit(node);
  }

  private bases(node: Syntax.ClassNode, kind: DefinitionKind): [type: ExpressionId, line: number][] {
    const { b } = this;
    if (kind === "enum") b.inherit(b.builtin("Enum"), 0);
    else if (node.bases.length === 0) b.inherit(b.builtin("Any"), 0);
    return node.bases.map(({ type }) => {
      const base = this.type(type);
      const name = type?.kind === "named" ? type.parts.at(-1)?.name : undefined;
      const line = name ? this.lineOf(name) : 0;
      b.inherit(base, line, name && Use.extends);
      return [base, line];
    });
  }

  private baseArguments(
    node: Syntax.ClassNode,
    bases: [ExpressionId, number][],
    locals: [string, ExpressionId][],
  ): void {
    const { b } = this;
    b.openBlock();
    for (const [name, value] of locals) b.declare(name, value, true);
    for (const [at, [base, line]] of bases.entries()) {
      const { args, delegate } = node.bases[at] as Syntax.Application;
      if (args) b.call(base, this.arguments(args), line, Op.construct);
      this.visit(delegate);
    }
    b.close();
  }

  private primaryConstructor({ parameters }: Syntax.ClassNode): [SymbolDraft | undefined, [string, ExpressionId][]] {
    if (!parameters) return [undefined, []];
    const maker = this.b.anonymous("function", 0);
    this.b.open(maker);
    this.parameters(parameters);
    const locals = parameters.map(({ name }): [string, ExpressionId] => [name.text, this.b.name(name.text)]);
    this.b.close();
    return [maker, locals];
  }

  /** The members that the header of a class declares, and those that the compiler adds. */
  private addedMembers(node: Syntax.ClassNode, type: SymbolDraft, maker: SymbolDraft | undefined): void {
    const { b } = this;
    const { words } = node.modifiers;
    const self = b.self();
    const add = (name: string, parameters: ExpressionId[], result: ExpressionId) => {
      const symbol = functionType(b, parameters, result);
      b.bind(name, symbol.expression);
      return symbol.code;
    };
    if (maker) b.bind(CONSTRUCTOR, maker.expression);
    for (const [at, parameter] of (node.parameters ?? []).entries()) {
      if (!isProperty(parameter)) continue;
      const symbol = this.define({ ...parameter, signatureEnd: parameter.end }, parameter.name, "field");
      const value = this.valueOf(parameter.type);
      this.inside(symbol, { ...parameter, typeParameters: [] }, () => {
        symbol.code.value = parameter.modifiers.words.includes("vararg") ? b.literal("Array", value) : value;
      });
      if (words.includes("data")) add(`component${at + 1}`, [], value);
    }
    const { parameters = [], parameterNames } = maker?.code ?? {};
    if (words.includes("data"))
      Object.assign(add("copy", [...parameters], self), { parameterNames, optional: parameters.length });
    if (node.keyword === "object" && node.name) b.bind("INSTANCE", b.instance(type.expression));
    if (words.includes("fun")) add(CONSTRUCTOR, [b.instance(type.expression)], UNKNOWN);
    if (words.includes("enum")) {
      const value = b.instance(type.expression);
      add("values", [], b.literal("Array", value));
      add("valueOf", [b.literal("String")], value);
      b.bind("entries", b.literal("List", value));
    }
    if (words.includes("fun")) this.samOwners.add(b.scope);
  }

  private entry(node: Syntax.EntryNode): void {
    const { b } = this;
    const type = b.scope.symbol?.expression ?? UNKNOWN;
    const symbol = this.define(node, node.name, "constant");
    symbol.code.value = b.instance(type);
    this.inside(symbol, node, () => {
      if (node.args) b.call(type, this.arguments(node.args), this.lineOf(node.name), Op.construct);
      if (!node.members) return;
      b.open(b.anonymous("class", 0));
      b.inherit(type, 0);
      this.members(node.name.text, () => node.members ?? []);
      b.close();
    });
  }

  private parameters(parameters: Syntax.Parameter[], mayInheritDefaults = false): void {
    const { b } = this;
    const { code } = b.scope.symbol as SymbolDraft;
    for (const parameter of parameters) {
      const { modifiers, name, type, initial } = parameter;
      if (!isProperty(parameter)) this.annotations(modifiers);
      const value = this.valueOf(type);
      const isVariadic = modifiers.words.includes("vararg");
      b.expect(this.visit(initial), value);
      if (isVariadic && parameter !== parameters.at(-1)) code.variadicAt = code.parameters?.length ?? 0;
      b.parameter(name.text, value, arityOf(isVariadic, !!initial || mayInheritDefaults));
    }
  }

  private receive(receiver: Syntax.Type, label: string | undefined): void {
    if (receiver)
      this.receivers = [...this.receivers, { label, value: this.b.parameter("this", this.valueOf(receiver)) }];
  }

  private function(node: Syntax.FunctionNode): ExpressionId {
    const { b } = this;
    const { name, receiver, body, delegation } = node;
    const owner = b.scope.kept?.kind === "type" ? b.scope.symbol : undefined;
    const overrides = node.modifiers.words.includes("override");
    const flags = (receiver ? Flag.extension : 0) | (overrides ? Flag.inheritsDefaults : 0);
    let symbol: SymbolDraft;
    if (!name) symbol = b.anonymous("function", this.lineOf(node.modifiers.first));
    else if (name.word === "constructor" && owner?.definition) {
      symbol = this.define(node, name, "constructor", {
        name: owner.definition.name,
        bindAs: !isWithdrawn(node) && CONSTRUCTOR,
      });
    } else
      symbol = this.define(node, name, owner ? "method" : "function", {
        flags,
        bindAs: !isWithdrawn(node) && receiver && `.${name.text}`,
      });
    if (flags) symbol.code.flags = (symbol.code.flags ?? 0) | flags;
    const isCalled = name?.text === "invoke" ? !receiver : !body && this.samOwners.has(b.scope);
    if (owner && isCalled) b.bind(CALL_MEMBER, symbol.expression);
    this.inside(symbol, node, () => {
      symbol.code.parameters = [];
      this.receive(receiver, name?.text);
      this.parameters(node.parameters, overrides);
      if (delegation) {
        const target = delegation.target.word === "this" ? owner?.expression : owner?.code.bases?.[0];
        b.call(target ?? UNKNOWN, this.arguments(delegation.args), this.lineOf(delegation.target), Op.construct);
      }
      if (node.result) symbol.code.value = this.valueOf(node.result);
      this.result(body);
    });
    return name ? UNKNOWN : symbol.expression;
  }

  /** Reads a body, whose value is the result if it is an expression. */
  private result(body: Syntax.Node | undefined): void {
    const value = this.visit(body);
    if (body?.kind === "block") return;
    const declared = this.b.scope.symbol?.code.value;
    if (declared) this.b.expect(value, declared);
    this.b.returns(value);
  }

  /** What a property holds, given the value after its `=` or `by`. */
  private held(node: Syntax.PropertyNode, value: ExpressionId): ExpressionId {
    const { initial } = node;
    const isLazy = initial?.kind === "call" && initial.callee.kind === "name" && initial.callee.name.text === "lazy";
    return node.isDelegated && !isLazy ? this.operatorCall(value, "getValue", [UNKNOWN, UNKNOWN]) : value;
  }

  private property(node: Syntax.PropertyNode): void {
    const { b } = this;
    const { name, receiver, modifiers } = node;
    const { scope } = b;
    if (!scope.kept || Array.isArray(name)) {
      const value = this.held(node, this.visit(node.initial));
      this.declare(node, value);
      return;
    }
    const isConstant = modifiers.words.includes("const");
    const kind = variableKind(scope.kept.kind === "type" && !isConstant, isConstant);
    const isShort = node.end - modifiers.start < 160 && this.lineAt(node.end) === this.lineOf(name);
    const extent = isShort ? { ...node, signatureEnd: node.end } : node;
    const symbol = this.define(extent, name, kind, receiver && { flags: Flag.extension, bindAs: `.${name.text}` });
    this.inside(symbol, node, () => {
      this.receive(receiver, name.text);
      const declared = this.valueOf(node.type);
      const value = this.held(
        node,
        this.inBlock(() => this.initializer(node.initial, scope)),
      );
      if (declared) b.expect(value, declared);
      if (declared || value) symbol.code.value = declared ? b.declaredOrInitial(declared, value) : value;
      for (const { parameters, body } of node.accessors) {
        b.openBlock();
        for (const local of ["field", ...parameters.map((parameter) => parameter.name.text)])
          b.declare(local, declared || value, true);
        if (parameters.length > 0) this.visit(body);
        else this.result(body);
        b.close();
      }
    });
  }
}

export const readKotlin: Reader = (b, text, fileName) => new KotlinReader(b, text).file(fileName);
