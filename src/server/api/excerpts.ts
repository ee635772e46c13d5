import type { Excerpt } from "../../api/knowledge.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { quote } from "../../pack/quote.ts";

const LINE_CHARS = 400;

/** These lines of a file, in order, as one excerpt for each unbroken run, without the indentation that all share. */
export function excerptsOf(reading: Reading, file: IndexedFile, numbers: readonly number[]): Excerpt[] {
  const wanted = new Set(numbers);
  const ends = numbers.filter((line) => !wanted.has(line + 1));
  const runs = numbers
    .filter((line) => !wanted.has(line - 1))
    .map((first, index) => ({ first, lines: quote(reading, file, first, ends[index] ?? first)?.lines ?? [] }))
    .filter(({ lines }) => lines.length > 0);
  const indent = Math.min(
    ...runs.flatMap(({ lines }) => lines.map((text) => text.search(/\S/))).filter((at) => at >= 0),
  );
  return runs.map(({ first, lines }) => ({
    path: file.path,
    first,
    last: first + lines.length - 1,
    lines: lines
      .map((text) => text.slice(indent))
      .map((text) => (text.length > LINE_CHARS ? `${text.slice(0, LINE_CHARS)}…` : text)),
  }));
}

const STATEMENT_LINES = 6;

/** A line, and those that follow while its brackets are open. */
export function statementAt(reading: Reading, file: IndexedFile, line: number): Excerpt[] {
  const numbers: number[] = [];
  let open = 0;
  for (const text of quote(reading, file, line, line + STATEMENT_LINES - 1)?.lines ?? []) {
    if (numbers.length > 0 && text.trim() === "") break;
    numbers.push(line + numbers.length);
    open += text.split("(").length - text.split(")").length;
    if (open <= 0) break;
  }
  return excerptsOf(reading, file, numbers);
}
