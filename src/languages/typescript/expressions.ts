// Reads expressions.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import { findLocal } from "../reading/scopes.ts";
import type { Context, FunctionNode } from "./context.ts";
import { FAILED, OWN_MODULE, PARAMETER, PASSED, SIGNATURES, WHOLE_EXPORT } from "./names.ts";
import { keyName } from "./source.ts";
import { applied, container, entityName, lineOf, primitive, readType, VALUE } from "./types.ts";

/** Asking every test for a type guard would cost more than it gives. */
const GUARD_NAME = /^_?(is|has)(?![a-z])/;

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

export function readExpression(cx: Context, node: Ast.Expression | null | undefined): ExpressionId {
  if (!node) return UNKNOWN;
  const { builder } = cx;
  switch (node.type) {
    case "Identifier":
      return builder.reference(unreferenced(cx, node), lineOf(cx, node));
    case "MemberExpression":
      return builder.reference(unreferenced(cx, node), lineOf(cx, node.property));
    case "Literal":
      if (typeof node.value === "string") return builder.string(node.value);
      if ("regex" in node) return primitive(cx, "RegExp");
      return node.value === null ? UNKNOWN : primitive(cx, typeof node.value);
    case "CallExpression":
    case "NewExpression":
      return readCall(cx, node);
    case "ThisExpression":
      return cx.receiver;
    case "Super":
      return builder.super();
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return cx.lambda(cx, node);
    case "ClassExpression":
      return cx.classExpression(cx, node);
    case "ObjectExpression":
      return cx.object(cx, node, false);
    case "ArrayExpression":
      return readArray(cx, node);
    case "TemplateLiteral":
      return readTemplate(cx, node);
    case "TaggedTemplateExpression":
      return builder.call(unreferenced(cx, node.tag), [readTemplate(cx, node.quasi)], calleeLine(cx, node.tag));
    case "AssignmentExpression":
      return cx.assignment(cx, node);
    case "AwaitExpression":
      return builder.operator("await", readExpression(cx, node.argument));
    case "BinaryExpression":
      return readBinary(cx, node);
    case "LogicalExpression": {
      const left = readExpression(cx, node.left);
      const right = assuming(cx, node.left, node.operator === "&&", () => readExpression(cx, node.right));
      return node.operator === "&&" ? right : builder.union([left, right]);
    }
    case "ConditionalExpression":
      readExpression(cx, node.test);
      return builder.union([
        assuming(cx, node.test, true, () => readExpression(cx, node.consequent)),
        assuming(cx, node.test, false, () => readExpression(cx, node.alternate)),
      ]);
    case "SequenceExpression":
      return node.expressions.map((item) => readExpression(cx, item)).at(-1) ?? UNKNOWN;
    case "UnaryExpression":
    case "UpdateExpression":
    case "YieldExpression":
      readExpression(cx, node.argument);
      return UNKNOWN;
    case "ChainExpression":
    case "TSNonNullExpression":
      return readExpression(cx, node.expression);
    case "TSAsExpression":
    case "TSTypeAssertion":
    case "TSSatisfiesExpression": {
      const value = readExpression(cx, node.expression);
      const type = node.typeAnnotation;
      if (type.type === "TSTypeReference" && isNamed(type.typeName, "const")) return value;
      const declared = readType(cx, type);
      expectType(cx, value, declared);
      return node.type === "TSSatisfiesExpression" ? value : declared;
    }
    case "TSInstantiationExpression":
      return applied(cx, readExpression(cx, node.expression), node.typeArguments);
    case "ImportExpression": {
      const specifier = textOf(node.source);
      if (specifier) return container(cx, "Promise", recordImport(cx, builder.module(specifier), node));
      readExpression(cx, node.source);
      return UNKNOWN;
    }
    case "JSXElement":
    case "JSXFragment":
      return readMarkup(cx, node);
    default:
      return UNKNOWN;
  }
}

export function recordImport(cx: Context, target: ExpressionId, node: Ast.Span): ExpressionId {
  cx.builder.use(Use.imports, target, lineOf(cx, node));
  return target;
}

/** Whether a node is `exports` or `module.exports`. */
export function isExports(cx: Context, node: Ast.Node): boolean {
  if (node.type === "Identifier") return node.name === "exports" && !findLocal(cx.builder.scope, "exports", VALUE);
  return node.type === "MemberExpression" && isNamed(node.object, "module") && isNamed(node.property, "exports");
}

