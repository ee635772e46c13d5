import { commonness } from "../base/tokens.ts";
import { isCjk, partsOf, wordsOf } from "../base/words.ts";
import { inEnglish } from "./glossary.ts";
import { stemOf, termsOfWord } from "./terms.ts";
import { alternativesOf, STOP_WORDS } from "./vocabulary.ts";

/** One thing that a query asks for. */
export interface Concept {
  term: string;
  /** Terms that count for a share of it. */
  alternatives: readonly string[];
  /** 1 for a plain word that is said once. */
  weight: number;
}

export const ALTERNATIVE_SHARE = 0.6;
const EVERYDAY_DISCOUNT = 0.6;
const PAIR_WEIGHT = 0.5;
const BIGRAM_WEIGHT = 0.6;
const PARTICLE = /^(in|out|up)$/i;
/** How slowly the repeats of a word stop counting. */
const REPEAT_SATURATION = 3;

/** The concepts of a question, in the order of their first mention. */
export function conceptsOf(text: string): Concept[] {
  const words = wordsOf(text);
  const isStop = (word: string) => STOP_WORDS.has(word.toLowerCase());
  const keepsAll = words.every(isStop);
  const weights = new Map<string, number>();
  const add = (term: string, weight: number) => weights.set(term, (weights.get(term) ?? 0) + weight);
  words.forEach((word, index) => {
    const [whole, ...parts] = termsOfWord(word);
    if (whole === undefined) return;
    if (isCjk(word)) {
      for (const term of [whole, ...parts]) add(term, term.length > 1 ? BIGRAM_WEIGHT : BIGRAM_WEIGHT / 2);
      for (const meaning of inEnglish(word)) add(stemOf(meaning), 1);
      return;
    }
    // "type token" may be written TypeToken, and "logged in" login.
    const before = words[index - 1];
    if (before && PARTICLE.test(word) && !isStop(before)) add(stemOf(termsOfWord(before)[0] + whole), PAIR_WEIGHT);
    else if (before && !isCjk(before) && !isStop(word)) add(partsOf(before).join("") + whole, PAIR_WEIGHT);
    if (isStop(word) && !keepsAll) return;
    add(whole, 1);
    for (const part of parts) add(part, (isStop(part) ? 0.3 : 1) / Math.max(2, parts.length));
  });
  return [...weights].map(([term, weight]) => ({
    term,
    alternatives: alternativesOf(term).filter((other) => !weights.has(other)),
    weight: (weight * (REPEAT_SATURATION + 1)) / (weight + REPEAT_SATURATION),
  }));
}

/** Less weight for everyday words. Code seldom holds "show" or "still", which does not make them telling. */
export function byRarityInProse(concepts: readonly Concept[], text: string): Concept[] {
  const common = new Map(wordsOf(text).map((word) => [termsOfWord(word)[0], isCjk(word) ? 0 : commonness(word)]));
  return concepts.map((one) => ({
    ...one,
    weight: one.weight * (1 - EVERYDAY_DISCOUNT * (common.get(one.term) ?? 0)),
  }));
}

/** A question with its Korean, Japanese and Chinese words in English, for a model that knows only that. */
export function withEnglishWords(text: string): string {
  return wordsOf(text)
    .flatMap((word) => (isCjk(word) ? [word, ...inEnglish(word)] : word))
    .join(" ");
}

/** The words of a query that were found neither whole nor in all of their parts, and whether that is all of them. */
export function unknownWords(text: string, found: ReadonlyMap<string, unknown>): { unknown: string[]; isAll: boolean } {
  const all = wordsOf(text).filter((word) => termsOfWord(word).length > 0);
  const telling = all.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  const words = telling.length > 0 ? telling : all;
  const unknown = words.filter((word) => {
    const terms = termsOfWord(word);
    if (isCjk(word)) return ![...terms, ...inEnglish(word).map(stemOf)].some((term) => found.has(term));
    const [whole = "", ...parts] = terms;
    return !found.has(whole) && !(parts.length > 0 && parts.every((part) => found.has(part)));
  });
  return { unknown, isAll: unknown.length === words.length };
}
