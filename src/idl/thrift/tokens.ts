import { DefinitionError, type DefinitionFile } from "../operation.ts";

export interface Token {
  kind: "name" | "number" | "string" | "symbol" | "end";
  text: string;
  line: number;
  /** The comment directly above it. */
  comment?: { text: string; line: number };
  /** A comment that follows it on its line. */
  remark?: string;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const PATTERNS = [
  ["space", /\s+/y],
  ["comment", /(?:\/\/|#)[^\n]*/y],
  ["name", /[A-Za-z_][\w.]*/y],
  ["number", /[+-]?(?:0[xX][\da-fA-F]+|0[bB][01]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)/y],
  ["symbol", /[{}()[\]<>,;:=*&@-]/y],
] as const;

export function tokenize({ name, text }: DefinitionFile): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  let line = 1;
  let above: { lines: string[]; line: number; lastLine: number } | undefined;
  while (at < text.length) {
    const [kind, end] = scan(text, at);
    if (end < 0) throw new DefinitionError(name, line, `this ${kind} is never closed`);
    if (!kind) throw new DefinitionError(name, line, `unexpected ${JSON.stringify(text[at])}`);
    const source = text.slice(at, end);
    const lastLine = line + source.split("\n").length - 1;
    const previous = tokens.at(-1);
    if (kind === "comment" && previous?.line === line && !source.startsWith("/**")) previous.remark = prose(source);
    else if (kind === "comment") {
      if (!above || above.lastLine < line - 1) above = { lines: [], line, lastLine };
      above.lines.push(prose(source));
      above.lastLine = lastLine;
    } else if (kind !== "space") {
      const unescaped = () => source.slice(1, -1).replace(/\\(.)/gs, (_, char: string) => ESCAPES[char] ?? char);
      const comment =
        above && above.lastLine >= line - 1 ? { text: above.lines.join("\n"), line: above.line } : undefined;
      tokens.push({ kind, text: kind === "string" ? unescaped() : source, line, comment });
      above = undefined;
    }
    [at, line] = [end, lastLine];
  }
  tokens.push({ kind: "end", text: "", line: tokens.at(-1)?.line ?? 1 });
  return tokens;
}

/** What begins at `at`, and where it ends: -1 if it does not. */
function scan(text: string, at: number): [Token["kind"] | "space" | "comment" | undefined, number] {
  if (text.startsWith("/*", at)) {
    const close = text.indexOf("*/", at + 2);
    return ["comment", close < 0 ? -1 : close + 2];
  }
  if (text[at] === '"' || text[at] === "'") {
    let end = at + 1;
    while (end < text.length && text[end] !== text[at]) end += text[end] === "\\" ? 2 : 1;
    return ["string", end < text.length ? end + 1 : -1];
  }
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = at;
    if (pattern.test(text)) return [kind, pattern.lastIndex];
  }
  return [undefined, at];
}

function prose(comment: string): string {
  const lines = (comment.startsWith("/*") ? comment.slice(2, -2) : comment).split("\n");
  return lines
    .map((line) => line.trim().replace(/^(\*+|\/{2,}|#+) ?/, ""))
    .join("\n")
    .trim();
}
