// Reads Dart's statements and expressions. The grammar leaves a chain's links side by side: `songs`, `.add`, `(song)`.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { readTypeParameters, readTypes, valueOfType } from "./types.ts";

const LINK = /selector$|^(argument_part|cascade_section)$/;
const TYPE_PART =
  /^(type_identifier|type_arguments|nullable_type|inferred_type|(void|record|function)_type|\w+_builtin|label)$/;
const OPENS_SCOPE = /^(block|for_statement|for_element|switch_statement_(case|default))$/;

/** The value of each chain among these nodes. */
function readValues(b: Builder, nodes: SyntaxNode[]): ExpressionId[] {
  const values: ExpressionId[] = [];
  for (let at = 0; at < nodes.length; ) {
    const first = nodes[at++] as SyntaxNode;
    const links: SyntaxNode[] = [];
    while (LINK.test(nodes[at]?.type ?? "")) links.push(nodes[at++] as SyntaxNode);
    if (!TYPE_PART.test(first.type))
      values.push(readChain(b, readNode(b, first), first.type === "identifier" ? first : undefined, links));
  }
  return values;
}

export const readValue = (b: Builder, nodes: SyntaxNode[] = []): ExpressionId => readValues(b, nodes).at(-1) ?? UNKNOWN;

export function readArguments(b: Builder, list: SyntaxNode | undefined): ExpressionId[] {
  return (list?.children ?? []).map((argument) => {
    const label = argument.child("label")?.children[0]?.text;
    const value = readValue(b, argument.children);
    return label ? b.named(label, value) : value;
  });
}

/** `named` is the name that `start` ends in, which is a reference unless the next link calls it. */
function readChain(b: Builder, start: ExpressionId, named: SyntaxNode | undefined, links: SyntaxNode[]): ExpressionId {
  let value = start;
  let name = named;
  for (const wrapped of links) {
    const link = wrapped.type === "selector" ? wrapped.children[0] : wrapped;
    if (!link) continue;
    if (link.type === "type_arguments") value = b.index(value, readTypes(b, link.children));
    else if (link.type === "argument_part") {
      value = readCall(b, value, name, link);
      name = undefined;
    } else {
      if (name) b.reference(value, name.line);
      name = link.type === "cascade_section" ? undefined : link.child("identifier");
      if (name) value = b.member(value, name.text);
      else if (link.type === "cascade_section") readCascade(b, value, link);
      else value = b.index(value, readValues(b, (link.child("index_selector") ?? link).children));
    }
  }
  return name ? b.reference(value, name.line) : value;
}

/** `link` holds the arguments, with any type arguments before them. */
function readCall(b: Builder, start: ExpressionId, name: SyntaxNode | undefined, link: SyntaxNode): ExpressionId {
  const given = link.child("type_arguments");
  let callee = given ? b.index(start, readTypes(b, given.children)) : start;
  // The reader's mask hides a lone type argument from the grammar.
  const hidden = name && link.textBefore(link, name.end).match(/^<(\w+)>$/)?.[1];
  if (hidden) callee = b.index(callee, [b.reference(b.name(hidden, Meaning.type), link.line)]);
  return b.call(callee, readArguments(b, link.child("arguments")), name?.line ?? 0);
}

/** `..add(song)` and `..title = name` are chains of their own, which leave the value as it was. */
function readCascade(b: Builder, value: ExpressionId, { children }: SyntaxNode): void {
  const end = children.findIndex(({ type }) => !LINK.test(type));
  readChain(b, value, undefined, end < 0 ? children : children.slice(0, end));
  if (end >= 0) readValue(b, children.slice(end));
}

