import { distance } from "fastest-levenshtein";

/** The choice that a mistyped word most likely meant. */
export function nearest(word: string, choices: Iterable<string>): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  const cost = (choice: string) => distance(typed, choice.toLowerCase());
  return [...choices].sort((a, b) => cost(a) - cost(b))[0];
}
