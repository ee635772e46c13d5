// Reads calls, with their arguments and blocks, and the parameters and patterns that bind variables.
import { type ExpressionId, LAST_ARGUMENT, Meaning, Op, UNKNOWN } from "../code.ts";
import { findLocal } from "../reading/scopes.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { type Context, isConstant, literalText, selfOf, within } from "./context.ts";
import { callsTopic } from "./names.ts";

export const BINDS = /_pattern$|^(left_assignment_list|destructured_\w+|rest_assignment|exception_variable)$/;
/** They call the method that their first argument names. */
const SENDS = /^(send|public_send|__send__|try!?)$/;
const GIVES_ITS_RECEIVER = /^(freeze|dup|clone|tap|itself|presence)$/;
const YIELDS_ITS_RECEIVER = /^(tap|then|yield_self)$/;
const RUNS_ON_ITS_RECEIVER = /^(instance|class|module)_(eval|exec)$/;
const SAYS_NO_TYPE = new Set([Op.unknown, Op.string, Op.template, Op.builtin, Op.record]);

/** Declares the variables of a pattern. */
export function readPattern(cx: Context, node: SyntaxNode): ExpressionId {
  const isVariable = node.type === "identifier" && node.parent?.parent?.type !== "when";
  if (isVariable || (node.type === "hash_key_symbol" && !node.parent?.field("value"))) cx.b.declare(node.text, UNKNOWN);
  else if (BINDS.test(node.type)) for (const child of node.children) readPattern(cx, child);
  else cx.expression(cx, node);
  return UNKNOWN;
}

/** Of the open method or block. */
export function readParameters(cx: Context, list: SyntaxNode | undefined, types?: Map<string, ExpressionId>): void {
  const { b } = cx;
  for (const node of list?.children ?? []) {
    const name = node.type === "identifier" ? node.text : node.field("name")?.text;
    if (!name || /splat|block/.test(node.type)) {
      b.parameter("", UNKNOWN, "variadic");
      if (name) b.declare(name, UNKNOWN);
      else if (BINDS.test(node.type)) readPattern(cx, node);
      continue;
    }
    const fallback = cx.expression(cx, node.field("value"));
    // A method may still assign to a parameter, whatever its comment says.
    b.declare(name, b.union([b.parameter(name, types?.get(name), node.field("value") && "optional"), fallback]));
  }
}

