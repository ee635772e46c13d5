import type { Concept } from "./query.ts";
import { termsOf } from "./terms.ts";

const EXCERPT_LINES = 8;
/** A passage that is only a little longer is better left whole. */
const WHOLE_UP_TO_LINES = 12;

/** The offsets of the first and last of the few lines that hold most of a query's words; of equals, the earliest. */
export function bestExcerpt(lines: readonly string[], concepts: readonly Concept[]): [first: number, last: number] {
  if (lines.length <= WHOLE_UP_TO_LINES) return [0, lines.length - 1];
  const held = lines.map((line) => {
    const terms = termsOf(line);
    return concepts.filter(({ term }) => terms.includes(term));
  });
  let best = { start: 0, score: 0 };
  for (const [start, here] of held.entries()) {
    if (here.length === 0) continue;
    const found = new Set(held.slice(start, start + EXCERPT_LINES - 1).flat());
    const score = [...found].reduce((sum, { weight }) => sum + weight, 0);
    if (score > best.score) best = { start, score };
  }
  // One line before the first match shows what it belongs to.
  const first = Math.max(0, Math.min(best.start - 1, lines.length - EXCERPT_LINES));
  return [first, first + EXCERPT_LINES - 1];
}
