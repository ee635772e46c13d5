import { stemmer } from "stemmer";

const CJK = String.raw`\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const WORD = new RegExp(String.raw`[${CJK}]+|(?:(?![${CJK}])[\p{L}\p{N}\p{M}_])+`, "gu");
const ASCII_WORD = /^\w+$/;
const CJK_WORD = new RegExp(`^[${CJK}]`, "u");
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** Longer runs are digests and encoded data: they are found whole, and their parts mean nothing. */
const MAX_SPLIT_CHARS = 80;
const MAX_REMEMBERED_STEMS = 50_000;

const stems = new Map<string, string>();

/** Identifiers, plain words and runs of Korean, Japanese or Chinese, as they are written. */
export function wordsOf(text: string): string[] {
  return ASCII_WORD.test(text) ? [text] : (text.normalize("NFKC").match(WORD) ?? []);
}

export function isCjk(word: string): boolean {
  return word.charCodeAt(0) > 0x10ff && CJK_WORD.test(word);
}

/** "parseHTTPHeader" and "parse_http_header" both give parse, http, header. */
export function partsOf(word: string): string[] {
  if (word.length > MAX_SPLIT_CHARS) return [word.toLowerCase()];
  return (word.match(ASCII_WORD.test(word) ? ASCII_PART : PART) ?? []).map((part) => part.toLowerCase());
}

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
  return ASCII_WORD.test(text) ? termsOfWord(text) : wordsOf(text).flatMap(termsOfWord);
}

/** These scripts mark no words, so neighbours stand in for them. A Han character is also a word by itself. */
function bigramsOf(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  const bigrams = characters.slice(1).map((character, index) => characters[index] + character);
  return bigrams.concat(run.match(/\p{sc=Han}/gu) ?? []);
}
