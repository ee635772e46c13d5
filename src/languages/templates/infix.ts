// Reads the expressions of Jinja, Django, Twig, Thymeleaf and Angular. Only chains and filters lead anywhere, so operators
// are stepped over without their precedence: `a.b(c)|f and not d` is the operands `a.b(c)|f` and `d`.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { findLocal } from "../reading/scopes.ts";
import { isName, type Tokens, textOf } from "./tokens.ts";

export interface Dialect {
  builder: Builder;
  /** A name that the template does not declare, with its arguments if it is called. */
  root(name: string, args: ExpressionId[] | undefined, line: number): ExpressionId;
  attribute(owner: ExpressionId, name: string, args: ExpressionId[] | undefined, line: number): ExpressionId;
  filter(value: ExpressionId, name: string, args: ExpressionId[], line: number): ExpressionId;
}

const WORDS = new Set(
  `and or not in is if else true false True False None none null undefined empty typeof new
  eq ne neq gt ge lt le div mod matches starts ends with`.split(/\s+/),
);
const ENDS = new Set(["", ",", ";", ")", "]", "}", "as"]);
/** After these, either side may be the value. */
const CHOICES = new Set(["or", "||", "??", "else", ":"]);
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

export class InfixReader {
  constructor(
    private readonly dialect: Dialect,
    readonly tokens: Tokens,
  ) {}

  /** Up to a comma, a closing bracket, or an operand that no operator joins to it. */
  expression(): ExpressionId {
    const { tokens } = this;
    let values: ExpressionId[] = [];
    let mayBeValue = true;
    let wantsOperand = true;
    while (!ENDS.has(tokens.peek())) {
      const token = tokens.peek();
      const isOperand = isName(token)
        ? !WORDS.has(token)
        : Object.hasOwn(CLOSERS, token) || /^(\d|["'`].)/s.test(token);
      if (isOperand && !wantsOperand) break;
      if (isOperand) {
        const value = this.operand();
        if (mayBeValue) values.push(value);
      } else {
        tokens.next();
        if (token === "is") this.test();
        if (token === "?") values = [];
        else if (token !== "if" && !CHOICES.has(token)) values.pop();
        mayBeValue = CHOICES.has(token) || token === "?";
      }
      wantsOperand = !isOperand && token !== "is" && !/^([tT]rue|[fF]alse|[nN]one|null|undefined)$/.test(token);
    }
    return this.dialect.builder.union(values);
  }

  /** Arguments up to a closing bracket or the end, parted by commas or by blanks. `a=b` and `a: b` have names. */
  list(closer = ""): ExpressionId[] {
    const { tokens } = this;
    const items: ExpressionId[] = [];
    while (tokens.peek() && !tokens.take(closer) && (closer || tokens.peek() !== "as")) {
      if (ENDS.has(tokens.peek())) tokens.next();
      else if (tokens.peek(1) === "=" || (tokens.peek(1) === ":" && closer)) {
        const key = tokens.next();
        tokens.next();
        items.push(this.dialect.builder.named(textOf(key) ?? key, this.expression()));
      } else items.push(this.expression());
    }
    return items;
  }

  /** `value is divisibleby 3` */
  private test(): void {
    this.tokens.take("not");
    if (isName(this.tokens.peek()))
      this.dialect.filter(UNKNOWN, this.tokens.next(), this.arguments() ?? [], this.tokens.line);
  }

  private arguments(): ExpressionId[] | undefined {
    return this.tokens.isJoined && this.tokens.take("(") ? this.list(")") : undefined;
  }

  private operand(withFilters = true): ExpressionId {
    const { tokens, dialect } = this;
    const { builder } = dialect;
    let value = this.primary();
    for (;;) {
      if (/^[?!]?\.$/.test(tokens.peek())) {
        tokens.next();
        const name = tokens.next();
        const { line } = tokens;
        value = isName(name)
          ? dialect.attribute(value, name, this.arguments(), line)
          : builder.operator("element", value);
      } else if (tokens.isJoined && tokens.take("[")) value = builder.index(value, this.list("]"));
      else if (withFilters && tokens.peek() === "|" && isName(tokens.peek(1))) {
        tokens.next();
        const name = tokens.next();
        const { line } = tokens;
        const args = this.arguments() ?? [];
        while (tokens.isJoined && tokens.take(":")) args.push(this.operand(false));
        value = dialect.filter(value, name, args, line);
      } else return value;
    }
  }

  private primary(): ExpressionId {
    const { tokens, dialect } = this;
    const { builder } = dialect;
    const token = tokens.next();
    const { line } = tokens;
    const text = textOf(token);
    if (text !== undefined) return builder.string(text);
    const closer = isName(token) ? undefined : CLOSERS[token];
    if (closer) {
      const items = this.list(closer);
      if (token === "{") return builder.record(items);
      return token === "(" && items.length === 1 ? (items[0] ?? UNKNOWN) : builder.tuple(items);
    }
    if (!isName(token)) return UNKNOWN;
    const args = this.arguments();
    if (!findLocal(builder.scope, token, Meaning.any)) return dialect.root(token, args, line);
    return args ? builder.call(builder.name(token), args, line) : builder.name(token);
  }
}
