const CJK = String.raw`\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const WORD = new RegExp(String.raw`[${CJK}]+|(?:(?![${CJK}])[\p{L}\p{N}\p{M}_])+`, "gu");
const ASCII_WORD = /^\w+$/;
const CJK_WORD = new RegExp(`^[${CJK}]`, "u");
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** Longer runs are digests and encoded data: they are found whole, and their parts mean nothing. */
export const MAX_SPLIT_CHARS = 80;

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

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[ .:@-]/g, "_").toLowerCase();
}

/** As in "1,200 tools". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A set from a list that is written with blanks between its words. */
export const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** A name without its case and its separators, so that `dueDate` and `due_date` are one. */
export const flattened = (name: string) => name.toLowerCase().replace(/[-_]/g, "");

/** A pattern that matches this very text, for a regular expression without the `u` flag. */
export const asPattern = (text: string) => text.replace(/\W/g, "\\$&");
