// Parses statements and expressions.
import { LAST_ARGUMENT } from "../code.ts";
import { TypeParser } from "./parse-types.ts";
import type { Argument, CallNode, LambdaNode, Node, Type, WhenNode } from "./syntax.ts";

const LEVELS = ["= += -= *= /= %=", "||", "&&", "== != === !==", "< > <= >=", "in !in is !is", "?:"]
  .concat("infix", ".. ..<", "+ -", "* / %", "as")
  .flatMap((operators, at) => operators.split(" ").map((operator) => [operator, at + 1] as const));
const PRECEDENCE = new Map(LEVELS);
const INFIX = PRECEDENCE.get("infix") as number;
/** The operators that continue an expression from the start of a line. */
const LEADING = new Set(["||", "&&", "?:", "as"]);
const PREFIXES = new Set(["-", "+", "!", "!!", "++", "--"]);
const NO_OPERANDS = new Set("else catch finally while for do val var class interface by where".split(" "));
const ENDS = new Set([")", "]", "}", ",", ";", "else", "->"]);

export abstract class ExpressionParser extends TypeParser {
  /** In `class A : B by b { … }` the braces are no argument. */
  protected takesLambdas = true;

  protected abstract declaration(): Node | undefined;
  /** An object or function without a name. */
  protected abstract anonymous(): Node | undefined;

  /** Reads up to a closing brace. */
  protected statements(into: Node[] = []): Node[] {
    while (!this.is("}") && this.token.kind !== "end") {
      if (this.take(";")) continue;
      const start = this.at;
      const node = this.statement();
      if (node) into.push(node);
      if (this.at === start) this.advance();
    }
    return into;
  }

  private statement(): Node | undefined {
    return this.declaration() ?? this.expression();
  }

  protected block(): Node {
    this.expect("{");
    const statements = this.nested(() => this.statements());
    this.expect("}");
    return { kind: "block", statements };
  }

  protected nested<T>(parse: () => T, takesLambdas = true): T {
    const outer = this.takesLambdas;
    this.takesLambdas = takesLambdas;
    const result = parse();
    this.takesLambdas = outer;
    return result;
  }

  private body(): Node | undefined {
    if (this.is("{")) return this.hasLambdaParameters() ? this.expression() : this.block();
    return ENDS.has(this.token.word) ? undefined : this.statement();
  }

  protected expression(lowest = 1): Node | undefined {
    let left = this.prefixed();
    for (;;) {
      const operator = this.token;
      const { word } = operator;
      const isInfix = operator.kind === "name" && !NO_OPERANDS.has(word) && word !== "if";
      const level = PRECEDENCE.get(word) ?? (isInfix ? INFIX : 0);
      if (level < lowest || (operator.startsLine && !LEADING.has(word))) return left;
      if (level === INFIX && (word === "get" || word === "set") && this.isAccessor()) return left;
      this.advance();
      if (word === "is" || word === "!is") left = { kind: word, operand: left, type: this.type() };
      else if (word === "as") left = { kind: this.take("?") ? "as?" : "as", operand: left, type: this.type() };
      else {
        const right = this.expression(level + 1);
        const callee: Node = { kind: "member", owner: left, name: operator };
        left =
          level === INFIX
            ? { kind: "call", callee, typeArguments: [], args: [{ value: right }] }
            : { kind: "binary", operator, left, right };
      }
    }
  }

  /** Whether the `get` or `set` at hand is followed by parameters and a body. */
  protected isAccessor(): boolean {
    const past = this.peek(1).word === "(" && this.pastTypes((word) => word === ")");
    return !!past && ["=", "{", ":"].includes(this.peek(past).word);
  }

  private skipLabel(): void {
    const next = this.peek(1);
    const after = this.peek(2);
    const isLabel = this.token.kind === "name" && next.word === "@" && next.start === this.token.end;
    if (isLabel && (after.word === "{" || !/^(this|super|return|break|continue)$/.test(this.token.word))) {
      this.moveTo(this.at + 2);
    }
  }

