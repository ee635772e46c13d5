import { type IndexedFile, placeOf } from "../../graph/model.ts";
import { type Basis, citeFile, type Evidence, lowestTier, type Tier } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { withoutCitations } from "../claims/parse.ts";
import { blocksOf, plainText, shortened, textOf, unescaped } from "../markdown.ts";
import { allNotes, isNoteFile, standingOf, targetsOf } from "../notes/notes.ts";
import { type Page, type PageLine, readPageFile } from "./read.ts";

const SUMMARY_CHARS = 1200;
const ONE_LINE_CHARS = 200;

/** Some lines of a page, with all that an answer must say about them. */
export interface Excerpt {
  lines: string[];
  /** For each line, its lowest claim's tier; undefined for a line without a claim. */
  tiers: (Tier | undefined)[];
  /** The lowest of `tiers`. */
  tier?: Tier;
  basis: Basis[];
  evidence: Evidence[];
  /** Whether the page has more. */
  truncated: boolean;
}

/** Adds a note to the answer for claims in it that have lapsed or are contradicted. */
export function excerptOf(reading: Reading, page: Page, depth: "summary" | "full"): Excerpt {
  if (page.problem) reading.caveats.note(`The front matter of ${page.path} was not read: ${page.problem}.`);
  if (depth === "full") return excerpt(reading, page, page.lines);

  const opening: PageLine[] = [];
  let room = SUMMARY_CHARS;
  let isInCode = false;
  for (const line of page.lines) {
    const { text } = line;
    if (/^(```|~~~)/.test(text)) isInCode = !isInCode;
    if ((text.startsWith("## ") && !isInCode) || room <= 0) break;
    if (text.length > room && page.author !== "other") break;
    opening.push(text.length > room ? { ...line, text: shortened(text, room) } : line);
    room -= text.length + 1;
  }
  while (/^\s*(<!--.*-->)?$/.test(opening.at(-1)?.text ?? "end")) opening.pop();
  return excerpt(reading, page, opening);
}

/** Lines `first` to `last` of a file whose source is "wiki". Undefined when the caller is not to get them. */
export function excerptOfFile(reading: Reading, file: IndexedFile, first: number, last: number): Excerpt | undefined {
  if (isNoteFile(file.path)) return excerptOfNote(reading, file);
  const page = readPageFile(reading, file);
  const lines = page?.lines.filter(({ number }) => number >= first && number <= last) ?? [];
  const [start, end] = rangeOf(page?.lines ?? []);
  // The passage may have been found for the very words that are hidden.
  const lacksLines = reading.catalog.hidden.size > 0 && lines.length < Math.min(last, end) - Math.max(first, start) + 1;
  const mayLackEnd = last > end && reading.catalog.hidden.size > 0;
  return page && lines.length > 0 && !lacksLines && !mayLackEnd ? excerpt(reading, page, lines) : undefined;
}

/** All of a note, whichever of its lines was found, with what it is about. */
function excerptOfNote(reading: Reading, file: IndexedFile): Excerpt | undefined {
  const note = allNotes(reading).find((other) => other.file.id === file.id);
  if (!note) return undefined;
  const { tier, doubt = "" } = standingOf(reading, note);
  const lines = [...note.text.split("\n"), `A note on ${targetsOf(note).join(", ")}. ${doubt}`.trim()];
  const evidence = [citeFile(reading.catalog, file)];
  return { lines, tiers: lines.map(() => tier), tier, basis: ["prose"], evidence, truncated: false };
}

/** The page's first paragraph, as one short line. */
export function oneLineOf(reading: Reading, page: Page): Excerpt {
  const opening = page.lines.slice(0, 30);
  const block = blocksOf(opening.map(({ written }) => written)).find(({ kind }) => kind !== "heading");
  if (!block) return { ...excerpt(reading, page, []), lines: [""] };
  const isOneClaim = page.author === "model";
  const lines = opening.slice(block.first, (isOneClaim ? block.first : block.last) + 1);
  const text = isOneClaim ? (block.lines[0] ?? "") : textOf(block);
  const summary = shortened(plainText(unescaped(withoutCitations(text))), ONE_LINE_CHARS);
  return { ...excerpt(reading, page, lines), lines: [summary] };
}

function excerpt(reading: Reading, page: Page, lines: readonly PageLine[]): Excerpt {
  const texts = lines.map(({ text }) => text);
  const tiers = lines.map(({ tier }) => tier);
  const isPartial = lines.length < page.lines.length || lines.at(-1) !== page.lines.at(-1);
  noteDoubts(reading, page, lines);
  return {
    lines: texts,
    tiers,
    tier: lowestTier(tiers),
    basis: [...new Set(lines.filter(({ written }) => written.trim() !== "").map(({ basis }) => basis))],
    evidence: page.evidence,
    truncated: isPartial && texts.join("\n").trim() !== wholeText(page),
  };
}

/** The first and the last of their lines in the page's file. */
function rangeOf(lines: readonly PageLine[]): [number, number] {
  const numbers = lines
    .map(({ number }) => number)
    .filter(Boolean)
    .sort((a, b) => a - b);
  return [numbers[0] ?? 0, numbers.at(-1) ?? 0];
}

function wholeText(page: Page): string {
  return page.lines
    .map(({ written }) => written)
    .join("\n")
    .trim();
}

function noteDoubts({ caveats }: Reading, page: Page, lines: readonly PageLine[]): void {
  const claims = page.claimsIn(...rangeOf(lines));
  for (const { state, text, citations, reason } of claims) {
    if (state !== "contradicted" && state !== "failed") continue;
    const places = citations.map(({ path, first, last }) => placeOf(path, first, last)).join(", ");
    const doubt = state === "failed" ? `fails a check: ${reason}` : `is contradicted by ${places}`;
    caveats.note(`"${shortened(text, 80)}" on the page of ${page.moduleId} ${doubt}.`);
  }
  const lapsed = claims.filter(({ state }) => state === "lapsed").length;
  if (lapsed === 0) return;
  const count = lapsed === 1 ? "1 claim" : `${lapsed} claims`;
  caveats.note(`The page of ${page.moduleId} is older than its code: the lines behind ${count} have changed.`);
}
