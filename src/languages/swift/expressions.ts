import { type ExpressionId, LAST_ARGUMENT, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { functionType } from "../reading/typed.ts";
import { AS_ARGUMENT } from "./modules.ts";

const OPENS_BLOCK = /^(statements|switch_entry|catch_block|if_statement|while_statement)$/;
const OPERATION =
  /^(additive|multiplicative|comparison|equality|conjunction|disjunction|nil_coalescing|range|infix|ternary|prefix|try|await|open_end_range|open_start_range)_expression$|^bitwise_operation$/;

export const isType = (node: SyntaxNode): boolean => node.type.endsWith("_type");

/** Names the parameters or arguments of one function in turn. Those without a label are counted. */
export function labeller(): (label: string | undefined) => string {
  let unlabelled = 0;
  return (label) => (label && label !== "_" ? `${label.replaceAll("`", "")}:` : `${unlabelled++}:`);
}

export const nameOf = (node: SyntaxNode): string => node.text.replaceAll("`", "");

export abstract class ExpressionReader {
  constructor(protected readonly b: Builder) {}

  /** Reads a node if it declares something. */
  protected abstract declaration(node: SyntaxNode): boolean;

  protected type(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    if (node.type === "user_type") {
      let type: ExpressionId | undefined;
      for (const part of node.children) {
        if (part.type === "type_arguments")
          type = b.index(
            type ?? UNKNOWN,
            part.children.map((it) => this.type(it)),
          );
        else if (part.text === "Self") type = b.typeOf(b.self());
        else if (part.text === "Type" && type !== undefined) return UNKNOWN;
        else
          type = b.reference(
            type === undefined ? b.name(part.text, Meaning.type) : b.member(type, part.text, Meaning.type),
            part.line,
          );
      }
      return type ?? UNKNOWN;
    }
    if (node.type === "function_type") {
      const [list, result] = node.children.filter(isType);
      const items = list?.type === "tuple_type" ? list.children : [list];
      const parameters = items.map((item) => b.instance(this.type(item)));
      return functionType(b, parameters, b.instance(this.type(result))).expression;
    }
    const isPart = ({ type }: SyntaxNode) => !/modifiers$|^(simple_identifier|wildcard_pattern)$/.test(type);
    const parts = node.children.filter(isPart).map((part) => this.type(part));
    if (node.type === "array_type") return b.index(b.builtin("Array"), parts);
    if (node.type === "dictionary_type") return b.index(b.builtin("Dictionary"), parts);
    if (node.type === "protocol_composition_type") return b.union(parts);
    const isWrapper = /^(optional|opaque|existential|tuple)_type$|^(type_annotation|tuple_type_item)$/.test(node.type);
    return isWrapper && parts.length === 1 ? (parts[0] as ExpressionId) : UNKNOWN;
  }

  protected expression(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    const [first] = node.children;
    if (isType(node)) return this.type(node);
    switch (node.type) {
      case "simple_identifier":
      case "navigation_expression":
        return b.reference(this.named(node, Meaning.value | Meaning.type), node.lastLine);
      case "self_expression":
        return b.self();
      case "super_expression":
        return b.super();
      case "call_expression":
      case "constructor_expression":
        return this.call(first, node.children.slice(1));
      case "try_expression":
      case "await_expression":
        return this.expression(node.children.at(-1));
      case "nil_coalescing_expression":
        return this.each(node.children).find(Boolean) ?? UNKNOWN;
      case "line_string_literal":
        return node.children.length > 1 || first?.type !== "line_str_text"
          ? b.template(
              node.children.map((part) =>
                part.type === "line_str_text" ? b.string(part.text) : this.expression(part),
              ),
            )
          : b.string(first.text);
      case "postfix_expression":
        return this.expression(first);
      case "tuple_expression": {
        const values = this.each(node.fields("value"));
        return values.length === 1 ? (values[0] as ExpressionId) : UNKNOWN;
      }
      case "as_expression":
        this.expression(first);
        return b.instance(this.type(node.children.at(-1)));
      case "prefix_expression":
        if (!node.text.startsWith(".")) this.each(node.children);
        return UNKNOWN;
      case "lambda_literal":
        return this.closure(node);
      case "for_statement": {
        const element = b.operator("element", this.expression(node.field("collection")));
        b.openBlock();
        this.pattern(node.field("item"), element, true);
        this.each(node.childrenOf("where_clause", "statements"));
        b.close();
        return UNKNOWN;
      }
      case "pattern":
        this.pattern(node, UNKNOWN, node.parent?.role === "condition");
        return UNKNOWN;
      case "value_argument_label":
      case "modifiers":
        return UNKNOWN;
      default: {
        if (!first || this.declaration(node)) return UNKNOWN;
        const isBlock = OPENS_BLOCK.test(node.type);
        if (isBlock) b.openBlock();
        this.sequence(node.children);
        if (isBlock) b.close();
        return UNKNOWN;
      }
    }
  }

  protected each(nodes: SyntaxNode[]): ExpressionId[] {
    return nodes.map((node) => this.expression(node));
  }

  /** The grammar lays out `if let name: Type = value` as siblings. */
  private sequence(nodes: SyntaxNode[]): void {
    const { b } = this;
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] as SyntaxNode;
      if (node.role !== "bound_identifier") {
        this.expression(node);
        continue;
      }
      const type = nodes[at + 1]?.type === "type_annotation" ? this.type(nodes[++at]) : UNKNOWN;
      const hasValue = nodes[at]?.parent?.textBefore(nodes[at + 1], nodes[at]?.end).trim() === "=";
      const value = hasValue ? this.expression(nodes[++at]) : b.name(nameOf(node), Meaning.value);
      b.declare(nameOf(node), b.instance(type) || value, true);
    }
  }

  /** `binds` tells whether a bare name in it is a new variable. */
  protected pattern(node: SyntaxNode | undefined, value: ExpressionId, binds: boolean): void {
    const children = node?.children ?? [];
    const isBinding = binds || children[0]?.type === "value_binding_pattern";
    const parts = children.filter(({ type }) => type !== "value_binding_pattern");
    const isWhole = parts.length === 1 && !node?.tokens.includes(".");
    for (const part of parts) {
      if (part.type === "pattern") this.pattern(part, UNKNOWN, isBinding);
      else if (part.type !== "simple_identifier") this.expression(part);
      else if (part.role === "bound_identifier" || (isBinding && isWhole))
        this.b.declare(nameOf(part), isWhole ? value : UNKNOWN, true);
    }
  }

  private named(node: SyntaxNode, meaning: Meaning): ExpressionId {
    const { b } = this;
    if (node.type === "simple_identifier")
      return node.text === "Self" ? b.typeOf(b.self()) : b.name(nameOf(node), meaning);
    const owner = this.operand(node.children[0]);
    const name = node.field("suffix")?.field("suffix");
    if (name?.text === "self") return owner;
    return name ? b.member(owner, nameOf(name), meaning) : UNKNOWN;
  }

  /** The grammar reads `a + b.f()` as `(a + b).f()` at times, so what follows an operation belongs to its last operand. */
  private lastOperand(node: SyntaxNode | undefined): SyntaxNode | undefined {
    let last = node;
    while (last && OPERATION.test(last.type) && !(last.type === "prefix_expression" && last.text.startsWith("."))) {
      this.each(last.children.slice(0, -1));
      last = last.children.at(-1);
    }
    return last;
  }

  private operand(node: SyntaxNode | undefined): ExpressionId {
    return this.expression(this.lastOperand(node));
  }

  private call(written: SyntaxNode | undefined, given: SyntaxNode[]): ExpressionId {
    const { b } = this;
    const node = this.lastOperand(written);
    if (!node) return UNKNOWN;
    // Or a trailing closure as a second call.
    if (node.type === "call_expression" && given[0]?.text.startsWith("{") && node.text.endsWith(")")) {
      return this.call(node.children[0], [...node.children.slice(1), ...given]);
    }
    const parts = given.flatMap((suffix) => suffix.children);
    if (parts[0]?.text.startsWith("[")) {
      const owner = this.expression(node);
      this.each(parts);
      return b.operator("index", owner);
    }
    const isNamed = node.type === "simple_identifier" || node.type === "navigation_expression";
    const implicit = node.type === "prefix_expression" ? node.field("target") : undefined;
    let callee: ExpressionId;
    if (implicit) callee = b.member(UNKNOWN, nameOf(implicit));
    else callee = isNamed ? this.named(node, Meaning.any) : this.expression(node);
    const label = labeller();
    const args: ExpressionId[] = [];
    for (const argument of parts.flatMap((part) => (part.type === "value_arguments" ? part.children : []))) {
      const value = this.expression(argument.field("value"));
      const isClosure = argument.field("value")?.type === "lambda_literal";
      args.push(b.named(label(argument.field("name")?.text), isClosure ? value : b.operator(AS_ARGUMENT, value)));
    }
    const closures = this.each(parts.filter(({ type }) => type === "lambda_literal"));
    const isKeyword = node.text === "defer";
    const line = isKeyword || !(isNamed || implicit || isType(node)) ? 0 : node.lastLine;
    return b.call(callee, [...args, ...closures.map((closure) => b.named(LAST_ARGUMENT, closure))], line);
  }

  private closure(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const symbol = b.anonymous("function", node.line);
    b.open(symbol);
    for (const capture of node.field("captures")?.children ?? []) {
      const name = capture.field("name");
      const value = capture.field("value");
      if (name && value) b.declare(nameOf(name), this.expression(value), true);
    }
    const parameters = node.field("type")?.child("lambda_function_type_parameters")?.children;
    for (const { children } of parameters ?? []) {
      b.parameter(
        children.findLast(({ type }) => type === "simple_identifier")?.text ?? "",
        b.instance(this.type(children.find(isType))),
      );
    }
    // Without a list, it takes as many as it is given.
    for (const name of parameters ? [] : ["$0", "$1", "$2", "$3", "$4", "$5"]) b.parameter(name, UNKNOWN, "optional");
    const statements = node.child("statements");
    b.returns(this.expression(statements?.children.length === 1 ? statements.children[0] : statements));
    b.close();
    return symbol.expression;
  }
}