/** An expression, without counting its last name as a reference. */
export function unreferenced(cx: Context, node: Ast.Expression): ExpressionId {
  const { builder } = cx;
  if (node.type === "TSNonNullExpression") return unreferenced(cx, node.expression);
  if (isExports(cx, node)) return builder.module(OWN_MODULE);
  if (node.type === "Identifier") return node.name === "undefined" ? UNKNOWN : builder.name(node.name, VALUE);
  if (node.type !== "MemberExpression") return readExpression(cx, node);
  const owner = readExpression(cx, node.object);
  const name = keyName(node.property, node.computed);
  if (!node.computed || textOf(node.property)) return builder.member(owner, name as string, VALUE);
  if (name !== undefined && /^\d+$/.test(name)) return builder.operator(name, owner);
  return builder.subscript(owner, readExpression(cx, node.property), lineOf(cx, node.property));
}

export function calleeLine(cx: Context, callee: Ast.Expression): number {
  if (callee.type === "TSNonNullExpression") return calleeLine(cx, callee.expression);
  return lineOf(cx, callee.type === "MemberExpression" ? callee.property : callee);
}

function readCall(cx: Context, node: Ast.CallExpression | Ast.NewExpression): ExpressionId {
  const { builder } = cx;
  const specifier = requiredBy(node);
  if (specifier) return recordImport(cx, builder.member(builder.module(specifier), WHOLE_EXPORT), node);
  const written = withoutCastToAny(node.callee);
  const callee = written.type === "Super" ? cx.superclass : unreferenced(cx, written);
  const args = node.arguments.map((argument) => {
    if (argument.type === "SpreadElement") return builder.named("*", readExpression(cx, argument.argument));
    return argument.type === "ObjectExpression" ? cx.object(cx, argument, true) : readExpression(cx, argument);
  });
  const op = node.type === "NewExpression" ? Op.construct : Op.call;
  const line = calleeLine(cx, written);
  // Type arguments apply to what the callee holds, while the edge goes to what it names.
  const held = node.typeArguments && op === Op.call ? builder.operator(SIGNATURES, callee) : callee;
  const generic = applied(cx, held, node.typeArguments);
  for (const [at, argument] of node.arguments.entries()) {
    if (argument.type === "ObjectExpression")
      expectType(cx, args[at] ?? UNKNOWN, builder.operator(PARAMETER + at, generic));
  }
  if (!node.typeArguments) return builder.call(callee, args, line, op);
  const result = builder.call(generic, args, 0, op);
  builder.call(callee, args, line, op);
  return result;
}

/** Passes a declared type on to the functions in a value, for their parameters. */
export function expectType(cx: Context, value: ExpressionId, declared: ExpressionId): void {
  if (!declared) return;
  const { builder } = cx;
  const expression = builder.at(value);
  if (expression[0] === Op.symbol) {
    const code = builder.symbols[expression[1]]?.code;
    if (code && (code.parameters || builder.symbols[expression[1]]?.kind === "method")) code.context ??= declared;
  } else if (expression[0] === Op.record) {
    for (const entry of expression.slice(1).map((id) => builder.at(id))) {
      const holds = entry[0] === Op.named && builder.at(entry[2])[0];
      if (entry[0] === Op.named && (holds === Op.symbol || holds === Op.record))
        expectType(cx, entry[2], builder.member(declared, entry[1]));
    }
  }
}

function readArray(cx: Context, { elements }: Ast.ArrayExpression): ExpressionId {
  const { builder } = cx;
  const items = elements.map((item) =>
    item?.type === "SpreadElement"
      ? builder.operator("element", readExpression(cx, item.argument))
      : readExpression(cx, item),
  );
  const isOpenEnded = elements.some((item) => item?.type === "SpreadElement");
  return isOpenEnded ? container(cx, "Array", builder.union(items)) : builder.tuple(items);
}

function readTemplate(cx: Context, { quasis, expressions }: Ast.TemplateLiteral): ExpressionId {
  const { builder } = cx;
  if (expressions.length === 0) return builder.string(quasis[0]?.value.raw ?? "");
  return builder.template(
    quasis.flatMap(({ value }, at) => [
      ...(value.raw ? [builder.string(value.raw)] : []),
      ...(expressions[at] ? [readExpression(cx, expressions[at])] : []),
    ]),
  );
}

