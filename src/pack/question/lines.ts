// How likely each line of the likely passages is to decide the matter.
import { groupBy } from "../../base/collections.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceRange } from "../../graph/source.ts";
import type { Matches } from "../../search/matches.ts";
import { ALTERNATIVE_SHARE } from "../../search/query.ts";
import { type Signals, scoreOf } from "../../search/signals.ts";
import { termsOf } from "../../search/terms.ts";
import { type Asked, type Link, type Spot, strengthOf } from "./spots.ts";

export interface WeighedLine {
  file: IndexedFile;
  spot: Spot;
  number: number;
  text: string;
  /** Its share of the answer. Those of all lines add up to 1. */
  chance: number;
}

/** What a line shows by itself, each from 0 to 1. */
interface Traits {
  words: number;
  rarest: number;
  model: number;
  callsOut: number;
  sends: number;
  receives: number;
  calledIn: number;
  usedHere: number;
}

interface Candidate extends WeighedLine {
  own: Traits;
  /** The lines of its passage, and its place among them. */
  around: Candidate[];
  index: number;
  isFlow: number;
  isLike: number;
}

const COMMENT = /^\s*(\/\/|#(?![[{])|\/?\*|<!--|--\s|""")/;
const IMPORT = /^\s*(import|from|using|use|package|namespace|require|#include)\b|\brequire\(/;
const LOGGING = /\b(s?log(ger)?|console|span|trac(er|ing))(\.|::|->)\w+!?\(/i;
const BRANCH = /\b(if|unless|elif|elsif|when|case|switch|match|while|where)\b|&&|\|\||[=!<>]=|\s[<>]\s/;
const NUMBER = /(?<![\w.$-])(?:[2-9]|\d{2,})/;
const NO_WORD = /^\W*(end)?\W*$/;
const has = (pattern: RegExp) => (line: Candidate) => Number(pattern.test(line.text));
const either = ({ own }: Candidate) => Math.max(own.callsOut, own.sends);

/** The best of a trait among the neighbours, which counts for less with each line between. */
function near(line: Candidate, trait: (other: Candidate) => number, reach: number): number {
  let best = 0;
  for (let step = 1; step <= reach; step++) {
    for (const other of [line.around[line.index - step], line.around[line.index + step]]) {
      if (other) best = Math.max(best, trait(other) * (1 - (step - 1) / reach));
    }
  }
  return best;
}

/** The weights add up to a logarithm of the odds. */
export const LINE_SIGNALS: Signals<Candidate> = {
  passage: { weight: 6, measure: ({ spot }) => Math.max(0, 1 + Math.log(spot.chance) / 8) },
  flowPassage: { weight: -1.2, measure: (line) => line.isFlow * Math.max(0, 1 + Math.log(line.spot.chance) / 8) },
  shortPassage: { weight: 1.9, measure: ({ around }) => 1 - Math.min(1, Math.log2(around.length) / 6) },
  words: { weight: 2, measure: ({ own }) => own.words },
  wordsNear: { weight: 0, measure: (line) => near(line, ({ own }) => own.words, 5) },
  rarestWord: { weight: 0.7, measure: ({ own }) => own.rarest },
  rarestNear: { weight: -0.2, measure: (line) => near(line, ({ own }) => own.rarest, 5) },
  model: { weight: 1, measure: ({ own }) => own.model },
  modelNear: { weight: 0.3, measure: (line) => near(line, ({ own }) => own.model, 5) },
  leadsOn: { weight: 1, measure: either },
  leadsOnNear: { weight: 0.1, measure: (line) => near(line, either, 4) },
  flowLeadsOn: { weight: 1.3, measure: (line) => line.isFlow * Math.max(either(line), near(line, either, 3)) },
  entered: { weight: 0, measure: ({ own }) => Math.max(own.receives, own.calledIn) },
  restedOn: {
    weight: 0.5,
    measure: (line) => Math.max(line.own.usedHere, near(line, ({ own }) => own.usedHere, 2) / 2),
  },
  branch: { weight: 0.9, measure: (line) => (1 - line.isFlow) * (1 - line.isLike) * has(BRANCH)(line) },
  number: { weight: 1.2, measure: (line) => (1 - line.isFlow) * (1 - line.isLike) * has(NUMBER)(line) },
  comment: { weight: -1.7, measure: has(COMMENT) },
  import: { weight: -0.9, measure: (line) => (1 - line.isLike) * has(IMPORT)(line) },
  likeImport: { weight: 1.7, measure: (line) => line.isLike * has(IMPORT)(line) },
  logging: { weight: -1.1, measure: has(LOGGING) },
  noWord: { weight: -2.8, measure: has(NO_WORD) },
};

/** The lines of these spots, by file and in order. */
export function weighLines(reading: Reading, asked: Asked, spots: readonly Spot[]): WeighedLine[] {
  const wordsIn = wordMeasure(asked.matches);
  const modelIn = asked.model && wordMeasure(asked.model);
  const lines = spots.flatMap((spot) => {
    const file = reading.catalog.fileById(spot.file.id);
    if (!file) return [];
    const leaving = groupBy(spot.leaving, ({ from }) => String(from.line));
    const entering = groupBy(spot.entering, ({ to }) => String(to.line));
    const around: Candidate[] = [];
    for (const [index, text] of sourceRange(reading, file, spot.first, spot.last).entries()) {
      const number = spot.first + index;
      const terms = new Set(termsOf(text.slice(0, 400)));
      const [out, into] = [leaving.get(String(number)), entering.get(String(number))];
      const own = {
        ...wordsIn(terms),
        model: modelIn?.(terms).words ?? 0,
        callsOut: bestLink(out, "target", "call"),
        sends: bestLink(out, "target", "message"),
        receives: bestLink(into, "source", "message"),
        calledIn: bestLink(into, "source", "call"),
        usedHere: bestLink(into, "source", "use"),
      };
      const shape = { isFlow: Number(asked.shape === "flow"), isLike: Number(asked.shape === "like") };
      around.push({ file, spot, number, text, chance: 0, own, around, index, ...shape });
    }
    return around;
  });
  for (const trait of ["words", "rarest", "model"] as const) {
    const best = lines.reduce((most, { own }) => Math.max(most, own[trait]), Number.MIN_VALUE);
    for (const { own } of lines) own[trait] = Math.min(1, (own[trait] / best) * (trait === "words" ? 1.5 : 1));
  }
  for (const line of lines) line.chance = Math.exp(scoreOf(line, LINE_SIGNALS));
  const total = lines.reduce((sum, { chance }) => sum + chance, 0);
  for (const line of lines) line.chance /= total;
  return lines;
}

function bestLink(links: readonly Link[] = [], end: "source" | "target", kind: Link["kind"]): number {
  const telling = links.filter((link) => link.kind === kind && link.source !== link.target);
  return Math.max(0, ...telling.map((link) => strengthOf(link) * link[end].chance ** 0.25));
}

/** The worth of the concepts that some terms hold, and of the best one of them. */
function wordMeasure({ concepts, worth }: Matches) {
  const found = concepts.filter(({ term }) => worth.has(term));
  return (terms: ReadonlySet<string>) => {
    let words = 0;
    let rarest = 0;
    for (const { term, alternatives } of found) {
      const share = terms.has(term) ? 1 : alternatives.some((other) => terms.has(other)) ? ALTERNATIVE_SHARE : 0;
      words += share * (worth.get(term) ?? 0);
      rarest = Math.max(rarest, share * (worth.get(term) ?? 0));
    }
    return { words, rarest };
  };
}
