// Reads expressions.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import { findLocal } from "../reading/drafts.ts";
import { FAILED, OWN_MODULE, PARAMETER, PASSED, SIGNATURES, WHOLE_EXPORT } from "./names.ts";
import { keyName } from "./source.ts";
import { TypeReader, VALUE } from "./types.ts";

/** Asking every test for a type guard would cost more than it gives. */
const GUARD_NAME = /^_?(is|has)(?![a-z])/;

export type FunctionNode = Ast.Function | Ast.ArrowFunctionExpression;

export const isFunctionNode = (node: Ast.Node | null | undefined): node is FunctionNode =>
  node?.type === "ArrowFunctionExpression" || node?.type === "FunctionExpression";

export const isNamed = (node: Ast.Node, name: string): boolean => node.type === "Identifier" && node.name === name;

export function textOf(node: Ast.Node | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0 ? node.quasis[0]?.value.raw : undefined;
}

export function requiredBy(node: Ast.Node): string | undefined {
  return node.type === "CallExpression" && isNamed(node.callee, "require") ? textOf(node.arguments[0]) : undefined;
}

const withoutCastToAny = (node: Ast.Expression): Ast.Expression =>
  node.type === "TSAsExpression" && node.typeAnnotation.type === "TSAnyKeyword" ? node.expression : node;

export abstract class ExpressionReader extends TypeReader {
  /** What `this` and `super(…)` mean here. */
  protected receiver = UNKNOWN;
  protected superclass = UNKNOWN;

  protected abstract lambda(node: FunctionNode): ExpressionId;
  protected abstract classExpression(node: Ast.Class): ExpressionId;
  protected abstract object(node: Ast.ObjectExpression, isArgument: boolean): ExpressionId;
  protected abstract assignment(node: Ast.AssignmentExpression): ExpressionId;

  protected expression(node: Ast.Expression | null | undefined): ExpressionId {
    if (!node) return UNKNOWN;
    const { builder } = this;
    switch (node.type) {
      case "Identifier":
        return builder.reference(this.named(node), this.line(node));
      case "MemberExpression":
        return builder.reference(this.named(node), this.line(node.property));
      case "Literal":
        if (typeof node.value === "string") return builder.string(node.value);
        return "regex" in node
          ? this.primitive("RegExp")
          : node.value === null
            ? UNKNOWN
            : this.primitive(typeof node.value);
      case "CallExpression":
      case "NewExpression":
        return this.call(node);
      case "ThisExpression":
        return this.receiver;
      case "Super":
        return builder.super();
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        return this.lambda(node);
      case "ClassExpression":
        return this.classExpression(node);
      case "ObjectExpression":
        return this.object(node, false);
      case "ArrayExpression":
        return this.array(node);
      case "TemplateLiteral":
        return this.template(node);
      case "TaggedTemplateExpression":
        return builder.call(this.named(node.tag), [this.template(node.quasi)], this.calleeLine(node.tag));
      case "AssignmentExpression":
        return this.assignment(node);
      case "AwaitExpression":
        return builder.operator("await", this.expression(node.argument));
      case "BinaryExpression":
        return this.binary(node);
      case "LogicalExpression": {
        const left = this.expression(node.left);
        const right = this.assuming(node.left, node.operator === "&&", () => this.expression(node.right));
        return node.operator === "&&" ? right : builder.union([left, right]);
      }
      case "ConditionalExpression":
        this.expression(node.test);
        return builder.union([
          this.assuming(node.test, true, () => this.expression(node.consequent)),
          this.assuming(node.test, false, () => this.expression(node.alternate)),
        ]);
      case "SequenceExpression":
        return node.expressions.map((item) => this.expression(item)).at(-1) ?? UNKNOWN;
      case "UnaryExpression":
      case "UpdateExpression":
      case "YieldExpression":
        this.expression(node.argument);
        return UNKNOWN;
      case "ChainExpression":
      case "TSNonNullExpression":
        return this.expression(node.expression);
      case "TSAsExpression":
      case "TSTypeAssertion":
      case "TSSatisfiesExpression": {
        const value = this.expression(node.expression);
        const type = node.typeAnnotation;
        if (type.type === "TSTypeReference" && isNamed(type.typeName, "const")) return value;
        const declared = this.type(type);
        this.expect(value, declared);
        return node.type === "TSSatisfiesExpression" ? value : declared;
      }
      case "TSInstantiationExpression":
        return this.applied(this.expression(node.expression), node.typeArguments);
      case "ImportExpression": {
        const specifier = textOf(node.source);
        if (specifier) return this.container("Promise", this.imports(builder.module(specifier), node));
        this.expression(node.source);
        return UNKNOWN;
      }
      case "JSXElement":
      case "JSXFragment":
        return this.markup(node);
      default:
        return UNKNOWN;
    }
  }

