// Splits Kotlin into tokens. It reads any text: a string that is left open ends with its line.

export interface Token {
  /** A `mark` is punctuation, a quote or the "${" of a template. A `text` is a piece of a string. */
  kind: "name" | "number" | "character" | "text" | "mark" | "end";
  /** What the parser matches. It is empty for texts and for names in backticks, which are never keywords. */
  word: string;
  text: string;
  start: number;
  end: number;
  startsLine: boolean;
  /** The comment that stands directly above it. */
  comment: { start: number; end: number } | undefined;
}

interface OpenString {
  quote: string;
  dollars: number;
  /** How many braces are open inside its current "${". */
  braces: number;
}

const NAME = /[\p{L}_][\p{L}\p{N}_]*/uy;
const NUMBER = /0[xXbB]\w+|(?:\d[\d_]*(?:\.\d[\d_]*)?|\.\d[\d_]*)(?:[eE][+-]?\d+)?[a-zA-Z]*/y;
const CHARACTER = /'(?:\\.[^'\n]{0,4}|[^\n])'/uy;
const QUOTED_NAME = /`[^`\n]+`/y;
const QUOTE = /\${0,8}(?:"""|")/y;
const MARK = /[!=]==?|!i[ns]\b|\.\.<?|\?[.:]|::|->|&&|\|\||\+\+|--|!!|[-+*/%<>]=|./sy;
const COMMENT_EDGE = /\/\*|\*\//g;
const IN_STRING = { '"': /\\.|["\n]|\$+/g, '"""': /"{3,}|\$+/g };

class Lexer {
  readonly tokens: Token[] = [];
  private at = 0;
  private lineEnds = 1;
  private comment: Token["comment"];
  private readonly strings: OpenString[] = [];

  constructor(private readonly text: string) {
    if (text.startsWith("#!")) this.at = this.endOfLine();
    while (this.at < text.length) this.next();
    this.push("end", "");
  }

  private endOfLine(): number {
    const end = this.text.indexOf("\n", this.at);
    return end < 0 ? this.text.length : end;
  }

  private match(pattern: RegExp, at = this.at): string | undefined {
    pattern.lastIndex = at;
    return pattern.test(this.text) ? this.text.slice(at, pattern.lastIndex) : undefined;
  }

  private push(kind: Token["kind"], text: string, length = text.length): void {
    const { at: start, lineEnds } = this;
    const word = kind === "text" || (kind === "name" && length > text.length) ? "" : text;
    this.at += length;
    this.tokens.push({ kind, word, text, start, end: this.at, startsLine: lineEnds > 0, comment: this.comment });
    this.lineEnds = 0;
    this.comment = undefined;
  }

  private next(): void {
    const { text, at } = this;
    const first = text[at] as string;
    if (first <= " " || first === "\u00a0") {
      if (first === "\n" && ++this.lineEnds > 1 && this.comment && text[at - 1] === "\n") this.comment = undefined;
      this.at++;
    } else if (first === "/" && (text[at + 1] === "/" || text[at + 1] === "*")) this.skipComment();
    else if (!this.literal(first)) this.mark(this.match(MARK) as string);
  }

  private literal(first: string): boolean {
    const name = first >= "A" && this.match(NAME);
    const number = !name && first <= "9" && this.match(NUMBER);
    if (name) this.push("name", name);
    else if (number) this.push("number", number);
    else if (first === "'") this.push("character", this.match(CHARACTER) ?? first);
    else if (first === "`") {
      const quoted = this.match(QUOTED_NAME) ?? first;
      this.push("name", quoted.slice(1, -1), quoted.length);
    } else {
      const opening = (first === '"' || first === "$") && this.match(QUOTE);
      if (!opening) return false;
      const quote = opening.replaceAll("$", "");
      this.push("mark", '"', opening.length);
      this.insideString({ quote, dollars: opening.length - quote.length || 1, braces: 0 });
    }
    return true;
  }

  private mark(mark: string): void {
    const open = this.strings.at(-1);
    this.push("mark", mark);
    if (open && mark === "{") open.braces++;
    else if (open && mark === "}" && open.braces-- === 0) this.insideString(this.strings.pop() as OpenString);
  }

  private skipComment(): void {
    const { text, at: start } = this;
    const isLine = text[start + 1] === "/";
    if (isLine) this.at = this.endOfLine();
    else {
      COMMENT_EDGE.lastIndex = start + 2;
      for (let depth = 1; depth > 0; ) {
        const edge = COMMENT_EDGE.exec(text);
        depth = edge ? depth + (edge[0] === "/*" ? 1 : -1) : 0;
        this.at = edge ? COMMENT_EDGE.lastIndex : text.length;
      }
    }
    if (this.lineEnds > 0) this.comment = { start: isLine ? (this.comment?.start ?? start) : start, end: this.at };
  }

  /** Reads to the string's end or to its next "${". */
  private insideString(open: OpenString): void {
    const { text } = this;
    const pattern = IN_STRING[open.quote as keyof typeof IN_STRING];
    const textUpTo = (end: number) => end > this.at && this.push("text", text.slice(this.at, end));
    for (let from = this.at; ; ) {
      pattern.lastIndex = from;
      const found = pattern.exec(text)?.[0] ?? "\n";
      from = pattern.lastIndex || text.length;
      if (found[0] === "\\") continue;
      if (found[0] !== "$") {
        const length = found === "\n" ? 0 : open.quote.length;
        textUpTo(from - (length || 1));
        this.push("mark", length ? '"' : "unclosed", length);
        return;
      }
      const name = this.match(NAME, from);
      if (found.length < open.dollars || (!name && text[from] !== "{")) continue;
      textUpTo(from - open.dollars);
      this.push("mark", "${", open.dollars + (name ? 0 : 1));
      if (!name) {
        this.strings.push({ ...open, braces: 0 });
        return;
      }
      this.push("name", name);
      this.push("mark", "}", 0);
      from = this.at;
    }
  }
}

export const tokenize = (text: string): Token[] => new Lexer(text).tokens;