  private label(): string | undefined {
    return this.touches("@") && this.take("@") ? this.name().text : undefined;
  }

  private prefixed(): Node | undefined {
    if (this.is("@")) this.annotations();
    this.skipLabel();
    if (PREFIXES.has(this.token.word)) return { kind: "unary", operator: this.advance(), operand: this.prefixed() };
    let node = this.primary();
    for (let next = node; next; next = this.postfix(next)) node = next;
    return node;
  }

  private postfix(owner: Node): Node | undefined {
    if (this.take(".") || this.take("?.")) {
      return this.is("(") ? this.call(owner, []) : { kind: "member", owner, name: this.name() };
    }
    if (this.token.startsLine) return owner.kind === "call" && this.is("{") ? this.call(owner, []) : undefined;
    if (this.take("::")) return { kind: "callable", owner, name: this.name() };
    if (this.take("!!") || this.take("++") || this.take("--")) return owner;
    if (this.is("[")) return { kind: "index", owner, bracket: this.advance(), args: this.arguments("]") };
    if (!this.is("<")) return this.call(owner, []);
    const past = (owner.kind === "name" || owner.kind === "member") && this.pastTypes((word) => word === ">");
    if (!past || !(["(", "{", "::", "."].includes(this.peek(past).word) || this.peek(past + 1).word === "@")) {
      return undefined;
    }
    return this.call(owner, this.typeArguments()) ?? owner;
  }

  private call(callee: Node, typeArguments: Type[]): Node | undefined {
    if (this.take("(")) return { kind: "call", callee, typeArguments, args: this.arguments(")") };
    if (this.peek(2).word === "{") this.skipLabel();
    if (!this.is("{") || !this.takesLambdas || !/^(name|member|call|index)$/.test(callee.kind)) return undefined;
    const isOpen = callee.kind === "call" && callee.args.at(-1)?.name !== LAST_ARGUMENT;
    const call: CallNode = isOpen ? callee : { kind: "call", callee, typeArguments, args: [] };
    call.args.push({ name: LAST_ARGUMENT, value: this.lambda() });
    return call;
  }

  protected arguments(closer: string): Argument[] {
    const argument = (): Argument => {
      const name = this.token.kind === "name" && this.peek(1).word === "=" ? this.advance().text : undefined;
      if (name) this.advance();
      return { name: this.take("*") ? "*" : name, value: this.expression() };
    };
    return this.nested(() => this.list(closer, argument));
  }

  private hasLambdaParameters(): boolean {
    this.moveTo(this.at + 1);
    const found = this.pastTypes((word) => word === "->");
    this.moveTo(this.at - 1);
    return found !== undefined;
  }

  private lambda(): LambdaNode {
    const hasParameters = this.hasLambdaParameters();
    const { start } = this.advance();
    const parameters = hasParameters ? this.list("->", () => this.variable()) : undefined;
    const statements = this.nested(() => this.statements());
    this.expect("}");
    return { kind: "lambda", start, parameters, statements };
  }

  private parenthesized(): Node | undefined {
    this.expect("(");
    const inner = this.nested(() => {
      let node = this.statement();
      // Inside parentheses an operator may start a line.
      while (node && PRECEDENCE.has(this.token.word)) {
        node = { kind: "binary", operator: this.advance(), left: node, right: this.expression() };
      }
      return node;
    });
    this.expect(")");
    return inner;
  }

  private primary(): Node | undefined {
    const { kind, word } = this.token;
    if (kind === "number" || kind === "character") {
      this.advance();
      return { kind: "literal", type: kind === "number" ? numberType(word) : "char" };
    }
    if (kind === "name")
      return this.keyword() ?? (NO_OPERANDS.has(word) ? this.fail() : { kind, name: this.advance() });
    if (word === "(") return this.parenthesized();
    if (word === "{") return this.lambda();
    if (this.take('"')) return this.string();
    if (this.take("[")) return { kind: "list", items: this.arguments("]") };
    return this.take("::") ? { kind: "callable", owner: undefined, name: this.name() } : this.fail();
  }

