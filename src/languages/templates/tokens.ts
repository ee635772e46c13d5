const TOKEN =
  /"(?:[^"\\]|\\.){0,4000}"|'(?:[^'\\]|\\.){0,4000}'|`[^`]{0,4000}`|\d[\d_]*(?:\.\d+)?|[$@#]?[\p{L}_][\p{L}\d_$]*|[?!]\.|\.{2,3}|[=!<>:]=+|=>|\|\||\?\?|\S/gsu;

export const isName = (token: string): boolean => /^[$@#]?[\p{L}_]/u.test(token);
/** The text of a string, or undefined for any other token. */
export const textOf = (token: string): string | undefined => (/^["'`]./s.test(token) ? token.slice(1, -1) : undefined);

/** The words and signs of one piece of code in a template. Past its end, each is "". */
export class Tokens {
  private readonly matches: RegExpExecArray[];
  private at = 0;

  constructor(
    code: string,
    private readonly offset: number,
    private readonly lineAt: (offset: number) => number,
  ) {
    this.matches = [...code.matchAll(TOKEN)];
  }

  peek(ahead = 0): string {
    return this.matches[this.at + ahead]?.[0] ?? "";
  }

  next(): string {
    return this.matches[this.at++]?.[0] ?? "";
  }

  take(...tokens: string[]): boolean {
    const isNext = tokens.includes(this.peek());
    if (isNext) this.at++;
    return isNext;
  }

  /** Whether the next token touches the one before it. */
  get isJoined(): boolean {
    const last = this.matches[this.at - 1];
    return last !== undefined && this.matches[this.at]?.index === last.index + last[0].length;
  }

  /** Whether this sign directly follows the next token. */
  touches(sign: string): boolean {
    const [next, after] = this.matches.slice(this.at, this.at + 2);
    return next !== undefined && after?.[0] === sign && after.index === next.index + next[0].length;
  }

  /** Of the token that was taken last. */
  get line(): number {
    return this.lineAt(this.offset + (this.matches[Math.min(this.at, this.matches.length) - 1]?.index ?? 0));
  }
}
