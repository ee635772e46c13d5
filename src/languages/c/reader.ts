// Reads C and C++. A prototype is no definition: it only lends its default arguments to the function's body.

import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder, Reader } from "../reading/builder.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { functionKind, variableKind } from "../reading/kinds.ts";
import { blanking } from "../reading/masks.ts";
import { type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { splitDirectives } from "./directives.ts";
import { ExpressionReader } from "./expressions.ts";
import { CONSTRUCTOR } from "./functions.ts";
import { hideMacros } from "./macros.ts";
import { Source } from "./source.ts";
import { declaratorOf, lastNameOf, nameText } from "./types.ts";

/** GoogleTest runs these bodies as methods of the class that they name. */
const FIXTURE_TEST = /^(TEST_[FP]|TYPED_TEST(_P)?)$/;
/** The grammars lack `new Node*[n]`, modules, `this` parameters, `if consteval`, static lambdas and C's `typeof`. */
const mask = blanking(
  /\*(?=\[)(?<=\bnew [\w:]{1,80}\*)|^(?:export )?(?:module|import)\b[\w .:<>"/]*;|^export\b(?! *[=;(])/gm,
  /(?<=\()this(?= \w)|\bif !?consteval\b|(?<=\) )static(?= [{-])|(?<=\btypeof)\(\w+\)(?= \w)/g,
);
const TYPE_KINDS: Record<string, DefinitionKind> = { enum_specifier: "enum", class_specifier: "class" };
const CPP_ONLY = /::|\b(namespace|class) +\w+\s*[{:;]|\btemplate *<|\b(public|private):|\bconstexpr\b/;

export const readC: Reader = async (builder, text, fileName) => {
  const { code: plain, directives } = splitDirectives(text);
  const isCpp = fileName.endsWith(".h") ? CPP_ONLY.test(plain) : !fileName.endsWith(".c");
  const { code, blocks } = hideMacros(plain, isCpp);
  const source = new Source(builder, text, fileName);
  const read = (_: Builder, root: SyntaxNode) => {
    builder.problem &&= builder.problem.replace("Syntax error", "A syntax error or an unusual macro");
    builder.openNamespace("");
    source.directives(directives);
    new CReader(builder, source, blocks).expression(root);
  };
  await treeSitterReader(isCpp ? "cpp" : "c", read, () => mask(code))(builder, text, fileName);
};

const hasWord = (node: SyntaxNode, word: string): boolean =>
  node.children.some(({ type, tokens }) => /specifier$|qualifier$/.test(type) && tokens[0] === word);

class CReader extends ExpressionReader {
  /** A namespace that is opened again keeps its scope, and with it the names that only this file sees. */
  private readonly namespaces = new Map<string, ScopeDraft>();
  private inUnnamedNamespace = false;

  constructor(
    builder: Builder,
    private readonly source: Source,
    private readonly blocks: Map<number, number>,
  ) {
    super(builder);
  }

  protected declaration(node: SyntaxNode): boolean {
    const { b } = this;
    switch (node.type) {
      case "function_definition":
        this.function(node, node.field("declarator"));
        return true;
      case "declaration":
      case "field_declaration":
        this.variables(node);
        return true;
      case "class_specifier":
      case "struct_specifier":
      case "union_specifier":
      case "enum_specifier":
        if (node.field("body")) this.typeDefinition(node);
        return true;
      case "type_definition":
        this.typedef(node);
        return true;
      case "alias_declaration":
      case "concept_definition": {
        b.open(this.define(node, node.field("name") ?? node, "type", true));
        this.templateParameters(node);
        (b.scope.symbol as SymbolDraft).code.value = b.instance(this.type(node.children.at(-1)));
        b.close();
        return true;
      }
      case "namespace_definition":
        this.namespace(node);
        return true;
      case "namespace_alias_definition":
        b.bindHidden(node.field("name")?.text ?? "", this.path(node.children[1], Meaning.type));
        return true;
      case "using_declaration":
        this.using(node);
        return true;
      case "friend_declaration":
        return !node.child("function_definition");
      default:
        return node.type === "template_parameter_list" || node.type === "template_instantiation";
    }
  }

  private define(
    node: SyntaxNode,
    name: SyntaxNode,
    kind: DefinitionKind,
    isLocal: boolean,
    more: Partial<NewDefinition> = {},
  ): SymbolDraft {
    let whole = node;
    while (/^(template_declaration|type_definition)$/.test(whole.parent?.type ?? ""))
      whole = whole.parent as SyntaxNode;
    const signature = whole.textBefore(node.child("field_initializer_list") ?? node.field("body")).replace(/;$/, "");
    const place = { line: name.line, lastLine: whole.lastLine, firstLine: whole.line };
    const given = { name: nameText(name), kind, signature, ...more, ...place };
    return this.source.define(given, isLocal || this.inUnnamedNamespace);
  }

  private namespace(node: SyntaxNode): void {
    const { b, inUnnamedNamespace } = this;
    const outer = b.scope;
    const written = node.field("name")?.text.replace(/\s|\binline\b/g, "");
    this.inUnnamedNamespace ||= !written;
    for (const part of written && !node.tokens.includes("inline") ? written.split("::") : []) {
      const name = b.scope.kept?.name ? `${b.scope.kept.name}.${part}` : part;
      const known = this.namespaces.get(name);
      if (known) b.scope = known;
      else b.openNamespace(name);
      this.namespaces.set(name, b.scope);
    }
    this.expression(node.field("body"));
    [b.scope, this.inUnnamedNamespace] = [outer, inUnnamedNamespace];
  }

  private using(node: SyntaxNode): void {
    const { b } = this;
    const [path] = node.children;
    if (node.tokens.includes("namespace"))
      b.wildcard(this.path(path, Meaning.type), this.source.isHeader && !!b.scope.kept);
    else if (this.source.isHeader || b.scope.kept?.kind === "type") {
      b.bind(lastNameOf(path)?.text ?? "", this.path(path, Meaning.any));
    } else b.bindHidden(lastNameOf(path)?.text ?? "", this.path(path, Meaning.any));
  }

  /** Opens the class that a qualified name belongs to, and gives that class's name. */
  private openOwner(name: SyntaxNode): string | undefined {
    let [owner, ownerName]: [ExpressionId?, string?] = [];
    for (
      let part = name;
      part.type === "qualified_identifier";
      part = part.field("name") ?? (part.children.at(-1) as SyntaxNode)
    ) {
      const scope = lastNameOf(part.field("scope"));
      [owner, ownerName] = [this.qualifier(scope, owner), scope?.text];
      if (!part.field("name")) break;
    }
    if (owner !== undefined && ownerName) this.b.openExtension(ownerName, owner);
    return ownerName;
  }

  private function(node: SyntaxNode, declarator: SyntaxNode | undefined): void {
    const { b } = this;
    const { name: path, function: signature, pointers } = declaratorOf(declarator);
    const name = lastNameOf(path);
    // Inside a function, such a shape is a macro's loop.
    if (!path || !name || !signature || !b.scope.kept) {
      this.expression(node.field("body"));
      return;
    }
    const outer = b.scope;
    const owner = this.openOwner(path) ?? (outer.kept?.kind === "type" ? outer.named?.definition?.name : undefined);
    const isMember = owner !== undefined && !/friend/.test(`${node.parent?.type} ${node.parent?.parent?.type}`);
    const kind = functionKind(owner === name.text, isMember);
    const bindAs = kind === "constructor" ? CONSTRUCTOR : nameText(name);
    const isStatic = !isMember && hasWord(node, "static");
    const blockEnd = this.blocks.get(node.start);
    const isDefined = node.type === "function_definition" || node.field("default_value");
    let symbol: SymbolDraft;
    if (blockEnd) {
      const [macro, ...words] = this.source.text.slice(node.start, blockEnd).match(/\w+/g) ?? [];
      const [fixture, test] = FIXTURE_TEST.test(macro ?? "") ? words : [];
      if (fixture) b.openExtension(fixture, b.name(fixture, Meaning.type));
      const given = { name: test ?? (words.slice(0, 2).join("_") || macro), bindAs: false as const };
      symbol = this.define(node, name, "function", false, given);
    } else if (isDefined && !node.child("delete_method_clause"))
      symbol = this.define(node, name, kind, isStatic, { bindAs });
    else {
      symbol = b.anonymous("function", node.line);
      if (isMember || signature.field("parameters")?.child("optional_parameter_declaration"))
        b.bind(bindAs, symbol.expression);
    }
    b.open(symbol);
    this.templateParameters(node);
    const trailing = signature.child("trailing_return_type")?.children[0];
    const result = blockEnd ? UNKNOWN : this.type(trailing ?? node.field("type"));
    symbol.code.value = b.instance(this.pointer(result, pointers));
    this.parameters(signature.field("parameters"));
    // Its prototype may give defaults; `reachableCallees` knows which.
    if (!symbol.code.anonymous && outer.kept?.kind !== "type") symbol.code.optional ??= symbol.code.parameters?.length;
    for (const initializer of node.child("field_initializer_list")?.children ?? [])
      this.each(initializer.children.slice(1));
    this.expression(node.field("body") ?? node.child("try_statement"));
    b.close();
    b.scope = outer;
  }

  private variables(node: SyntaxNode): void {
    const { b } = this;
    const written = node.field("type");
    const declarators = node.fields("declarator");
    if (b.scope.kept && declarators.some((declarator) => declaratorOf(declarator).function)) {
      for (const declarator of declarators) this.function(node, declarator);
      return;
    }
    const type = declarators.length > 0 || written?.field("body") ? this.type(written) : UNKNOWN;
    for (const declarator of declarators) {
      const value = declarator.field("value") ?? node.field("value") ?? node.field("default_value");
      if (b.scope.kept) this.variable(node, declarator, type, value);
      else this.localVariable(node, declarator, type, value);
    }
  }

  private localVariable(node: SyntaxNode, declarator: SyntaxNode, type: ExpressionId, value?: SyntaxNode): void {
    const { b } = this;
    const { pointers, function: call } = declaratorOf(declarator);
    // `Lock lock(mutex);` reads like a prototype.
    const args = call?.field("parameters")?.children.map((argument) => b.name(argument.text, Meaning.value));
    const isBuilt = pointers === 0 && (args || value?.type === "argument_list");
    if (isBuilt) b.call(type, args ?? this.each(value?.children ?? []), node.line, Op.construct);
    if (!call || lastNameOf(node.field("type"))?.type === "type_identifier")
      this.local(declarator, type, isBuilt ? UNKNOWN : this.expression(value));
  }

  /** A global or a field. `extern int count;` and `int Cart::count = 0;` only repeat one that stands elsewhere. */
  private variable(node: SyntaxNode, declarator: SyntaxNode, type: ExpressionId, value?: SyntaxNode): void {
    const { b } = this;
    const { name, pointers } = declaratorOf(declarator);
    const isRepeat = name?.type === "qualified_identifier" || (!value && hasWord(node, "extern"));
    if (!name?.type.endsWith("identifier") || isRepeat) {
      this.expression(value);
      return;
    }
    const isConstant = hasWord(node, "constexpr") || (hasWord(node, "const") && pointers === 0);
    const kind = variableKind(b.scope.kept?.kind === "type", isConstant);
    const symbol = this.define(node, name, kind, hasWord(node, "static") || isConstant);
    b.open(symbol);
    const given = this.expression(value);
    symbol.code.value = b.instance(this.pointer(type, pointers)) || given;
    b.close();
  }

  private typedef(node: SyntaxNode): void {
    const { b } = this;
    const written = node.field("type");
    const type = this.type(written);
    const own = written && this.nameOfType(written)?.text;
    for (const declarator of node.fields("declarator")) {
      const { name, pointers, function: isFunction } = declaratorOf(declarator);
      if (!name || name.text === own) continue;
      const signature = written?.field("body")
        ? `typedef ${written.textBefore(written.field("body"))}${declarator.text}`
        : node.text;
      this.define(node, name, "type", true, { signature }).code.value = isFunction
        ? UNKNOWN
        : b.instance(this.pointer(type, pointers));
    }
  }

  /** `typedef struct { … } name` names the struct. */
  private nameOfType(node: SyntaxNode): SyntaxNode | undefined {
    if (!node.type.endsWith("specifier")) return undefined;
    const alias = node.parent?.type === "type_definition" ? node.parent.field("declarator") : undefined;
    return node.field("name") ?? (alias?.type === "type_identifier" ? alias : undefined);
  }

  protected typeDefinition(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const outer = b.scope;
    const path = this.nameOfType(node);
    const name = lastNameOf(path);
    const members = node.field("body")?.children ?? [];
    const kind = TYPE_KINDS[node.type] ?? "struct";
    if (!name && (kind === "enum" || (outer.kept?.kind === "type" && !node.parent?.field("declarator")))) {
      this.members(members);
      return UNKNOWN;
    }
    if (path) this.openOwner(path);
    const isSpecialised = name?.parent?.type === "template_type";
    const symbol = name
      ? this.define(node, name, kind, true, isSpecialised ? { bindAs: false } : {})
      : b.anonymous("class", node.line);
    const home = b.scope;
    b.open(symbol);
    this.templateParameters(node);
    if (name && isSpecialised) b.bind(name.text, UNKNOWN);
    for (const base of node.child("base_class_clause")?.children ?? []) {
      if (/identifier$|_type$/.test(base.type)) b.inherit(this.path(base, Meaning.type), base.line, Use.extends);
    }
    b.openMembers();
    const enumerators = this.members(members);
    if (!node.tokens.includes("class") && !node.tokens.includes("struct") && home.kept) {
      for (const { definition, expression } of enumerators) {
        b.bind(definition?.name ?? "", expression, Meaning.value, home);
        if (this.source.isHeader) continue;
        home.kept.hidden ??= [];
        home.kept.hidden.push(definition?.name ?? "");
      }
    }
    b.close();
    b.close();
    b.scope = outer;
    return symbol.expression;
  }

  /** Gives the enumerators among them. */
  private members(nodes: SyntaxNode[]): SymbolDraft[] {
    return nodes.flatMap((member) => {
      if (member.type === "enumerator") return [this.define(member, member.field("name") ?? member, "constant", true)];
      this.expression(member);
      return [];
    });
  }
}
