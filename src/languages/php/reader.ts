// Reads what a PHP file declares: namespaces, classes, functions, properties and constants.

import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { asName, blanking } from "../reading/masks.ts";
import { declaredBy, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { functionType } from "../reading/typed.ts";
import { type Context, declaredOrDocumented, documented } from "./context.ts";
import { readDocType, tagsOf } from "./doc-types.ts";
import { readEach, readExpression } from "./expressions.ts";
import { isName, Names } from "./names.ts";

/** The grammar lacks `clone` with properties, `(void)` and final promoted properties. */
const mask = asName(
  /\bclone(?=\([^()]{1,80},)/g,
  blanking(/\(void\)|\bfinal(?= (?:public|protected|private)\b[^(){};=]{0,80}\$)/g),
);

export const readPhp = treeSitterReader(
  "php",
  (b, root) => {
    const cx: Context = {
      b,
      names: new Names(b),
      namespace: b.scope,
      variables: b.scope,
      documented: new Map(),
      declaration,
    };
    if (!root.child("namespace_definition")) enterNamespace(cx, "");
    readEach(cx, root.children);
  },
  mask,
);

const TYPE_KINDS: Record<string, DefinitionKind> = {
  class_declaration: "class",
  interface_declaration: "interface",
  trait_declaration: "trait",
  enum_declaration: "enum",
};

function enterNamespace(cx: Context, name: string): void {
  const { b } = cx;
  b.scope = b.fileScope;
  b.openNamespace(name.replaceAll("\\", "."));
  cx.namespace = b.scope;
  cx.names.enter(name);
  b.openBlock();
  cx.variables = b.scope;
}

function declaration(cx: Context, node: SyntaxNode): ExpressionId | undefined {
  switch (node.type) {
    case "namespace_definition":
      enterNamespace(cx, node.field("name")?.text ?? "");
      return readExpression(cx, node.field("body"));
    case "namespace_use_declaration":
      cx.names.use(node);
      return UNKNOWN;
    case "use_declaration":
      readTraitAliases(cx, node);
      return UNKNOWN;
    case "function_definition":
    case "method_declaration":
    case "anonymous_function":
    case "arrow_function":
      return readFunction(cx, node);
    case "const_declaration":
    case "property_declaration":
      for (const element of node.childrenOf("const_element", "property_element")) readVariable(cx, node, element);
      return UNKNOWN;
    case "enum_case":
      define(cx, node, node.field("name") ?? node, "constant").code.value = cx.b.self();
      return UNKNOWN;
    default:
      return node.type === "anonymous_class" || node.type in TYPE_KINDS ? readClass(cx, node) : undefined;
  }
}

function define(
  cx: Context,
  node: SyntaxNode,
  name: SyntaxNode,
  kind: DefinitionKind,
  more?: Partial<NewDefinition>,
): SymbolDraft {
  const { b } = cx;
  const isPrivate = node.child("visibility_modifier")?.text === "private";
  const flags = (isPrivate ? Flag.private : 0) | (node.child("static_modifier") ? Flag.static : 0);
  const signature = node.textBefore(node.field("body"), node.field("attributes")?.end).replace(/;$/, "");
  const scope = b.scope.kept ? b.scope : cx.namespace;
  return b.define({ ...declaredBy(node, name), signature, kind, flags, exported: !isPrivate, scope, ...more });
}

/** Opens a symbol, with its attributes and its `@template` parameters. */
function open(cx: Context, symbol: SymbolDraft, node: SyntaxNode): void {
  const { b } = cx;
  b.open(symbol);
  const attributes = node.field("attributes")?.children.flatMap((group) => readEach(cx, group.children));
  if (attributes) symbol.code.decorators = attributes;
  for (const { name, text } of symbol.definition ? tagsOf(node) : []) {
    const [, parameter, bound] = text.match(/^(\w+)(?: +(?:of|as) +(.*))?/) ?? [];
    if (!parameter || !/^template(-co(ntra)?variant)?$/.test(name)) continue;
    b.typeParameter(parameter).code.value = bound ? readDocType(b, cx.names, bound).value : UNKNOWN;
  }
}

function readClass(cx: Context, node: SyntaxNode): ExpressionId {
  const { b } = cx;
  const name = node.field("name");
  const kind = TYPE_KINDS[node.type];
  const members = node.field("body")?.children ?? [];
  readExpression(cx, node.child("arguments"));
  const symbol = name && kind ? define(cx, node, name, kind) : b.anonymous("class", node.line);
  open(cx, symbol, node);
  // A trait's method comes before an inherited one.
  for (const clause of members) if (clause.type === "use_declaration") readBases(cx, clause, clause);
  for (const clause of node.childrenOf("base_clause", "class_interface_clause")) readBases(cx, clause, node);
  b.openMembers();
  // Properties come first, since a method's assignments may give them their types.
  const isProperty = ({ type }: SyntaxNode) => type === "property_declaration";
  readEach(cx, [...members.filter(isProperty), ...members.filter((member) => !isProperty(member))]);
  readDocumentedMembers(cx, node);
  if (kind === "enum") {
    for (const maker of ["from", "tryFrom"]) b.bind(maker, functionType(b, [], b.self()).expression);
    b.bind("cases", functionType(b, [], b.literal("Array", b.self())).expression);
  }
  b.close();
  b.close();
  return symbol.expression;
}

/** A comment above `commented`, such as `@extends Repository<Song>`, gives a base its type arguments. */
function readBases({ b, names }: Context, clause: SyntaxNode, commented: SyntaxNode): void {
  const tags = tagsOf(commented).filter(({ name }) => /^(template-)?(extends|implements|use)$/.test(name));
  for (const base of clause.children.filter(isName)) {
    const tag = tags.find(({ text }) => text.split("<", 1)[0]?.split("\\").at(-1) === base.text.split("\\").at(-1));
    const type = names.resolve(base.text, Meaning.type);
    const value = tag && readDocType(b, names, tag.text.replace(/^[^<]*/, base.text)).value;
    b.inherit(b.typeOf(value ?? UNKNOWN) || type, base.line);
    b.use(clause.type === "base_clause" ? Use.extends : Use.implements, type, base.line);
  }
}

/** `use Logs { write as log; }` */
function readTraitAliases({ b, names }: Context, node: SyntaxNode): void {
  for (const clause of node.child("use_list")?.childrenOf("use_as_clause") ?? []) {
    const [original, alias] = clause.children.filter(({ type }) => type !== "visibility_modifier");
    const [trait, method = original] = original?.type === "name" ? [node.children[0]] : (original?.children ?? []);
    if (!trait || !method || !alias) continue;
    const member = b.member(b.instance(names.resolve(trait.text, Meaning.type)), method.text, Meaning.function);
    b.bind(alias.text, b.reference(member, method.line));
  }
}

/** What `__get` and `__call` offer has types, but no definitions. */
function readDocumentedMembers(cx: Context, node: SyntaxNode): void {
  const { b, names } = cx;
  const declared = new Set(b.scope.kept?.names);
  for (const [name, { value }] of documented(cx, node, "property")) if (!declared.has(name)) b.bind(name, value);
  for (const { name, text } of tagsOf(node)) {
    if (name !== "method" && name !== "mixin") continue;
    const { value, rest } = readDocType(b, names, text.replace(/^static\s+(?=\S+.*\s\w+\()/, ""));
    const method = rest.match(/^(\w+)\(/)?.[1];
    if (value && name === "mixin") b.wildcard(value, true);
    else if (value && method && !declared.has(method)) b.bind(method, functionType(b, [], value).expression);
  }
}

function defineField(
  cx: Context,
  node: SyntaxNode,
  written: SyntaxNode,
  kind: DefinitionKind,
  scope: ScopeDraft,
): SymbolDraft {
  const bindAs = written.text.replace(/^&\s*/, "");
  const symbol = define(cx, node, written, kind, { name: bindAs.replace("$", ""), bindAs, scope });
  scope.variables ??= new Map();
  scope.variables.set(bindAs, symbol);
  return symbol;
}

function readVariable(cx: Context, node: SyntaxNode, element: SyntaxNode): void {
  const { b } = cx;
  const [name = element, initial] = element.children;
  const kind = element.type === "const_element" ? "constant" : "field";
  const symbol = defineField(cx, node, name, kind, b.scope.kept ? b.scope : cx.namespace);
  open(cx, symbol, node);
  const [doc] = documented(cx, node, "var").values();
  const value = declaredOrDocumented(cx, node.field("type"), doc);
  if (value) symbol.code.value = value;
  symbol.inferred.push(readExpression(cx, initial));
  readExpression(cx, node.child("property_hook_list"));
  b.close();
}

function readFunction(cx: Context, node: SyntaxNode): ExpressionId {
  const { b, variables, documented: outerTypes } = cx;
  const home = b.scope;
  const name = node.field("name");
  const methodKind = name?.text === "__construct" ? "constructor" : "method";
  const kind = node.type === "function_definition" ? "function" : methodKind;
  const symbol = name ? define(cx, node, name, kind) : b.anonymous("function", node.line);
  open(cx, symbol, node);
  cx.variables = b.scope;
  const types = documented(cx, node, "param");
  for (const parameter of node.field("parameters")?.children ?? []) {
    const written = parameter.field("name") ?? parameter;
    const variable = written.text.replace(/^&\s*/, "");
    const [own] = documented(cx, parameter, "var").values();
    const value = declaredOrDocumented(cx, parameter.field("type"), types.get(variable) ?? own);
    const fallback = parameter.field("default_value");
    readExpression(cx, fallback);
    b.parameter(variable, value, parameter.type === "variadic_parameter" ? "variadic" : fallback && "optional");
    // A named argument has no "$".
    symbol.code.parameterNames?.splice(-1, 1, variable.slice(1));
    const attributes = parameter.field("attributes")?.children.flatMap((group) => readEach(cx, group.children));
    if (parameter.type !== "property_promotion_parameter") continue;
    const { code } = defineField(cx, parameter, written, "field", home);
    code.value = value;
    if (attributes) code.decorators = attributes;
  }
  const result = declaredOrDocumented(cx, node.field("return_type"), documented(cx, node, "return").get(""));
  if (result) symbol.code.value = result;
  if (name && home.symbol?.code.typeParameters && /@inheritdoc/i.test(node.commentText ?? "")) {
    const inherited = b.call(b.member(b.super(), name.text, Meaning.function), [], 0);
    symbol.code.value = b.operator("first", b.tuple([inherited, result]));
  }
  b.returns(readExpression(cx, node.field("body")));
  b.close();
  cx.variables = variables;
  cx.documented = outerTypes;
  return symbol.expression;
}
