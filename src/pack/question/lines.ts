// How likely each line of the likely passages is to decide the matter.
import { groupBy } from "../../base/collections.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceRange } from "../../graph/source.ts";
import type { Matches } from "../../search/matches.ts";
import { ALTERNATIVE_SHARE } from "../../search/query.ts";
import { type Signals, scoreOf } from "../../search/signals.ts";
import { termsOf } from "../../search/terms.ts";
import { copiedLines } from "./copies.ts";
import { fillerIn } from "./filler.ts";
import { type Asked, type Link, type Spot, strengthOf } from "./spot.ts";

export interface WeighedLine {
  file: IndexedFile;
  spot: Spot;
  number: number;
  text: string;
  /** The number of the line before it that is no filler. */
  after: number;
  /** Its share of the answer. Those of all lines add up to 1. */
  chance: number;
}

/** The measures run from 0 to 1. */
interface Candidate extends WeighedLine {
  words: number;
  /** How much it names X, in "another like X", and how much its whole file does. */
  model: number;
  inFile: { model: number };
  /** It calls, or sends to, likely code. */
  leadsOn: number;
  /** The chance of its passage, or for a value a share of that of the likeliest passage that uses it. */
  standing: number;
  /** The lines of its passage, and its place among them. */
  around: Candidate[];
  index: number;
}

