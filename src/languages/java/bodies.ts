// Java's statements and expressions.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { arithmetic, foldBinary } from "../reading/typed.ts";
import { arrayOf, readType, withTypeArguments } from "./types.ts";

const VARIABLE_OR_TYPE = Meaning.value | Meaning.type;
const COMPARISONS = new Set(["==", "!=", "<", ">", "<=", ">=", "&&", "||"]);

export abstract class JavaBodies {
  constructor(protected readonly b: Builder) {}

  /** Reads the node if it is a declaration. */
  protected abstract declaration(node: SyntaxNode): boolean;
  protected abstract anonymousClass(base: ExpressionId, body: SyntaxNode, line: number): ExpressionId;

  protected visitChildren(node: SyntaxNode | undefined): ExpressionId {
    for (const child of node?.children ?? []) this.visit(child);
    return UNKNOWN;
  }

  protected visit(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "identifier":
        return this.name(node);
      case "this":
        return b.self();
      case "super":
        return b.super();
      case "field_access":
        return this.fieldAccess(node);
      case "method_invocation":
        return this.invocation(node);
      case "object_creation_expression":
        return this.creation(node);
      case "explicit_constructor_invocation": {
        const type = b.typeScope()?.symbol;
        const target = node.field("constructor")?.type === "this" ? type?.expression : type?.code.bases?.[0];
        this.visit(node.field("object"));
        return b.call(target ?? UNKNOWN, this.arguments(node), node.line, Op.construct);
      }
      case "method_reference":
        return this.methodReference(node);
      case "lambda_expression":
        return this.lambda(node);
      case "string_literal":
        return b.string(node.children.map((part) => part.text).join(""));
      case "character_literal":
        return b.literal("char");
      case "true":
      case "false":
        return b.literal("boolean");
      case "null_literal":
        return b.literal("null");
      case "decimal_integer_literal":
      case "hex_integer_literal":
      case "octal_integer_literal":
      case "binary_integer_literal":
        return b.literal(/l$/i.test(node.text) ? "long" : "int");
      case "decimal_floating_point_literal":
      case "hex_floating_point_literal":
        return b.literal(/f$/i.test(node.text) ? "float" : "double");
      case "class_literal":
        return b.literal("Class", b.instance(readType(b, node.children[0])));
      case "parenthesized_expression":
      case "expression_statement":
      case "update_expression":
      case "unary_expression":
        return this.visit(node.children[0]);
      case "cast_expression":
        return this.expecting(b.instance(readType(b, node.field("type"))), node.field("value"));
      case "assignment_expression":
        return this.assignment(node);
      case "binary_expression":
        return this.binary(node);
      case "ternary_expression": {
        const [, ...results] = node.children.map((child) => this.visit(child));
        return b.operator("common", b.tuple(results));
      }
      case "array_access": {
        const array = this.visit(node.field("array"));
        this.visit(node.field("index"));
        return b.operator("index", array);
      }
      case "array_creation_expression": {
        for (const child of node.children) if (child.role !== "type") this.visit(child);
        const type = readType(b, node.field("type"));
        return b.instance(node.fields("dimensions").reduce((element, size) => arrayOf(b, element, size), type));
      }
      case "instanceof_expression":
        this.visit(node.field("left"));
        this.declare(node.field("name"), b.instance(readType(b, node.field("right"))));
        this.visit(node.field("pattern"));
        return b.literal("boolean");
      case "marker_annotation":
        return readType(b, node.field("name"));
      case "annotation":
        return b.call(readType(b, node.field("name")), this.arguments(node), 0);
      case "element_value_pair":
        return b.named(node.field("key")?.text ?? "", this.visit(node.field("value")));
      case "element_value_array_initializer":
        return b.tuple(node.children.map((child) => this.visit(child)));
      default:
        this.statement(node);
        return UNKNOWN;
    }
  }

  private statement(node: SyntaxNode): void {
    const { b } = this;
    switch (node.type) {
      case "block":
      case "constructor_body":
      case "for_statement":
      case "catch_clause":
      case "switch_block":
      case "switch_rule":
      case "try_with_resources_statement":
        b.openBlock();
        this.visitChildren(node);
        b.close();
        break;
      case "local_variable_declaration":
        for (const declarator of node.fields("declarator")) this.local(node.field("type"), declarator);
        break;
      case "resource":
        if (node.field("name")) this.local(node.field("type"), node);
        else this.visitChildren(node);
        break;
      case "enhanced_for_statement": {
        const element = b.operator("element", this.visit(node.field("value")));
        b.openBlock();
        this.declare(node.field("name"), b.instance(readType(b, node.field("type"))) || element);
        this.visit(node.field("body"));
        b.close();
        break;
      }
      case "catch_formal_parameter": {
        const types = node.child("catch_type")?.children.map((type) => b.instance(readType(b, type))) ?? [];
        this.declare(
          node.field("name"),
          types.length > 1 ? b.operator("common", b.tuple(types)) : (types[0] ?? UNKNOWN),
        );
        break;
      }
      case "type_pattern":
      case "record_pattern_component":
        this.declare(node.child("identifier"), b.instance(readType(b, node.children[0])));
        break;
      case "return_statement": {
        const value = this.visit(node.children[0]);
        const declared = b.scope.symbol?.code.value;
        if (declared) b.expect(value, declared);
        b.returns(value);
        break;
      }
      case "labeled_statement":
        this.visit(node.children[1]);
        break;
      case "break_statement":
      case "continue_statement":
        break;
      default:
        if (!this.declaration(node)) this.visitChildren(node);
    }
  }

  private name(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const known = b.expressions.length;
    const value = b.name(node.text, VARIABLE_OR_TYPE);
    // An older expression is what a local holds, and no use of a name.
    return value < known ? value : b.reference(value, node.line);
  }

  private declare(name: SyntaxNode | undefined, value: ExpressionId): void {
    if (name) this.b.declare(name.text, value, true);
  }

  private local(type: SyntaxNode | undefined, declarator: SyntaxNode): void {
    const { b } = this;
    const declared = b.instance(arrayOf(b, readType(b, type), declarator.field("dimensions")));
    const value = this.visit(declarator.field("value"));
    b.expect(value, declared);
    this.declare(declarator.field("name"), declared ? b.declaredOrInitial(declared, value) : value);
  }

  private expecting(expected: ExpressionId, node: SyntaxNode | undefined): ExpressionId {
    this.b.expect(this.visit(node), expected);
    return expected;
  }

  private binary(node: SyntaxNode): ExpressionId {
    const { b } = this;
    return foldBinary(
      node,
      (operand) => this.visit(operand),
      (link, left) => {
        const [operator = "", right] = [link.tokens[0], this.visit(link.field("right"))];
        return COMPARISONS.has(operator) ? b.literal("boolean") : arithmetic(b, operator, left, right);
      },
    );
  }

  private fieldAccess(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const object = node.field("object");
    const field = node.field("field");
    if (!field) return this.visitChildren(node);
    if (field.type !== "this")
      return b.reference(b.member(this.visit(object), field.text, VARIABLE_OR_TYPE), field.line);
    let scope = b.typeScope();
    while (scope && (scope.kept?.kind !== "type" || scope.symbol?.definition?.name !== object?.text))
      scope = scope.parent;
    return scope ? b.self(scope) : b.instance(this.visit(object));
  }

  protected arguments(node: SyntaxNode): ExpressionId[] {
    return node.field("arguments")?.children.map((argument) => this.visit(argument)) ?? [];
  }

  private invocation(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const object = node.field("object");
    const name = node.field("name");
    if (!name) return this.visitChildren(node);
    const callee = object
      ? b.member(this.visit(object), name.text, Meaning.function)
      : b.name(name.text, Meaning.function);
    return b.call(withTypeArguments(b, callee, node.field("type_arguments")), this.arguments(node), name.line);
  }

  private creation(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const typeNode = node.field("type");
    const body = node.child("class_body");
    if (!typeNode) return this.visitChildren(node);
    const outer = node.children[0]?.start === node.start ? this.visit(node.children[0]) : undefined;
    const type = outer === undefined ? readType(b, typeNode) : b.member(outer, typeNode.text, Meaning.type);
    const made = b.call(type, this.arguments(node), typeNode.line, Op.construct);
    return body ? this.anonymousClass(type, body, typeNode.line) : made;
  }

  private methodReference(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const object = node.children[0];
    const name = node.children.at(-1) as SyntaxNode;
    const owner = object?.type.includes("type") ? readType(b, object) : this.visit(object);
    const target = node.tokens.includes("new") ? owner : b.member(owner, name.text, Meaning.function);
    return b.reference(target, name.line);
  }

  private lambda(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const symbol = b.anonymous("function", node.line);
    b.open(symbol);
    const parameters = node.field("parameters");
    if (parameters?.type === "identifier") b.parameter(parameters.text);
    else this.parameters(parameters);
    const body = node.field("body");
    b.returns(this.visit(body));
    // A body that only throws suits a callback with any result.
    if (symbol.inferred.length === 0 && body?.children.at(-1)?.type === "throw_statement") b.returns(b.literal("null"));
    b.close();
    return symbol.expression;
  }

  private assignment(node: SyntaxNode): ExpressionId {
    const left = node.field("left");
    const target = this.visit(left);
    const value = this.visit(node.field("right"));
    this.b.expect(value, target);
    const name = left?.text ?? "";
    this.b.initializes(name.replace(/^this\./, ""), value, name.startsWith("this."));
    return target;
  }

  /** A parameter's name, and a value of its type. */
  protected nameAndType(node: SyntaxNode): [SyntaxNode | undefined, ExpressionId] {
    const { b } = this;
    if (node.type === "identifier") return [node, UNKNOWN];
    const type = node.children.find((child) => child.type !== "modifiers");
    const name = (node.child("variable_declarator") ?? node).field("name");
    return [name, b.instance(arrayOf(b, readType(b, type), node.field("dimensions")))];
  }

  protected parameters(list: SyntaxNode | undefined): void {
    for (const node of list?.children ?? []) {
      const annotations = node.child("modifiers")?.children ?? [];
      const read = annotations.map((annotation) => this.visit(annotation));
      const [name, value] = this.nameAndType(node);
      if (!name) continue;
      this.b.parameter(name.text, value, node.type === "spread_parameter" ? "variadic" : undefined);
      // A string that is injected reads like the placeholder in its annotation.
      const injected = read[annotations.findIndex(({ text }) => text.includes('"${'))];
      if (injected && this.b.isString(value)) this.b.declare(name.text, this.b.spelled(value, injected), true);
    }
  }
}
