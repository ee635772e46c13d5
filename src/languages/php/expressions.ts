// Variables and properties keep their "$", which sets them apart from functions and constants of the same name.
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { foldBinary } from "../reading/typed.ts";
import { type Context, documented } from "./context.ts";
import { isName } from "./names.ts";

const MAY_NOT_RUN = /^(case|default|for|while|try)_statement$/;

export function readExpression(cx: Context, node: SyntaxNode | undefined): ExpressionId {
  const { b, names } = cx;
  if (!node) return UNKNOWN;
  const [first, second] = node.children;
  if (isName(node)) return b.reference(names.resolve(node.text, Meaning.value), node.line);
  if (node.type.endsWith("_statement")) enterStatement(cx, node);
  switch (node.type) {
    case "variable_name":
      return node.text === "$this" ? b.self() : b.name(node.text, Meaning.value);
    case "string":
    case "encapsed_string":
    case "heredoc_body":
    case "nowdoc_body":
      if (node.children.every(isPlainText)) return b.string(node.children.map(({ text }) => text).join(""));
      return b.template(
        node.children.map((part) => (isPlainText(part) ? b.string(part.text) : readExpression(cx, part))),
      );
    case "heredoc":
    case "nowdoc":
      return readExpression(cx, node.field("value"));
    case "array_creation_expression":
      return readArray(cx, node);
    case "argument": {
      const value = readExpression(cx, node.children.at(-1));
      const name = node.field("name");
      return name ? b.named(name.text, value) : value;
    }
    case "variadic_unpacking":
      return b.named("*", readExpression(cx, first));
    case "parenthesized_expression":
    case "clone_expression":
    case "error_suppression_expression":
      return readExpression(cx, first);
    case "subscript_expression": {
      const [owner = UNKNOWN, ...keys] = readEach(cx, node.children);
      return keys[0] ? b.observe(b.index(owner, keys), node.line) : b.index(owner, keys);
    }
    case "member_access_expression":
    case "nullsafe_member_access_expression":
      return readProperty(cx, readExpression(cx, first), second, second?.type === "name" ? `$${second.text}` : "");
    case "scoped_property_access_expression":
      return readProperty(cx, readType(cx, first), second, second?.text);
    case "class_constant_access_expression": {
      const owner = readType(cx, first);
      if (second?.text !== "class") return readProperty(cx, owner, second, second?.text);
      return first && isName(first) ? owner : b.typeOf(owner);
    }
    case "function_call_expression":
      return readFunctionCall(cx, node);
    case "member_call_expression":
    case "nullsafe_member_call_expression":
    case "scoped_call_expression": {
      const owner = readType(cx, first);
      if (second?.type === "name")
        return readCall(cx, b.member(owner, second.text, Meaning.function), node, second.line);
      readEach(cx, node.children.slice(1));
      return UNKNOWN;
    }
    case "attribute":
    case "object_creation_expression": {
      const isNamed = first && isName(first);
      const type = isNamed ? names.resolve(first.text, Meaning.type) : readExpression(cx, first);
      return b.call(type, readEach(cx, second?.children ?? []), isNamed ? first.line : 0, Op.construct);
    }
    case "assignment_expression":
      return assign(cx, first, readExpression(cx, second), node.parent?.type === "expression_statement");
    case "augmented_assignment_expression": {
      const values = readEach(cx, node.children);
      return node.tokens.includes("??=") ? assign(cx, first, b.union(values)) : UNKNOWN;
    }
    case "binary_expression":
      return foldBinary(
        node,
        (operand) => readExpression(cx, operand),
        (link, left) => readBinary(cx, link, left),
      );
    case "conditional_expression": {
      const test = readExpression(cx, first);
      const arms = [node.field("body"), node.field("alternative")];
      return b.union(arms.map((arm, at) => (arm ? assuming(cx, first, at === 0, node, arm) : test)));
    }
    case "match_expression":
      readExpression(cx, first);
      return b.union((second?.children ?? []).map((arm) => readMatchArm(cx, arm)));
    case "return_statement":
      b.returns(readExpression(cx, first));
      b.branches.exit(b.scope);
      return UNKNOWN;
    case "expression_statement":
      readExpression(cx, first);
      if (first?.type === "throw_expression") b.branches.exit(b.scope);
      return UNKNOWN;
    case "if_statement":
      return readIf(cx, node);
    case "foreach_statement": {
      const element = b.operator("element", readExpression(cx, first));
      b.branches.open();
      if (second?.type === "pair") assign(cx, second.children[0], UNKNOWN);
      assign(cx, second?.type === "pair" ? second.children[1] : second, element);
      readEach(cx, node.children.slice(2));
      b.branches.close();
      return UNKNOWN;
    }
    case "catch_clause":
      b.branches.open();
      assign(cx, node.field("name"), names.valueOf(node.field("type")));
      readExpression(cx, node.field("body"));
      b.branches.close();
      return UNKNOWN;
    default:
      return cx.declaration(cx, node) ?? readOther(cx, node);
  }
}

