// Reads expressions. In Ruby a statement is one too, and gives the value of its last part.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { foldBinary, isText } from "../reading/typed.ts";
import { BINDS, readArgument, readBlock, readCall, readPattern, readVariable } from "./calls.ts";
import { type Context, firstLineOf, isConstant, literalText, selfOf } from "./context.ts";

export function readExpression(cx: Context, node: SyntaxNode | undefined): ExpressionId {
  const { b } = cx;
  if (!node) return UNKNOWN;
  const text = literalText(node);
  if (text !== undefined) return b.string(text);
  switch (node.type) {
    case "self":
      return selfOf(cx);
    case "identifier":
      return readVariable(cx, node);
    case "super":
      return readCall(cx, node, node);
    case "call":
      return readCall(cx, node, node.field("method"));
    case "constant":
    case "scope_resolution":
      return b.reference(readConstant(cx, node), node.lastLine);
    case "instance_variable":
      return b.reference(b.member(selfOf(cx), node.text, Meaning.value), node.line);
    case "assignment":
    case "operator_assignment":
      return cx.declaration(cx, node) ?? readAssignment(cx, node);
    case "string":
    case "chained_string":
      return b.template(readEach(cx, node.children));
    case "string_content":
    case "escape_sequence":
      return b.string(node.text);
    case "array":
    case "string_array":
    case "symbol_array":
    case "right_assignment_list":
      // An empty one is only a start, and would make its variable's other values doubtful.
      return node.children.length > 0 ? b.tuple(readEach(cx, node.children)) : UNKNOWN;
    case "splat_argument":
      return b.operator("element", readExpression(cx, node.children[0]));
    case "hash":
      return node.children.length > 0 ? b.record(node.children.map((entry) => readArgument(cx, entry))) : UNKNOWN;
    case "element_reference": {
      const [owner = UNKNOWN, ...keys] = readEach(cx, node.children);
      if (node.children[1]?.type === "range") return owner;
      const isOwn = isConstant(node.children[0]) || node.children[0]?.type === "self";
      const called = isOwn ? b.call(b.member(owner, "[]", Meaning.function), keys, node.line) : UNKNOWN;
      return called || b.observe(b.index(owner, keys), node.line);
    }
    case "binary":
      return foldBinary(
        node,
        (operand) => readExpression(cx, operand),
        (link, left) => readBinary(cx, link, left),
      );
    case "lambda":
    case "block":
    case "do_block":
      return readBlock(cx, node);
    case "yield": {
      const yielded = readEach(cx, node.children[0]?.children ?? []);
      if (cx.place.method) cx.place.method.yielded ??= yielded;
      return UNKNOWN;
    }
    case "return": {
      const values = readEach(cx, node.children[0]?.children ?? []);
      // In a block too, it leaves the method.
      b.scope.named?.inferred.push(values.length > 1 ? b.tuple(values) : (values[0] ?? UNKNOWN));
      b.branches.exit(b.scope);
      return UNKNOWN;
    }
    case "if":
    case "elsif":
    case "unless":
    case "conditional":
    case "if_modifier":
    case "unless_modifier":
      return readChoice(cx, node);
    case "case":
    case "case_match":
      return readCase(cx, node);
    case "for": {
      const element = b.operator("element", readExpression(cx, node.field("value")?.children[0]));
      assign(cx, node.field("pattern"), element);
      return readExpression(cx, node.field("body"));
    }
    case "rescue":
      return inBranch(cx, node.parent, () => {
        const caught = readEach(cx, node.field("exceptions")?.children ?? []).map((type) => b.instance(type));
        assign(cx, node.field("variable")?.children[0], b.union(caught));
        return readExpression(cx, node.field("body"));
      });
    case "do":
      return inBranch(cx, node, () => readSequence(cx, node));
    case "body_statement":
    case "block_body":
    case "parenthesized_statements":
    case "begin":
    case "then":
    case "else":
    case "interpolation":
      return readSequence(cx, node);
    default: {
      const declared = cx.declaration(cx, node);
      if (declared !== undefined) return declared;
      if (BINDS.test(node.type)) return readPattern(cx, node);
      for (const child of node.children) (child.role === "pattern" ? readPattern : readExpression)(cx, child);
      return UNKNOWN;
    }
  }
}

export function readEach(cx: Context, nodes: SyntaxNode[]): ExpressionId[] {
  return nodes.map((node) => readExpression(cx, node));
}

export function readConstant(cx: Context, node: SyntaxNode | undefined, meaning = Meaning.any): ExpressionId {
  const { b } = cx;
  if (node?.type === "constant") return b.name(node.text, meaning);
  if (node?.type !== "scope_resolution") return readExpression(cx, node);
  const scope = node.field("scope");
  const owner = scope ? readConstant(cx, scope, meaning) : b.module("namespace ");
  return b.member(scope ? b.reference(owner, scope.lastLine) : owner, node.field("name")?.text ?? "");
}

function readSequence(cx: Context, { children }: SyntaxNode): ExpressionId {
  const values = readEach(cx, children);
  return values[children.findLastIndex(({ type }) => !/^(rescue|ensure|heredoc_body)$/.test(type))] ?? UNKNOWN;
}

