// The lines of the likely passages, each with what its text and its edges show.

import { groupBy } from "../../base/collections.ts";
import { flattened } from "../../base/words.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceRange } from "../../graph/source.ts";
import type { Matches } from "../../search/matches.ts";
import { ALTERNATIVE_SHARE } from "../../search/query.ts";
import { termsOf } from "../../search/terms.ts";
import { fillerIn } from "./filler.ts";
import type { Asked, Link, Spot } from "./spot.ts";

/** The measures run from 0 to 1. */
export interface Line {
  file: IndexedFile;
  spot: Spot;
  number: number;
  text: string;
  /** Its share of the answer. Those of all lines add up to 1. */
  chance: number;
  role: "code" | "comment" | "import";
  /** The lines of its passage, and its place among them. */
  around: Line[];
  index: number;
  /** The line that opens its block, and whether it opens an outermost one itself, as a signature does. */
  head: Line | undefined;
  isOpening: boolean;
  /** Its edges to other passages, and theirs to it. */
  leaving: readonly Link[];
  entering: readonly Link[];
  words: number;
  /** How much it names X, in "another like X". */
  model: number;
  /** The caller's guesses that it spells, flattened. */
  guesses: readonly string[];
  branches: number;
}

const COMMENT = /^(\/\/|#(?![[{])|\/?\*|<!--|--\s|""")/;
const IMPORT = /^(import|from|using|use|package|namespace|require|#include)\b|\brequire\(/;
const BRANCH = /\b(if|unless|elif|elsif|when|case|switch|match|while|where)\b|&&|\|\||[=!<>]=|\s[<>]\s/;
const DOCSTRING = '"""';
const MAX_READ_CHARS = 400;
const MIN_GUESS_CHARS = 3;
/** A line with this share of the best line's words has all that counts. */
const ENOUGH_WORDS = 0.67;
const NONE: readonly never[] = [];

/** Without filler, in the order of the spots. */
export function linesOf(reading: Reading, asked: Asked, spots: readonly Spot[]): Line[] {
  const wordsIn = wordMeasure(asked.matches);
  const modelIn = asked.model && wordMeasure(asked.model);
  const guessesIn = guessFinder(asked.guesses);
  const files = new Map(reading.catalog.filesById(spots.map(({ file }) => file.id)).map((file) => [file.id, file]));
  const isOutward = ({ source, target }: Link) => source !== target;
  const lines = spots.flatMap((spot) => {
    const file = files.get(spot.file.id);
    if (!file) return [];
    const leaving = groupBy(spot.leaving.filter(isOutward), ({ from }) => from.line);
    const entering = groupBy(spot.entering.filter(isOutward), ({ to }) => to.line);
    const texts = sourceRange(reading, file, spot.first, spot.last);
    const isFiller = fillerIn(asked, texts);
    const around: Line[] = [];
    for (const [offset, whole] of texts.entries()) {
      if (isFiller[offset]) continue;
      const number = spot.first + offset;
      const text = whole.slice(0, MAX_READ_CHARS);
      const written = text.match(/[\w\u0080-\uffff]+/g) ?? NONE;
      around.push({
        file,
        spot,
        number,
        text,
        chance: 0,
        role: "code",
        around,
        index: around.length,
        head: undefined,
        isOpening: false,
        leaving: leaving.get(number) ?? NONE,
        entering: entering.get(number) ?? NONE,
        words: wordsIn(written),
        model: modelIn?.(written) ?? 0,
        guesses: guessesIn(text),
        branches: Number(BRANCH.test(text)),
      });
    }
    markRoles(around);
    markBlocks(around);
    return around;
  });
  const mostWords = lines.reduce((most, { words }) => Math.max(most, words), Number.MIN_VALUE);
  const mostModel = lines.reduce((most, { model }) => Math.max(most, model), Number.MIN_VALUE);
  for (const line of lines) {
    line.words = Math.min(1, line.words / mostWords / ENOUGH_WORDS);
    line.model /= mostModel;
  }
  return lines;
}

function markRoles(passage: readonly Line[]): void {
  let isInDocstring = false;
  for (const line of passage) {
    const text = line.text.trim();
    if (isInDocstring || COMMENT.test(text)) line.role = "comment";
    else if (IMPORT.test(text)) line.role = "import";
    if (!text.includes(DOCSTRING) || text.split(DOCSTRING).length > 2) continue;
    // Such a string is documentation only where it opens a block. Elsewhere it is a query or a template.
    isInDocstring = !isInDocstring && text.startsWith(DOCSTRING) && /:\s*$/.test(passage[line.index - 1]?.text ?? "");
  }
}

/** By indentation, which serves every language. */
function markBlocks(passage: readonly Line[]): void {
  const open: { line: Line; indent: number }[] = [];
  for (const line of passage) {
    const indent = line.text.search(/\S/);
    while (indent <= (open.at(-1)?.indent ?? -Infinity)) open.pop();
    line.head = open.at(-1)?.line;
    if (line.head && !line.head.head) line.head.isOpening = line.spot === line.spot.pieces[0];
    open.push({ line, indent });
  }
}

/** `GetDueDate` spells the guesses `due_date` and `due date` too. */
function guessFinder(guesses: readonly string[]): (text: string) => readonly string[] {
  const sought = [...new Set(guesses.map((guess) => flattened(guess).replaceAll(" ", "")))].filter(
    (guess) => guess.length >= MIN_GUESS_CHARS,
  );
  if (sought.length === 0) return () => NONE;
  return (text) => {
    const flat = flattened(text);
    return sought.filter((guess) => flat.includes(guess));
  };
}

/** The worth of the concepts that some words hold. Code repeats its words, so each is looked at once. */
function wordMeasure({ concepts, worth }: Matches): (words: readonly string[]) => number {
  type Meaning = [concept: string, worth: number];
  const meanings = new Map<string, Meaning>();
  for (const { term, alternatives } of concepts) {
    for (const other of alternatives) meanings.set(other, [term, ALTERNATIVE_SHARE * (worth.get(term) ?? 0)]);
  }
  for (const [term, value] of worth) meanings.set(term, [term, value]);
  const known = new Map<string, Meaning[]>();
  return (words) => {
    let held: Map<string, number> | undefined;
    for (const word of words) {
      const found =
        known.get(word) ?? termsOf(word).flatMap((term) => (meanings.has(term) ? [meanings.get(term) as Meaning] : []));
      known.set(word, found);
      for (const [concept, value] of found)
        held = (held ?? new Map()).set(concept, Math.max(value, held?.get(concept) ?? 0));
    }
    return held ? [...held.values()].reduce((sum, value) => sum + value, 0) : 0;
  };
}
