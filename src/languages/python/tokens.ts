// Splits Python into tokens. It reads any text: a bracket or string that is left open ends where code resumes.

import { Char } from "../reading/characters.ts";

export enum Token {
  end,
  newline,
  name,
  number,
  /** Its range leaves out prefix and quotes. So does that of the text in an f-string. */
  string,
  formatStart,
  formatEnd,
  paren,
  bracket,
  brace,
  close,
  comma,
  colon,
  dot,
  semicolon,
  arrow,
  equals,
  walrus,
  /** `+=` and its kind. */
  update,
  star,
  at,
  bar,
  plus,
  operator,
  and,
  or,
  not,
  in,
  if,
  elif,
  else,
  for,
  while,
  try,
  except,
  finally,
  with,
  as,
  def,
  class,
  lambda,
  return,
  raise,
  yield,
  await,
  async,
  import,
  from,
  global,
  assert,
  del,
  pass,
  jump,
  none,
  boolean,
}

const KEYWORDS = new Map<string, Token>([
  ...Object.entries(Token).filter(
    (entry): entry is [string, Token] => Number(entry[1]) >= Token.and && Number(entry[1]) <= Token.pass,
  ),
  ["nonlocal", Token.global],
  ["is", Token.operator],
  ["break", Token.jump],
  ["continue", Token.jump],
  ["None", Token.none],
  ["True", Token.boolean],
  ["False", Token.boolean],
]);
/** The depth of brackets to stop at, outside any f-string. */
const NO_FIELD = -1;
/** No bracket can hold one of these, so one that seems to was left open. */
const STATEMENTS_ONLY = new Set([
  Token.def,
  Token.class,
  Token.import,
  Token.return,
  Token.raise,
  Token.try,
  Token.while,
]);
const SINGLES = new Uint8Array(128).fill(Token.operator);
for (const [character, token] of Object.entries({
  ",": Token.comma,
  ":": Token.colon,
  ".": Token.dot,
  ";": Token.semicolon,
  "=": Token.equals,
  "*": Token.star,
  "@": Token.at,
  "|": Token.bar,
  "+": Token.plus,
  "(": Token.paren,
  "[": Token.bracket,
  "{": Token.brace,
})) {
  SINGLES[character.charCodeAt(0)] = token;
}
const STRING_PREFIX = /^(?:[rubft]|r[bft]|[bft]r|ur)$/i;

const TAB_WIDTH = 8;

const isDigit = (code: number) => code >= Char.zero && code <= Char.nine;
const isLetter = (code: number) =>
  (code >= Char.lowerA && code <= Char.lowerZ) ||
  code === Char.underscore ||
  (code >= Char.upperA && code <= Char.upperZ) ||
  code > Char.lastAscii;
const isQuote = (code: number) => code === Char.quote || code === Char.apostrophe;
/** `**`, `//`, `<<` and `>>`. */
const mayBeDoubled = (code: number) =>
  code === Char.star || code === Char.slash || code === Char.less || code === Char.greater;
/** `!=`, `<=`, `==` and `>=`. */
const startsComparison = (code: number) =>
  code === Char.bang || code === Char.less || code === Char.equals || code === Char.greater;