function readFunctionCall(cx: Context, node: SyntaxNode): ExpressionId {
  const { b, names } = cx;
  const [callee, args] = node.children;
  if (callee && isName(callee)) {
    const result = readCall(cx, names.resolve(callee.text, Meaning.function), node, callee.line);
    if (callee.text === "assert") narrow(cx, args?.children[0]?.children[0], true);
    return callee.text === "compact" ? localsNamedIn(cx, result) : result;
  }
  const held = readExpression(cx, callee);
  const isObject = [Op.instance, Op.construct].includes(b.at(held)[0]);
  if (isObject) return readCall(cx, b.member(held, "__invoke", Meaning.function), node, node.line);
  return readCall(cx, held, node, 0);
}

/** A node that has no value, but whose parts may use names. */
function readOther(cx: Context, node: SyntaxNode): ExpressionId {
  if (/^(require|include)(_once)?_expression$/.test(node.type)) readInclude(cx, node);
  const isBranch = MAY_NOT_RUN.test(node.type);
  if (isBranch) cx.b.branches.open();
  readEach(cx, node.children);
  if (isBranch) cx.b.branches.close();
  return UNKNOWN;
}

export function readEach(cx: Context, nodes: SyntaxNode[]): ExpressionId[] {
  return nodes.map((node) => readExpression(cx, node));
}

const isPlainText = ({ type }: SyntaxNode) => /^(string_content|escape_sequence|nowdoc_string)$/.test(type);

/** `@var Song $song` holds for the statement below it, and from there on. */
function enterStatement(cx: Context, node: SyntaxNode): void {
  if (!node.comment && cx.documented.size === 0) return;
  cx.documented = documented(cx, node, "var");
  for (const [name, { value }] of cx.documented) if (name) setVariable(cx, name, value);
}

function readType(cx: Context, node: SyntaxNode | undefined): ExpressionId {
  if (!node || !isName(node)) return readExpression(cx, node);
  return cx.b.reference(cx.names.resolve(node.text, Meaning.type), node.line);
}

function readProperty(
  cx: Context,
  owner: ExpressionId,
  node: SyntaxNode | undefined,
  name: string | undefined,
): ExpressionId {
  if (node && name) return cx.b.reference(cx.b.member(owner, name, Meaning.value), node.line);
  readExpression(cx, node);
  return UNKNOWN;
}

function readCall(cx: Context, callee: ExpressionId, node: SyntaxNode, line: number): ExpressionId {
  const args = node.field("arguments")?.children ?? [];
  // `f(...)` names a function without calling it.
  if (args[0]?.type === "variadic_placeholder") return cx.b.reference(callee, line || node.line);
  return cx.b.call(callee, readEach(cx, args), line);
}

/** `compact("a", "b")` is a record of those variables. */
function localsNamedIn({ b }: Context, call: ExpressionId): ExpressionId {
  const given = b
    .at(call)
    .slice(2)
    .map((id) => b.at(id as ExpressionId));
  return b.record(
    given.flatMap(([op, name]) => (op === Op.string ? b.named(name, b.name(`$${name}`, Meaning.value)) : [])),
  );
}

/** A list is a tuple. In a record, an entry whose key is no literal is a tuple of its key and its value. */
function readArray(cx: Context, node: SyntaxNode): ExpressionId {
  const { b } = cx;
  const entries = node.children.map((entry) => readEach(cx, entry.children));
  // An empty one is only a start, and would make its variable's other values doubtful.
  if (entries.length === 0) return node.parent?.type === "argument" ? b.tuple([]) : UNKNOWN;
  if (entries.some((parts) => parts.length > 1)) {
    return b.record(
      entries.map((parts) => {
        const key = b.at(parts[0] ?? UNKNOWN);
        return key[0] === Op.string && parts.length > 1 ? b.named(key[1], parts[1] ?? UNKNOWN) : b.tuple(parts);
      }),
    );
  }
  const items = entries.map(([item = UNKNOWN]) => {
    const spread = b.at(item);
    return spread[0] === Op.named ? b.operator("element", spread[2]) : item;
  });
  // `[$this, 'name']` and `[Name::class, 'name']` are how a method is passed.
  const method = b.at(items[1] ?? UNKNOWN);
  if (items.length === 2 && method[0] === Op.string && /^\$this$|::class$/.test(node.children[0]?.text ?? ""))
    b.reference(b.member(items[0] ?? UNKNOWN, method[1], Meaning.function), node.children[1]?.line ?? node.line);
  return b.tuple(items);
}

