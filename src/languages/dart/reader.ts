// Reads what a Dart file imports and declares. The grammar leaves a declaration's parts side by side.
import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder } from "../reading/builder.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { readArguments, readFunction, readValue } from "./bodies.ts";
import { LIBRARY_OF_PART } from "./library.ts";
import { readTypeParameters, readTypes, valueOfType } from "./types.ts";

/** The grammar lacks a library without a name, `[?item]`, `.shorthand` and `1_000`, and takes `f<T>(x)` for two comparisons. */
const mask = (text: string) =>
  text
    .replace(/^library;/m, "        ")
    .replace(/<[\w.]+>(?=\()(?<=(?:[.([]|(?:[=,:\n]|=>| \?|return|await) {0,80})\b\w{1,80}<[\w.]+>)/g, (given) =>
      " ".repeat(given.length),
    )
    .replace(/\?(?=\w)(?<=[[{,:]\s{0,80}\?)/g, " ")
    .replace(/\.(?=[a-z])(?<=(?:[([{,:=]\s{0,80}|(?:=>|\?|\breturn|\bcase) {1,2})\.)/g, "_")
    .replace(/(?<=\b\d{1,20})(_+\d+)+\b/g, (digits) => digits.replaceAll("_", "0"));

export const readDart = treeSitterReader("dart", (b, root) => readMembers(b, root.children), mask);

const TYPE_KINDS: Record<string, DefinitionKind> = {
  class_definition: "class",
  mixin_declaration: "trait",
  enum_declaration: "enum",
  extension_type_declaration: "class",
};
const VARIABLES = /^(static_final_declaration_list|initialized_identifier_list|identifier_list)$/;
const PREFIX =
  /^(annotation|type_identifier|type_arguments|nullable_type|inferred_type|(void|record|function)_type|\w+_builtin)$/;

/** A declaration, with the annotations and the type before it and the body after it. */
interface Run {
  prefix: SyntaxNode[];
  node: SyntaxNode;
  body?: SyntaxNode;
}

function readMembers(b: Builder, nodes: SyntaxNode[]): void {
  let prefix: SyntaxNode[] = [];
  for (const [at, node] of nodes.entries()) {
    if (PREFIX.test(node.type)) prefix.push(node);
    else if (node.type !== "function_body") {
      readDeclaration(b, { prefix, node, body: nodes[at + 1]?.type === "function_body" ? nodes[at + 1] : undefined });
      prefix = [];
    }
  }
}

function define(
  b: Builder,
  { prefix, node, body }: Run,
  name: SyntaxNode,
  kind: DefinitionKind,
  more?: Partial<NewDefinition>,
): SymbolDraft {
  const { firstLine, doc } = prefix[0] ?? node;
  const start = [...prefix, ...node.children, node].find(({ type }) => type !== "annotation")?.start;
  const signature = node.textBefore(
    node.field("body") ?? node.child("class_body", "initializers"),
    node.child("annotation") || prefix.length ? start : node.start,
  );
  const flags = (more?.flags ?? 0) | (node.tokens.includes("static") ? Flag.static : 0);
  const place = { line: name.line, firstLine, lastLine: (body ?? node).lastLine };
  const symbol = b.define({
    name: name.text,
    kind,
    ...place,
    doc,
    signature,
    exported: !name.text.startsWith("_"),
    ...more,
    flags,
  });
  for (const annotation of [...prefix, ...node.children].filter(({ type }) => type === "annotation")) {
    const written = b.reference(b.name(annotation.field("name")?.text ?? ""), annotation.line);
    symbol.code.decorators = [
      ...(symbol.code.decorators ?? []),
      b.call(written, readArguments(b, annotation.child("arguments")), 0),
    ];
  }
  return symbol;
}

function readDeclaration(b: Builder, run: Run): void {
  const { node } = run;
  const kind = TYPE_KINDS[node.type];
  const inner = node.type === "method_signature" || node.type === "declaration" ? node.children : [...run.prefix, node];
  const signature = inner.find(({ type }) => type.endsWith("_signature"));
  const variables = inner.find(({ type }) => VARIABLES.test(type));
  if (kind) readClass(b, run, kind);
  else if (signature) readRoutine(b, run, signature);
  else if (variables) readVariables(b, run, variables, b.instance(readTypes(b, inner)[0] ?? UNKNOWN));
  else if (node.type === "extension_declaration") readExtension(b, node);
  else if (node.type === "type_alias") readAlias(b, run);
  else if (node.type === "enum_constant") {
    const symbol = define(b, run, node.field("name") ?? node, "constant", { flags: Flag.static });
    symbol.code.value = b.self();
    readArguments(b, node.child("argument_part")?.child("arguments"));
  } else if (/^(import_or_export|part_directive|part_of_directive)$/.test(node.type)) readDirective(b, node);
}

function readDirective(b: Builder, whole: SyntaxNode): void {
  const wrapped = whole.child("library_import", "library_export");
  const node = wrapped?.child("import_specification") ?? wrapped ?? whole;
  const uri = (node.child("configurable_uri") ?? node).child("uri");
  if (!uri) return;
  const module = b.module(uri.text.replace(/^r?['"]|['"]$/g, ""));
  b.use(Use.imports, module, node.line);
  const listed = (word: string) =>
    node.childrenOf("combinator").flatMap(({ tokens, children }) => (tokens.includes(word) ? children : []));
  const isImport = node.type === "import_specification";
  const prefix = node.type === "part_of_directive" ? LIBRARY_OF_PART : node.child("identifier")?.text;
  if (prefix) b.bindHidden(prefix, module);
  else if (listed("show").length === 0) b.wildcard(module, !isImport);
  for (const name of prefix ? [] : listed("show")) {
    const member = b.member(module, name.text);
    b.use(Use.imports, member, name.line);
    if (isImport) b.bindHidden(name.text, member);
    else b.bind(name.text, member);
  }
  // Another import has that name too, and which one is not worked out.
  for (const { text } of isImport && !prefix ? listed("hide") : []) b.bindHidden(text, UNKNOWN);
}

function readBases(b: Builder, clause: SyntaxNode | undefined, use: Use.extends | Use.implements): void {
  // The last mixin is the nearest.
  for (const base of readTypes(b, clause?.children ?? []).reverse()) b.inherit(base, clause?.line ?? 0, use);
}

function readClass(b: Builder, run: Run, kind: DefinitionKind): void {
  const { node } = run;
  const application = node.child("mixin_application_class");
  const symbol = define(b, run, node.field("name") ?? (application ?? node).child("identifier") ?? node, kind);
  const superclass = node.child("superclass") ?? application?.child("mixin_application");
  b.open(symbol);
  readTypeParameters(b, application ?? node);
  readBases(b, (superclass ?? node).child("mixins"), Use.implements);
  readBases(b, kind === "trait" ? node : superclass, Use.extends);
  readBases(b, node.child("interfaces"), Use.implements);
  b.openMembers();
  const representation = node.field("representation");
  if (representation) {
    const name = representation.field("name") ?? representation;
    define(b, { prefix: [], node: representation }, name, "field").code.value = valueOfType(b, representation);
  }
  if (kind === "enum") b.bind("values", b.literal("List", b.instance(symbol.expression)));
  readMembers(b, (node.field("body") ?? node.child("class_body"))?.children ?? []);
  b.close();
  b.close();
}

function readExtension(b: Builder, node: SyntaxNode): void {
  b.open(b.anonymous("class", node.line));
  readTypeParameters(b, node);
  const written = node.fields("class");
  const name = written.findLast(({ type }) => type === "type_identifier")?.text ?? "";
  const isParameter = node.child("type_parameters")?.children.some(({ children }) => children[0]?.text === name);
  b.openExtension(isParameter || name === "Object" ? "*" : name, readTypes(b, written)[0] ?? UNKNOWN);
  readMembers(b, node.field("body")?.children ?? []);
  b.close();
  b.close();
}

function readAlias(b: Builder, run: Run): void {
  const { node } = run;
  const isOldForm = node.child("formal_parameter_list") !== undefined;
  const names = node.childrenOf("type_identifier");
  const name = (isOldForm ? names.at(-1) : names[0]) ?? node;
  const symbol = define(b, run, name, "type");
  b.open(symbol);
  readTypeParameters(b, node);
  if (!isOldForm)
    symbol.code.value = b.instance(
      readTypes(
        b,
        node.children.filter((part) => part !== name),
      )[0] ?? UNKNOWN,
    );
  b.close();
}

function readVariables(b: Builder, run: Run, list: SyntaxNode, declared: ExpressionId): void {
  const globalKind = list.type === "static_final_declaration_list" ? "constant" : "variable";
  for (const variable of list.children) {
    const [name = variable, ...initial] = variable.children;
    const symbol = define(b, run, name, b.typeScope() ? "field" : globalKind);
    b.open(symbol);
    const value = readValue(b, initial);
    symbol.code.value = declared ? b.declaredOrInitial(declared, value) : value;
    b.close();
  }
}

function readRoutine(b: Builder, run: Run, signature: SyntaxNode): void {
  const { node, body } = run;
  const names = signature
    .childrenOf("identifier", "qualified")
    .flatMap((name) => (name.children.length > 0 ? name.children : name));
  if (!signature.type.includes("constructor")) {
    const operator = signature.type === "operator_signature" && signature.text.match(/operator\s*([^\s(]+)/)?.[1];
    const name = operator || names[0]?.text || "";
    const more = {
      name,
      bindAs: signature.type === "setter_signature" ? `${name}=` : name,
      flags: signature.type === "getter_signature" ? Flag.getter : 0,
    };
    readFunction(
      b,
      define(b, run, names[0] ?? signature, b.typeScope() ? "method" : "function", more),
      signature,
      body,
    );
    return;
  }
  const [type = signature, name] = signature.type.startsWith("redirecting")
    ? names.filter(({ end }) => end <= (signature.child("formal_parameter_list")?.start ?? 0))
    : names;
  const symbol = define(b, run, name ?? type, "constructor", { bindAs: name?.text ?? "new", flags: Flag.static });
  symbol.code.value = b.instance(b.typeScope()?.symbol?.expression ?? UNKNOWN);
  readFunction(b, symbol, signature, body, () => {
    for (const entry of [...(node.child("initializers")?.children ?? []), ...node.childrenOf("redirection")]) {
      const [first, second] = entry.children;
      if (first?.type !== "super" && first?.type !== "this") readValue(b, entry.children);
      else {
        const maker = b.member(
          first.type === "super" ? b.super() : b.self(),
          second?.type === "identifier" ? second.text : "new",
          Meaning.function,
        );
        b.call(maker, readArguments(b, entry.child("arguments")), entry.line);
      }
    }
  });
}
