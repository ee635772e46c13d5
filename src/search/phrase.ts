import { wordsOf } from "../base/words.ts";
import { compareText } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceRange } from "../graph/source.ts";
import type { Matches } from "./matches.ts";
import { firstBy, highestOf } from "./top.ts";

const MAX_READ = 8;
const MIN_WORDS = 3;
/** A message is quoted with its blanks filled in, so this share of its words in a row is enough. */
const IN_A_ROW = 0.6;
const MIN_COVERAGE = 0.4;
const NEAR_FULLEST = 0.75;
/** So many words in a row are no accident. */
const SURE_WORDS = 6;
/** Where a message takes a value: {name}, ${name}, #{name}, %s, %(name)s. */
const BLANK = /\{[^{}\s]{0,40}\}|%(?:\(\w+\))?[a-z]\b/g;
const ANY_WORD = "_0_";

/**
 * The passages that hold the query's own wording, as they do for an error message or a line of code,
 * each with how surely, from 0 to 1.
 */
export function passagesQuoting(reading: Reading, matches: Matches, query: string): Map<number, number> {
  const { corpus, covered } = matches;
  const words = wordsOf(query.toLowerCase());
  const literal = /\w[^\w\s]|[^\w\s] ?\w/.test(query) && words.length < MIN_WORDS ? query.trim() : undefined;
  if (!literal && (words.length < MIN_WORDS || words.length > 60)) return new Map();
  const needed = Math.max(Math.min(words.length, MIN_WORDS + 1), Math.ceil(words.length * IN_A_ROW));
  const floor = Math.max(matches.totalWorth * MIN_COVERAGE, highestOf(covered) * NEAR_FULLEST, Number.MIN_VALUE);
  const fullest: number[] = [];
  for (let passage = 0; passage < covered.length; passage++)
    if ((covered[passage] as number) >= floor) fullest.push(passage);
  const isAside = (passage: number) => Number(corpus.fileAt(passage).role !== "own");
  const likely = firstBy(
    fullest,
    MAX_READ,
    (a, b) =>
      (covered[b] as number) - (covered[a] as number) ||
      isAside(a) - isAside(b) ||
      (matches.text[b] as number) - (matches.text[a] as number) ||
      compareText(corpus.fileAt(a).path, corpus.fileAt(b).path) ||
      a - b,
  );
  reading.catalog.filesById(likely.map((passage) => corpus.fileAt(passage).id));
  const quoting = likely.flatMap((passage): [number, number][] => {
    const text = passageLines(reading, matches, passage).join("\n");
    if (literal) return text.includes(literal) ? [[passage, MIN_WORDS / SURE_WORDS]] : [];
    const written = text.toLowerCase();
    const readings = new Set([written, written.replace(BLANK, ` ${ANY_WORD} `)]);
    const run = Math.max(...[...readings].map((one) => longestRun(words, wordsOf(one))));
    return run >= needed ? [[passage, (run / words.length) * Math.min(1, run / SURE_WORDS)]] : [];
  });
  return new Map(quoting);
}

/** The most words that both have in a row. A blank stands for any word, beside a few real ones. */
function longestRun(words: readonly string[], text: readonly string[]): number {
  let longest = 0;
  for (let shift = 1 - words.length; shift < text.length; shift++) {
    let run = 0;
    let real = 0;
    for (let index = Math.max(0, -shift); index < words.length; index++) {
      const word = text[shift + index];
      if (word === words[index]) real++;
      else if (word !== ANY_WORD) {
        run = 0;
        real = 0;
        continue;
      }
      run++;
      if (real >= MIN_WORDS && run > longest) longest = run;
    }
  }
  return longest;
}

function passageLines(reading: Reading, { corpus }: Matches, passage: number): readonly string[] {
  const file = reading.catalog.fileById(corpus.fileAt(passage).id);
  return file ? sourceRange(reading, file, corpus.firstLine(passage), corpus.lastLine(passage)) : [];
}
