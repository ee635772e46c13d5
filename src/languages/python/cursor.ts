import type { Builder } from "../reading/builder.ts";
import { Token, type Tokens } from "./tokens.ts";

/** A place in the tokens. It may be moved back, since Python names some things after their uses. */
export class Cursor {
  protected at = 0;

  constructor(
    protected tokens: Tokens,
    protected readonly builder: Builder,
  ) {}

  protected kind(ahead = 0): Token {
    return this.tokens.kinds[this.at + ahead] ?? Token.end;
  }

  protected word(ahead = 0): string {
    return this.tokens.words[this.at + ahead] ?? "";
  }

  protected line(ahead = 0): number {
    return this.tokens.lines[this.at + ahead] ?? 1;
  }

  protected take(kind: Token): boolean {
    if (this.tokens.kinds[this.at] !== kind) return false;
    this.at++;
    return true;
  }

  /** The source of the tokens from `first` up to, but without, `end`. */
  protected source(first: number, end: number): string {
    return this.tokens.text.slice(this.tokens.starts[first], this.tokens.starts[end]);
  }

  protected stringText(at: number): string {
    return this.tokens.text.slice(this.tokens.starts[at], this.tokens.ends[at]);
  }

  /** The token after this one, or after the bracket that it opens. */
  protected after(at: number): number {
    const kind = this.tokens.kinds[at] as Token;
    return (kind >= Token.paren && kind <= Token.brace ? (this.tokens.links[at] as number) : at) + 1;
  }

  /** The next token of a kind in this bracket and line, or else where those end. */
  protected find(wanted: Token, from = this.at, until = Infinity): number {
    for (let at = from; ; at = this.after(at)) {
      const kind = this.tokens.kinds[at] ?? Token.end;
      if (at >= until || kind === wanted || kind <= Token.newline || kind === Token.close) return at;
    }
  }

  protected fail(): void {
    this.tokens.errorLine ||= this.line();
  }

  /** Reads the items of the bracket at the cursor, and moves past it. */
  protected bracketed(item: () => void): void {
    const close = this.after(this.at++) - 1;
    while (this.at < close) {
      item();
      if (this.at >= close || this.take(Token.comma)) continue;
      this.fail();
      this.at = this.after(this.at);
    }
    this.at = close + 1;
  }
}