  protected imports(target: ExpressionId, node: Ast.Span): ExpressionId {
    this.builder.use(Use.imports, target, this.line(node));
    return target;
  }

  /** Whether a node is `exports` or `module.exports`. */
  protected isExports(node: Ast.Node): boolean {
    if (node.type === "Identifier") return node.name === "exports" && !findLocal(this.builder.scope, "exports", VALUE);
    return node.type === "MemberExpression" && isNamed(node.object, "module") && isNamed(node.property, "exports");
  }

  /** An expression, without counting its last name as a reference. */
  protected named(node: Ast.Expression): ExpressionId {
    const { builder } = this;
    if (node.type === "TSNonNullExpression") return this.named(node.expression);
    if (this.isExports(node)) return builder.module(OWN_MODULE);
    if (node.type === "Identifier") return node.name === "undefined" ? UNKNOWN : builder.name(node.name, VALUE);
    if (node.type !== "MemberExpression") return this.expression(node);
    const owner = this.expression(node.object);
    const name = keyName(node.property, node.computed);
    if (!node.computed || textOf(node.property)) return builder.member(owner, name as string, VALUE);
    if (name !== undefined && /^\d+$/.test(name)) return builder.operator(name, owner);
    this.expression(node.property);
    return builder.operator("index", owner);
  }

  protected calleeLine(callee: Ast.Expression): number {
    if (callee.type === "TSNonNullExpression") return this.calleeLine(callee.expression);
    return this.line(callee.type === "MemberExpression" ? callee.property : callee);
  }

  private call(node: Ast.CallExpression | Ast.NewExpression): ExpressionId {
    const { builder } = this;
    const specifier = requiredBy(node);
    if (specifier) return this.imports(builder.member(builder.module(specifier), WHOLE_EXPORT), node);
    const written = withoutCastToAny(node.callee);
    const callee = written.type === "Super" ? this.superclass : this.named(written);
    const args = node.arguments.map((argument) => {
      if (argument.type === "SpreadElement") return builder.named("*", this.expression(argument.argument));
      return argument.type === "ObjectExpression" ? this.object(argument, true) : this.expression(argument);
    });
    const op = node.type === "NewExpression" ? Op.construct : Op.call;
    const line = this.calleeLine(written);
    // Type arguments apply to what the callee holds, while the edge goes to what it names.
    const held = node.typeArguments && op === Op.call ? builder.operator(SIGNATURES, callee) : callee;
    const generic = this.applied(held, node.typeArguments);
    for (const [at, argument] of node.arguments.entries()) {
      if (argument.type === "ObjectExpression")
        this.expect(args[at] ?? UNKNOWN, builder.operator(PARAMETER + at, generic));
    }
    if (!node.typeArguments) return builder.call(callee, args, line, op);
    const result = builder.call(generic, args, 0, op);
    builder.call(callee, args, line, op);
    return result;
  }

  /** Passes a declared type on to the functions in a value, for their parameters. */
  protected expect(value: ExpressionId, declared: ExpressionId): void {
    if (!declared) return;
    const { builder } = this;
    const expression = builder.at(value);
    if (expression[0] === Op.symbol) {
      const code = builder.symbols[expression[1]]?.code;
      if (code && (code.parameters || builder.symbols[expression[1]]?.kind === "method")) code.context ??= declared;
    } else if (expression[0] === Op.record) {
      for (const entry of expression.slice(1).map((id) => builder.at(id))) {
        const holds = entry[0] === Op.named && builder.at(entry[2])[0];
        if (entry[0] === Op.named && (holds === Op.symbol || holds === Op.record))
          this.expect(entry[2], builder.member(declared, entry[1]));
      }
    }
  }

  private array({ elements }: Ast.ArrayExpression): ExpressionId {
    const { builder } = this;
    const items = elements.map((item) =>
      item?.type === "SpreadElement"
        ? builder.operator("element", this.expression(item.argument))
        : this.expression(item),
    );
    const isOpenEnded = elements.some((item) => item?.type === "SpreadElement");
    return isOpenEnded ? this.container("Array", builder.union(items)) : builder.tuple(items);
  }