function readNode(b: Builder, node: SyntaxNode): ExpressionId {
  const { children } = node;
  switch (node.type) {
    case "identifier":
    case "identifier_dollar_escaped":
      return b.name(node.text, /^[_$]*[A-Z]/.test(node.text) ? Meaning.any : Meaning.value | Meaning.function);
    case "this":
      return b.self();
    case "super":
      return b.super();
    case "string_literal":
      return readString(b, node);
    case "new_expression":
    case "const_object_expression":
    case "constructor_invocation": {
      const [type = UNKNOWN] = readTypes(b, children);
      const name = node.child("identifier");
      return b.call(
        name ? b.member(type, name.text) : type,
        readArguments(b, node.child("arguments")),
        (name ?? node).line,
      );
    }
    case "function_expression": {
      const symbol = b.anonymous("function", node.line);
      readFunction(b, symbol, node, node.field("body"));
      return symbol.expression;
    }
    case "lambda_expression": {
      const symbol = b.anonymous("function", node.line);
      const signature = node.field("parameters") ?? node;
      b.bind(signature.field("name")?.text ?? "", symbol.expression);
      readFunction(b, symbol, signature, node.field("body"));
      return UNKNOWN;
    }
    case "initialized_variable_definition":
      return readLocals(b, node);
    case "pattern_variable_declaration": {
      const at = children.findIndex(({ type }) => type.endsWith("pattern"));
      readPattern(b, children[at] ?? node, readValue(b, children.slice(at + 1)), true);
      return UNKNOWN;
    }
    case "for_loop_parts": {
      const pattern = children.find(({ type }) => type.endsWith("pattern"));
      if (!node.tokens.includes("in")) return readValue(b, children);
      const element = valueOfType(b, node) || b.operator("element", readValue(b, node.fields("value")));
      if (pattern) readPattern(b, pattern, element, true);
      else b.declare(node.field("name")?.text ?? "", element);
      return UNKNOWN;
    }
    case "assignment_expression":
    case "assignment_expression_without_cascade":
      return readAssignment(b, node);
    case "await_expression":
      return b.operator("await", readValue(b, children));
    case "type_cast_expression":
    case "type_test_expression": {
      readValue(b, children.slice(0, -1));
      const type = valueOfType(b, children.at(-1));
      if (node.type === "type_cast_expression") return type;
      if (children.length === 2 && isPassedTest(node)) b.narrow(children[0]?.text ?? "", type);
      return UNKNOWN;
    }
    case "if_statement":
    case "if_element":
    case "conditional_expression":
      return readChoice(b, node);
    case "if_null_expression":
      return b.union(readValues(b, children));
    case "switch_expression":
      return b.union(readValues(b, children).slice(1));
    case "list_literal":
    case "set_or_map_literal": {
      const written = readTypes(b, node.child("type_arguments")?.children ?? []).map((type) => b.instance(type));
      const items = b.union(readValues(b, children));
      if (written.length === 2 || node.child("pair"))
        return b.literal("Map", written[0] ?? UNKNOWN, written[1] ?? items);
      return b.literal("List", written[0] ?? items);
    }
    case "spread_element":
      return b.operator("element", readValue(b, children));
    case "record_literal":
      return b.tuple(readValues(b, children));
    case "return_statement":
      b.returns(readValue(b, children));
      b.branches.exit(b.scope);
      return UNKNOWN;
    case "try_statement":
      return readTry(b, node);
    default:
      return node.type.endsWith("_pattern") ? readPattern(b, node, UNKNOWN, false) : readParts(b, node);
  }
}

/** `Song first = a, second = b;` */
function readLocals(b: Builder, node: SyntaxNode): ExpressionId {
  const declared = valueOfType(b, node);
  const initial = readValue(b, node.fields("value"));
  b.declare(node.field("name")?.text ?? "", declared ? b.declaredOrInitial(declared, initial) : initial, !!declared);
  for (const further of node.childrenOf("initialized_identifier")) {
    const value = readValue(b, further.children.slice(1));
    b.declare(further.children[0]?.text ?? "", declared || value, !!declared);
  }
  return UNKNOWN;
}

/** Unless it is to a local, it may run a setter, whose name ends in "=". */
function readAssignment(b: Builder, node: SyntaxNode): ExpressionId {
  const value = readValue(b, node.fields("right"));
  const left = node.field("left")?.children ?? [];
  if (left.length === 1 && b.assign(left[0]?.text ?? "", value)) return value;
  const [op, name, owner] = b.at(readValue(b, left));
  const line = left.at(-1)?.line ?? node.line;
  if (op === Op.member) b.reference(b.member(owner, `${name}=`), line);
  if (op === Op.name) b.reference(b.name(`${name}=`), line);
  return value;
}

/** In `on HttpError catch (error, stack)`, the type stands beside the clause and belongs to its first name. */
function readTry(b: Builder, { children }: SyntaxNode): ExpressionId {
  for (const [at, part] of children.entries()) {
    const type = children[at - 1]?.type === "type_identifier" ? children.slice(at - 1, at) : [];
    const caught = b.instance(readTypes(b, type)[0] ?? UNKNOWN);
    if (part.type !== "catch_clause") readValue(b, [part]);
    else
      for (const [position, name] of part.children[0]?.children.entries() ?? [])
        b.declare(name.text, position === 0 ? caught : UNKNOWN);
  }
  return UNKNOWN;
}

