// Reads functions, the patterns that they and variables bind, and object literals.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, Op, UNKNOWN } from "../code.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { arityOf } from "../reading/kinds.ts";
import type { Context, FunctionNode, Signature } from "./context.ts";
import { calleeLine, expectType, isFunctionNode, readExpression, unreferenced } from "./expressions.ts";
import { RESULT } from "./jsdoc.ts";
import { keyName, type Site } from "./source.ts";
import {
  annotated,
  container,
  documentedAt,
  functionType,
  lineOf,
  preferring,
  typeParameters,
  VALUE,
} from "./types.ts";

export type Pattern =
  Ast.BindingPattern | Ast.AssignmentTargetMaybeDefault | Ast.BindingRestElement | Ast.AssignmentTargetRest;
export type Bind = (target: Ast.BindingIdentifier | Ast.SimpleAssignmentTarget, value: ExpressionId) => void;

/** What a function takes from where it stands. */
export interface Surroundings {
  /** Its `this`, unless it is an arrow function. */
  receiver?: ExpressionId;
  decorators?: Ast.Decorator[];
  /** The type of the variable or field that holds it. */
  declared?: Ast.TSTypeAnnotation | null;
  overloads?: Signature[];
  /** Where the declaration starts that a comment may stand above. */
  start?: number;
}

export function readPattern(cx: Context, node: Pattern | null, value: ExpressionId, bind: Bind): void {
  if (!node) return;
  const { builder } = cx;
  switch (node.type) {
    case "AssignmentPattern": {
      const fallback = readExpression(cx, node.right);
      readPattern(cx, node.left, builder.union([value, fallback]), bind);
      return;
    }
    case "RestElement":
      readPattern(cx, node.argument, value, bind);
      return;
    case "ArrayPattern":
      for (const [at, item] of node.elements.entries()) {
        readPattern(cx, item, item?.type === "RestElement" ? value : builder.operator(String(at), value), bind);
      }
      return;
    case "ObjectPattern":
      for (const property of node.properties) {
        if (property.type === "RestElement") readPattern(cx, property, value, bind);
        else {
          const name = keyOf(cx, property);
          const member = name === undefined ? UNKNOWN : builder.member(value, name, VALUE);
          // It may be a variable of the environment or a message's field.
          readPattern(cx, property.value, builder.observe(member, cx.source.lineOf(property.start)), bind);
        }
      }
      return;
    default:
      bind(node, value);
  }
}

export function keyOf(cx: Context, { key, computed }: { key: Ast.PropertyKey; computed: boolean }): string | undefined {
  if (computed && key.type !== "PrivateIdentifier") readExpression(cx, key);
  return keyName(key, computed);
}

export const declareLocal =
  (cx: Context): Bind =>
  (target, value) => {
    if (target.type === "Identifier") cx.builder.declare(target.name, value);
  };

export function readSignature(
  cx: Context,
  node: Signature,
  symbol: SymbolDraft,
  documented?: ReadonlyMap<string, ExpressionId>,
): void {
  typeParameters(cx, node.typeParameters);
  for (const parameter of node.params) readParameter(cx, parameter, documented);
  if (node.returnType) symbol.code.value = annotated(cx, node.returnType);
}

/** The `a` of `a = 1` and of `...a`. */
function targetOf(parameter: Exclude<Ast.ParamPattern, Ast.TSParameterProperty>) {
  if (parameter.type === "AssignmentPattern") return parameter.left;
  return parameter.type === "RestElement" ? parameter.argument : parameter;
}

function readParameter(cx: Context, node: Ast.ParamPattern, documented?: ReadonlyMap<string, ExpressionId>): void {
  const { builder } = cx;
  const written = node.type === "TSParameterProperty" ? node.parameter : node;
  const target = targetOf(written);
  const annotation = written.typeAnnotation ?? target.typeAnnotation;
  const name = target.type === "Identifier" ? target.name : "";
  for (const { expression } of node.decorators ?? []) readDecorator(cx, expression);
  const declared = annotated(cx, annotation);
  if (name === "this") {
    // `this: T` often only restates the class, whose own receiver knows more.
    cx.receiver = declared || cx.receiver;
    return;
  }
  const fallback = written.type === "AssignmentPattern" ? readExpression(cx, written.right) : UNKNOWN;
  const isRest = written.type === "RestElement";
  const arity = arityOf(isRest, written.type === "AssignmentPattern" || !!target.optional);
  // A default says what type a parameter has, but not which function it holds.
  const implied = written.type === "AssignmentPattern" && written.right.type === "NewExpression" ? fallback : UNKNOWN;
  let value = declared;
  if (isRest) value = builder.operator("element", declared);
  else if (!annotation) value = preferring(cx, documented?.get(name), implied);
  const held = builder.parameter(name, value, arity);
  if (annotation && name) builder.declare(name, declared && !isRest ? held : declared, true);
  if (!name) readPattern(cx, target, isRest ? declared : held, declareLocal(cx));
  if (node.type === "TSParameterProperty" && target.type === "Identifier") cx.parameterProperty(cx, node, target, held);
}

