import { setFlagsFromString } from "node:v8";
import { Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { functionKind, variableKind } from "../reading/kinds.ts";
import { asName, blanking } from "../reading/masks.ts";
import { declaredBy, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { ExpressionReader, isType, labeller, nameOf } from "./expressions.ts";
import { IMPORTS } from "./modules.ts";

// V8's optimising compiler spends minutes on this grammar, and the process cannot end before it has.
setFlagsFromString("--no-wasm-dynamic-tiering");
setFlagsFromString("--no-wasm-tier-up");

const DIRECTIVE =
  /^[ \t]*#(?:if|elseif|else|endif|warning|error)\b.*|\bnonisolated\(unsafe\)|(?<=[:>] )sending(?= [\w@(])|(?<=[=(] ?)consume(?= \w)/gm;

const NEWER_WORDS =
  /(?<=\bthrows)\([\w. ]+\)|(?<=\bdo )throws(?:\([\w. ]+\))?|\bnonisolated\(nonsending\)|\bisolated(?= deinit)|(?<=[:,] )@MainActor(?= \w+ ?[{,])|(?<=\[)\w+ of(?= \w)/g;
const RAW_NAME = /(?<=\bfunc )`[^`\n]{1,200}`/g;

/** Hides what the grammar cannot read. Without its directives, every arm of an `#if` is read. */
function mask(text: string): string {
  return asName(
    RAW_NAME,
    blanking(DIRECTIVE, NEWER_WORDS),
  )(text)
    .replace(/#(?:un)?available\([\w\s.,*]{0,200}\)/g, (part) => "true".padEnd(part.length))
    .replace(/(?<!["#])#(?=[A-Za-z])/g, "_")
    .replace(/(?<=\w\(|\w: )\(\)(?=[,)])/g, "_0");
}

export const readSwift = treeSitterReader("swift", (builder, root) => new SwiftReader(builder).file(root), mask);

const hasModifier = (node: SyntaxNode, words: RegExp): boolean =>
  node.child("modifiers")?.children.some(({ text }) => words.test(text)) ?? false;

class SwiftReader extends ExpressionReader {
  file(root: SyntaxNode): void {
    const { b } = this;
    for (const node of root.childrenOf("import_declaration")) {
      const name = node.child("identifier")?.children[0]?.text ?? "";
      const all = b.module(`${name}.*`);
      b.use(Use.imports, b.module(name), node.line);
      b.bind(IMPORTS, all);
      b.wildcard(all);
    }
    b.openNamespace("");
    this.each(root.children);
  }

  protected declaration(node: SyntaxNode): boolean {
    switch (node.type) {
      case "class_declaration":
      case "protocol_declaration":
        this.typeDeclaration(node);
        return true;
      case "function_declaration":
      case "protocol_function_declaration":
      case "init_declaration":
      case "deinit_declaration":
      case "subscript_declaration":
        this.function(node);
        return true;
      case "property_declaration":
      case "protocol_property_declaration":
        this.properties(node);
        return true;
      case "typealias_declaration":
      case "associatedtype_declaration": {
        const symbol = this.define(node, node.child("type_identifier") ?? node, "type");
        this.b.open(symbol);
        this.typeParameters(node);
        symbol.code.value = this.b.instance(this.type(node.children.find(isType)));
        this.b.close();
        return true;
      }
      case "enum_entry":
        for (const name of node.childrenOf("simple_identifier")) {
          const { code } = this.define(node, name, "constant");
          if (!node.field("data_contents")) code.value = this.b.self();
        }
        for (const type of node.fields("data_contents").flatMap(({ children }) => children.filter(isType)))
          this.type(type);
        return true;
      default:
        return node.type === "import_declaration";
    }
  }

  private define(node: SyntaxNode, name: SyntaxNode, kind: DefinitionKind, more?: Partial<NewDefinition>): SymbolDraft {
    const { b } = this;
    const isPrivate =
      hasModifier(node, /^(file)?private$/) ||
      (node.parent?.parent?.tokens.includes("extension") && hasModifier(node.parent.parent, /^(file)?private$/));
    const isStatic = hasModifier(node, /^(static|class)$/) || (node.tokens.includes("class") && kind === "method");
    const flags = (isPrivate ? Flag.private : 0) | (isStatic ? Flag.static : 0);
    const body = node.field("body") ?? node.child("computed_property", "willset_didset_block");
    const given = { ...declaredBy(node, name, body), name: nameOf(name), kind, flags, exported: !isPrivate, ...more };
    const { kept } = b.scope;
    if (isPrivate && kept?.kind === "namespace") {
      kept.hidden ??= [];
      kept.hidden.push(given.name);
    }
    return b.define(given);
  }

  private typeParameters(node: SyntaxNode): void {
    for (const { children } of node.child("type_parameters")?.childrenOf("type_parameter") ?? []) {
      const symbol = this.b.typeParameter(children[0]?.text ?? "");
      symbol.code.value = this.b.instance(this.type(children.find(isType)));
    }
  }

  private typeDeclaration(node: SyntaxNode): void {
    const { b } = this;
    const name = node.field("name");
    if (!name) return;
    const outer = b.scope;
    const isExtension = node.tokens.includes("extension");
    if (isExtension) b.openExtension(name.childrenOf("type_identifier").at(-1)?.text ?? "Array", this.type(name));
    else {
      const word = (["struct", "enum"] as const).find((keyword) => node.tokens.includes(keyword));
      b.open(this.define(node, name, node.type === "protocol_declaration" ? "interface" : (word ?? "class")));
      this.typeParameters(node);
    }
    // The names of an extension's protocols cannot depend on the members that they bring.
    for (const base of node.childrenOf("inheritance_specifier")) {
      const inner = b.scope;
      if (isExtension) b.scope = outer;
      const type = this.type(base.children.find(isType));
      b.scope = inner;
      b.inherit(type, base.line, Use.extends);
    }
    if (!isExtension) b.openMembers();
    this.each(node.field("body")?.children ?? []);
    if (!isExtension) b.close();
    b.close();
  }

  private function(node: SyntaxNode): void {
    const { b } = this;
    const keyword = node.type.match(/^(init|deinit|subscript)/)?.[0];
    const written = keyword ? undefined : node.child("simple_identifier");
    const body = node.field("body") ?? node.child("computed_property");
    const head = node.textBefore(body, node.child("modifiers")?.end);
    const name = keyword ?? (written ? nameOf(written) : (head.match(/func\s*([^\s(]+)/)?.[1] ?? "func"));
    const kind = functionKind(keyword === "init", !!(b.scope.kept && b.typeScope()));
    const line =
      written?.line ??
      node.line + (node.text.slice(0, node.textBefore(body).length - head.trimStart().length).split("\n").length - 1);
    const symbol = this.define(node, node, kind, { name, line });
    b.open(symbol);
    this.typeParameters(node);
    const label = labeller();
    for (const [at, parameter] of node.children.entries()) {
      if (parameter.type !== "parameter") continue;
      const names = parameter.childrenOf("simple_identifier");
      const type = parameter.children.find(isType);
      const hasDefault = node.children[at + 1]?.role === "default_value";
      const isVariadic = parameter.text.endsWith("...");
      const metatype = type?.text.match(/^(\w+)\.Type$/)?.[1];
      const value = metatype
        ? b.typeOf(b.instance(b.reference(b.name(metatype, Meaning.type), parameter.line)))
        : b.instance(this.type(type));
      b.parameter(label(names[0]?.text), value, hasDefault || isVariadic ? "optional" : undefined);
      if (hasDefault) this.expression(node.children[at + 1]);
      b.declare(nameOf(names.at(-1) ?? parameter), isVariadic ? b.literal("Array", value) : value, true);
    }
    symbol.code.value = keyword === "init" ? b.self() : b.instance(this.type(node.children.find(isType)));
    this.expression(body);
    b.close();
  }

  /** One declaration may hold several patterns, each followed by its own type, value and accessors. */
  private properties(node: SyntaxNode): void {
    const { b } = this;
    const groups: SyntaxNode[][] = [];
    for (const child of node.children) {
      if (child.type === "pattern") groups.push([child]);
      else groups.at(-1)?.push(child);
    }
    for (const [pattern, ...rest] of groups) {
      const name = pattern?.field("bound_identifier");
      const kind = variableKind(!!b.typeScope(), node.child("value_binding_pattern")?.text === "let");
      const symbol = name && b.scope.kept ? this.define(node, name, kind) : undefined;
      if (symbol) b.open(symbol);
      const annotation = rest.find(({ type }) => type === "type_annotation");
      const declared = b.instance(this.type(annotation));
      const [given = UNKNOWN] = this.each(rest.filter((part) => part !== annotation));
      const value = annotation ? declared : given;
      if (symbol) {
        symbol.code.value = value;
        b.close();
      } else this.pattern(pattern, value, true);
    }
  }
}
