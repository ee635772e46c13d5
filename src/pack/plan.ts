import type { IndexedFile } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import type { Subject } from "../graph/targets/resolve.ts";
import type { Quote } from "./quote.ts";

export type SectionKind = "wiki" | "graph" | "code" | "flow" | "docs" | "decision" | "history" | "note";

export interface Call {
  tool: string;
  arguments: Record<string, unknown>;
}

/** One size of a section. */
export interface Form extends Quote {
  at?: string;
  /** Which lines an answer to a question quotes, for the web app, which sets them itself. */
  passages?: QuotedPassage[];
}

export interface QuotedPassage {
  file: IndexedFile;
  numbers: number[];
  /** In a flow: the passage that control comes from, on which of its lines, and by which operation or topic. */
  cameBy?: { passage: number; line: number; via?: string };
}

/** Something that a pack may hold. */
export interface Item {
  kind: SectionKind;
  title: string;
  /** From 0 to 1: how much the reader would miss it. */
  value: number;
  /** From the briefest to the fullest. They are made only for an item that may fit. */
  forms(): Form[];
  /** What gives all of it. Only history has none, since no tool gives that. */
  call?: Call;
  /** Set when even the fullest form leaves something out. */
  isPartial?: boolean;
}

/** What an intent has gathered, whatever the budget. */
export interface Plan {
  /** In the order for reading. */
  items: Item[];
  /** The most relevant first. */
  files: string[];
  /** Where to go on when the pack's own call is too long to be repeated in `omitted`. */
  onward?: Call;
  /** The value that a token has to buy. Without it, everything is worth having while the budget lasts. */
  price?: number;
}

/** A question, a bug report or a request, in the caller's words. */
export interface Request {
  text: string;
  /** What the caller guesses that the code calls these things. */
  terms: readonly string[];
  /** Where to look first. */
  subject?: Subject;
  /** Asks for the hops, however it is worded. */
  isFlow?: boolean;
}

/** From 1 towards 0: whoever raises the ceiling above the default wants more than is usually worth its tokens. */
export function thrift({ settings }: Reading, maxTokens: number): number {
  return Math.min(1, settings.pack.default_tokens / maxTokens) ** 2;
}

const FIRST_LINES = 6;
const GROWTH = 2.5;

/** Ever longer beginnings of a text, up to the whole. */
export function beginnings(whole: Form, first = FIRST_LINES): Form[] {
  const { lines, tiers } = whole;
  const forms: Form[] = [];
  for (let count = first; count * 1.3 < lines.length; count = Math.ceil(count * GROWTH)) {
    let end = count;
    while (end > 1 && /^(#+ .*|\s*)$/.test(lines[end - 1] ?? "")) end--;
    const more = `… ${lines.length - end} more lines`;
    forms.push({ ...whole, lines: [...lines.slice(0, end), more], tiers: tiers?.slice(0, end) });
  }
  return lines.length > 0 ? [...forms, whole] : [];
}