export class Tokens {
  readonly kinds: Token[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly lines: number[] = [];
  /** Of names and keywords; else empty. */
  readonly words: string[] = [];
  /** For an opening bracket, its closing one. For a newline, the indentation that follows it. */
  readonly links: number[] = [];
  /** The first `for` directly inside a bracket. */
  readonly comprehensions = new Map<number, number>();
  errorLine = 0;
  private at = 0;
  private readonly open: number[] = [];

  constructor(
    readonly text: string,
    private line = 1,
  ) {
    this.newline();
    this.scan(NO_FIELD);
    this.closeAll(0);
    this.add(Token.newline, text.length, text.length);
    this.add(Token.end, text.length, text.length);
  }

  private add(kind: Token, start: number, end: number, word = ""): void {
    this.kinds.push(kind);
    this.starts.push(start);
    this.ends.push(end);
    this.lines.push(this.line);
    this.words.push(word);
    this.links.push(0);
  }

  private newline(): void {
    const last = this.kinds.length - 1;
    if (this.kinds[last] !== Token.newline) this.add(Token.newline, this.at, this.at);
  }

  private close(): void {
    this.links[this.open.pop() as number] = this.kinds.length;
    this.add(Token.close, this.at, this.at + 1);
  }

  private closeAll(keep: number): void {
    while (this.open.length > keep) {
      this.errorLine ||= this.lines[this.open.at(-1) as number] as number;
      this.close();
    }
  }

  private indent(): void {
    let width = 0;
    for (; ; this.at++) {
      const code = this.text.charCodeAt(this.at);
      if (code === Char.space) width++;
      else if (code === Char.tab) width += TAB_WIDTH - (width % TAB_WIDTH);
      else break;
    }
    this.links[this.links.length - 1] = width;
  }

  /** With `field`, the depth of an f-string's brace: scanning stops where the expression in it ends. */
  private scan(field: number): void {
    const { text, open } = this;
    let lineStart = 0;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      if (code === Char.lineFeed) lineStart = this.lineBreak();
      else if (code <= Char.space) this.at++;
      else if (isLetter(code)) {
        if (!this.word(field, lineStart)) return;
      } else if (isQuote(code)) this.string(false);
      else if (code === Char.hash) this.skipComment();
      else if (isDigit(code)) this.number();
      else if (code === Char.backslash) this.joinLines();
      else if (open.length === field && endsField(code, text.charCodeAt(this.at + 1))) return;
      else this.punctuation(code);
    }
  }

  /** Gives the start of the next line. Inside brackets, a line break is only a blank. */
  private lineBreak(): number {
    const endsStatement = this.open.length === 0;
    if (endsStatement) this.newline();
    this.line++;
    const lineStart = ++this.at;
    if (endsStatement) this.indent();
    return lineStart;
  }

  private joinLines(): void {
    if (this.text.charCodeAt(++this.at) !== Char.lineFeed) return;
    this.at++;
    this.line++;
  }

  private skipComment(): void {
    const end = this.text.indexOf("\n", this.at);
    this.at = end < 0 ? this.text.length : end;
  }

  private number(): void {
    const { text, at: start } = this;
    let next = text.charCodeAt(start);
    while (isLetter(next) || isDigit(next) || next === Char.dot) next = text.charCodeAt(++this.at);
    this.add(Token.number, start, this.at);
  }

  /** A name, a keyword, or a string with a prefix. False, with nothing read, if it ends an f-string's open field. */
  private word(field: number, lineStart: number): boolean {
    const { text, open, at: start } = this;
    let end = start + 1;
    let next = text.charCodeAt(end);
    while (isLetter(next) || isDigit(next)) next = text.charCodeAt(++end);
    const word = text.slice(start, end);
    if (isQuote(next) && STRING_PREFIX.test(word)) {
      this.at = end;
      this.string(/[ft]/i.test(word));
      return true;
    }
    const kind = KEYWORDS.get(word) ?? Token.name;
    if (kind !== Token.name && open.length > 0) {
      const bracket = open.at(-1) as number;
      if (kind === Token.for && !this.comprehensions.has(bracket)) this.comprehensions.set(bracket, this.kinds.length);
      if (STATEMENTS_ONLY.has(kind)) {
        if (field !== NO_FIELD) return false;
        this.restartStatement(lineStart);
      }
    }
    this.add(kind, start, end, word);
    this.at = end;
    return true;
  }

  /**
   * Closes the brackets that were left open, and lets this line start a statement after all:
   *
   *     total = sum(prices
   *     return total
   */
  private restartStatement(lineStart: number): void {
    this.closeAll(0);
    this.at = lineStart;
    this.newline();
    this.indent();
  }

