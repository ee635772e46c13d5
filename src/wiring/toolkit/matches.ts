// For the rules that go by a file's text.
import { lineFinder } from "../../idl/lines.ts";
import { kindsAt } from "../../languages/lexical.ts";
import type { TextFound } from "./found.ts";

export type PlacedMatch = [match: RegExpExecArray, found: TextFound];

/** Each match, with `found` at its line. */
export function matchesIn(text: string, pattern: RegExp, found: TextFound): PlacedMatch[] {
  const matches = [...text.matchAll(pattern)];
  const lineAt = lineFinder(matches.length > 0 ? text : "");
  return matches.map((match) => [match, found.at(lineAt(match.index))]);
}

/** The same for source code, outside its comments, and unless `inStrings` outside its strings. */
export function matchesInCode(text: string, pattern: RegExp, found: TextFound, inStrings = false): PlacedMatch[] {
  const matches = matchesIn(text, pattern, found);
  const kinds =
    matches.length > 0
      ? kindsAt(
          text,
          matches.map(([{ index }]) => index),
        )
      : [];
  return matches.filter((_, at) => kinds[at] === "code" || (inStrings && kinds[at] === "string"));
}

/** With blanks in their place, so that all else stays where it is. */
export const without = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (part) => part.replace(/[^\n]/g, " "));

export const HASH_COMMENTS = /(?<!\S)#.*/g;
