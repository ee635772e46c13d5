import { distance } from "fastest-levenshtein";

/** The choice that a mistyped word most likely meant. */
export function nearest(word: string, choices: Iterable<string>): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  const cost = (choice: string) => distance(typed, choice.toLowerCase());
  return [...choices].sort((a, b) => cost(a) - cost(b))[0];
}

/** Shorter names differ by one slip at most, and are part of another only as a whole word. */
const SHORT_NAME = 3;

const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const letters = (text: string) => [...text].sort().join();
const isOneSlip = (a: string, b: string) => distance(a, b) <= (letters(a) === letters(b) ? 2 : 1);
const hasWord = (name: string, word: string) =>
  name
    .split(/[^\p{L}\p{N}]+/u)
    .map(plain)
    .includes(word);

/** The choices that a name which is none of them may have meant: a slip or two away, or with a part more or less. */
export function nearNames(name: string, choices: Iterable<string>): string[] {
  const typed = plain(name);
  return [...choices].filter((choice) => {
    const other = plain(choice);
    if (Math.min(typed.length, other.length) <= SHORT_NAME)
      return isOneSlip(typed, other) || hasWord(name, other) || hasWord(choice, typed);
    return distance(typed, other) <= 2 || typed.includes(other) || other.includes(typed);
  });
}

/** Whether a name is another in a different style, or with one letter wrong or two swapped. `line2` is no `line1`. */
export function isSlipFor(typed: string, name: string): boolean {
  const a = plain(typed);
  const b = plain(name);
  if (a === b) return true;
  if (Math.min(a.length, b.length) <= SHORT_NAME + 1 || /\d/.test(a + b)) return false;
  return isOneSlip(a, b);
}
