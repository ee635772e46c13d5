// C#'s declarations. What stands inside their bodies is read by `expressions.ts` and `statements.ts`.

import { type ExpressionId, Flag, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { blanking } from "../reading/masks.ts";
import { type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { defineNode, functionType } from "../reading/typed.ts";
import { CONSTRUCTOR } from "../typed.ts";
import { CSharpExpressions } from "./expressions.ts";
import { GLOBAL_USINGS, INDEXER } from "./names.ts";
import { firstArmsOnly, plainDoc } from "./text.ts";
import { nameOf, readType, readTypeParameters, withArity } from "./types.ts";

const TYPE_KINDS: Record<string, DefinitionKind> = {
  class_declaration: "class",
  record_declaration: "class",
  struct_declaration: "struct",
  interface_declaration: "interface",
  enum_declaration: "enum",
};

const modifiersOf = (node: SyntaxNode) => node.childrenOf("modifier").map(({ text }) => text);
const typeParameterCount = (node: SyntaxNode) => node.child("type_parameter_list")?.children.length;

class CSharpReader extends CSharpExpressions {
  private namespace: { name: string; scope: ScopeDraft } | undefined;
  private readonly localFunctions = new Map<SyntaxNode, SymbolDraft>();
  /** The receiver of the `extension` block that is being read. */
  private extension: SyntaxNode | undefined;

  file(root: SyntaxNode): void {
    const { b } = this;
    this.openNamespace("");
    const statements = root.childrenOf("global_statement").flatMap(({ children }) => children);
    for (const child of root.children) if (child.type !== "global_statement") this.visit(child);
    b.openBlock();
    this.hoist(statements);
    for (const statement of statements) this.visit(statement);
    b.doc = b.symbols.find(({ definition }) => definition)?.definition?.doc;
  }

  protected hoist(statements: SyntaxNode[]): void {
    for (const node of statements) {
      const name = node.type === "local_function_statement" && node.field("name");
      if (name) this.localFunctions.set(node, this.define(node, name, "function", node.field("body")));
    }
  }

  protected declaration(node: SyntaxNode): boolean {
    const kind = TYPE_KINDS[node.type];
    if (kind) this.type(node, kind);
    else if (node.type === "using_directive") this.using(node);
    else if (node.type === "attribute") this.attribute(node);
    else if (node.type.endsWith("namespace_declaration")) this.namespaceDeclaration(node);
    else if (node.type.endsWith("field_declaration")) this.fields(node);
    else if (node.type === "delegate_declaration") this.delegate(node);
    else if (node.type === "extension_declaration") {
      this.extension = node;
      this.visitChildren(node.child("extension_body"));
      this.extension = undefined;
    } else if (/^(property|event|enum_member)_declaration$/.test(node.type)) this.property(node);
    else if (
      /^(method|constructor|destructor|indexer|(conversion_)?operator)_declaration$|^local_function/.test(node.type)
    ) {
      this.method(node);
    } else return false;
    return true;
  }

  private openNamespace(name: string): void {
    this.b.openNamespace(name);
    this.namespace = { name, scope: this.b.scope };
  }

  private namespaceDeclaration(node: SyntaxNode): void {
    const outer = this.namespace;
    const body = node.field("body");
    this.openNamespace([outer?.name, node.field("name")?.text.replace(/[\s@]/g, "")].filter(Boolean).join("."));
    if (!body) return;
    this.visitChildren(body);
    this.b.close();
    this.namespace = outer;
  }

  private using(node: SyntaxNode): void {
    const { b } = this;
    const alias = node.field("name");
    const target = node.children.at(-1);
    if (!target) return;
    const isGlobal = node.tokens.includes("global");
    const isType = alias || node.tokens.includes("static");
    // Usings do not see each other, but those inside a namespace may start from it or from one around it.
    const around = this.namespace?.name ? this.namespace.name.split(".") : [];
    const parts = target.text.replace(/global::|[\s@]/g, "").split(".");
    const namespaces = () => ["", ...around].map((_, at) => b.module([...around.slice(0, at), ...parts].join(".")));
    const isWhole = around.length === 0 && /^[\w.]+$/.test(target.text) && target.type !== "predefined_type";
    const type = () =>
      isWhole ? parts.reduce((owner, part) => b.member(owner, part), b.module("")) : readType(b, target);
    const imported = isType ? type() : b.union(namespaces());
    if (isType) b.use(Use.imports, imported, node.line);
    if (isGlobal) b.openNamespace(GLOBAL_USINGS);
    if (!alias) b.wildcard(imported, isGlobal);
    else if (isGlobal) b.bind(nameOf(alias), imported);
    else b.bindHidden(nameOf(alias), imported);
    if (isGlobal) b.close();
  }

  private attribute(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const name = node.field("name");
    if (name?.type === "identifier") b.reference(b.name(`${nameOf(name)}Attribute`, Meaning.type), name.line);
    const type = readType(b, name);
    return node.child("attribute_argument_list") ? this.call(type, node, 0) : type;
  }

  private define(
    node: SyntaxNode,
    name: SyntaxNode,
    kind: DefinitionKind,
    end?: SyntaxNode,
    more: Partial<NewDefinition> = {},
  ): SymbolDraft {
    const { b } = this;
    const modifiers = modifiersOf(node);
    const has = (...words: string[]) => words.some((word) => modifiers.includes(word));
    const container = b.scope.kept?.kind === "type" ? b.scope.symbol?.kind : undefined;
    const isOpen = container === "interface" || container === "enum";
    const isExplicit = !!node.child("explicit_interface_specifier");
    const isPrivate =
      container && !isExplicit && !has("public", "protected", "internal", "partial") && (!isOpen || has("private"));
    const flags =
      (more.flags ?? 0) |
      (isPrivate ? Flag.private : 0) |
      (isExplicit ? Flag.explicit : 0) |
      (has("static", "const") && !has("abstract", "virtual") ? Flag.static : 0);
    return defineNode(b, node, name, kind, {
      name: nameOf(name),
      signature: node.textBefore(end, node.childrenOf("attribute_list").at(-1)?.end),
      doc: plainDoc(node.doc),
      exported: has("public", "protected") || (isOpen && !isPrivate),
      ...more,
      flags,
    });
  }

  private openAnnotated(symbol: SymbolDraft, node: SyntaxNode): void {
    this.b.open(symbol);
    const attributes = node.childrenOf("attribute_list").flatMap((list) => list.childrenOf("attribute"));
    if (attributes.length > 0) symbol.code.decorators = attributes.map((attribute) => this.attribute(attribute));
    readTypeParameters(this.b, node);
  }

  private type(node: SyntaxNode, kind: DefinitionKind): void {
    const { b } = this;
    const name = node.field("name");
    const body = node.field("body");
    const parameters = node.child("parameter_list");
    if (!name) return;
    const flags = modifiersOf(node).includes("partial") ? Flag.partial : 0;
    const bindAs = withArity(nameOf(name), typeParameterCount(node));
    const symbol = this.define(node, name, node.tokens.includes("struct") ? "struct" : kind, body, { flags, bindAs });
    this.openAnnotated(symbol, node);
    const maker = parameters && this.primaryConstructor(node, parameters);
    const bases = kind === "enum" ? [] : (node.child("base_list")?.children ?? []);
    for (const base of bases.filter(({ type }) => type !== "argument_list")) {
      const type = readType(b, base.field("type") && base.type.startsWith("primary") ? base.field("type") : base);
      b.inherit(type, base.line, Use.extends);
      const holder = [base, base.parent].find((other) => other?.child("argument_list"));
      if (holder && base === bases[0]) this.call(type, holder, base.line, Op.construct);
    }
    if (!symbol.code.bases) b.inherit(b.builtin(kind === "enum" ? "Enum" : "object"), 0);
    b.openMembers();
    if (maker) b.bind(CONSTRUCTOR, maker.expression);
    if (symbol.kind === "struct") b.bind(CONSTRUCTOR, functionType(b, [], UNKNOWN).expression);
    for (const [at, part] of (node.type === "record_declaration"
      ? (parameters?.childrenOf("parameter") ?? [])
      : []
    ).entries()) {
      const partName = part.field("name");
      const value = maker?.code.parameters?.[at] ?? UNKNOWN;
      if (partName) defineNode(b, part, partName, "field", { signature: part.text, exported: true }).code.value = value;
      b.bind(`Item${at + 1}`, value);
    }
    this.visitChildren(body);
    b.close();
    b.close();
  }

  /** A class sees its parameters everywhere, unless a member has the same name. */
  private primaryConstructor(node: SyntaxNode, parameters: SyntaxNode): SymbolDraft {
    const { b } = this;
    const maker = b.anonymous("function", 0);
    b.open(maker);
    this.parameters(parameters);
    const locals = (maker.code.parameterNames ?? []).map((name) => [name, b.name(name)] as const);
    b.close();
    const members = node
      .field("body")
      ?.children.flatMap((member) => member.child("variable_declaration")?.children ?? member);
    const taken = new Set(members?.map((member) => nameOf(member.field("name"))));
    for (const [name, value] of node.type === "record_declaration" ? [] : locals)
      if (!taken.has(name)) b.declare(name, value, true);
    return maker;
  }

  private delegate(node: SyntaxNode): void {
    const { b } = this;
    const name = node.field("name");
    if (!name) return;
    const symbol = this.define(node, name, "type", undefined, {
      bindAs: withArity(nameOf(name), typeParameterCount(node)),
    });
    this.openAnnotated(symbol, node);
    const signature = functionType(b, [], this.valueOf(node.field("type")));
    b.open(signature);
    this.parameters(node.field("parameters"));
    b.close();
    symbol.code.value = signature.expression;
    b.close();
  }

  private defineMethod(node: SyntaxNode, isExtension: boolean): SymbolDraft {
    const { b } = this;
    const name = node.field("name");
    const parameters = node.field("parameters") ?? node;
    const end = node.child("constructor_initializer", "block", "arrow_expression_clause", "accessor_list");
    const modifiers = modifiersOf(node);
    if (node.type === "constructor_declaration" && name) {
      return this.define(node, name, "constructor", end, { bindAs: !modifiers.includes("static") && CONSTRUCTOR });
    }
    if (node.type === "indexer_declaration") return this.define(node, parameters, "method", end, { name: INDEXER });
    if (!name || node.type === "destructor_declaration") {
      const spelled = /(?:operator\b|~).*/s.exec(
        node.textBefore(parameters, node.childrenOf("attribute_list").at(-1)?.end),
      );
      return this.define(node, parameters, "method", end, { name: spelled?.[0].trim() ?? "operator", bindAs: false });
    }
    const symbol = this.define(node, name, b.scope.kept ? "method" : "function", end, {
      flags: isExtension ? Flag.extension : 0,
    });
    // It is found through its namespace, or through `using static` of its class.
    for (const scope of isExtension ? [this.namespace?.scope, b.scope] : [])
      b.bind(`.${nameOf(name)}`, symbol.expression, undefined, scope);
    return symbol;
  }

  private method(node: SyntaxNode): void {
    const { b } = this;
    const parameters = node.field("parameters");
    const block = b.scope.kept && !modifiersOf(node).includes("static") ? this.extension : undefined;
    const isExtension = !!block || modifiersOf(parameters?.children[0] ?? node).includes("this");
    const symbol = this.localFunctions.get(node) ?? this.defineMethod(node, isExtension);
    const owner = b.scope.symbol;
    this.openAnnotated(symbol, node);
    if (block) this.receiver(block);
    symbol.code.value = this.valueOf(node.field("returns") ?? node.field("type"));
    this.parameters(parameters);
    const initializer = node.child("constructor_initializer");
    if (initializer) {
      const target = initializer.tokens.includes("this") ? owner?.expression : owner?.code.bases?.[0];
      this.call(target ?? UNKNOWN, initializer, (initializer.children[0] ?? initializer).line, Op.construct);
    }
    this.bodies(node, symbol.code.value);
    b.close();
  }

  private receiver(block: SyntaxNode): void {
    const receiver = block.child("receiver_parameter");
    readTypeParameters(this.b, block);
    this.b.parameter(nameOf(receiver?.field("name")), this.valueOf(receiver?.field("type")));
  }

  private bodies(node: SyntaxNode, value: ExpressionId): void {
    for (const body of node.childrenOf("block", "arrow_expression_clause", "preproc_if")) this.visit(body);
    for (const accessor of node.field("accessors")?.children ?? []) {
      this.inBlock(() => {
        this.b.declare("value", value, true);
        this.visit(accessor.field("body"));
      });
    }
  }

  private property(node: SyntaxNode): void {
    const { b } = this;
    const name = node.field("name");
    const initial = node.field("value");
    if (!name) return;
    const isMember = node.type === "enum_member_declaration";
    const type = b.scope.symbol?.expression ?? UNKNOWN;
    const isShort = node.end - name.start < 80 && node.lastLine === name.line;
    const symbol = this.define(
      node,
      name,
      isMember ? "constant" : "field",
      isShort ? undefined : (node.field("accessors") ?? initial),
    );
    this.openAnnotated(symbol, node);
    if (this.extension) this.receiver(this.extension);
    symbol.code.value = isMember ? b.instance(type) : this.valueOf(node.field("type"));
    this.bodies(node, symbol.code.value);
    const value = initial?.type === "arrow_expression_clause" ? UNKNOWN : this.visit(initial, symbol.code.value);
    // `= ""` and `= null!` only quiet the compiler.
    if (/"[^"]/.test(initial?.text ?? "")) b.returns(value);
    b.close();
  }

  private fields(node: SyntaxNode): void {
    const { b } = this;
    const list = node.child("variable_declaration");
    const modifiers = modifiersOf(node);
    const declarators = list?.childrenOf("variable_declarator") ?? [];
    for (const {
      children: [name, initial],
    } of declarators) {
      if (!name) continue;
      const isShort = node.end - (list?.start ?? 0) < 140 && node.lastLine === name.line;
      const end = isShort ? undefined : (declarators[0]?.children[1] ?? declarators[1]);
      const symbol = this.define(node, name, modifiers.includes("const") ? "constant" : "field", end);
      this.openAnnotated(symbol, node);
      const declared = this.valueOf(list?.field("type"));
      const value = this.visit(initial, declared);
      symbol.code.value = b.declaredOrInitial(declared, value);
      b.close();
    }
  }
}

/** The grammar lacks `allows ref struct`, `operator +=` and partial constructors. */
const mask = blanking(/\ballows ref(?= struct\b)|(?<=\boperator ?[-+*/%&|^])=|\bpartial(?= \w+\()/g);

export const readCSharp = treeSitterReader(
  "csharp",
  (b, root, _, reparse) => {
    // The grammar takes `#if` only around whole members and statements.
    const plain = b.problem && root.text.includes("#if") ? reparse(firstArmsOnly(root.text), 1) : undefined;
    const isMended = plain && !plain.errorLine;
    if (isMended) b.problem = undefined;
    new CSharpReader(b).file(isMended ? plain.root : root);
  },
  mask,
);
