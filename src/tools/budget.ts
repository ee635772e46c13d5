import type { Cursors, Position } from "./cursor.ts";
import type { Draft, Part } from "./draft.ts";
import { type Answer, type Circumstances, measured, withMeta } from "./meta.ts";

/** No ordinary text has more characters to a token, so a page never needs to be tried with more. */
const MAX_CHARS_PER_TOKEN = 12;
const START: Position = { part: 0, line: 0 };

/** A place where a page may end, and roughly how long the page is by then. */
interface Stop extends Position {
  chars: number;
}

/** The draft with nothing cut. */
export function wholeAnswer(draft: Draft, circumstances: Circumstances): Answer {
  return assemble(draft, draft.parts, undefined, circumstances);
}

/** As much of the draft as fits the budget, from the cursor on. */
export function cutToBudget(
  draft: Draft,
  { maxTokens, cursor, cursors }: { maxTokens: number; cursor?: string; cursors: Cursors },
  circumstances: Circumstances,
): Answer {
  const start = cursor ? cursors.read(cursor) : START;
  const stops = stopsAfter(draft.parts, start, maxTokens * MAX_CHARS_PER_TOKEN);
  for (let index = stops.length - 1; ; ) {
    const end = stops[index] ?? { ...START, chars: 0 };
    const next = end.part < draft.parts.length ? cursors.write(end) : undefined;
    const answer = assemble(draft, partsBetween(draft.parts, start, end), next, circumstances);
    const excess = answer.meta.tokens_estimate / maxTokens;
    if (excess <= 1) return answer;
    if (index <= 0) return clipToBudget(answer, maxTokens);
    do index--;
    while (index > 0 && (stops[index]?.chars ?? 0) > end.chars / excess);
  }
}

/** An item of a list is cut between its lines only when it is the page's first. */
function stopsAfter(parts: readonly Part[], start: Position, maxChars: number): Stop[] {
  const stops: Stop[] = [];
  let chars = 0;
  for (let part = start.part; part < parts.length && chars <= maxChars; part++) {
    const { list, value, body } = parts[part] as Part;
    const lines = body?.lines ?? [];
    chars += JSON.stringify(value).length;
    for (let line = part === start.part ? start.line : 0; line < lines.length; line++) {
      chars += (lines[line]?.length ?? 0) + 2;
      if (line + 1 === lines.length || (list && part !== start.part)) continue;
      stops.push({ part, line: line + 1, chars });
      if (chars > maxChars) return stops;
    }
    stops.push({ part: part + 1, line: 0, chars });
  }
  return stops;
}

function partsBetween(parts: readonly Part[], start: Position, end: Position): Part[] {
  return parts.slice(start.part, end.line > 0 ? end.part + 1 : end.part).map((part, offset) => {
    if (!part.body) return part;
    const from = offset === 0 ? start.line : 0;
    const to = start.part + offset === end.part ? end.line : undefined;
    // A cut text keeps its last line end, so that the pages add up to the whole.
    const lines = [...part.body.lines.slice(from, to), ...(to === undefined ? [] : [""])];
    return { ...part, body: { field: part.body.field, lines, tiers: part.body.tiers?.slice(from, to) } };
  });
}

function assemble(draft: Draft, parts: Part[], next: string | undefined, circumstances: Circumstances): Answer {
  const content = structuredClone(draft.fields);
  for (const { list, value, body } of parts) {
    const item = body && typeof value === "object" ? { ...value, [body.field]: body.lines.join("\n") } : value;
    if (list === undefined) Object.assign(content, item);
    else {
      content[list] ??= [];
      (content[list] as unknown[]).push(item);
    }
  }
  if (next) content.next_cursor = next;
  return withMeta(content, parts, Boolean(next ?? draft.truncated), circumstances);
}

/** For an answer whose one item, or one line, is already too large. */
export function clipToBudget(answer: Answer, maxTokens: number): Answer {
  const { meta, next_cursor, ...content } = answer;
  let clipped = answer;
  for (let chars = maxTokens * 6; clipped.meta.tokens_estimate > maxTokens && chars > 1; chars *= 0.8) {
    const { evidence, notes, roots } = meta;
    const lists = clip({ evidence, notes }, Math.max(chars, 40)) as Pick<typeof meta, "evidence" | "notes">;
    clipped = measured({
      ...(clip(content, chars) as Record<string, unknown>),
      next_cursor,
      meta: { ...meta, ...lists, roots: chars > 100 ? roots : undefined, truncated: true },
    });
  }
  return clipped;
}

function clip(value: unknown, chars: number): unknown {
  if (typeof value === "string") {
    return value.length > chars ? `${value.slice(0, chars).replace(/[\uD800-\uDBFF]$/, "")}…` : value;
  }
  if (Array.isArray(value)) return value.slice(0, Math.ceil(chars / 40)).map((item) => clip(item, chars));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clip(item, chars)]));
}
