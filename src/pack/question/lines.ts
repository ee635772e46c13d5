// How likely each line of the likely passages is to decide the matter. The lines are weighed once by what they show.
// Then the likely ones lend to the functions that they call, which is the hop that a reader would look up next.
import { groupBy } from "../../base/collections.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Signals, scoreOf } from "../../search/signals.ts";
import { type Line, linesOf } from "./candidates.ts";
import { copiedLines } from "./copies.ts";
import { type Asked, type Link, type Spot, strengthOf } from "./spot.ts";

/** What the lines show together. The measures run from 0 to 1. */
interface Survey {
  passages: Map<Spot, Passage>;
  /** How many lines have a text, and how many spell a guess. */
  repeats: Map<string, number>;
  spellings: Map<string, number>;
}

interface Passage {
  /** Its share of all passages' chances. */
  share: number;
  meanWords: number;
  meanModel: number;
  spellsGuess: boolean;
  /** The lines of other functions that call its function, or send to it. */
  callers: { line: Line; link: Link }[];
  /** How likely the best of their passages is, and the best that calls it in a condition. */
  called: number;
  calledInBranch: number;
  /** How likely the best of these lines is, once the lines have been weighed. */
  lent: number;
}

const NUMBER = /(?<![\w.$-])(?:[2-9]|\d{2,})/;
/** A name is given a number or a setting. */
const VALUE = /[=:]\s*[-("']*\d|\b(get)?_?env(iron)?\b|_env\(/i;
const SENTENCE = /\b[a-z]+ [a-z]+ [a-z]+ [a-z]+\b/;
/** A value has this share of the chance of the passage that uses it. */
const LENT_SHARE = 0.15;
const LONGEST_PASSAGE = 64;
const MOST_REPEATS = 20;
/** With so many branches within so many lines, a line is all among them. */
const DENSE_BRANCHES = 3;
const BRANCH_REACH = 5;
/** Odds that are e to this power below others count for nothing beside them. */
const ODDS_RANGE = 8;

/** The weights add up to a logarithm of the odds; docs/search.md says how they were found. */
export function lineSignals({ shape }: Asked, survey: Survey): Signals<Line> {
  const flow = Number(shape === "flow");
  const like = Number(shape === "like");
  const decision = Number(shape === "decision");
  const passageOf = ({ spot }: Line) => survey.passages.get(spot) as Passage;
  const guess = (line: Line) => rarestGuess(line, survey);
  return {
    passage: { weight: 7.1, measure: standing },
    decidingPassage: { weight: 2, measure: (line) => decision && standing(line) },
    // Or else the best passage would be quoted whole before the second had a line.
    bestPassage: { weight: -3.1, measure: (line) => Math.sqrt(passageOf(line).share) },
    shortPassage: { weight: 3.5, measure: ({ around }) => 1 - scale(around.length, LONGEST_PASSAGE) },

    words: { weight: 1.2, measure: ({ words }) => Math.sqrt(words) },
    nearWords: { weight: 1.1, measure: (line) => near(line, 6, wordsOf) },
    headWords: { weight: 0.6, measure: ({ head }) => (head && !head.isOpening ? head.words : 0) },
    // Words that stand on every line of a passage single out none.
    wordsAllOver: { weight: -2, measure: (line) => passageOf(line).meanWords },
    nearGuess: { weight: 2.6, measure: (line) => (passageOf(line).spellsGuess ? near(line, 4, guess) : 0) },

    amongBranches: { weight: 0.9, measure: branchesAround },
    number: { weight: 1.2, measure: ({ text }) => decision && Number(NUMBER.test(text)) },
    signature: { weight: -0.7, measure: ({ isOpening }) => Number(isOpening) },
    comment: { weight: -1.6, measure: ({ role }) => Number(role === "comment") },
    sentence: { weight: -0.7, measure: ({ text }) => Number(SENTENCE.test(text)) },
    import: { weight: -1.3, measure: ({ role }) => (1 - like) * Number(role === "import") },
    idiom: { weight: -0.6, measure: ({ text }) => scale(survey.repeats.get(text.trim()) ?? 1, MOST_REPEATS) },

    nextHop: { weight: 2.7, measure: (line) => excess(passageOf(line).lent, line.chance) },
    decidesBranch: { weight: 1.3, measure: (line) => passageOf(line).calledInBranch },
    // Of what likely code calls, the lines that are called from likely lines count, and the rest counts less.
    called: { weight: -2.1, measure: (line) => passageOf(line).called },
    upstream: { weight: 2.1, measure: ({ spot }) => spot.upstream },
    receives: { weight: 1, measure: ({ entering }) => Number(entering.some(({ kind }) => kind === "message")) },
    usesLikely: {
      weight: 1.1,
      measure: ({ leaving }) =>
        bestOf(leaving, (link) => (link.kind === "use" ? strengthOf(link) * link.target.chance ** 0.25 : 0)),
    },
    flowLeadsOn: { weight: 2.1, measure: (line) => flow && near(line, 3, leadsOn) },
    flowRoute: {
      weight: 6.9,
      measure: ({ entering, spot }) =>
        flow && bestOf(entering, (link) => (link.kind === "use" && link.via ? excess(pull(link), spot.chance) : 0)),
    },

    // A place that registers X names it once or twice, among its siblings. X's own code names it all the time.
    sibling: { weight: 2.4, measure: (line) => like && near(line, 5, ({ model }) => model) },
    modelAllOver: { weight: -5.2, measure: (line) => passageOf(line).meanModel },
  };
}

/** The lines of these spots, without filler. */
export function weighLines(reading: Reading, asked: Asked, spots: readonly Spot[]): Line[] {
  const lines = linesOf(reading, asked, spots);
  const survey = surveyOf(lines);
  const signals = lineSignals(asked, survey);
  const copied = copiedLines(lines);
  // A flow may run through any of the copies.
  const own = lines.filter((line) => !copied.has(line) || (asked.shape === "flow" && leadsOn(line) > 0));
  const weigh = (line: Line) => Math.exp(scoreOf(line, signals));
  for (const line of own) line.chance = weigh(line);
  for (const passage of survey.passages.values()) {
    passage.lent = bestOf(passage.callers, ({ line, link }) => strengthOf(link) * line.chance);
  }
  for (const line of own) if ((survey.passages.get(line.spot)?.lent ?? 0) > line.chance) line.chance = weigh(line);
  const total = own.reduce((sum, { chance }) => sum + chance, 0);
  for (const line of own) line.chance /= total;
  return lines;
}

function surveyOf(lines: readonly Line[]): Survey {
  const survey: Survey = { passages: new Map(), repeats: new Map(), spellings: new Map() };
  const add = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
  const calls: Passage["callers"] = [];
  for (const line of lines) {
    add(survey.repeats, line.text.trim());
    for (const guess of line.guesses) add(survey.spellings, guess);
    for (const link of line.leaving) {
      if (link.kind !== "use" && link.target.pieces !== line.spot.pieces) calls.push({ line, link });
    }
  }
  const callersOf = groupBy(calls, ({ link }) => link.target.pieces);
  const firsts = lines.filter(({ index }) => index === 0);
  const total = firsts.reduce((sum, { spot }) => sum + spot.chance, 0);
  for (const { spot, around } of firsts) {
    const callers = callersOf.get(spot.pieces) ?? [];
    survey.passages.set(spot, {
      share: spot.chance / total,
      meanWords: around.reduce((sum, { words }) => sum + words, 0) / around.length,
      meanModel: around.reduce((sum, { model }) => sum + model, 0) / around.length,
      spellsGuess: around.some(({ guesses }) => guesses.length > 0),
      callers,
      called: bestOf(callers, ({ link }) => Math.sqrt(pull(link))),
      calledInBranch: bestOf(callers, ({ line, link }) => line.branches * Math.sqrt(pull(link))),
      lent: 0,
    });
  }
  return survey;
}

/** The chance of its passage, or for a value a share of that of the likeliest passage that uses it. */
function standing({ spot, entering, text }: Line): number {
  const used = bestOf(entering, (link) => (link.kind === "use" ? LENT_SHARE * pull(link) : 0));
  const chance = used > spot.chance && VALUE.test(text) ? used : spot.chance;
  return Math.max(0, 1 + Math.log(chance) / ODDS_RANGE);
}

/** It calls, or sends to, likely code. */
function leadsOn({ leaving }: Line): number {
  return bestOf(leaving, (link) =>
    link.kind === "use" ? 0 : strengthOf(link) * Math.max(link.target.chance ** 0.25, link.target.downstream),
  );
}

function rarestGuess({ guesses }: Line, { spellings }: Survey): number {
  return bestOf(guesses, (guess) => 1 / Math.sqrt(spellings.get(guess) ?? 1));
}

function wordsOf({ words }: Line): number {
  return words;
}

function pull(link: Link): number {
  return strengthOf(link) * link.source.chance;
}

/** How far some odds lie above others. */
function excess(odds: number, others: number): number {
  return odds > others ? Math.min(1, Math.log(odds / others) / ODDS_RANGE) : 0;
}

function scale(count: number, most: number): number {
  return Math.min(1, Math.log(count) / Math.log(most));
}

function bestOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  let best = 0;
  for (const item of items) best = Math.max(best, measure(item));
  return best;
}

/** The best of a measure on a line and its neighbours, which count for less with each line between. */
function near({ around, index }: Line, reach: number, measure: (line: Line) => number): number {
  let best = 0;
  for (let at = Math.max(0, index - reach); at <= index + reach && at < around.length; at++) {
    const between = Math.max(0, Math.abs(at - index) - 1);
    best = Math.max(best, measure(around[at] as Line) * (1 - between / reach));
  }
  return best;
}

function branchesAround({ around, index }: Line): number {
  let sum = 0;
  for (let at = Math.max(0, index - BRANCH_REACH); at < index + BRANCH_REACH && at < around.length; at++) {
    sum += (around[at] as Line).branches * (1 - Math.abs(at - index) / BRANCH_REACH);
  }
  return Math.min(1, sum / DENSE_BRANCHES);
}
