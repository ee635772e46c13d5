// The parser's base: moving through tokens, and types. An error is noted and parsing goes on.
import type { Application, Argument, NamedType, Type, TypeParameter, Variable } from "./syntax.ts";
import type { Token } from "./tokens.ts";

const LONGEST_LOOK_AHEAD = 200;
const TYPE_MARKS = new Set([",", ".", "?", "?.", "*", "(", ")", "->", "@", ":", "&"]);
const CLOSERS = new Set([")", "]", "}"]);

export abstract class TypeParser {
  protected at = 0;
  protected token: Token;
  protected errorAt: number | undefined;

  constructor(private readonly tokens: Token[]) {
    this.token = tokens[0] as Token;
  }

  protected abstract arguments(closer: string): Argument[];

  protected peek(ahead: number): Token {
    return this.tokens[this.at + ahead] ?? (this.tokens.at(-1) as Token);
  }

  protected moveTo(at: number): void {
    this.at = Math.min(at, this.tokens.length - 1);
    this.token = this.peek(0);
  }

  protected advance(): Token {
    const { token } = this;
    this.moveTo(this.at + 1);
    return token;
  }

  protected is(word: string): boolean {
    return this.token.word === word;
  }

  protected isOnLine(word: string): boolean {
    return this.is(word) && !this.token.startsLine;
  }

  /** Whether the token is this word, with no blank before it. */
  protected touches(word: string): boolean {
    return this.is(word) && this.token.start === this.peek(-1).end;
  }

  protected take(word: string): boolean {
    if (!this.is(word)) return false;
    this.advance();
    return true;
  }

  protected fail(): undefined {
    this.errorAt ??= this.token.start;
  }

  protected expect(word: string): void {
    if (!this.take(word)) this.fail();
  }

  protected name(): Token {
    if (this.token.kind === "name") return this.advance();
    this.fail();
    return { ...this.token, text: "" };
  }

  /** Items between commas. The opening bracket has been taken. */
  protected list<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.is(closer) && !CLOSERS.has(this.token.word) && this.token.kind !== "end") {
      items.push(item());
      if (!this.take(",")) break;
    }
    this.expect(closer);
    return items;
  }

  /** How far ahead the token after a run of type-like tokens lies, which `isEnd` ends outside all brackets. */
  protected pastTypes(isEnd: (word: string) => boolean): number | undefined {
    let depth = 0;
    for (let ahead = 0; ahead < LONGEST_LOOK_AHEAD; ahead++) {
      const { kind, word } = this.peek(ahead);
      if (word === "<" || word === "(") depth++;
      else if (word === ">" || word === ")") depth--;
      else if (kind !== "name" && !TYPE_MARKS.has(word)) return undefined;
      if (depth < 0 || (kind === "name" && /^(if|when|else|fun|val|return)$/.test(word))) return undefined;
      if (depth === 0 && isEnd(word)) return ahead + 1;
    }
    return undefined;
  }

  protected annotations(): Application[] {
    const found: Application[] = [];
    const one = () => {
      const type = this.namedType();
      const isCall = this.touches("(") && this.take("(");
      found.push({ type, args: isCall ? this.arguments(")") : undefined });
    };
    while (this.take("@")) {
      if (this.peek(1).word === ":") this.moveTo(this.at + 2);
      if (!this.take("[")) one();
      else {
        while (this.token.kind === "name") one();
        this.expect("]");
      }
    }
    return found;
  }

  protected namedType(): NamedType {
    const parts: NamedType["parts"] = [];
    do parts.push({ name: this.name(), args: this.isOnLine("<") ? this.typeArguments() : [] });
    while (this.peek(1).kind === "name" && this.take("."));
    return { kind: "named", parts };
  }

  protected typeArguments(): Type[] {
    this.advance();
    return this.list(">", () => {
      this.annotations();
      if (this.take("*")) return undefined;
      const isVariance = this.is("in") || (this.is("out") && ![",", ">"].includes(this.peek(1).word));
      if (isVariance) this.advance();
      return this.type();
    });
  }

  protected type(receiver?: Type): Type {
    do this.annotations();
    while (this.take("suspend"));
    if (this.is("context") && this.peek(1).word === "(") {
      this.advance();
      this.typesInParentheses();
    }
    let type: Type;
    if (this.is("(")) {
      const parameters = this.typesInParentheses();
      if (this.take("->")) return { kind: "function", receiver, parameters, result: this.type() };
      type = parameters[0];
    } else type = this.namedType();
    while (this.take("?")) if (type?.kind === "named") type.isNullable = true;
    if (this.peek(1).word === "(" && (this.take(".") || this.take("?."))) return this.type(type);
    if (this.take("&")) this.namedType();
    return type;
  }

  protected typesInParentheses(): Type[] {
    this.advance();
    return this.list(")", () => {
      if (this.peek(1).word === ":") this.moveTo(this.at + 2);
      return this.type();
    });
  }

  protected optionalType(): Type {
    return this.take(":") ? this.type() : undefined;
  }

  protected typeParameters(): TypeParameter[] {
    if (!this.take("<")) return [];
    return this.list(">", () => {
      this.annotations();
      while (this.peek(1).kind === "name") this.advance();
      return { name: this.name().text, bounds: this.take(":") ? [this.type()] : [] };
    });
  }

  /** Adds the bounds of a `where` clause. */
  protected constraints(parameters: TypeParameter[]): void {
    if (this.peek(2).word !== ":" || !this.take("where")) return;
    do {
      const { text } = this.name();
      const bound = this.optionalType();
      parameters.find(({ name }) => name === text)?.bounds.push(bound);
    } while (this.take(","));
  }

  protected variable(): Variable {
    this.annotations();
    const name = this.take("(") ? this.list(")", () => this.variable()) : this.name();
    return { name, type: this.optionalType() };
  }
}