  private punctuation(code: number): void {
    const { text, at: start } = this;
    if (code === Char.closeParen || code === Char.closeBracket || code === Char.closeBrace) {
      if (this.open.length > 0) this.close();
      else this.errorLine ||= this.line;
      this.at++;
      return;
    }
    let kind = SINGLES[code] as Token;
    let end = start + 1;
    if (kind >= Token.paren && kind <= Token.brace) this.open.push(this.kinds.length);
    else if (code === Char.minus && text.charCodeAt(end) === Char.greater) {
      kind = Token.arrow;
      end++;
    } else if (kind !== Token.comma && kind !== Token.dot && kind !== Token.semicolon) {
      const isDoubled = text.charCodeAt(end) === code && mayBeDoubled(code);
      if (isDoubled) end++;
      if (text.charCodeAt(end) === Char.equals) {
        kind = withEquals(code, isDoubled);
        end++;
      }
    }
    this.add(kind, start, end);
    this.at = end;
  }

  private string(isFormat: boolean): void {
    const { text } = this;
    const quote = text.charCodeAt(this.at);
    const isTripleAt = (at: number) => text.charCodeAt(at + 1) === quote && text.charCodeAt(at + 2) === quote;
    let width = isTripleAt(this.at) ? 3 : 1;
    let start = this.at + width;
    if (width === 3 && !text.includes(text.slice(this.at, start), start)) width = 1;
    if (isFormat) this.add(Token.formatStart, this.at, start);
    const firstLine = this.line;
    // A format may hold fields of its own: f"{price:{width}}".
    let openFields = 0;
    let at = start;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (width === 1 ? code === quote || code === Char.lineFeed : code === quote && isTripleAt(at)) break;
      if (code === Char.lineFeed) this.line++;
      else if (code === Char.backslash) at = this.escape(at, isFormat);
      else if (!isFormat) continue;
      else if (code === Char.closeBrace && openFields > 0 && --openFields === 0) start = at + 1;
      else if (code === Char.openBrace && openFields === 0 && text.charCodeAt(at + 1) === Char.openBrace) at++;
      else if (code === Char.openBrace) {
        if (openFields++ === 0) this.add(Token.string, start, at);
        at = this.field(at);
      }
    }
    this.add(Token.string, start, Math.min(at, text.length));
    this.lines[this.lines.length - 1] = isFormat ? this.line : firstLine;
    const isClosed = text.charCodeAt(at) === quote;
    if (!isClosed) this.errorLine ||= firstLine;
    this.at = isClosed ? at + width : at;
    if (isFormat) this.add(Token.formatEnd, at, this.at);
  }

  /** Gives the last position that the backslash at `at` takes from the string. It never takes a field's brace. */
  private escape(at: number, isFormat: boolean): number {
    const next = this.text.charCodeAt(at + 1);
    if (next === Char.lineFeed) this.line++;
    if (isFormat && this.text.startsWith("N{", at + 1)) return at + 2;
    return next === Char.openBrace || next === Char.closeBrace ? at : at + 1;
  }

  /** Reads the expression after an f-string's brace as if it stood in brackets, and gives its last position. */
  private field(brace: number): number {
    this.at = brace;
    this.punctuation(Char.openBrace);
    const depth = this.open.length;
    this.scan(depth);
    this.closeAll(depth);
    this.close();
    return this.at - 1;
  }
}

/** The token that an operator makes with a `=` after it. */
function withEquals(code: number, isDoubled: boolean): Token {
  if (code === Char.colon) return Token.walrus;
  return !isDoubled && startsComparison(code) ? Token.operator : Token.update;
}

/** `}`, or the `:` or `!` of a format. */
function endsField(code: number, next: number): boolean {
  return code === Char.closeBrace || code === Char.colon || (code === Char.bang && next !== Char.equals);
}