function readBinary(cx: Context, node: Ast.BinaryExpression | Ast.PrivateInExpression): ExpressionId {
  const { builder } = cx;
  // Long sums lean to the left, so a loop reads them where recursion would run out of stack.
  const operands: Ast.Expression[] = [node.right];
  let { left } = node;
  for (; left.type === "BinaryExpression" && left.operator === "+" && node.operator === "+"; left = left.left) {
    operands.push(left.right);
  }
  if (left.type !== "PrivateIdentifier") operands.push(left);
  const parts = operands.reverse().map((operand) => readExpression(cx, operand));
  const isText = (id: ExpressionId) => builder.at(id)[0] === Op.string || builder.at(id)[0] === Op.template;
  if (node.operator !== "+") return UNKNOWN;
  return parts.some(isText) ? builder.template(parts) : builder.sum(parts);
}

/** Reads code that runs only if a test came out as `holds`. */
function assuming<T>(cx: Context, test: Ast.Expression, holds: boolean, read: () => T): T {
  cx.builder.branches.open(test);
  narrow(cx, test, holds);
  const result = read();
  cx.builder.branches.close();
  return result;
}

export function narrow(cx: Context, test: Ast.Expression, holds: boolean, depth = 0): void {
  if (test.type === "UnaryExpression" && test.operator === "!") narrow(cx, test.argument, !holds, depth);
  else if (test.type === "LogicalExpression" && test.operator === (holds ? "&&" : "||") && depth < 16) {
    narrow(cx, test.left, holds, depth + 1);
    narrow(cx, test.right, holds, depth + 1);
  } else if (test.type === "BinaryExpression" && test.operator === "instanceof" && test.left.type === "Identifier") {
    const type = cx.builder.instance(entityName(cx, test.right, VALUE));
    narrowBy(cx, test.left.name, container(cx, "boolean", type), holds);
  } else if (test.type === "CallExpression" && test.arguments[0]?.type === "Identifier") {
    const name = test.callee.type === "MemberExpression" ? test.callee.property : test.callee;
    if (name.type !== "Identifier" || !GUARD_NAME.test(name.name)) return;
    narrowBy(cx, test.arguments[0].name, cx.builder.call(entityName(cx, test.callee, VALUE), [], 0), holds);
  }
}

/** A test is a boolean with the type that it tests for as its argument. */
function narrowBy(cx: Context, name: string, test: ExpressionId, holds: boolean): void {
  const { builder } = cx;
  const before = findLocal(builder.scope, name, Meaning.value) && builder.name(name, VALUE);
  if (before !== undefined)
    builder.narrow(name, builder.operator(holds ? PASSED : FAILED, builder.tuple([test, before])));
}

function readMarkup(cx: Context, node: Ast.JSXElement | Ast.JSXFragment): ExpressionId {
  const { builder } = cx;
  if (node.type === "JSXElement") {
    const { name, attributes } = node.openingElement;
    const props = attributes.map((attribute) => {
      if (attribute.type === "JSXSpreadAttribute") return readExpression(cx, attribute.argument);
      const key = attribute.name.type === "JSXIdentifier" ? attribute.name.name : "";
      return builder.named(key, markupValue(cx, attribute.value));
    });
    const isBuiltIn =
      name.type === "JSXNamespacedName" || (name.type === "JSXIdentifier" && /^[a-z]|-/.test(name.name));
    if (!isBuiltIn) {
      const component = readTag(cx, name);
      const record = builder.record(props);
      expectType(cx, record, builder.operator(`${PARAMETER}0`, component));
      builder.call(component, [record], lineOf(cx, name));
    }
  }
  for (const child of node.children) markupValue(cx, child);
  return UNKNOWN;
}

function readTag(cx: Context, name: Ast.JSXMemberExpressionObject): ExpressionId {
  if (name.type === "JSXMemberExpression")
    return cx.builder.member(readTag(cx, name.object), name.property.name, VALUE);
  return name.name === "this" ? cx.receiver : cx.builder.name(name.name, VALUE);
}

function markupValue(cx: Context, node: Ast.JSXChild | Ast.JSXAttributeValue | null): ExpressionId {
  if (!node || node.type === "JSXText") return UNKNOWN;
  if (node.type !== "JSXExpressionContainer" && node.type !== "JSXSpreadChild") return readExpression(cx, node);
  return node.expression.type === "JSXEmptyExpression" ? UNKNOWN : readExpression(cx, node.expression);
}
