// Services copy each other's code. One copy is quoted, and of the others only the places and the lines that differ.
import { groupBy } from "../../base/collections.ts";
import type { Line } from "./candidates.ts";
import type { Spot } from "./spot.ts";

/** Shorter lines are alike by chance. */
const TELLING_CHARS = 12;
const LEAST_LINES = 4;
const SAME_SHARE = 0.75;

/** The lines that repeat a likelier passage, which is told of its copies. The likeliest passage comes first in `lines`. */
export function copiedLines(lines: readonly Line[]): Set<Line> {
  const copied = new Set<Line>();
  const originals: { spot: Spot; texts: Set<string> }[] = [];
  for (const [spot, own] of groupBy(lines, (line) => line.spot)) {
    const texts = new Set(own.map(({ text }) => text.trim()));
    const telling = [...texts].filter((text) => text.length >= TELLING_CHARS);
    if (telling.length < LEAST_LINES) continue;
    const original = originals.find(
      (other) =>
        other.spot.file !== spot.file &&
        telling.filter((text) => other.texts.has(text)).length >= SAME_SHARE * telling.length,
    );
    if (!original) originals.push({ spot, texts });
    original?.spot.copies.push(spot);
    for (const line of own) if (original?.texts.has(line.text.trim())) copied.add(line);
  }
  return copied;
}
