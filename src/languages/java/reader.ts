// Java's declarations. What stands inside their bodies is read by `bodies.ts`.

import { type ExpressionId, Flag, Op, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { asName, blanking } from "../reading/masks.ts";
import { firstParagraph } from "../reading/text.ts";
import { type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { defineNode, functionType } from "../reading/typed.ts";
import { CALL_MEMBER, CONSTRUCTOR } from "../typed.ts";
import { JavaBodies } from "./bodies.ts";
import { arrayOf, readType, readTypeParameters } from "./types.ts";

const TYPE_KINDS: Record<string, DefinitionKind> = {
  class_declaration: "class",
  record_declaration: "class",
  enum_declaration: "enum",
  interface_declaration: "interface",
  annotation_type_declaration: "interface",
};
const IMPLICIT_BASES: Record<string, string> = { enum_declaration: "Enum", record_declaration: "Record" };

const modifiersOf = (node: SyntaxNode) => node.child("modifiers")?.tokens ?? [];
const inInterface = (node: SyntaxNode) => /^(interface|annotation_type)_body$/.test(node.parent?.type ?? "");

/** Javadoc as plain text. */
function plainDoc(doc: string | undefined): string | undefined {
  return doc?.replace(/\{@\w+\s+#?([^{}]*)\}/g, "$1").replace(/<\/?(?:p|b|i|em|code|strong|tt|a|br)\b[^<>]*>/g, "");
}

class JavaReader extends JavaBodies {
  file(root: SyntaxNode): void {
    const { b } = this;
    const header = root.child("package_declaration");
    b.openNamespace(header?.child("identifier", "scoped_identifier")?.text ?? "");
    // Elsewhere the comment above the package is a licence.
    if (header?.doc && root.children.every((child) => !TYPE_KINDS[child.type])) b.doc = plainDoc(header.doc);
    for (const child of root.children) if (child !== header) this.visit(child);
    const doc = b.doc ?? b.symbols.find((symbol) => symbol.definition)?.definition?.doc;
    b.doc = doc && firstParagraph(doc);
  }

  protected override declaration(node: SyntaxNode): boolean {
    const kind = TYPE_KINDS[node.type];
    if (kind) this.type(node, kind);
    else if (node.type === "import_declaration") this.import(node);
    else if (node.type === "field_declaration" || node.type === "constant_declaration") this.fields(node);
    else if (node.type === "enum_constant") this.enumConstant(node);
    else if (/^(method|constructor|compact_constructor|annotation_type_element)_declaration$/.test(node.type)) {
      this.method(node);
    } else return node.type === "module_declaration";
    return true;
  }

  protected override anonymousClass(base: ExpressionId, body: SyntaxNode, line: number): ExpressionId {
    const { b } = this;
    const symbol = b.anonymous("class", line);
    b.open(symbol);
    b.inherit(base, line, line ? Use.extends : undefined);
    b.openMembers();
    this.visitChildren(body);
    b.close();
    b.close();
    return b.instance(symbol.expression);
  }

  private import(node: SyntaxNode): void {
    const { b } = this;
    const path = node.children[0];
    if (!path) return;
    const [first = "", ...parts] = path.text.split(".").map((part) => part.trim());
    const imported = parts.reduce((owner, part) => b.member(owner, part), b.module(first));
    if (node.child("asterisk")) b.wildcard(imported);
    else b.bindHidden(parts.at(-1) ?? first, imported);
    b.use(Use.imports, imported, node.line);
  }

  private define(node: SyntaxNode, name: SyntaxNode, kind: DefinitionKind, end?: SyntaxNode): SymbolDraft {
    const modifiers = modifiersOf(node);
    const start = node.child("modifiers")?.end ?? node.start;
    const isPrivate = modifiers.includes("private");
    const isVisible =
      modifiers.includes("public") ||
      modifiers.includes("protected") ||
      node.type === "enum_constant" ||
      inInterface(node);
    return defineNode(this.b, node, name, kind, {
      signature: [...modifiers, node.textBefore(end, start).trim()].join(" "),
      doc: plainDoc(node.doc),
      exported: isVisible && !isPrivate && !this.b.scope.symbol?.code.anonymous,
      flags: (isPrivate ? Flag.private : 0) | (modifiers.includes("static") ? Flag.static : 0),
      bindAs: kind === "constructor" ? CONSTRUCTOR : undefined,
    });
  }

  private openAnnotated(symbol: SymbolDraft, node: SyntaxNode): void {
    this.b.open(symbol);
    const annotations = node.child("modifiers")?.children.map((annotation) => this.visit(annotation));
    if (annotations?.length) symbol.code.decorators = annotations;
  }

  private type(node: SyntaxNode, kind: DefinitionKind): void {
    const { b } = this;
    const name = node.field("name");
    const body = node.field("body");
    if (!name) return;
    const symbol = this.define(node, name, kind, body);
    this.openAnnotated(symbol, node);
    readTypeParameters(b, node);
    const base = node.field("superclass")?.children[0];
    if (base) b.inherit(readType(b, base), base.line, Use.extends);
    if (IMPLICIT_BASES[node.type]) b.inherit(b.builtin(IMPLICIT_BASES[node.type] as string), 0);
    for (const other of node.child("super_interfaces", "extends_interfaces")?.children[0]?.children ?? []) {
      b.inherit(readType(b, other), other.line, kind === "interface" ? Use.extends : Use.implements);
    }
    if (!symbol.code.bases) b.inherit(b.builtin("Object"), 0);
    b.openMembers();
    const components = node.field("parameters")?.children.map((component) => this.component(component));
    if (components && !body?.child("compact_constructor_declaration")) {
      const isExplicit = (member: SyntaxNode) => member.field("parameters")?.children.length === components.length;
      if (!body?.childrenOf("constructor_declaration").some(isExplicit)) {
        b.bind(CONSTRUCTOR, functionType(b, components, UNKNOWN).expression);
      }
    }
    if (kind === "enum") {
      const value = b.instance(symbol.expression);
      b.bind("values", functionType(b, [], b.literal("Array", value)).expression);
      b.bind("valueOf", functionType(b, [b.literal("String")], value).expression);
    }
    if (
      node
        .child("modifiers")
        ?.children.some((child) => /^(lombok\.)?(Super)?Builder$/.test(child.field("name")?.text ?? ""))
    ) {
      this.lombokBuilder(symbol, body);
    }
    this.visitChildren(body);
    b.close();
    b.close();
  }

  /** Carries the type through `Order.builder().id(1).build()`. */
  private lombokBuilder(type: SymbolDraft, body: SyntaxNode | undefined): void {
    const { b } = this;
    const builder = b.anonymous("class", 0);
    const self = b.instance(builder.expression);
    for (const name of ["builder", "toBuilder"]) b.bind(name, functionType(b, [], self).expression);
    b.open(builder);
    b.openMembers();
    b.bind("build", functionType(b, [], b.instance(type.expression)).expression);
    const setter = functionType(b, [UNKNOWN], self).expression;
    for (const field of body?.childrenOf("field_declaration") ?? []) {
      for (const declarator of field.fields("declarator")) b.bind(declarator.field("name")?.text ?? "", setter);
    }
    b.close();
    b.close();
  }

  private component(node: SyntaxNode): ExpressionId {
    const [name, value] = this.nameAndType(node);
    if (name) defineNode(this.b, node, name, "field", { signature: node.text, exported: true }).code.value = value;
    return value;
  }

  private method(node: SyntaxNode): void {
    const { b } = this;
    const name = node.field("name");
    const body = node.field("body");
    if (!name) return;
    const symbol = this.define(node, name, node.type.includes("constructor") ? "constructor" : "method", body);
    const isAbstract = (member: SyntaxNode) =>
      member.type === "method_declaration" && !member.field("body") && member.field("name")?.text !== "equals";
    if (
      inInterface(node) &&
      node.parent?.children.find(isAbstract) === node &&
      node.parent.children.findLast(isAbstract) === node
    ) {
      b.bind(CALL_MEMBER, symbol.expression);
    }
    this.openAnnotated(symbol, node);
    readTypeParameters(b, node);
    symbol.code.value = b.instance(arrayOf(b, readType(b, node.field("type")), node.field("dimensions")));
    const isCompact = node.type.startsWith("compact");
    this.parameters((isCompact ? node.parent?.parent : node)?.field("parameters"));
    for (const thrown of node.child("throws")?.children ?? []) readType(b, thrown);
    this.visit(body);
    b.close();
  }

  private fields(node: SyntaxNode): void {
    const { b } = this;
    const modifiers = modifiersOf(node);
    const isFinal = inInterface(node) || modifiers.includes("final");
    const isConstant = isFinal && (inInterface(node) || modifiers.includes("static"));
    const declarators = node.fields("declarator");
    for (const declarator of declarators) {
      const name = declarator.field("name");
      const initial = declarator.field("value");
      if (!name) continue;
      const isShort = node.end - node.start < 160 && node.lastLine === name.line;
      const end = isShort ? undefined : (declarators[0]?.field("value") ?? declarators[1]);
      const symbol = this.define(node, name, isConstant ? "constant" : "field", end);
      this.openAnnotated(symbol, node);
      const declared = b.instance(arrayOf(b, readType(b, node.field("type")), declarator.field("dimensions")));
      const value = this.visit(initial);
      b.expect(value, declared);
      symbol.code.value = b.declaredOrInitial(declared, value);
      b.close();
    }
  }

  private enumConstant(node: SyntaxNode): void {
    const { b } = this;
    const name = node.field("name");
    const body = node.field("body");
    const type = b.scope.symbol?.expression;
    if (!name || !type) return;
    const symbol = this.define(node, name, "constant", body);
    this.openAnnotated(symbol, node);
    const args = node.field("arguments") ? this.arguments(node) : undefined;
    if (args) b.call(type, args, name.line, Op.construct);
    const [text = 0, rival] = args?.filter((id) => b.at(id)[0] === Op.string) ?? [];
    symbol.code.value = b.spelled(b.instance(type), text, !rival);
    if (body) this.anonymousClass(type, body, 0);
    b.close();
  }
}

/** The grammar lacks `import module`, `super(…)` after other statements, and some forms of patterns. */
const mask = asName(
  /\b(?:super|this)(?=\()(?<=^[^/\n]{0,200}[;}]\s{0,200}\w+)|(?<=\b(?:case|instanceof) )\w+(?:\.\w+)+(?=\()/gm,
  blanking(/^import module [\w.]+;|(?<=\bcase )final\b|@\w+(?= ?\.\.\.)|(?<=\w _), [\w.]+ _\b/gm),
);

export const readJava = treeSitterReader("java", (b: Builder, root) => new JavaReader(b).file(root), mask);