function readBinary(cx: Context, node: SyntaxNode, left: ExpressionId): ExpressionId {
  const [operator] = node.tokens;
  const right = node.field("right");
  if (operator === "instanceof") readType(cx, right);
  else if (operator === "&&" || operator === "||") assuming(cx, node.field("left"), operator === "&&", node, right);
  else if (operator === "??") return cx.b.union([left, readExpression(cx, right)]);
  else if (operator === ".") return cx.b.template([left, readExpression(cx, right)]);
  else readExpression(cx, right);
  return UNKNOWN;
}

function readMatchArm(cx: Context, arm: SyntaxNode): ExpressionId {
  const tests = arm.field("conditional_expressions")?.children ?? [];
  readEach(cx, tests);
  return assuming(
    cx,
    tests.length === 1 ? tests[0] : undefined,
    true,
    arm.parent ?? arm,
    arm.field("return_expression"),
  );
}

function setVariable({ b, variables }: Context, name: string, value: ExpressionId): void {
  if (variables.locals?.has(name)) b.assign(name, value);
  else b.declare(name, value, false, variables);
}

/** With `isWholeStatement`, a `@var` that names no variable means this one. */
function assign(
  cx: Context,
  target: SyntaxNode | undefined,
  given: ExpressionId,
  isWholeStatement = false,
): ExpressionId {
  const { b } = cx;
  const doc = cx.documented.get(target?.text ?? "?") ?? (isWholeStatement ? cx.documented.get("") : undefined);
  const value = doc?.value ?? given;
  const [owner, key] = target?.children ?? [];
  if (target?.type === "variable_name") setVariable(cx, target.text, value);
  else if (target?.type === "by_ref") assign(cx, owner, value);
  else if (target?.type === "list_literal") {
    const isKeyed = target.tokens.includes("=>");
    for (const [at, part] of target.children.entries())
      assign(cx, part, isKeyed ? UNKNOWN : b.operator(String(at), value));
  } else if (target?.type === "subscript_expression") {
    readExpression(cx, key);
    const isObject = [Op.instance, Op.construct, Op.call].includes(b.at(value)[0]);
    const earlier = readExpression(cx, owner);
    // Only an array that began empty is known to be an array.
    if (isObject && !earlier && owner?.type === "variable_name") setVariable(cx, owner.text, b.literal("Array", value));
  } else {
    readExpression(cx, target);
    if (owner?.text === "$this") b.typeScope()?.variables?.get(`$${key?.text}`)?.inferred.push(value);
  }
  return value;
}

/** Says what `$value instanceof Type` has shown, once a test has come out as `holds`. */
function narrow(cx: Context, test: SyntaxNode | undefined, holds: boolean): void {
  const [first, second] = test?.children ?? [];
  const operator = test?.tokens[0];
  if (test?.type === "parenthesized_expression") narrow(cx, first, holds);
  else if (operator === "!") narrow(cx, first, !holds);
  else if (operator === (holds ? "&&" : "||")) {
    narrow(cx, first, holds);
    narrow(cx, second, holds);
  } else if (operator === "instanceof" && holds && first && second && isName(second)) {
    cx.b.narrow(first.text, cx.b.instance(cx.names.resolve(second.text, Meaning.type)));
  }
}

function assuming(
  cx: Context,
  test: SyntaxNode | undefined,
  holds: boolean,
  choice: object,
  code: SyntaxNode | undefined,
): ExpressionId {
  cx.b.branches.open(choice);
  narrow(cx, test, holds);
  const value = readExpression(cx, code);
  cx.b.branches.close();
  return value;
}

function readIf(cx: Context, node: SyntaxNode): ExpressionId {
  for (const arm of [node, ...node.fields("alternative")]) {
    readExpression(cx, arm.field("condition"));
    assuming(cx, arm.field("condition"), true, node, arm.field("body"));
  }
  const body = node.field("body");
  const last = body?.type === "compound_statement" ? body.children.at(-1) : body;
  if (/^(return|throw|continue|break)\b/.test(last?.text ?? "")) narrow(cx, node.field("condition"), false);
  return UNKNOWN;
}

function readInclude({ b }: Context, node: SyntaxNode): void {
  const written = node.children[0]?.text.replace(/\s/g, "").replace("dirname(__FILE__)", "__DIR__") ?? "";
  const [, base = "", path] = written.match(/^\(?(__DIR__\.|dirname\(__DIR__\)\.)?['"]([^'"$]+)['"]\)?$/) ?? [];
  if (!path || (!base && path.startsWith("/"))) return;
  b.use(Use.imports, b.module(`/${base.startsWith("dirname") ? ".." : "."}/${path}`), node.line);
}
