// Parses a file, and as much of a broken one as can be saved.

import { type Comment, type ParserOptions, type Program, parseSync, rawTransferSupported } from "oxc-parser";
import { lineFinder } from "../../idl/lines.ts";
import { tooDeepAt } from "./nesting.ts";

export interface Parsed {
  program: Program;
  comments: Comment[];
  /** Where the parser gave up. It then keeps nothing. */
  failedAt?: number;
  problem?: string;
}

type Dialect = NonNullable<ParserOptions["lang"]>;

const MOST_REPAIRS = 24;
/** Repairs parse a statement again and again, so their total is limited in characters. */
const REPAIR_BUDGET = 20_000_000;
/** Before a line that starts a statement at the left margin, unless a decorator or an operator leads into it. */
const STATEMENT_START = /(?<!(?:^@.*|[=,|&?:])\n)^(?=[\p{L}_$@]|\/\*)(?!else\b|catch\b|finally\b)/mu;

function optionsFor(lang: Dialect): ParserOptions {
  return { lang, sourceType: "unambiguous", astType: "ts", preserveParens: false, rawTransfer: rawTransferSupported() };
}

function parseAs(lang: Dialect, text: string): Parsed {
  const { program, comments, errors } = parseSync("", text, optionsFor(lang));
  const failure = program.body.length === 0 ? errors.at(-1) : undefined;
  return { program, comments, failedAt: failure && (failure.labels[0]?.start ?? text.length) };
}

function dialectOf(fileName: string): Dialect {
  if (/\.d\.[cm]?ts$/.test(fileName)) return "dts";
  if (/\.[cm]?ts$/.test(fileName)) return "ts";
  return /\.[cm]?tsx$/.test(fileName) ? "tsx" : "jsx";
}

export function parse(fileName: string, whole: string): Parsed {
  const dialect = dialectOf(fileName);
  const isTyped = dialect !== "jsx";
  const lenient = isTyped ? dialect : "tsx";
  const cut = tooDeepAt(whole, optionsFor(lenient));
  const text = whole.slice(0, cut);
  let parsed = parseAs(dialect, text);
  const { failedAt } = parsed;
  // JavaScript with Flow's annotations is mostly TypeScript.
  if (failedAt !== undefined && !isTyped) parsed = parseAs("tsx", text);
  if (parsed.failedAt !== undefined) {
    parsed = parseAs(lenient, new Repairer(lenient).repair(text));
    parsed.problem = `Syntax error on line ${lineFinder(text)(failedAt ?? 0)}; the code around it was read`;
  }
  if (cut !== undefined)
    parsed.problem = `Nested too deeply on line ${lineFinder(whole)(cut)}; only its beginning was read`;
  return parsed;
}

const blank = (text: string) => " ".repeat(text.length);
const indentOf = (line: string) => line.search(/\S/);

/** Blanks what does not parse, so that all else keeps its offset. */
class Repairer {
  private budget = REPAIR_BUDGET;

  constructor(private readonly dialect: Dialect) {}

  repair(text: string): string {
    return text
      .split(STATEMENT_START)
      .map((statement) => this.statement(statement))
      .join("");
  }

  private failure(text: string): number | undefined {
    this.budget -= text.length + 1000;
    return parseAs(this.dialect, text).failedAt;
  }

  private statement(original: string): string {
    let text = original;
    let failedAt = this.failure(text);
    let attempts = 0;
    repairs: while (failedAt !== undefined) {
      for (const candidate of repairsOf(text, failedAt)) {
        if (++attempts > MOST_REPAIRS || this.budget < 0) break;
        const next = this.failure(candidate);
        // An error at the very end says only that a bracket is left open.
        if (next !== undefined && (next <= failedAt || next >= text.trimEnd().length - 1)) continue;
        [text, failedAt] = [candidate, next];
        continue repairs;
      }
      return blank(original);
    }
    return text;
  }
}

/** Without the line of the error, the one before it, and ever larger indented blocks around them. */
function* repairsOf(text: string, failedAt: number): Generator<string> {
  if (failedAt >= text.trimEnd().length && text.endsWith("\n")) yield `${text.slice(0, -1)}}`;
  const lines = text.split("\n");
  const without = (start: number) => {
    const indent = indentOf(lines[start] as string);
    let end = start + 1;
    const isInside = (line: string) => indentOf(line) < 0 || indentOf(line) > indent;
    while (end < lines.length && isInside(lines[end] as string)) end++;
    if (/[{([]\s*$/.test(lines[start] as string) && /^[})\]]/.test(lines[end]?.slice(indent) ?? "")) end++;
    return lines.map((line, at) => (at >= start && at < end ? blank(line) : line)).join("\n");
  };
  const above = (from: number, deepest: number) =>
    lines.findLastIndex((line, at) => at < from && /^\s*[^\s})\]]/.test(line) && indentOf(line) <= deepest);
  for (let at = above(lineFinder(text)(failedAt), text.length); at > 0; ) {
    const indent = indentOf(lines[at] as string);
    yield without(at);
    const before = above(at, indent);
    if (before > 0 && indentOf(lines[before] as string) === indent) yield without(before);
    at = above(at, indent - 1);
  }
}