const COMMENT = /^\s*(\/\/|#(?![[{])|\/?\*|<!--|--\s|""")/;
const IMPORT = /^\s*(import|from|using|use|package|namespace|require|#include)\b|\brequire\(/;
const BRANCH = /\b(if|unless|elif|elsif|when|case|switch|match|while|where)\b|&&|\|\||[=!<>]=|\s[<>]\s/;
const NUMBER = /(?<![\w.$-])(?:[2-9]|\d{2,})/;
/** A name is given a number or a setting. */
const VALUE = /[=:]\s*[-("']*\d|\b(get)?_?env(iron)?\b|_env\(/i;
const CALL = /\w\(/;
const NO_WORD = /^\W*(end)?\W*$/;
const LENT_SHARE = 0.15;
const MAX_READ_CHARS = 400;
const LONGEST_PASSAGE = 64;
/** A passage whose odds are e to this power below the best one's counts for nothing. */
const ODDS_RANGE = 8;
/** A line with this share of the best line's words has all that counts. */
const ENOUGH_WORDS = 0.67;

/** The weights add up to a logarithm of the odds; docs/search.md says how they were found. */
export function lineSignals({ shape }: Asked): Signals<Candidate> {
  const flow = Number(shape === "flow");
  const like = Number(shape === "like");
  const decision = Number(shape === "decision");
  const passage = ({ standing }: Candidate) => Math.max(0, 1 + Math.log(standing) / ODDS_RANGE);
  const has = (pattern: RegExp, { text }: Candidate) => Number(pattern.test(text));
  return {
    passage: { weight: 7.4, measure: passage },
    decidingPassage: { weight: 1.7, measure: (line) => decision * passage(line) },
    // Or else the best passage would be quoted whole before the second had a line.
    bestPassage: { weight: -1.7, measure: ({ spot }) => Math.sqrt(spot.chance) },
    shortPassage: {
      weight: 2.6,
      measure: ({ around }) => Math.max(0, 1 - Math.log(around.length) / Math.log(LONGEST_PASSAGE)),
    },
    words: { weight: 1.6, measure: ({ words }) => words },
    leadsOn: { weight: 0.5, measure: ({ leadsOn }) => leadsOn },
    branch: { weight: 0.5, measure: (line) => decision * has(BRANCH, line) },
    number: { weight: 0.9, measure: (line) => decision * has(NUMBER, line) },
    flowLeadsOn: { weight: 1.5, measure: (line) => flow && near(line, "leadsOn", 3) },
    flowCall: { weight: 0.5, measure: (line) => flow * has(CALL, line) },
    // A place that registers X names it once or twice, among its siblings. X's own file names it all the time.
    registers: { weight: 1.3, measure: ({ model, inFile }) => model / Math.sqrt(Math.max(1, inFile.model)) },
    sibling: { weight: 1.9, measure: (line) => like && near(line, "model", 5) },
    likeWords: { weight: -0.5, measure: ({ words }) => like * words },
    likeImport: { weight: 3, measure: (line) => like * has(IMPORT, line) },
    import: { weight: -2, measure: (line) => has(IMPORT, line) },
    comment: { weight: -1.5, measure: (line) => has(COMMENT, line) },
    noWord: { weight: -3, measure: (line) => has(NO_WORD, line) },
  };
}

/** The lines of these spots, without filler. */
export function weighLines(reading: Reading, asked: Asked, spots: readonly Spot[]): WeighedLine[] {
  const lines = candidatesIn(reading, asked, spots);
  for (const trait of ["words", "model"] as const) {
    const best = lines.reduce((most, line) => Math.max(most, line[trait]), Number.MIN_VALUE);
    for (const line of lines) line[trait] = Math.min(1, line[trait] / best / (trait === "words" ? ENOUGH_WORDS : 1));
  }
  for (const { model, inFile } of lines) inFile.model += model ** 2;
  const signals = lineSignals(asked);
  const copied = copiedLines(lines);
  for (const line of lines) {
    // A flow may run through any of the copies.
    const isRepeat = copied.has(line) && !(asked.shape === "flow" && line.leadsOn > 0);
    line.chance = isRepeat ? 0 : Math.exp(scoreOf(line, signals));
  }
  const total = lines.reduce((sum, { chance }) => sum + chance, 0);
  for (const line of lines) line.chance /= total;
  return lines;
}

function candidatesIn(reading: Reading, asked: Asked, spots: readonly Spot[]): Candidate[] {
  const wordsIn = wordMeasure(asked.matches);
  const modelIn = asked.model && wordMeasure(asked.model);
  const files = reading.catalog.filesById(spots.map(({ file }) => file.id));
  const byId = new Map(files.map((file) => [file.id, { file, inFile: { model: 0 } }]));
  return spots.flatMap((spot) => {
    const { file, inFile } = byId.get(spot.file.id) ?? {};
    if (!file || !inFile) return [];
    const isOutward = ({ source, target }: Link) => source !== target;
    const leaving = groupBy(
      spot.leaving.filter((link) => link.kind !== "use" && isOutward(link)),
      ({ from }) => from.line,
    );
    const entering = groupBy(
      spot.entering.filter((link) => link.kind === "use" && isOutward(link)),
      ({ to }) => to.line,
    );
    const texts = sourceRange(reading, file, spot.first, spot.last);
    const isFiller = fillerIn(asked, texts);
    const around: Candidate[] = [];
    for (const [offset, text] of texts.entries()) {
      if (isFiller[offset]) continue;
      const number = spot.first + offset;
      const written = text.slice(0, MAX_READ_CHARS).match(/[\w\u0080-\uffff]+/g) ?? [];
      around.push({
        file,
        spot,
        number,
        text,
        after: around.at(-1)?.number ?? spot.first - 1,
        chance: 0,
        words: wordsIn(written),
        model: modelIn?.(written) ?? 0,
        inFile,
        leadsOn: bestOf(leaving.get(number), ({ target }) => Math.max(target.chance ** 0.25, target.downstream)),
        standing: Math.max(
          spot.chance,
          VALUE.test(text) ? bestOf(entering.get(number), ({ source }) => LENT_SHARE * source.chance) : 0,
        ),
        around,
        index: around.length,
      });
    }
    return around;
  });
}

function bestOf(links: readonly Link[] | undefined, likelihood: (link: Link) => number): number {
  return links?.reduce((best, link) => Math.max(best, strengthOf(link) * likelihood(link)), 0) ?? 0;
}

/** The best of a measure on a line and its neighbours, which count for less with each line between. */
function near(line: Candidate, trait: "leadsOn" | "model", reach: number): number {
  let best = line[trait];
  for (let step = 1; step <= reach; step++) {
    const beside = Math.max(line.around[line.index - step]?.[trait] ?? 0, line.around[line.index + step]?.[trait] ?? 0);
    best = Math.max(best, beside * (1 - (step - 1) / reach));
  }
  return best;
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
