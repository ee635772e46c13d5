import { stemmer } from "stemmer";
import { isCjk, MAX_SPLIT_CHARS, partsOf, wordsOf } from "../base/words.ts";

const MAX_REMEMBERED_STEMS = 50_000;

const stems = new Map<string, string>();

/** The English stem of a lower-case word. */
export function stemOf(word: string): string {
  if (word.length < 4 || word.length > MAX_SPLIT_CHARS || !/^[a-z]+$/.test(word)) return word;
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size === MAX_REMEMBERED_STEMS) stems.clear();
    // A copy, because a slice would keep its whole file alive.
    const copy = word.length > 12 ? Buffer.from(word).toString() : word;
    stem = stemmer(copy);
    stems.set(copy, stem);
  }
  return stem;
}

/** The whole word first, in a form that ignores case and underscores, then its parts. */
export function termsOfWord(word: string): string[] {
  if (isCjk(word)) return bigramsOf(word);
  const parts = partsOf(word);
  if (parts.length < 2) return parts.map(stemOf);
  const terms = [parts.slice(0, -1).join("") + stemOf(parts.at(-1) as string)];
  for (const part of parts) if (part.length > 1) terms.push(stemOf(part));
  return terms;
}

/** What a text is found by, in its order and with repeats. */
export function termsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.length === 1 ? termsOfWord(words[0] as string) : words.flatMap(termsOfWord);
}

/** These scripts mark no words, so neighbours stand in for them. A Han character is also a word by itself. */
function bigramsOf(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  const bigrams = characters.slice(1).map((character, index) => characters[index] + character);
  return bigrams.concat(run.match(/\p{sc=Han}/gu) ?? []);
}
