import { redacted, type SECRET_KINDS } from "../secrets.ts";

/** A stretch of a text that is to be masked. */
export interface Span {
  start: number;
  end: number;
  mask: (typeof SECRET_KINDS)[number];
}

/** Each line of a span gets its own marker, after its indentation, so every line stays on its line. */
export function withMasks(text: string, spans: readonly Span[]): string {
  let masked = "";
  let done = 0;
  for (const { start, end, mask } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const from = Math.max(start, done);
    if (end <= from) continue;
    masked += text.slice(done, from) + text.slice(from, end).replace(/\S[^\n]*/g, redacted(mask));
    done = end;
  }
  return masked + text.slice(done);
}

/** Where a sticky pattern's match at this place ends. */
export function matchAt(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

const MAX_BLOCK_LINES = 2000;

/** The lines that are indented under the one at this place, each without its indentation. */
export function deeperLines(text: string, at: number): { start: number; end: number }[] {
  const first = text.lastIndexOf("\n", at - 1) + 1;
  const depth = (matchAt(/[ \t]*(?:- )?/y, text, first) ?? first) - first;
  const lines = [];
  for (let from = lineEnd(text, at) + 1; from < text.length && lines.length < MAX_BLOCK_LINES; ) {
    const start = matchAt(/[ \t]*/y, text, from) ?? from;
    const end = lineEnd(text, start);
    // A list may stand at the depth of its key.
    const isItem = start - from === depth && text.startsWith("- ", start);
    if (start < end && start - from <= depth && !isItem) break;
    if (start < end) lines.push({ start, end });
    from = end + 1;
  }
  return lines;
}
