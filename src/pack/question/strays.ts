// A guessed name also stands where no hop leads: in a template, a setting, a string. The caller would grep for those
// lines, and a row for each costs less than that look.

import { distinct, groupBy } from "../../base/collections.ts";
import { flattened } from "../../base/words.ts";
import { placeOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { listItem } from "../lists.ts";
import type { Item, Request } from "../plan.ts";
import type { Line } from "./candidates.ts";
import type { Excerpt } from "./excerpts.ts";
import { STYLE_SHEET } from "./spot-signals.ts";

/** A guess with more such lines is a common word. */
const MAX_PER_GUESS = 4;
const MAX_ROWS = 6;
const MAX_ROW_CHARS = 140;

export function strayItems(
  reading: Reading,
  { terms }: Request,
  lines: readonly Line[],
  excerpts: readonly Excerpt[],
): Item[] {
  const quoted = new Set(excerpts.flatMap((excerpt) => excerpt.lines));
  const unquoted = lines.filter((line) => line.guesses.length > 0 && !quoted.has(line) && isTelling(line));
  const spellings = distinct(unquoted, ({ file, text }) => file.path + text).flatMap((line) =>
    line.guesses.map((guess) => ({ guess, line })),
  );
  const strays = [...groupBy(spellings, ({ guess }) => guess)].flatMap(([guess, found]) =>
    found.length > MAX_PER_GUESS ? [] : found.map(({ line }) => line).filter((line) => !isHop(line, guess)),
  );
  const likeliest = [...new Set(strays)].sort((a, b) => b.chance - a.chance).slice(0, MAX_ROWS);
  const rows = [...groupBy(likeliest, ({ file }) => file.path).values()].flatMap((own) =>
    own.sort((a, b) => a.number - b.number).map((line, index) => ({ line, isFirst: index === 0 })),
  );
  const call = { tool: "rag_search", arguments: { query: terms.join(" ").slice(0, MAX_ROW_CHARS) } };
  return listItem(
    reading,
    { title: "Some other lines with the terms", value: 0.3, call },
    rows,
    ({ line, isFirst }) => {
      const { file, number, text } = line;
      const shown = [...text.trim()].slice(0, MAX_ROW_CHARS).join("");
      return { path: file.path, text: `${isFirst ? placeOf(file.path, number) : number} ${shown}` };
    },
  );
}

/** A name alone on its line is an entry of an import or a list, which says nothing without the rest. */
function isTelling({ role, file, chance, text }: Line): boolean {
  return role === "code" && file.role !== "test" && !STYLE_SHEET.test(file.path) && chance > 0 && /\w\W+\w/.test(text);
}

/** It defines or calls the guessed function, so it has had its chance as a hop. */
function isHop({ isOpening, leaving, entering, text }: Line, guess: string): boolean {
  const isJoined = [...leaving, ...entering].some(({ kind }) => kind === "call");
  return isOpening || (isJoined && flattened(text).includes(`${guess}(`));
}
