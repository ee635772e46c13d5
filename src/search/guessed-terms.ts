import { wordsOf } from "../base/words.ts";
import type { Catalog } from "../graph/catalog.ts";
import type { Matches } from "./matches.ts";
import type { Concept } from "./query.ts";
import { termsOfWord } from "./terms.ts";
import { alternativesOf } from "./vocabulary.ts";

/** The parts of a guessed name are commoner than the name, and may match where it does not. */
const PARTS_SHARE = 0.5;

const MIN_FRAGMENT_CHARS = 4;
const MAX_COMPLETIONS = 12;
const MAX_NAMESAKES = 5;

/** Some concepts, with the words that the caller guesses the code uses. One that matches nothing costs nothing. */
export function withGuesses(catalog: Catalog, concepts: readonly Concept[], guesses: readonly string[]): Concept[] {
  if (guesses.length === 0) return [...concepts];
  const guessed = new Map<string, Concept>();
  const add = (term: string, weight: number, more: string[] = []) => {
    if (weight <= (guessed.get(term)?.weight ?? 0)) return;
    guessed.set(term, { term, weight, alternatives: [...alternativesOf(term), ...more] });
  };
  for (const guess of guesses) {
    const [whole, ...parts] = termsOfGuess(guess);
    if (whole === undefined) continue;
    add(whole, 1, completionsOf(catalog, guess, whole));
    for (const part of parts) add(part, PARTS_SHARE / parts.length);
  }
  const merged = new Map(concepts.map((concept) => [concept.term, concept]));
  for (const [term, concept] of guessed) {
    merged.set(term, {
      ...concept,
      weight: concept.weight + (merged.get(term)?.weight ?? 0) / 2,
    });
  }
  return [...merged.values()].map((concept) => ({
    ...concept,
    alternatives: concept.alternatives.filter((other) => !merged.has(other)),
  }));
}

/** The terms of the guesses of several words. Where the code has one, that is no coincidence. */
export function guessedNames(guesses: readonly string[]): string[] {
  return guesses.map(termsOfGuess).flatMap(([whole, part]) => (whole && part ? whole : []));
}

/** By passage, from 0 to 1: it is part of one of the few functions that a guess names. */
export function guessedFunctions(catalog: Catalog, matches: Matches, guesses: readonly string[]): Map<number, number> {
  const { corpus } = matches;
  const found = new Map<number, number>();
  for (const guess of guesses) {
    const named = catalog.symbolsNamed(guess).flatMap(({ kind, file: { id, role }, line, lastLine }) => {
      const file = corpus.fileById(id);
      const isOwn = role === "own" && (kind === "function" || kind === "method") && lastLine > line;
      return isOwn && matches.includes(file) ? { file, line, lastLine } : [];
    });
    for (const { file, line, lastLine } of named.length > MAX_NAMESAKES ? [] : named) {
      const last = corpus.passageAt(file, lastLine);
      for (let passage = corpus.passageAt(file, line); passage <= last; passage++) {
        found.set(passage, 1 / Math.sqrt(named.length));
      }
    }
  }
  return found;
}

/** "last.fm" and "smart-playlist" are one name, as "smart_playlist" is. */
function termsOfGuess(guess: string): string[] {
  return termsOfWord(wordsOf(guess).join("_"));
}

/** The index holds whole words, so a fragment such as "specialt" stands for the defined words that begin with it. */
function completionsOf(catalog: Catalog, guess: string, term: string): string[] {
  if (guess.length < MIN_FRAGMENT_CHARS) return [];
  const words = catalog.namesStarting(guess, MAX_COMPLETIONS).map((name) => termsOfWord(name));
  if (words.some((terms) => terms.includes(term))) return [];
  return [...new Set(words.flatMap((terms) => terms.findLast((other) => other.startsWith(term)) ?? []))];
}
