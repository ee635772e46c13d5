import type { Reading } from "../../graph/reading.ts";
import type { Citation, Passage } from "./parse.ts";
import { shownText } from "./prompt.ts";
import { linesAt, type Span, spanAt } from "./spans.ts";

/** Lines as a model is shown them, together with the span that remembers them. */
export interface Exhibit extends Passage {
  span: Span;
}

/** Undefined for lines that are absent or empty. */
export function exhibitAt(reading: Reading, { path, first, last }: Citation): Exhibit | undefined {
  const file = reading.catalog.file(path);
  const text = first >= 1 ? shownText(linesAt(reading, { path, first, last })) : "";
  if (!file || text.trim() === "") return undefined;
  const span = spanAt(reading, file, first, last);
  return { path, first, last: span.last, text, span };
}

export function overlap(a: Citation, b: Citation): boolean {
  return a.path === b.path && a.first <= b.last && b.first <= a.last;
}
