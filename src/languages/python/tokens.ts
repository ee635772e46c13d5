// Splits Python into tokens. It reads any text: a bracket or string that is left open ends where code resumes.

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
const [TAB, LINE_FEED, SPACE, QUOTE, HASH, APOSTROPHE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [
  9, 10, 32, 34, 35, 39, 92, 123, 125,
];
const STRING_PREFIX = /^(?:[rubft]|r[bft]|[bft]r|ur)$/i;

const isDigit = (code: number) => code >= 48 && code <= 57;
const isLetter = (code: number) => ((code | 32) >= 97 && (code | 32) <= 122) || code === 95 || code > 127;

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
    this.scan(-1);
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
      if (code === SPACE) width++;
      else if (code === TAB) width += 8 - (width % 8);
      else break;
    }
    this.links[this.links.length - 1] = width;
  }

  /** With `field`, the depth of an f-string's brace: scanning stops where the expression in it ends. */
  private scan(field: number): void {
    const { text, open } = this;
    let lineStart = 0;
    while (this.at < text.length) {
      const start = this.at;
      const code = text.charCodeAt(start);
      if (code === LINE_FEED) {
        if (open.length === 0) this.newline();
        this.line++;
        lineStart = ++this.at;
        if (open.length === 0) this.indent();
      } else if (code <= SPACE) this.at++;
      else if (isLetter(code)) {
        let end = start + 1;
        let next = text.charCodeAt(end);
        while (isLetter(next) || isDigit(next)) next = text.charCodeAt(++end);
        const word = text.slice(start, end);
        this.at = end;
        if ((next === QUOTE || next === APOSTROPHE) && STRING_PREFIX.test(word)) {
          this.string(/[ft]/i.test(word));
          continue;
        }
        const kind = KEYWORDS.get(word) ?? Token.name;
        if (kind !== Token.name && open.length > 0) {
          if (kind === Token.for && !this.comprehensions.has(open.at(-1) as number)) {
            this.comprehensions.set(open.at(-1) as number, this.kinds.length);
          } else if (STATEMENTS_ONLY.has(kind)) {
            this.at = start;
            if (field >= 0) return;
            this.closeAll(0);
            this.at = lineStart;
            this.newline();
            this.indent();
            this.at = end;
          }
        }
        this.add(kind, start, end, word);
      } else if (code === QUOTE || code === APOSTROPHE) this.string(false);
      else if (code === HASH) {
        const end = text.indexOf("\n", start);
        this.at = end < 0 ? text.length : end;
      } else if (isDigit(code)) {
        let next = code;
        while (isLetter(next) || isDigit(next) || next === 46) next = text.charCodeAt(++this.at);
        this.add(Token.number, start, this.at);
      } else if (code === BACKSLASH) {
        if (text.charCodeAt(++this.at) !== LINE_FEED) continue;
        this.at++;
        this.line++;
      } else if (open.length === field && endsField(code, text.charCodeAt(start + 1))) return;
      else this.punctuation(code);
    }
  }

  private punctuation(code: number): void {
    const { text, at: start } = this;
    if (code === 41 || code === 93 || code === CLOSE_BRACE) {
      if (this.open.length > 0) this.close();
      else this.errorLine ||= this.line;
      this.at++;
      return;
    }
    let kind = SINGLES[code] as Token;
    let end = start + 1;
    if (kind >= Token.paren && kind <= Token.brace) this.open.push(this.kinds.length);
    else if (code === 45 && text.charCodeAt(end) === 62) [kind, end] = [Token.arrow, end + 1];
    else if (kind !== Token.comma && kind !== Token.dot && kind !== Token.semicolon) {
      const isDoubled = text.charCodeAt(end) === code && (code === 42 || code === 47 || code === 60 || code === 62);
      if (isDoubled) end++;
      if (text.charCodeAt(end) === 61) {
        end++;
        const compares = !isDoubled && (code === 33 || (code >= 60 && code <= 62));
        kind = kind === Token.colon ? Token.walrus : compares ? Token.operator : Token.update;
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
    let [at, firstLine, openFields] = [start, this.line, 0];
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === quote && (width === 1 || isTripleAt(at))) break;
      if (code === LINE_FEED) {
        if (width === 1) break;
        this.line++;
      } else if (code === BACKSLASH) {
        const next = text.charCodeAt(at + 1);
        if (next === LINE_FEED) this.line++;
        if (isFormat && text.startsWith("N{", at + 1)) at += 2;
        else if (next !== OPEN_BRACE && next !== CLOSE_BRACE) at++;
      } else if (isFormat && code === OPEN_BRACE) {
        if (openFields === 0 && text.charCodeAt(at + 1) === OPEN_BRACE) {
          at++;
          continue;
        }
        if (openFields++ === 0) this.add(Token.string, start, at);
        this.at = at;
        this.punctuation(OPEN_BRACE);
        const depth = this.open.length;
        this.scan(depth);
        this.closeAll(depth);
        this.close();
        at = this.at - 1;
      } else if (openFields > 0 && code === CLOSE_BRACE && --openFields === 0) start = at + 1;
    }
    this.add(Token.string, start, Math.min(at, text.length));
    this.lines[this.lines.length - 1] = isFormat ? this.line : firstLine;
    const isClosed = text.charCodeAt(at) === quote;
    if (!isClosed) this.errorLine ||= firstLine;
    this.at = isClosed ? at + width : at;
    if (isFormat) this.add(Token.formatEnd, at, this.at);
  }
}

/** `}`, or the `:` or `!` of a format. */
function endsField(code: number, next: number): boolean {
  return code === CLOSE_BRACE || code === 58 || (code === 33 && next !== 61);
}
