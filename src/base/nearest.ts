import { distance } from "fastest-levenshtein";

/** The choice that a mistyped word most likely meant. */
export function nearest(word: string, choices: Iterable<string>): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  const cost = (choice: string) => distance(typed, choice.toLowerCase());
  return [...choices].sort((a, b) => cost(a) - cost(b))[0];
}

/** Shorter names differ by one slip at most, and are part of too many others. */
const SHORT_NAME = 3;

/** The choices that a name which is none of them may have meant: a slip or two away, or with a part more or less. */
export function nearNames(name: string, choices: Iterable<string>): string[] {
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const typed = plain(name);
  return [...choices].filter((choice) => {
    const other = plain(choice);
    if (Math.min(typed.length, other.length) <= SHORT_NAME) return distance(typed, other) <= 1;
    return distance(typed, other) <= 2 || typed.includes(other) || other.includes(typed);
  });
}