  private string(): Node {
    const parts: (string | Node | undefined)[] = [];
    for (;;) {
      if (this.token.kind === "text") parts.push(this.advance().text);
      else if (this.take("${")) {
        parts.push(this.nested(() => this.statements())[0]);
        this.expect("}");
      } else break;
    }
    this.expect('"');
    return { kind: "text", parts };
  }

  private keyword(): Node | undefined {
    const { word } = this.token;
    if (word === "object" || word === "fun") return this.anonymous();
    if (!/^(true|false|null|this|super|if|when|try|for|while|do|return|throw|break|continue)$/.test(word))
      return undefined;
    this.advance();
    switch (word) {
      case "true":
      case "false":
      case "null":
        return { kind: "literal", type: word === "null" ? word : "boolean" };
      case "this":
      case "super": {
        const type = word === "super" && this.is("<") ? this.typeArguments()[0] : undefined;
        return { kind: word, type, label: this.label() };
      }
      case "if":
      case "while": {
        const condition = this.parenthesized();
        const whenTrue = this.body();
        if (this.is(";") && this.peek(1).word === "else") this.advance();
        const hasElse = word === "if" && this.peek(1).word !== "->" && this.take("else");
        return { kind: "if", condition, whenTrue, whenFalse: hasElse ? this.body() : undefined };
      }
      case "when":
        return this.when();
      case "try":
        return this.try();
      case "for": {
        this.expect("(");
        const variable = this.variable();
        this.expect("in");
        return { kind: "for", variable, subject: this.arguments(")")[0]?.value, body: this.body() };
      }
      case "do": {
        const body = this.is("while") ? undefined : this.body();
        this.expect("while");
        const statements = [...(body?.kind === "block" ? body.statements : [body]), this.parenthesized()];
        return { kind: "block", statements: statements.filter((node) => node !== undefined) };
      }
      default: {
        const label = this.label();
        const hasValue =
          word === "throw" || !(this.token.startsLine || ENDS.has(this.token.word) || this.token.kind === "end");
        return { kind: "jump", keyword: word, label, value: hasValue ? this.expression() : undefined };
      }
    }
  }

  private when(): WhenNode {
    const node: WhenNode = { kind: "when", subject: this.is("(") ? this.parenthesized() : undefined, arms: [] };
    this.expect("{");
    while (!this.is("}") && this.token.kind !== "end") {
      const start = this.at;
      const conditions: Node[] = [];
      do {
        if (this.is("->") || this.take("else")) break;
        const condition = this.whenCondition();
        if (condition) conditions.push(condition);
      } while (this.take(","));
      const guard = this.take("if") ? this.expression() : undefined;
      this.expect("->");
      node.arms.push({ conditions, guard, body: this.nested(() => this.body()) });
      if (!this.take(";") && this.at === start) this.advance();
    }
    this.expect("}");
    return node;
  }

  private whenCondition(): Node | undefined {
    const { word } = this.token;
    if (word === "is" || word === "!is" || word === "in" || word === "!in") this.advance();
    return word === "is" || word === "!is" ? { kind: word, operand: undefined, type: this.type() } : this.expression();
  }

  private try(): Node {
    const arms: Extract<Node, { kind: "try" }>["arms"] = [{ body: this.block() }];
    while (this.take("catch")) {
      this.expect("(");
      arms.push({ variable: this.list(")", () => this.variable())[0], body: this.block() });
    }
    return { kind: "try", arms, cleanUp: this.take("finally") ? this.block() : undefined };
  }
}

function numberType(text: string): string {
  if (/u/i.test(text)) return text.endsWith("L") ? "ULong" : "UInt";
  if (text.endsWith("L")) return "long";
  if (/^0[xb]/i.test(text)) return "int";
  if (/f$/i.test(text)) return "float";
  return /[.e]/i.test(text) ? "double" : "int";
}
