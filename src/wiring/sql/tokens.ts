// Splits SQL of any dialect into tokens, and nests them by their parentheses. It never fails.
import { wordSet } from "../../base/words.ts";

export interface Token {
  /** A `name` is quoted, and so no keyword. A `hole` stands for any text; a `value` is a literal or a parameter. */
  kind: "word" | "name" | "value" | "hole" | "mark" | "group";
  /** Without quotes. */
  text: string;
  /** A word in lower case, or a mark; else "". */
  key: string;
  /** Counted from 0. */
  line: number;
  inside: Token[];
}

const DEEPEST = 40;
const HOLE = String.raw`\{\{[^{}]*\}\}|[$#]?\{[^{}\n]*\}|%(?:\[\d+\]|\(\w+\)|\d+\$)?[sdvqIL]`;
const LETTER = String.raw`[\w$\u00c0-\u1fff\u3001-\ufefe]`;
const TOKEN = new RegExp(
  [
    String.raw`(\s+|\\[nrt]|--.*|#(?= ).*|/\*[^]*?(?:\*/|$)|\{%[^{}]*%\})`,
    String.raw`(\$[a-zA-Z_]*\$)`,
    // A backslash escapes a quote in some dialects only: `'\'` and `'C:\')` end there.
    String.raw`([NEXnex]?'[^'\\]*(?:(?:\\(?!'[\s,);])[^]?|\\)[^'\\]*){0,2000}'?|\d[\w.]*|\?\d*|(?:[$@]{1,2}|:)\w+)`,
    String.raw`\\?"([^"\n\\]*)\\?"|\x60([^\x60\n]*)\x60|(?<![\w\])])\[([a-zA-Z_][\w ]*)\]`,
    `((?:${HOLE}|${LETTER}+){1,16})`,
    "(::|[<>!]=|<>|[^])",
  ].join("|"),
  "y",
);
const HAS_HOLE = /[{%]/;

export function tokensOf(text: string): Token[] {
  const top: Token[] = [];
  const open = [top];
  let line = 0;
  let skippedDepth = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [whole, blank, bodyQuote, value, doubleQuoted, backQuoted, bracketed, word, mark] = match;
    const name = doubleQuoted ?? backQuoted ?? bracketed;
    const add = (kind: Token["kind"], written: string, key = "") => {
      const token: Token = { kind, text: written, key, line, inside: [] };
      if (skippedDepth === 0) open.at(-1)?.push(token);
      return token;
    };
    if (mark === ";" || bodyQuote) {
      open.length = 1;
      skippedDepth = 0;
      add("mark", ";", ";");
    } else if (mark === "(") {
      if (open.length > DEEPEST) skippedDepth++;
      else open.push(add("group", "").inside);
    } else if (mark === ")") {
      if (skippedDepth > 0) skippedDepth--;
      else if (open.length > 1) open.pop();
      else add("mark", ")", ")");
    } else if (mark) add("mark", mark, mark);
    else if (HAS_HOLE.test(name ?? word ?? "")) add("hole", "");
    else if (word) add("word", word, word.toLowerCase());
    else if (name && !name.includes(".")) add("name", name);
    else if (!blank) add("value", "");
    if (blank || value || word) for (let at = whole.indexOf("\n"); at >= 0; at = whole.indexOf("\n", at + 1)) line++;
  }
  return top;
}

/** Words that are never a table, an alias or a column unless they are quoted. */
export const RESERVED =
  wordSet(`all and any apply array as asc between by case cast collate conflict create cross current_date current_time
  current_timestamp current_user default delete desc distinct do duplicate else end escape except exists false fetch final
  for force from full glob group having if ignore ilike in inner insert intersect into is isnull join lateral left like
  limit matched natural not nothing notnull null nulls offset on only or order outer over partition prewhere regexp
  returning right select set similar some straight_join table then to true union update using values when where window with`);

export const isName = (token: Token | undefined): boolean =>
  token?.kind === "name" || (token?.kind === "word" && !RESERVED.has(token.key));

/** The parts of `a.b.c` from a position on, and where it ends. */
export function pathAt(tokens: readonly Token[], start: number): { parts: Token[]; end: number } {
  const parts: Token[] = [];
  for (let at = start; ; at += 2) {
    const token = tokens[at];
    if (!token || token.kind === "group" || token.kind === "mark") return { parts: [], end: at };
    parts.push(token);
    if (tokens[at + 1]?.key !== ".") return { parts, end: at + 1 };
  }
}

export function splitAt(tokens: readonly Token[], isSeparator: (token: Token) => boolean): Token[][] {
  const pieces: Token[][] = [[]];
  for (const token of tokens) {
    if (isSeparator(token)) pieces.push([]);
    else pieces.at(-1)?.push(token);
  }
  return pieces;
}

export const commaSeparated = (tokens: readonly Token[] = []): Token[][] => splitAt(tokens, ({ key }) => key === ",");

/** The first position from `start` on that holds none of these words. */
export function after(tokens: readonly Token[], start: number, words: ReadonlySet<string>): number {
  let at = start;
  while (words.has(tokens[at]?.key ?? "")) at++;
  return at;
}