function readDecorator(cx: Context, node: Ast.Expression): ExpressionId {
  if (node.type === "CallExpression") return readExpression(cx, node);
  const name = unreferenced(cx, node);
  cx.builder.call(name, [], calleeLine(cx, node));
  return name;
}

export function decorate(cx: Context, { code }: SymbolDraft, decorators: Ast.Decorator[] | undefined): void {
  if (decorators?.length) code.decorators = decorators.map(({ expression }) => readDecorator(cx, expression));
}

export function readLambda(cx: Context, node: FunctionNode, receiver = UNKNOWN): ExpressionId {
  const symbol = cx.builder.anonymous("function", lineOf(cx, node));
  readFunction(cx, symbol, node, { receiver });
  return symbol.expression;
}

export function defineFunction(
  cx: Context,
  site: Site,
  node: FunctionNode,
  more: Partial<NewDefinition>,
  around: Surroundings = {},
): SymbolDraft {
  const heading = cx.source.heading(site, "function", node.body?.start ?? node.end);
  const symbol = cx.builder.define(Object.assign(heading, more));
  readFunction(cx, symbol, node, { ...around, start: site.whole.start });
  return symbol;
}

export function readFunction(cx: Context, symbol: SymbolDraft, node: FunctionNode, around: Surroundings): void {
  const { builder, frame, receiver, isPassed } = cx;
  builder.open(symbol);
  decorate(cx, symbol, around.decorators);
  const declared = annotated(cx, around.declared);
  if (declared) Object.assign(symbol.code, { context: declared, signatures: [declared] });
  if (around.overloads?.length) symbol.code.signatures = around.overloads.map((overload) => functionType(cx, overload));
  if (node.type !== "ArrowFunctionExpression") cx.receiver = around.receiver ?? UNKNOWN;
  if (node.type === "FunctionExpression" && node.id) builder.bind(node.id.name, symbol.expression, Meaning.function);
  cx.frame = { scope: builder.scope, node, result: UNKNOWN };
  cx.isPassed = false;
  const documented = around.start === undefined ? undefined : documentedAt(cx, around.start);
  readSignature(cx, node, symbol, documented);
  cx.frame.result = symbol.code.value ?? UNKNOWN;
  if (node.body?.type === "BlockStatement") cx.statements(cx, node.body.body);
  else if (node.body) readReturn(cx, node.body);
  const result = documented?.get(RESULT);
  if (result) symbol.code.value ??= preferring(cx, result, builder.union(symbol.inferred));
  builder.close();
  cx.frame = frame;
  cx.receiver = receiver;
  cx.isPassed = isPassed;
}

export function readReturn(cx: Context, node: Ast.Expression | null): void {
  const { builder, frame } = cx;
  const value = readExpression(cx, node);
  if (!value || frame.node?.generator) return;
  if (frame.node?.returnType)
    expectType(cx, value, frame.node.async ? builder.operator("await", frame.result) : frame.result);
  builder.returns(frame.node?.async ? container(cx, "Promise", builder.operator("await", value)) : value);
}

const MOST_PLACED_KEYS = 32;

export function readObject(cx: Context, node: Ast.ObjectExpression, isArgument: boolean): ExpressionId {
  const { builder, isPassed } = cx;
  const holder = builder.scope.symbol;
  cx.isPassed ||= isArgument && holder?.kind !== "constant" && holder?.kind !== "variable";
  // Its methods need it as their `this`, so it is made first and filled after.
  const entries: [Op.record, ...ExpressionId[]] = [Op.record];
  const record = builder.add(entries);
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      entries.push(readExpression(cx, property.argument));
      continue;
    }
    const name = keyOf(cx, property);
    const value = readProperty(cx, property, name, record);
    if (name === undefined || property.kind === "set") continue;
    const entry = builder.named(name, value);
    entries.push(entry);
    // The key may be a message's field, which then needs its line.
    if (node.properties.length <= MOST_PLACED_KEYS) builder.observe(entry, cx.source.lineOf(property.start));
  }
  cx.isPassed = isPassed;
  return record;
}

function readProperty(
  cx: Context,
  node: Ast.ObjectProperty | Ast.ObjectMethodProperty,
  name: string | undefined,
  record: ExpressionId,
): ExpressionId {
  const { value, kind } = node;
  if (!isFunctionNode(value)) return readExpression(cx, value);
  if (name === undefined || (cx.isPassed && kind === "init")) return readLambda(cx, value, record);
  const exported = !cx.frame.node && (cx.builder.scope.named?.definition?.exported ?? true);
  const site = { name, nameAt: node.key.start, whole: node, exported };
  const flags = kind === "get" ? Flag.getter : 0;
  return defineFunction(cx, site, value, { kind: "method", bindAs: false, flags }, { receiver: record }).expression;
}