  private template({ quasis, expressions }: Ast.TemplateLiteral): ExpressionId {
    const { builder } = this;
    if (expressions.length === 0) return builder.string(quasis[0]?.value.raw ?? "");
    return builder.template(
      quasis.flatMap(({ value }, at) => [
        ...(value.raw ? [builder.string(value.raw)] : []),
        ...(expressions[at] ? [this.expression(expressions[at])] : []),
      ]),
    );
  }

  private binary(node: Ast.BinaryExpression | Ast.PrivateInExpression): ExpressionId {
    const { builder } = this;
    // Long sums lean to the left, so a loop reads them where recursion would run out of stack.
    const operands: Ast.Expression[] = [node.right];
    let { left } = node;
    for (; left.type === "BinaryExpression" && left.operator === "+" && node.operator === "+"; left = left.left) {
      operands.push(left.right);
    }
    if (left.type !== "PrivateIdentifier") operands.push(left);
    const parts = operands.reverse().map((operand) => this.expression(operand));
    const isText = (id: ExpressionId) => builder.at(id)[0] === Op.string || builder.at(id)[0] === Op.template;
    return node.operator === "+" && parts.some(isText) ? builder.template(parts) : UNKNOWN;
  }

  /** Reads code that runs only if a test came out as `holds`. */
  protected assuming<T>(test: Ast.Expression, holds: boolean, read: () => T): T {
    this.builder.openBranch(test);
    this.narrow(test, holds);
    const result = read();
    this.builder.closeBranch();
    return result;
  }

  protected narrow(test: Ast.Expression, holds: boolean, depth = 0): void {
    if (test.type === "UnaryExpression" && test.operator === "!") this.narrow(test.argument, !holds, depth);
    else if (test.type === "LogicalExpression" && test.operator === (holds ? "&&" : "||") && depth < 16) {
      this.narrow(test.left, holds, depth + 1);
      this.narrow(test.right, holds, depth + 1);
    } else if (test.type === "BinaryExpression" && test.operator === "instanceof" && test.left.type === "Identifier") {
      const type = this.builder.instance(this.entityName(test.right, VALUE));
      this.narrowBy(test.left.name, this.container("boolean", type), holds);
    } else if (test.type === "CallExpression" && test.arguments[0]?.type === "Identifier") {
      const name = test.callee.type === "MemberExpression" ? test.callee.property : test.callee;
      if (name.type !== "Identifier" || !GUARD_NAME.test(name.name)) return;
      this.narrowBy(test.arguments[0].name, this.builder.call(this.entityName(test.callee, VALUE), [], 0), holds);
    }
  }

  /** A test is a boolean with the type that it tests for as its argument. */
  private narrowBy(name: string, test: ExpressionId, holds: boolean): void {
    const { builder } = this;
    const before = findLocal(builder.scope, name, Meaning.value) && builder.name(name, VALUE);
    if (before !== undefined)
      builder.narrow(name, builder.operator(holds ? PASSED : FAILED, builder.tuple([test, before])));
  }

  private markup(node: Ast.JSXElement | Ast.JSXFragment): ExpressionId {
    const { builder } = this;
    if (node.type === "JSXElement") {
      const { name, attributes } = node.openingElement;
      const props = attributes.map((attribute) => {
        if (attribute.type === "JSXSpreadAttribute") return this.expression(attribute.argument);
        const key = attribute.name.type === "JSXIdentifier" ? attribute.name.name : "";
        return builder.named(key, this.markupValue(attribute.value));
      });
      const isBuiltIn =
        name.type === "JSXNamespacedName" || (name.type === "JSXIdentifier" && /^[a-z]|-/.test(name.name));
      if (!isBuiltIn) {
        const [component, record] = [this.tag(name), builder.record(props)];
        this.expect(record, builder.operator(`${PARAMETER}0`, component));
        builder.call(component, [record], this.line(name));
      }
    }
    for (const child of node.children) this.markupValue(child);
    return UNKNOWN;
  }

  private tag(name: Ast.JSXMemberExpressionObject): ExpressionId {
    if (name.type === "JSXMemberExpression")
      return this.builder.member(this.tag(name.object), name.property.name, VALUE);
    return name.name === "this" ? this.receiver : this.builder.name(name.name, VALUE);
  }

  private markupValue(node: Ast.JSXChild | Ast.JSXAttributeValue | null): ExpressionId {
    if (!node || node.type === "JSXText") return UNKNOWN;
    if (node.type !== "JSXExpressionContainer" && node.type !== "JSXSpreadChild") return this.expression(node);
    return node.expression.type === "JSXEmptyExpression" ? UNKNOWN : this.expression(node.expression);
  }
}
