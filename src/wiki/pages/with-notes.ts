import { isUnder } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { asCode, asText } from "../markdown.ts";
import { type Note, notesUnder, standingOf, targetsOf } from "../notes/notes.ts";
import { wordingFor } from "../wording.ts";
import type { Page, PageLine } from "./read.ts";

const MAX_NOTES = 30;

/** A page with the notes on its code below it. They are added when it is served, so that they are never stale. */
export function withNotes(reading: Reading, page: Page): Page {
  const notes = [...new Set([page.moduleId, ...page.sources].flatMap((place) => notesUnder(reading, place)))];
  if (notes.length === 0) return page;
  const words = wordingFor(reading.settings.wiki.language);
  const depth = ({ about }: Note) => Math.min(...about.map(({ path }) => path.split("/").length));
  const inside = (target: string) =>
    (isUnder(page.moduleId, target) && target.slice(page.moduleId.length + 1)) || target;
  const items = notes
    .sort((a, b) => depth(a) - depth(b))
    .slice(0, MAX_NOTES)
    .map((note) => {
      const { tier, doubt } = standingOf(reading, note);
      const text = `- ${targetsOf(note).map(inside).map(asCode).join(", ")}: ${asText([note.text, doubt].join(" "))}`;
      return { text, basis: "prose", tier } as const;
    });
  const frame = (text: string) => ({ text, basis: "source" }) as const;
  const more = notes.length > MAX_NOTES ? [frame(`- … ${notes.length - MAX_NOTES} ${words.more}`)] : [];
  const gap = page.lines.at(-1)?.written === "" ? [] : [frame("")];
  const added = [...gap, frame(`## ${words.notes}`), frame(""), ...items, ...more].map(
    (line): PageLine => ({ ...line, written: line.text, number: 0 }),
  );
  return { ...page, lines: [...page.lines, ...added] };
}