/** `given` is what its first parameter holds, where the reader knows. */
export function readBlock(cx: Context, node: SyntaxNode, given = UNKNOWN): ExpressionId {
  const { b, place } = cx;
  const symbol = b.anonymous("function", node.line);
  const list = node.field("parameters");
  const call = node.parent?.type === "call" ? node.parent : undefined;
  b.open(symbol);
  readParameters(cx, list);
  if (!list && /\b(it|_1)\b(?!\s*["'{]|\s+do\b)/.test(node.text.slice(0, 200)) && call?.field("receiver")) {
    b.declare("_1", b.parameter("it"));
  }
  const [first] = symbol.code.parameterNames ?? [];
  if (given && first) b.assign(first, given);
  const isInBody = !!place.name && !place.method;
  // As in `included do def name … end end`, which adds to this class or to those that include it.
  const addsMembers = isInBody && place.defines.length > 0 && place.self === "." && call && !call.field("receiver");
  const isForeign = RUNS_ON_ITS_RECEIVER.test(call?.field("method")?.text ?? "") && call?.field("receiver");
  const changes = {
    self: isInBody ? ("either" as const) : place.self,
    type: isForeign ? UNKNOWN : place.type,
    defines: addsMembers ? ["#" as const, "." as const] : [],
  };
  const body = node.type === "lambda" ? node.field("body")?.field("body") : node.field("body");
  b.returns(within(cx, changes, () => cx.expression(cx, body)));
  b.close();
  return symbol.expression;
}

/** `&:name` is a block that calls that method. */
function readBlockArgument(cx: Context, node: SyntaxNode): ExpressionId {
  const { b } = cx;
  const [passed] = node.children;
  if (passed?.type !== "simple_symbol") return cx.expression(cx, passed);
  const symbol = b.anonymous("function", node.line);
  b.open(symbol);
  b.returns(b.call(b.member(b.parameter("it"), passed.text.slice(1), Meaning.function), [], node.line));
  b.close();
  return symbol.expression;
}

/** An argument or an entry of a hash. Only here is an option such as `true` or `[]` worth keeping. */
export function readArgument(cx: Context, node: SyntaxNode): ExpressionId {
  const { b } = cx;
  switch (node.type) {
    case "pair": {
      const key = node.field("key");
      const value = node.field("value");
      const name = literalText(key);
      if (name === undefined) cx.expression(cx, key);
      return b.named(name ?? key?.text ?? "", value ? readArgument(cx, value) : readVariable(cx, key ?? node));
    }
    case "splat_argument":
    case "hash_splat_argument":
      return b.named("*", cx.expression(cx, node.children[0]));
    case "block_argument":
      return b.named(LAST_ARGUMENT, readBlockArgument(cx, node));
    case "true":
    case "false":
      return b.builtin(node.type);
    default:
      return node.type === "array" && node.children.length === 0 ? b.tuple([]) : cx.expression(cx, node);
  }
}

/** A bare name is a local, or else a call. */
export function readVariable(cx: Context, node: SyntaxNode): ExpressionId {
  return findLocal(cx.b.scope, node.text, Meaning.value)
    ? cx.b.name(node.text, Meaning.value)
    : readCall(cx, node, node);
}

/** With `assigned`, it is the setter that is called. */
export function readCall(
  cx: Context,
  node: SyntaxNode,
  method: SyntaxNode | undefined,
  assigned?: ExpressionId,
): ExpressionId {
  const { b } = cx;
  const receiver = node.field("receiver");
  let name = (method?.text ?? "call") + (assigned === undefined ? "" : "=");
  if (!receiver && cx.directive(cx, name, node)) return UNKNOWN;
  const owner = receiver ? cx.expression(cx, receiver) : selfOf(cx);
  const line = method?.line ?? node.line;
  let written = node.field("arguments")?.children ?? [];
  if (name === "class" && receiver) return b.typeOf(owner);
  const named = literalText(written[0]);
  if (named && name === "method") return b.reference(b.member(owner, named, Meaning.function), line);
  if (named && SENDS.test(name)) {
    name = named;
    written = written.slice(1);
  }
  const args = assigned === undefined ? written.map((argument) => readArgument(cx, argument)) : [assigned];
  const block = node.field("block");
  if (block) args.push(b.named(LAST_ARGUMENT, readBlock(cx, block, YIELDS_ITS_RECEIVER.test(name) ? owner : UNKNOWN)));

  let callee = b.member(owner, name, Meaning.function);
  if (method?.type === "super") callee = overridden(cx);
  else if (!receiver && findLocal(b.scope, name, Meaning.function)) callee = b.name(name, Meaning.function);
  const constructs = name === "new" && isOnClass(cx, receiver, owner);
  const result = constructs ? b.call(owner, args, line, Op.construct) : b.call(callee, args, line);
  if (!cx.isTest && args.some((argument) => saysType(cx, argument)))
    b.offer(callsTopic(classCalled(cx, receiver, constructs) ?? name), name, result);
  return GIVES_ITS_RECEIVER.test(name) ? owner : result;
}

/** What a bare `super` calls: the namesake of the current method, further up. */
function overridden({ b, place }: Context): ExpressionId {
  const above = place.self === "#" ? b.super(place.scope) : place.superclass;
  return place.method?.name ? b.member(above, place.method.name, Meaning.function) : UNKNOWN;
}

/** `Cart.new`, `cart.class.new`, or a bare `new` in a method of the class itself. */
function isOnClass({ b, place }: Context, receiver: SyntaxNode | undefined, owner: ExpressionId): boolean {
  if (!receiver || receiver.type === "self") return place.self === ".";
  return isConstant(receiver) || b.at(owner)[0] === Op.typeOf;
}

/** The last name of the class that receives a call, where the text tells. */
function classCalled({ place }: Context, receiver: SyntaxNode | undefined, constructs: boolean): string | undefined {
  if (isConstant(receiver)) return (receiver?.field("name") ?? receiver)?.text;
  return constructs ? place.name.split(".").at(-1) : undefined;
}

function saysType(cx: Context, id: ExpressionId): boolean {
  const argument = cx.b.at(id);
  if (argument[0] !== Op.named) return !SAYS_NO_TYPE.has(argument[0]);
  return argument[1] !== LAST_ARGUMENT && saysType(cx, argument[2]);
}
