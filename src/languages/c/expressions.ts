import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { declaratorOf, lastNameOf, TypeReader } from "./types.ts";

const BLOCK = /^(compound|for|if|while|switch)_statement$|^(catch_clause|requires_expression)$/;
const CAST = /^(static|dynamic|reinterpret|const)_cast$/;
const MAKER = /^make_(unique|shared)$/;

export abstract class ExpressionReader extends TypeReader {
  /** Reads a node if it declares something. */
  protected abstract declaration(node: SyntaxNode): boolean;

  expression(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    const [first] = node.children;
    switch (node.type) {
      case "identifier":
      case "qualified_identifier":
      case "template_function":
        return b.reference(this.path(node, Meaning.any), node.lastLine);
      case "this":
        return b.literal("Pointer", b.self());
      case "field_expression":
        return b.reference(this.field(node), node.lastLine);
      case "call_expression":
        return this.call(node);
      case "new_expression":
        return b.literal("Pointer", this.construct(node.field("type"), node.field("arguments")));
      case "compound_literal_expression":
        return this.construct(node.field("type"), node.field("value"));
      case "pointer_expression": {
        const operand = this.expression(first);
        return node.tokens[0] === "&" ? b.literal("Pointer", operand) : b.operator("target", operand);
      }
      case "subscript_expression":
        return b.operator("index", this.each(node.children)[0] ?? UNKNOWN);
      case "cast_expression":
        this.expression(node.field("value"));
        return b.instance(this.type(node.field("type")));
      case "parenthesized_expression":
        return this.each(node.children)[0] ?? UNKNOWN;
      case "parameter_pack_expansion":
        return b.named("*", this.expression(first));
      case "type_descriptor":
        return this.type(node);
      case "lambda_expression":
        this.lambda(node);
        return UNKNOWN;
      case "for_range_loop": {
        const element = b.operator("element", this.expression(node.field("right")));
        b.openBlock();
        this.local(node.field("declarator"), this.type(node.field("type")), element);
        this.expression(node.field("body"));
        b.close();
        return UNKNOWN;
      }
      case "parameter_declaration":
        this.local(node.field("declarator"), this.type(node.field("type")), UNKNOWN);
        return UNKNOWN;
      default: {
        if (!first || this.declaration(node)) return UNKNOWN;
        const isBlock = BLOCK.test(node.type);
        if (isBlock) b.openBlock();
        for (const child of node.children) this.expression(child);
        if (isBlock) b.close();
        return UNKNOWN;
      }
    }
  }

  protected each(nodes: SyntaxNode[]): ExpressionId[] {
    return nodes.map((node) => this.expression(node));
  }

  /** `given` is what it holds if its type is `auto`. */
  protected local(declarator: SyntaxNode | undefined, type: ExpressionId, given: ExpressionId): void {
    const { b } = this;
    const { name, pointers } = declaratorOf(declarator);
    if (name?.type === "structured_binding_declarator") {
      const members = ["first", "second"].map((member) => b.member(given, member));
      for (const [at, part] of name.children.entries()) b.declare(part.text, (given && members[at]) || UNKNOWN);
    } else if (name) b.declare(name.text, b.instance(this.pointer(type, pointers)) || given, true);
  }

  private field(node: SyntaxNode): ExpressionId {
    const owner = this.expression(node.field("argument"));
    const field = node.field("field");
    if (field?.type === "qualified_identifier") return this.path(field, Meaning.any);
    return this.path(field, Meaning.any, node.tokens.includes("->") ? this.b.operator("target", owner) : owner);
  }

  private call(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const written = node.field("function") as SyntaxNode;
    const isField = written.type === "field_expression";
    const isNamed = isField || /identifier$|^template_function$/.test(written.type);
    const name = isNamed ? lastNameOf(isField ? written.field("field") : written) : undefined;
    const wanted = name?.parent?.field("arguments")?.child("type_descriptor");
    if (name && wanted && CAST.test(name.text)) {
      this.expression(node.field("arguments"));
      return b.instance(this.type(wanted));
    }
    if (name && wanted && MAKER.test(name.text)) {
      return b.literal("unique_ptr", this.construct(wanted.field("type"), node.field("arguments")));
    }
    let callee: ExpressionId;
    if (isField) callee = this.field(written);
    else callee = isNamed ? this.path(written, Meaning.any) : this.expression(written);
    return b.call(callee, this.each(node.field("arguments")?.children ?? []), name?.line ?? 0);
  }

  protected construct(written: SyntaxNode | undefined, list: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    const name = lastNameOf(written);
    const args = this.each(list?.children ?? []);
    if (name?.type !== "type_identifier") return b.instance(this.type(written));
    const type = this.path(written, Meaning.type);
    b.call(type, args, name.line, Op.construct);
    return b.instance(type);
  }

  private lambda(node: SyntaxNode): void {
    const { b } = this;
    b.open(b.anonymous("function", node.line));
    for (const capture of node.field("captures")?.childrenOf("lambda_capture_initializer") ?? []) {
      b.declare(capture.field("left")?.text ?? "", this.expression(capture.field("right")));
    }
    this.parameters(node.field("declarator")?.field("parameters"));
    this.expression(node.field("body"));
    b.close();
  }
}