function inBranch({ b }: Context, choice: object | undefined, read: () => ExpressionId): ExpressionId {
  b.branches.open(choice);
  const value = read();
  b.branches.close();
  return value;
}

function readBinary(cx: Context, node: SyntaxNode, left: ExpressionId): ExpressionId {
  const { b } = cx;
  const [operator = ""] = node.tokens;
  const readRight = () => readExpression(cx, node.field("right"));
  if (operator === "||" || operator === "or") return b.union([left, inBranch(cx, node, readRight)]);
  if (operator === "&&" || operator === "and") {
    return inBranch(cx, node, () => {
      narrow(cx, node.field("left"));
      return readRight();
    });
  }
  const right = readRight();
  if (operator === "+" && (isText(b, left) || isText(b, right))) return b.template([left, right]);
  return /^[-+|&]$/.test(operator) ? b.operator(operator, left) : UNKNOWN;
}

/** Says what `value.is_a?(Type)` has shown, until the branch closes. */
function narrow(cx: Context, test: SyntaxNode | undefined): void {
  if (test?.type === "binary" && test.tokens[0] === "&&") for (const part of test.children) narrow(cx, part);
  if (!/^(is_a|kind_of|instance_of)\?$/.test(test?.field("method")?.text ?? "")) return;
  narrowTo(cx, test?.field("receiver"), test?.field("arguments")?.children ?? []);
}

function narrowTo(cx: Context, subject: SyntaxNode | undefined, types: (SyntaxNode | undefined)[]): void {
  if (subject?.type !== "identifier" || types.length === 0 || !types.every(isConstant)) return;
  cx.b.narrow(subject.text, cx.b.union(types.map((type) => cx.b.instance(readConstant(cx, type)))));
}

function readChoice(cx: Context, node: SyntaxNode): ExpressionId {
  const test = node.field("condition");
  readExpression(cx, test);
  const first = inBranch(cx, node, () => {
    if (!node.type.startsWith("unless")) narrow(cx, test);
    return readExpression(cx, node.field("consequence") ?? node.field("body"));
  });
  return cx.b.union([first, inBranch(cx, node, () => readExpression(cx, node.field("alternative")))]);
}

function readCase(cx: Context, node: SyntaxNode): ExpressionId {
  const subject = node.field("value");
  readExpression(cx, subject);
  const readArm = (arm: SyntaxNode) => {
    if (arm.type === "else") return readSequence(cx, arm);
    const patterns = arm.fields("pattern").map((pattern) => (arm.type === "when" ? pattern.children[0] : pattern));
    for (const pattern of patterns) pattern && (arm.type === "when" ? readExpression : readPattern)(cx, pattern);
    narrowTo(cx, subject, patterns);
    readExpression(cx, arm.field("guard"));
    return readExpression(cx, arm.field("body"));
  };
  return cx.b.union(node.childrenOf("when", "in_clause", "else").map((arm) => inBranch(cx, node, () => readArm(arm))));
}

function readAssignment(cx: Context, node: SyntaxNode): ExpressionId {
  const target = node.field("left");
  const value = readExpression(cx, node.field("right"));
  if (node.type === "assignment") return assign(cx, target, value);
  // `a ||= b` and `a += b` read `a` first. An instance variable keeps all its values anyway.
  const isFirstUse = target?.type === "identifier" && !cx.b.assign(target.text, cx.b.name(target.text, Meaning.value));
  const earlier = isFirstUse || target?.type === "instance_variable" ? UNKNOWN : readExpression(cx, target);
  const result = node.tokens[0] === "||=" ? cx.b.union([earlier, value]) : earlier;
  return target?.type === "element_reference" ? result : assign(cx, target, result);
}

function assign(cx: Context, target: SyntaxNode | undefined, value: ExpressionId): ExpressionId {
  const { b } = cx;
  if (target?.type === "identifier") b.assign(target.text, value) || b.declare(target.text, value);
  else if (target?.type === "instance_variable") fieldNamed(cx, target)?.inferred.push(value);
  else if (target?.type === "call") readCall(cx, target, target.field("method"), value);
  else if (target?.type === "left_assignment_list") {
    for (const [at, part] of target.children.entries()) assign(cx, part, b.operator(String(at), value));
  } else readExpression(cx, target);
  return value;
}

/** An instance variable is defined where it is first assigned. */
function fieldNamed(cx: Context, name: SyntaxNode): SymbolDraft | undefined {
  const { b, place } = cx;
  const { scope } = place;
  if (!place.name || !place.type) return undefined;
  const bindAs = (place.self === "." ? "." : "#") + name.text;
  scope.variables ??= new Map();
  const known = scope.variables.get(bindAs);
  if (known) b.reference(known.expression, name.line);
  const signature = firstLineOf(name.parent ?? name);
  const symbol = known ?? b.define({ name: name.text, kind: "field", line: name.line, signature, bindAs, scope });
  scope.variables.set(bindAs, symbol);
  return symbol;
}
