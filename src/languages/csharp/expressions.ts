// C#'s expressions.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import { findLocal } from "../reading/scopes.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { arithmetic, foldBinary } from "../reading/typed.ts";
import { COLLECTION } from "./names.ts";
import { CSharpStatements } from "./statements.ts";
import { nameOf, readName, readType, tupleOf, typeArgumentsOf } from "./types.ts";

const VARIABLE_OR_TYPE = Meaning.value | Meaning.type;
const CALLED = Meaning.function | Meaning.value;
const COMPARISONS = new Set(["==", "!=", "<", ">", "<=", ">=", "&&", "||"]);
const SUFFIXES: Record<string, string> = {
  l: "long",
  u: "uint",
  ul: "ulong",
  lu: "ulong",
  f: "float",
  d: "double",
  m: "decimal",
};

export abstract class CSharpExpressions extends CSharpStatements {
  protected visit(node: SyntaxNode | undefined, expected = UNKNOWN): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "identifier":
      case "generic_name":
        return readName(b, node, Meaning.any);
      case "predefined_type":
      case "qualified_name":
      case "alias_qualified_name":
        return readType(b, node);
      case "member_access_expression":
      case "conditional_access_expression": {
        const [owner, name] = this.ownerAndName(node);
        if (name) return readName(b, name, Meaning.any, owner);
        return this.visitChildren(node.children[1]) || b.operator("index", owner);
      }
      case "element_access_expression": {
        const owner = this.operand(node, "expression");
        const [key, further] = node.field("subscript")?.children ?? [];
        if (key && !further && !key.text.includes(".."))
          return b.subscript(owner, this.visit(key.children.at(-1)), node.line);
        return (
          this.visitChildren(node.field("subscript")) ||
          (/\.\./.test(node.field("subscript")?.text ?? "") ? owner : b.operator("index", owner))
        );
      }
      case "invocation_expression":
        return this.invocation(node);
      case "object_creation_expression":
      case "implicit_object_creation_expression": {
        const type = node.field("type");
        const made = this.call(type ? readType(b, type) : b.typeOf(expected), node, (type ?? node).line, Op.construct);
        return this.initialize(made, node.child("initializer_expression")?.children);
      }
      case "with_expression":
        return this.initialize(this.visit(node.children[0]), node.children.slice(1));
      case "anonymous_object_creation_expression":
        return this.anonymousObject(node);
      case "lambda_expression":
      case "anonymous_method_expression":
        return this.lambda(node, expected);
      case "parenthesized_expression":
      case "prefix_unary_expression":
      case "postfix_unary_expression":
      case "checked_expression":
      case "ref_expression":
      case "expression_element":
      case "collection_element":
        return node.children[0] ? this.visit(node.children[0], expected) : this.keyword(node);
      case "await_expression":
        return b.operator("await", this.visit(node.children[0]));
      case "cast_expression":
      case "as_expression": {
        const value = this.valueOf(node.field("type") ?? node.field("right"));
        this.visit(node.field("value") ?? node.field("left"), value);
        return value;
      }
      case "is_expression":
      case "is_pattern_expression":
        this.pattern(node.field("pattern"), this.operand(node, node.field("left") ? "left" : "expression"));
        readType(b, node.field("right"));
        return b.literal("bool");
      case "assignment_expression":
        return this.assignment(node);
      case "binary_expression":
        return this.binary(node, expected);
      case "conditional_expression":
        this.visit(node.field("condition"));
        return this.common(["consequence", "alternative"].map((role) => this.visit(node.field(role), expected)));
      case "switch_expression":
        return this.switch(node, expected);
      case "query_expression":
        return this.inBlock(() => this.query(node));
      case "tuple_expression":
        return tupleOf(
          b,
          node.children.map((part) => [part.field("name"), this.visit(part.children.at(-1))]),
        );
      case "argument":
      case "attribute_argument": {
        const name = node.field("name");
        const value = node.children.at(-1) === name ? this.keyword(node) : this.visit(node.children.at(-1));
        return name ? b.named(nameOf(name), value) : value;
      }
      case "declaration_expression":
        return this.valueOf(node.field("type"));
      case "throw_expression":
        return this.visitChildren(node) || b.literal("null");
      default:
        return this.collection(node, expected) ?? this.literal(node) ?? this.other(node);
    }
  }

  private other(node: SyntaxNode): ExpressionId {
    this.statement(node);
    return UNKNOWN;
  }

  /** The grammar gives `this` and `base` no node. */
  private keyword({ tokens }: SyntaxNode): ExpressionId {
    if (tokens.includes("this")) return this.b.self();
    return tokens.includes("base") ? this.b.super() : UNKNOWN;
  }

  private operand(node: SyntaxNode, role: string): ExpressionId {
    const operand = node.field(role);
    return operand ? this.visit(operand) : this.keyword(node);
  }

  private ownerAndName(node: SyntaxNode): [ExpressionId, SyntaxNode | undefined] {
    const role = node.type === "member_access_expression" ? "expression" : "condition";
    const owner = node.field(role);
    const value = owner?.type === "identifier" ? readName(this.b, owner, VARIABLE_OR_TYPE) : this.operand(node, role);
    return [value, (node.child("member_binding_expression") ?? node).field("name")];
  }

  private literal(node: SyntaxNode): ExpressionId | undefined {
    const { b } = this;
    switch (node.type) {
      case "string_literal":
      case "verbatim_string_literal":
      case "raw_string_literal":
        return node.text.endsWith("u8") ? b.literal("ReadOnlySpan") : b.string(node.text.replace(/^@?"+|"{1,8}$/g, ""));
      case "interpolated_string_expression": {
        const parts = node.children.filter(({ type }) => !type.startsWith("interpolation_"));
        return b.template(
          parts.map((part) => (part.type === "interpolation" ? this.visit(part.children[1]) : b.string(part.text))),
        );
      }
      case "integer_literal":
        return b.literal(SUFFIXES[/[ul]*$/.exec(node.text.slice(-2).toLowerCase())?.[0] ?? ""] ?? "int");
      case "real_literal":
        return b.literal(SUFFIXES[node.text.slice(-1).toLowerCase()] ?? "double");
      case "character_literal":
        return b.literal("char");
      case "boolean_literal":
        return b.literal("bool");
      case "null_literal":
        return b.literal("null");
      case "typeof_expression":
        return b.literal("Type", this.valueOf(node.field("type")));
      case "default_expression":
        return this.valueOf(node.field("type"));
      default:
        return undefined;
    }
  }

  private collection(node: SyntaxNode, expected: ExpressionId): ExpressionId | undefined {
    const { b } = this;
    if (!/^(collection|initializer|(implicit_)?(array_creation|stackalloc))_expression$/.test(node.type))
      return undefined;
    const declared = this.valueOf(node.field("type"));
    this.visitChildren(node.field("type")?.field("rank"));
    const isArray = node.type !== "collection_expression" && node.type !== "initializer_expression";
    const element = b.operator("element", declared || expected);
    const items = (isArray ? node.child("initializer_expression") : node)?.children.map((item) =>
      this.visit(item, element),
    );
    return declared || (!isArray && expected) || b.literal(isArray ? "Array" : COLLECTION, this.common(items ?? []));
  }

  private common(arms: ExpressionId[]): ExpressionId {
    return this.b.operator("common", this.b.tuple(arms));
  }

  private switch(node: SyntaxNode, expected: ExpressionId): ExpressionId {
    const arms = node.childrenOf("switch_expression_arm");
    const subject = node.children[0] === arms[0] ? this.keyword(node) : this.visit(node.children[0]);
    const read = ({ children }: SyntaxNode) => {
      this.pattern(children[0], subject);
      return children.slice(1).reduce((_, child) => this.visit(child, expected), UNKNOWN);
    };
    return this.common(arms.map((arm) => this.inBlock(() => read(arm))));
  }

  private binary(node: SyntaxNode, expected: ExpressionId): ExpressionId {
    const { b } = this;
    return foldBinary(
      node,
      (operand) => this.visit(operand),
      (link, left) => {
        const operator = link.tokens.find((token) => token !== "this") ?? "";
        const right = this.visit(link.field("right"), operator === "??" ? left || expected : UNKNOWN);
        if (operator === "??") return this.common([left, right]);
        return COMPARISONS.has(operator) ? b.literal("bool") : arithmetic(b, operator, left, right);
      },
    );
  }

  private assignment(node: SyntaxNode): ExpressionId {
    const left = node.field("left");
    const right = node.field("right");
    if (left?.type === "tuple_expression" || left?.type === "declaration_expression") {
      this.declare(left, this.visit(right));
      return UNKNOWN;
    }
    const target = this.visit(left);
    const name = left?.text ?? "";
    this.b.initializes(name.replace(/^this\./, ""), this.visit(right, target), name.startsWith("this."));
    return target;
  }

  /** Reads `{ Name = value }` and `{ item, item }` after a value is made. */
  private initialize(made: ExpressionId, entries: SyntaxNode[] = []): ExpressionId {
    const { b } = this;
    for (const entry of entries) {
      const [name, value] = entry.children;
      const isMember = /^(assignment_expression|with_initializer)$/.test(entry.type) && name?.type === "identifier";
      if (entry.type === "assignment_expression" && !isMember) {
        this.visitChildren(name);
        this.visit(value, b.operator("index", made));
      } else if (!isMember) {
        const items = entry.type === "initializer_expression" ? entry.children : [entry];
        this.callWith(this.methodOf(made, "Add"), items, entry.line);
      } else if (value?.type === "initializer_expression")
        this.initialize(readName(b, name, Meaning.value, made), value.children);
      else this.visit(value, readName(b, name, Meaning.value, made));
    }
    return made;
  }

  private anonymousObject(node: SyntaxNode): ExpressionId {
    const { children } = node;
    const isKey = (at: number) =>
      !!children[at + 1] && /^\s*=/.test(node.textBefore(children[at + 1], children[at]?.end));
    const entries = children.flatMap((child, at) => {
      if (isKey(at)) return [];
      const key = at > 0 && isKey(at - 1) ? children[at - 1] : (child.field("name") ?? child);
      return [this.b.named(key?.type === "identifier" ? nameOf(key) : "", this.visit(child))];
    });
    return this.b.record(entries);
  }

  private invocation(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const target = node.field("function");
    const isMember = target?.type === "member_access_expression" || !!target?.child("member_binding_expression");
    const [owner, name] = target && isMember ? this.ownerAndName(target) : [undefined, target];
    if (name?.type !== "identifier" && name?.type !== "generic_name") return this.call(this.visit(target), node, 0);
    const text = nameOf(name);
    if (text === "nameof" && owner === undefined) {
      this.visitChildren(node.field("arguments"));
      return b.string(node.field("arguments")?.text.replace(/^.*[.(]|\W/gs, "") ?? "");
    }
    const callee = owner === undefined ? b.name(text, CALLED) : this.methodOf(owner, text);
    const types = typeArgumentsOf(b, name);
    // Calling a delegate that a local holds is no call of what the local was read from.
    const isHeld = owner === undefined && findLocal(b.scope, text, CALLED)?.meaning === Meaning.value;
    return this.call(types.length > 0 ? b.index(callee, types) : callee, node, isHeld ? 0 : name.line);
  }

  /** `node` holds the list of arguments. */
  protected call(
    callee: ExpressionId,
    node: SyntaxNode,
    line: number,
    op: Op.call | Op.construct = Op.call,
  ): ExpressionId {
    return this.callWith(callee, node.child("argument_list", "attribute_argument_list")?.children ?? [], line, op);
  }

  private methodOf(owner: ExpressionId, name: string): ExpressionId {
    const { b } = this;
    return b.add([Op.select, b.member(owner, name, CALLED), b.name(`.${name}`, Meaning.function)]);
  }

  private callWith(
    callee: ExpressionId,
    nodes: SyntaxNode[],
    line: number,
    op: Op.call | Op.construct = Op.call,
  ): ExpressionId {
    const { b } = this;
    const inner = (node: SyntaxNode) => (node.type === "argument" ? node.children.at(-1) : node);
    const takesItsType = (node: SyntaxNode) => inner(node)?.type === "implicit_object_creation_expression";
    const args = nodes.map((node) => {
      if (!takesItsType(node)) return this.visit(node);
      return node.field("name") ? b.named(nameOf(node.field("name")), UNKNOWN) : UNKNOWN;
    });
    const call = b.call(callee, args, line, op);
    for (const [position, node] of nodes.entries()) {
      if (takesItsType(node)) this.visit(inner(node), this.parameterOf(call, position));
      else if (inner(node)?.type === "declaration_expression")
        this.declare(inner(node), this.parameterOf(call, position));
    }
    return call;
  }

  /** A value of the type that a call asks for, as `typeOfArgument` finds it. */
  private parameterOf(call: ExpressionId, position: number): ExpressionId {
    const holder = this.b.anonymous("function", 0);
    holder.code.value = call;
    return this.b.add([Op.parameter, holder.index, position]);
  }

  private lambda(node: SyntaxNode, expected: ExpressionId): ExpressionId {
    const { b } = this;
    const symbol = b.anonymous("function", node.line);
    const parameters = node.field("parameters");
    const body = node.field("body") ?? node.child("block");
    b.open(symbol);
    symbol.code.parameters = [];
    if (parameters?.type === "implicit_parameter") b.parameter(nameOf(parameters));
    else this.parameters(parameters);
    if (body?.type === "block") this.visit(body);
    else this.result(body);
    if (node.childrenOf("modifier").some(({ text }) => text === "async")) {
      symbol.code.value = b.literal("Task", b.union(symbol.inferred));
    }
    b.close();
    if (expected) b.expect(symbol.expression, expected);
    return symbol.expression;
  }

  /** The grammar spreads the parts of a `params` parameter over the list itself. */
  protected parameters(list: SyntaxNode | undefined): void {
    const { b } = this;
    for (const node of list?.childrenOf("parameter") ?? []) {
      for (const attributes of node.childrenOf("attribute_list")) this.visit(attributes);
      const value = this.valueOf(node.field("type"));
      const isOptional = node.tokens.includes("=");
      if (isOptional) this.visit(node.children.at(-1), value);
      b.parameter(nameOf(node.field("name")), value, isOptional ? "optional" : undefined);
    }
    const type = list?.field("type");
    const element = type?.field("type") ?? type?.child("type_argument_list")?.children[0];
    if (type)
      b.parameter(
        nameOf(list?.field("name")),
        this.valueOf(element?.type === "array_type" && type.type === "nullable_type" ? element.field("type") : element),
        "variadic",
      );
  }
}
