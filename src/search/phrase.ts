import { wordsOf } from "../base/words.ts";
import { compareText } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceLines } from "../graph/source.ts";
import type { Matches } from "./matches.ts";
import { topIndexes } from "./top.ts";

const MAX_READ = 12;
const MIN_WORDS = 3;
/** A message is quoted with its blanks filled in, so this share of its words in a row is enough. */
const IN_A_ROW = 0.6;
const MIN_COVERAGE = 0.4;

/** The passages that hold the query's own wording, as they do for an error message or a line of code. */
export function passagesQuoting(reading: Reading, matches: Matches, query: string): Set<number> {
  const { corpus, covered } = matches;
  const words = wordsOf(query.toLowerCase());
  const literal = /\w[^\w\s]|[^\w\s] ?\w/.test(query) && words.length < MIN_WORDS ? query.trim() : undefined;
  if (!literal && (words.length < MIN_WORDS || words.length > 60)) return new Set();
  const length = Math.max(Math.min(words.length, MIN_WORDS + 1), Math.ceil(words.length * IN_A_ROW));
  const runs = words
    .slice(length - 1)
    .map((_, start) => words.slice(start, start + length).join(String.raw`[^\p{L}\p{N}]+`));
  const wording = new RegExp(runs.join("|"), "iu");
  const floor = matches.totalWorth * MIN_COVERAGE;
  const isAside = (passage: number) => Number(corpus.fileAt(passage).role !== "own");
  const likely = topIndexes(covered, MAX_READ)
    .filter((passage) => (covered[passage] as number) >= floor)
    .sort(
      (a, b) =>
        (covered[b] as number) - (covered[a] as number) ||
        isAside(a) - isAside(b) ||
        (matches.text[b] as number) - (matches.text[a] as number) ||
        compareText(corpus.fileAt(a).path, corpus.fileAt(b).path) ||
        a - b,
    );
  const quoting = likely.slice(0, MAX_READ).filter((passage) => {
    const text = passageLines(reading, matches, passage).join("\n");
    return literal ? text.includes(literal) : wording.test(text);
  });
  return new Set(quoting);
}

export function passageLines(reading: Reading, { corpus }: Matches, passage: number): readonly string[] {
  const file = reading.catalog.fileById(corpus.fileAt(passage).id);
  return file ? sourceLines(reading, file).slice(corpus.firstLine(passage) - 1, corpus.lastLine(passage)) : [];
}
