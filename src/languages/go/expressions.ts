import { type ExpressionId, Op, UNKNOWN } from "../code.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { TypeReader, typeNameOf } from "./types.ts";

export abstract class ExpressionReader extends TypeReader {
  protected abstract statement(node: SyntaxNode | undefined): void;

  expression(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "identifier":
        return b.reference(b.name(node.text), node.line);
      case "selector_expression":
        return b.reference(this.callee(node), node.lastLine);
      case "call_expression":
        return this.call(node);
      case "type_conversion_expression":
        return this.conversion(node);
      case "composite_literal": {
        const name = typeNameOf(node.field("type"));
        const type = this.type(node.field("type"), name !== undefined);
        const args = this.elements(node.field("body"), b.instance(type));
        if (name) return b.call(type, args, name.line, Op.construct);
        const keepsItems = node.field("type")?.text === "[]string" || args.some((id) => this.isRouteRow(id));
        return b.spelled(b.instance(type), keepsItems ? b.tuple(args) : UNKNOWN, keepsItems);
      }
      case "func_literal":
        return this.functionType(node, () => this.statement(node.field("body")));
      case "index_expression":
        return b.observe(
          b.index(this.expression(node.field("operand")), [this.expression(node.field("index"))]),
          node.line,
        );
      case "type_instantiation_expression": {
        const [owner = UNKNOWN, ...args] = node.children.map((part) => this.type(part));
        return b.index(owner, args);
      }
      case "type_assertion_expression":
        this.expression(node.field("operand"));
        return this.value(node.field("type"));
      case "unary_expression": {
        const operand = this.expression(node.field("operand"));
        return node.tokens[0] === "<-" ? b.operator("key", operand) : operand;
      }
      case "binary_expression":
        return this.binary(node);
      case "parenthesized_expression":
      case "slice_expression":
      case "variadic_argument":
        return node.children.map((child) => this.expression(child))[0] ?? UNKNOWN;
      case "interpreted_string_literal":
      case "raw_string_literal":
        return b.string(node.text.slice(1, -1));
      default:
        if (node.type.endsWith("_type") || node.type === "type_identifier") return this.type(node);
        for (const child of node.children) this.expression(child);
        return UNKNOWN;
    }
  }

  private callee(node: SyntaxNode | undefined): ExpressionId {
    if (node?.type === "identifier") return this.b.name(node.text);
    if (node?.type === "index_expression") {
      return this.b.index(this.callee(node.field("operand")), [this.expression(node.field("index"))]);
    }
    if (node?.type !== "selector_expression") return this.expression(node);
    const operand = node.field("operand");
    if (operand?.type === "identifier") this.qualifiers.add(operand.text);
    return this.b.member(this.expression(operand), node.field("field")?.text ?? "");
  }

  private call(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const named = node.field("function");
    let callee = this.callee(named);
    if (node.field("type_arguments")) callee = b.index(callee, this.typeArguments(node));
    const args = node.field("arguments")?.children.map((argument) => this.expression(argument)) ?? [];
    const name = named?.type === "index_expression" ? named.field("operand") : named;
    // What a call's result or a literal holds has no name here.
    const isNamed = name?.type === "identifier" || name?.type === "selector_expression";
    return b.call(callee, args, isNamed ? name.lastLine : 0);
  }

  /** `F[T](x)` reads like a conversion, whether F is a type or a function. */
  private conversion(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const type = node.field("type");
    const operand = this.expression(node.field("operand"));
    const name = type?.field("type");
    if (type?.type !== "generic_type" || !name) return this.value(type);
    const owner = name.type === "type_identifier" ? b.name(name.text) : this.type(name, true);
    return b.call(b.index(owner, this.typeArguments(type)), [operand], name.lastLine);
  }

  /** Generated files join thousands of strings, so the chain is walked without recursion. */
  private binary(node: SyntaxNode): ExpressionId {
    const operands: (SyntaxNode | undefined)[] = [];
    let left: SyntaxNode | undefined = node;
    for (; left?.type === "binary_expression"; left = left.field("left")) operands.push(left.field("right"));
    const values = [left, ...operands.reverse()].map((operand) => this.expression(operand));
    const operator = node.tokens[0] ?? "";
    if (operator === "+" && values.some((value) => this.b.at(value)[0] === Op.string)) return this.b.template(values);
    if (operator === "+") return this.b.sum(values, values.find(Boolean));
    return /^([<>]=?|[=!]=|&&|\|\|)$/.test(operator) ? UNKNOWN : (values.find(Boolean) ?? UNKNOWN);
  }

  private isRouteRow(id: ExpressionId): boolean {
    const row = this.b.at(id);
    return row[0] === Op.construct && this.holdsPath(row.slice(2) as ExpressionId[]);
  }

  /** Of the rows of a table, only those that may be routes are kept. */
  private holdsPath(fields: ExpressionId[]): boolean {
    return fields.some((id) => {
      const field = this.b.at(id);
      const value = field[0] === Op.named ? this.b.at(field[2]) : field;
      return value[0] === Op.string && /^([A-Z]+ )?\//.test(value[1]);
    });
  }

  /** The arguments in a literal's braces. `owner` is a value of its type. */
  private elements(body: SyntaxNode | undefined, owner: ExpressionId): ExpressionId[] {
    const { b } = this;
    const read = (element: SyntaxNode | undefined) => {
      const inner = element?.children[0];
      if (inner?.type !== "literal_value") return this.expression(inner);
      const item = b.operator("element", owner);
      const fields = this.elements(inner, item);
      return this.holdsPath(fields) ? b.observe(b.add([Op.construct, UNKNOWN, ...fields]), inner.line) : UNKNOWN;
    };
    return (body?.children ?? []).map((element) => {
      if (element.type !== "keyed_element") return read(element);
      const key = element.field("key")?.children[0];
      if (key?.type !== "identifier" || body?.parent?.field("type")?.type === "map_type") {
        const subscript = b.add([Op.index, owner, read(element.field("key"))]);
        const value = read(element.field("value"));
        b.store(subscript, value);
        return value;
      }
      b.reference(b.member(owner, key.text), key.line);
      return b.named(key.text, read(element.field("value")));
    });
  }
}
