// A place without its text has to be looked up. Where an answer has few places, their lines cost less than that look.
import { distinct, groupBy } from "../base/collections.ts";
import { type IndexedFile, placeOf } from "../graph/model.ts";
import type { Neighbor } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceRange } from "../graph/source.ts";
import type { Mention } from "../search/mentions/mentions.ts";
import type { Part } from "./draft.ts";

const MAX_QUOTES = 24;
const MAX_CHARS = 160;

/**
 * The text of the direct uses and the mentions in the user's own code, if they are few. Failing that, of the mentions
 * alone, since only their text tells whether they count.
 */
export function quoteParts(reading: Reading, mentions: readonly Mention[], steps: readonly Neighbor[] = []): Part[] {
  const isOwn = ({ file }: { file: IndexedFile }) =>
    file.source === "code" && (file.role === "own" || file.role === "data");
  const mentioned = mentions.filter(isOwn).flatMap(({ file, lines }) => lines.map((line) => ({ file, line })));
  if (mentioned.length > MAX_QUOTES) return [];
  const uses = steps
    .filter(({ depth, direction }) => depth === 1 && direction === "in")
    .map(({ source: { file }, line }) => ({ file, line }))
    .filter(isOwn);
  const all = distinct([...uses, ...mentioned], ({ file, line }) => placeOf(file.path, line));
  const places = all.length > MAX_QUOTES ? mentioned : all;
  // The answer has each path already, so a file goes by its name where no other has it.
  const paths = new Set([...mentions, ...steps.map(({ source }) => source)].map(({ file }) => file.path));
  const namesakes = groupBy(paths, nameOf);
  return places.flatMap(({ file, line }) => {
    const text = [...(sourceRange(reading, file, line, line)[0]?.trim() ?? "")];
    const name = namesakes.get(nameOf(file.path))?.length === 1 ? nameOf(file.path) : file.path;
    const value = `${placeOf(name, line)} ${text.slice(0, MAX_CHARS).join("")}${text.length > MAX_CHARS ? "…" : ""}`;
    return text.length > 0 ? { list: "quotes", value, evidence: citeRepo(reading.catalog, file.path) } : [];
  });
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
