import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder } from "../reading/builder.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { blanking } from "../reading/masks.ts";
import { firstParagraph, uncomment } from "../reading/text.ts";
import { declaredBy, type Reparse, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { ExpressionReader } from "./expressions.ts";
import { type Import, importsOf } from "./imports.ts";
import { MacroArguments } from "./macros.ts";
import { MACROS } from "./modules.ts";
import { PLAIN_TRAITS } from "./standard-library.ts";
import { lastNameOf, type Module, plainName } from "./types.ts";

const ITEM_KINDS: Record<string, DefinitionKind> = {
  const_item: "constant",
  static_item: "variable",
  enum_item: "enum",
  trait_item: "trait",
};

/** The grammar lacks `unsafe extern` blocks and their `safe` items. */
const mask = blanking(/\bunsafe(?= extern(?: "[\w-]+")? \{)|\bsafe(?= (?:fn|static) )/g);

export const readRust = treeSitterReader(
  "rust",
  (builder, root, fileName, reparse) => {
    const { text } = root;
    const doc = text.match(/^(?:\/\/!.*\n){1,40}|^\/\*![\s\S]{1,2000}/m);
    if (doc && (doc.index ?? 0) < (root.children[0]?.start ?? text.length))
      builder.doc = firstParagraph(uncomment(doc[0]));
    new RustReader(builder, fileName, text, reparse).body(root);
  },
  mask,
);

const ITEM = /_item$|^(use_declaration|extern_crate_declaration|macro_definition|associated_type)$/;
/** Attributes that tell nothing of what a function serves. */
const ROUTINE_ATTRIBUTES = /^(allow|cfg|cfg_attr|derive|doc|expect|inline|must_use|track_caller|warn)$/;
/** A flag of the project's own is off unless a build asks for it. */
const CUSTOM_FLAG = /^#\[cfg\((?!(?:test|unix|windows|debug_assertions)\))\w+\)\]/;

class RustReader extends ExpressionReader {
  protected readonly macros: MacroArguments;
  private readonly invokedMacros: Set<string>;
  private readonly attributes = new Map<SyntaxNode, SyntaxNode[]>();
  private readonly types = new Map<string, SymbolDraft>();
  /** The trait whose impl is being read. */
  private trait: ExpressionId | undefined;

  constructor(builder: Builder, fileName: string, text: string, reparse: Reparse) {
    super(builder, fileName === "lib.rs");
    this.macros = new MacroArguments(reparse);
    this.invokedMacros = new Set(text.match(/\b\w+(?=! ?[([{])/g));
  }

  /** Of a module, a trait or an impl. */
  body(node: SyntaxNode | undefined): void {
    const rest = this.items(this.unwrapped(node?.children ?? []));
    this.b.openBlock();
    this.each(rest);
    this.b.close();
  }

  private unwrapped(nodes: SyntaxNode[]): SyntaxNode[] {
    return nodes.flatMap((node) => {
      if (node.type === "ERROR") return this.unwrapped(node.children);
      const items = node.type === "macro_invocation" ? this.macros.nested(() => this.macros.asItems(node)) : undefined;
      if (!items?.some(({ type }) => ITEM.test(type))) return [node];
      const macro = this.path(node.field("macro"), Meaning.function, "!");
      this.b.call(macro, [], node.line);
      return this.macros.nested(() => this.unwrapped(items)) ?? [];
    });
  }

  /** Items are visible before the place where they stand, so modules and imports are read first. */
  protected items(nodes: SyntaxNode[]): SyntaxNode[] {
    if (!nodes.some(({ type }) => ITEM.test(type))) return nodes;
    this.noteAttributes(nodes);
    const ofType = (type: string) => nodes.filter((node) => node.type === type);
    const modules = ofType("mod_item").map((node) => [node, this.declareModule(node)] as const);
    const imports = ofType("use_declaration")
      .filter((node) => !this.attributes.get(node)?.some(({ text }) => CUSTOM_FLAG.test(text)))
      .flatMap((node) => importsOf(node.field("argument")));
    for (const { name, segments } of imports) if (name !== segments[0]) this.module.imported.add(name);
    for (const entry of imports) this.import(entry);
    const isLate = ({ type }: SyntaxNode) => type === "impl_item" || type === "function_item";
    const items = nodes.filter(({ type }) => ITEM.test(type));
    for (const node of [...items.filter((item) => !isLate(item)), ...items.filter(isLate)]) this.item(node);
    for (const [node, symbol] of modules) if (symbol) this.inlineModule(node, symbol);
    return nodes.filter(({ type }) => !ITEM.test(type));
  }

  private noteAttributes(nodes: SyntaxNode[]): void {
    let waiting: SyntaxNode[] = [];
    for (const node of nodes) {
      if (node.type === "attribute_item") waiting.push(node);
      else if (waiting.length > 0) {
        this.attributes.set(node, waiting);
        waiting = [];
      }
    }
  }

  private define(node: SyntaxNode, kind: DefinitionKind, more: Partial<NewDefinition> = {}): SymbolDraft {
    const { b } = this;
    const name = node.field("name") ?? node;
    const attributes = this.attributes.get(node) ?? [];
    const body = node.field("body");
    const declared = declaredBy(node, name, body?.type.startsWith("ordered") ? undefined : body);
    const isInherited = this.trait !== undefined || (b.scope.symbol?.kind === "trait" && b.scope.kept !== undefined);
    const symbol = b.define({
      ...declared,
      name: plainName(name),
      kind,
      firstLine: (attributes[0] ?? node).firstLine,
      doc: attributes.find(({ comment }) => comment)?.doc ?? declared.doc,
      exported: isInherited || node.child("visibility_modifier")?.text === "pub",
      ...more,
    });
    const decorators = attributes.flatMap(({ children: [attribute] }) => {
      const path = attribute?.children[0];
      if (!path || ROUTINE_ATTRIBUTES.test(path.text)) return [];
      const strings = attribute.field("arguments")?.childrenOf("string_literal") ?? [];
      return [b.call(this.path(path, Meaning.function), this.each(strings), 0)];
    });
    if (decorators.length > 0) symbol.code.decorators = decorators;
    return symbol;
  }

  private declareModule(node: SyntaxNode): SymbolDraft | undefined {
    const { b, module } = this;
    const name = plainName(node.field("name"));
    const symbol = node.field("body") && this.define(node, "namespace");
    let value = symbol?.expression;
    if (!value) {
      const path = this.attributes.get(node)?.flatMap(({ text }) => text.match(/^#\[path *= *"(.+)"/)?.[1] ?? [])[0];
      value = b.module(path ? `path ${module.folder}${path}` : `mod ${module.folder}${name}`);
      b.bind(name, value, Meaning.type);
      b.use(Use.imports, value, node.line);
    }
    module.submodules.set(name, b.union([module.submodules.get(name) ?? UNKNOWN, value]));
    return symbol;
  }

  private inlineModule(node: SyntaxNode, symbol: SymbolDraft): void {
    const { b, module: parent } = this;
    const folder = `${parent.folder}${plainName(node.field("name"))}/`;
    this.module = { self: symbol.expression, parent, folder, submodules: new Map(), imported: new Set() };
    b.open(symbol);
    b.openMembers();
    this.body(node.field("body"));
    b.close();
    b.close();
    this.module = parent;
  }

  /** A private import is bound like any other, since submodules see it. */
  private import({ segments, name, line }: Import): void {
    const { b } = this;
    const [head] = segments;
    if (!head) return;
    const isGlob = name === "*";
    const start = this.pathStart(isGlob || segments.length === 1 ? [...segments, name] : segments);
    const [first, taken] = start ?? [this.isBound(head) ? b.name(head, Meaning.type) : b.module(`extern ${head}`), 1];
    const follow = (names: string[]) =>
      names.reduce(
        (owner, next, at) => b.member(owner, next, isGlob || at < names.length - 1 ? Meaning.type : Meaning.any),
        first,
      );
    const rest = segments.slice(taken);
    // `use name;` shows a macro of this module to others, which find it by its name anyway.
    if (!start && segments.length === 1 && name === head) return;
    const value = follow(rest);
    if (segments.length > 1 || head !== "super") b.use(Use.imports, value, line);
    if (isGlob) b.wildcard(value, b.scope.kept !== undefined);
    else b.bind(name, value, b.scope.kept || /^[A-Z]/.test(name) ? Meaning.any : Meaning.type | Meaning.function);
    if (this.invokedMacros.has(name) && rest.length > 0) {
      b.bind(`${name}!`, follow([...rest.slice(0, -1), `${rest.at(-1)}!`]));
    }
  }

  private isBound(name: string): boolean {
    let module: Module | undefined = this.module;
    while (module && !module.imported.has(name) && !module.submodules.has(name)) module = module.parent;
    return module !== undefined || /^[A-Z]/.test(name);
  }

  private item(node: SyntaxNode): void {
    const { b } = this;
    switch (node.type) {
      case "function_item":
      case "function_signature_item":
        this.function(node);
        break;
      case "struct_item":
      case "union_item":
      case "enum_item":
      case "trait_item":
        this.typeItem(node);
        break;
      case "impl_item":
        this.impl(node);
        break;
      case "type_item":
      case "associated_type":
      case "const_item":
      case "static_item": {
        const kind = ITEM_KINDS[node.type] ?? "type";
        const symbol = this.define(node, kind);
        b.open(symbol);
        this.typeParameters(node);
        const given = this.expression(node.field("value"));
        const isText = node.field("value")?.type === "string_literal";
        symbol.code.value = isText ? given : this.value(node.field("type") ?? node.field("bounds"));
        b.close();
        break;
      }
      case "macro_definition": {
        const name = plainName(node.field("name"));
        const exported = this.attributes.get(node)?.some(({ text }) => text.includes("macro_export"));
        const symbol = this.define(node, "macro", { signature: `macro_rules! ${name}`, bindAs: `${name}!`, exported });
        if (!b.scope.kept) break;
        b.openNamespace(MACROS);
        b.bind(`${name}!`, symbol.expression);
        b.close();
        break;
      }
      case "extern_crate_declaration": {
        const name = plainName(node.field("name"));
        if (node.field("alias"))
          b.bind(plainName(node.field("alias")), b.module(name === "self" ? "crate" : `extern ${name}`));
        break;
      }
      case "foreign_mod_item":
        this.items(node.field("body")?.children ?? []);
        break;
    }
  }

  private function(node: SyntaxNode): void {
    const { b, trait } = this;
    const first = node.field("parameters")?.children[0];
    const takesSelf = first?.type === "self_parameter" || first?.field("pattern")?.type === "self";
    const isMember = b.scope.kept?.kind === "type" || b.scope.kept?.kind === "extension";
    const symbol = this.define(node, isMember ? "method" : "function", {
      flags: isMember && !takesSelf ? Flag.static : 0,
    });
    if (trait !== undefined) symbol.code.bases = [trait];
    this.trait = undefined;
    b.open(symbol);
    this.typeParameters(node);
    if (takesSelf) b.declare("self", b.instance(this.selfType), true);
    this.parameters(node.field("parameters"));
    symbol.code.value = this.value(node.field("return_type"));
    this.expression(node.field("body"));
    b.close();
    this.trait = trait;
  }

  private typeItem(node: SyntaxNode): void {
    const { b, selfType } = this;
    const kind = ITEM_KINDS[node.type] ?? "struct";
    const symbol = this.define(node, kind);
    this.types.set(this.module.folder + plainName(node.field("name")), symbol);
    b.open(symbol);
    this.typeParameters(node);
    for (const bound of node.field("bounds")?.children ?? []) {
      const base = this.type(bound, true);
      if (base && !PLAIN_TRAITS.has(plainName(lastNameOf(bound)))) b.inherit(base, bound.line, Use.extends);
    }
    b.openMembers();
    this.selfType = b.typeOf(b.self());
    if (kind === "trait") this.body(node.field("body"));
    else if (kind === "enum") this.variants(node.field("body")?.children ?? [], symbol);
    else this.fields(node.field("body"));
    b.close();
    b.close();
    this.selfType = selfType;
  }

  /** A variant with fields is a struct that has the methods of its enum. */
  private variants(nodes: SyntaxNode[], owner: SymbolDraft): void {
    const { b } = this;
    this.noteAttributes(nodes);
    for (const node of nodes.filter(({ type }) => type === "enum_variant")) {
      const body = node.field("body");
      const symbol = this.define(node, body ? "struct" : "constant", { exported: owner.definition?.exported });
      if (!body) {
        symbol.code.value = b.instance(owner.expression);
        continue;
      }
      b.open(symbol);
      b.inherit(owner.expression, node.line);
      b.openMembers();
      this.fields(body);
      b.close();
      b.close();
    }
  }

  private fields(list: SyntaxNode | undefined): void {
    if (!list) return;
    this.noteAttributes(list.children);
    for (const [position, type] of list.fields("type").entries()) this.b.bind(String(position), this.value(type));
    for (const field of list.childrenOf("field_declaration")) {
      this.define(field, "field").code.value = this.value(field.field("type"));
    }
  }

  /** The edge starts at the type if this file defines it, and else at what holds the impl. */
  private implements(type: SymbolDraft | undefined, trait: ExpressionId, line: number): void {
    if (type) this.b.open(type);
    this.b.use(Use.implements, trait, line);
    if (type) this.b.close();
  }

  private impl(node: SyntaxNode): void {
    const { b, selfType, trait: outerTrait } = this;
    const written = node.field("type");
    const traitNode = node.field("trait");
    b.openBlock();
    this.typeParameters(node);
    const last = lastNameOf(written);
    const isBlanket = node.field("type_parameters")?.children.some((it) => it.field("name")?.text === last?.text);
    const typeName = last?.type === "array_type" ? "Array" : plainName(last);
    const name = isBlanket ? "*" : typeName;
    this.selfType = this.type(written, true);
    this.trait = traitNode && this.type(traitNode, true);
    const traitName = plainName(lastNameOf(traitNode));
    const associated = (wanted: string) =>
      node
        .field("body")
        ?.childrenOf("type_item")
        .find((item) => item.field("name")?.text === wanted)
        ?.field("type");
    const yields =
      /^(Iterator|IntoIterator|Stream|Future)$/.test(traitName) && (associated("Item") ?? associated("Output"));
    const isImplemented = !node.tokens.includes("!");
    if (this.trait && isImplemented) this.implements(this.types.get(this.module.folder + name), this.trait, node.line);
    b.openExtension(name, this.selfType);
    if (this.trait && isImplemented && !PLAIN_TRAITS.has(traitName)) {
      b.inherit(yields ? b.index(this.trait, [this.type(yields)]) : this.trait, node.line);
    }
    this.body(node.field("body"));
    b.close();
    if (traitName === "Deref") {
      b.openExtension(name, this.selfType);
      b.inherit(this.type(associated("Target")), node.line);
      b.close();
    }
    b.close();
    [this.selfType, this.trait] = [selfType, outerTrait];
  }
}