function readParts(b: Builder, node: SyntaxNode): ExpressionId {
  const isCase = node.type === "switch_expression_case";
  const opensScope = isCase || OPENS_SCOPE.test(node.type);
  if (opensScope) b.openBlock();
  if (opensScope && node.type !== "block") b.branches.open(node.parent);
  const value = readValue(b, node.children);
  if (opensScope) b.close();
  const givesItsPart =
    isCase ||
    /^(parenthesized|unary|postfix)_expression$|^(pair|for_element|record_field|template_substitution)$/.test(
      node.type,
    );
  return givesItsPart && (node.type !== "unary_expression" || node.children.length === 1) ? value : UNKNOWN;
}

/** Whether the code that follows in a condition, and its first arm, run only if this `is` holds. */
function isPassedTest(test: SyntaxNode): boolean {
  let around = test.parent;
  while (around?.type === "logical_and_expression") around = around.parent;
  return /^(if_|conditional_)/.test(around?.type ?? "") && test.children[1]?.children[0]?.text === "is";
}

function readChoice(b: Builder, node: SyntaxNode): ExpressionId {
  b.openBlock();
  b.branches.open(node);
  const first = readValue(
    b,
    node.children.filter(({ role }) => role !== "alternative"),
  );
  b.close();
  b.branches.open(node);
  const second = readValue(b, node.fields("alternative"));
  b.branches.close();
  // `if (song is! Song) return;`
  const [test] = node.children;
  const leaves = /^\{?\s*(return|throw|continue|break)\b/.test(node.field("consequence")?.text ?? "");
  if (leaves && test?.children.length === 2 && test.children[1]?.children[0]?.text === "is!")
    b.narrow(test.children[0]?.text ?? "", valueOfType(b, test.children[1]));
  return b.union([first, second]);
}

/** In a declaration, a bare name is a new variable; elsewhere it is a constant. */
function readPattern(b: Builder, node: SyntaxNode, value: ExpressionId, declares: boolean): ExpressionId {
  const own = node.type === "constant_pattern" ? UNKNOWN : valueOfType(b, node);
  const name = node.child("identifier");
  if (name && (node.type === "variable_pattern" || (declares && node.type === "constant_pattern")))
    b.declare(name.text, own || value);
  else if (node.child("qualified")) {
    const parts = node.child("qualified")?.children ?? [];
    b.reference(b.member(readTypes(b, parts)[0] ?? UNKNOWN, parts.at(-1)?.text ?? ""), node.line);
  } else if (node.type === "constant_pattern") readValue(b, node.children);
  else {
    for (const [at, part] of node.children.entries()) {
      if (!part.type.endsWith("pattern")) continue;
      const label = node.children[at - 1]?.type === "identifier" ? node.children[at - 1] : part.child("identifier");
      const field = own && label ? b.reference(b.member(own, label.text), label.line) : UNKNOWN;
      readPattern(b, part, node.type === "record_pattern" ? b.operator(String(at), value) : field, declares);
    }
  }
  return UNKNOWN;
}

function readString(b: Builder, node: SyntaxNode): ExpressionId {
  const holes = node.childrenOf("template_substitution");
  const between = (start: number, next: SyntaxNode | undefined) =>
    b.string(node.textBefore(next, start).replace(/^r?['"]+|['"]+$/g, ""));
  if (holes.length === 0) return between(node.start, undefined);
  const parts = holes.flatMap((hole, at) => [between(holes[at - 1]?.end ?? node.start, hole), readParts(b, hole)]);
  return b.template([...parts, between(holes.at(-1)?.end ?? node.start, undefined)]);
}

function readParameters(b: Builder, list: SyntaxNode | undefined): void {
  const optional = list?.child("optional_formal_parameters");
  for (const node of [...(list?.children ?? []), ...(optional?.children ?? [])]) {
    if (node.type !== "formal_parameter") {
      if (node.parent === optional) readValue(b, [node]);
      continue;
    }
    // `this.name` and `super.name` take the type of that field.
    const forField = node.child("constructor_param", "super_formal_parameter");
    const name = (forField ?? node).childrenOf("identifier").at(-1);
    const value = forField && name ? b.reference(b.member(b.self(), name.text), name.line) : valueOfType(b, node);
    b.parameter(
      name?.text ?? "",
      node.child("formal_parameter_list") ? UNKNOWN : value,
      node.parent === optional ? "optional" : undefined,
    );
  }
}

/** `between` reads what stands between the parameters and the body. */
export function readFunction(
  b: Builder,
  symbol: SymbolDraft,
  signature: SyntaxNode,
  body?: SyntaxNode,
  between?: () => void,
): void {
  b.open(symbol);
  readTypeParameters(b, signature);
  const result = valueOfType(b, signature);
  if (result) symbol.code.value ??= result;
  readParameters(b, signature.child("formal_parameter_list"));
  between?.();
  b.returns(readValue(b, body?.children));
  b.close();
}
