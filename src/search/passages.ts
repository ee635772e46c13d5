import { CALLABLE_KINDS, type Definition, FILE_KEY } from "../languages/facts.ts";

export interface Span {
  first: number;
  last: number;
  /** The definition that this is, or is a part of. */
  owner?: Definition;
}

/** Past these sizes a definition is read as its members, or in pieces. */
const MAX_LINES = 60;
const MAX_CHARS = 3000;
/** A class this short is one passage. */
const SMALL_TYPE_LINES = 20;
/** Shorter definitions (fields, constants, aliases) stay with their neighbours. */
const MIN_LINES = 3;
const MARKDOWN_HEADING = /^#{1,6} +\S/;
const UNDERLINE = /^([=\-~^"*#+])\1{2,}\s*$/;

/** A text with the offset of each line, which counts from 1. */
export class Lines {
  readonly #starts = [0];
  readonly count: number;

  constructor(readonly text: string) {
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.#starts.push(end + 1);
    if (text !== "" && !text.endsWith("\n")) this.#starts.push(text.length + 1);
    this.count = this.#starts.length - 1;
  }

  start(line: number): number {
    return this.#starts[line - 1] as number;
  }

  end(line: number): number {
    return (this.#starts[line] as number) - 1;
  }

  slice(first: number, last = first): string {
    return this.text.slice(this.start(first), this.end(last));
  }

  isBlank(line: number): boolean {
    const end = this.end(line);
    for (let index = this.start(line); index < end; index++) if (this.text.charCodeAt(index) > 32) return false;
    return true;
  }
}

/** Spans that follow the definitions, in order and without overlap. */
export function splitCode(lines: Lines, definitions: readonly Definition[]): Span[] {
  const members = new Map<number, Definition[]>();
  // In code, an operation lies on the lines of its handler.
  const isCode = definitions.some(({ kind }) => kind !== "operation");
  for (const definition of definitions) {
    if (isCode && definition.kind === "operation") continue;
    const siblings = members.get(definition.parent);
    if (siblings) siblings.push(definition);
    else members.set(definition.parent, [definition]);
  }
  const spans: Span[] = [];
  const visit = (first: number, last: number, owner?: Definition) => {
    const isWhole = owner && last - first < (CALLABLE_KINDS.has(owner.kind) ? MAX_LINES : SMALL_TYPE_LINES);
    let next = first;
    for (const member of isWhole ? [] : (members.get(owner?.key ?? FILE_KEY) ?? [])) {
      const from = Math.max(member.firstLine, next);
      const to = Math.min(member.lastLine, last);
      if (to - from + 1 < (CALLABLE_KINDS.has(member.kind) ? 2 : MIN_LINES)) continue;
      addPieces(spans, lines, next, from - 1, owner);
      visit(from, to, member);
      next = to + 1;
    }
    addPieces(spans, lines, next, last, owner);
  };
  visit(1, lines.count);
  return spans;
}

/** Spans that start at the headings of Markdown or reStructuredText. */
export function splitProse(lines: Lines): Span[] {
  const spans: Span[] = [];
  let first = 1;
  let fenced = false;
  for (let line = 1; line <= lines.count; line++) {
    if (!'#`=-~^"*+'.includes(lines.text[lines.start(line)] ?? " ")) continue;
    const text = lines.slice(line);
    if (text.startsWith("```")) fenced = !fenced;
    const isUnderline = line > 2 && UNDERLINE.test(text) && !lines.isBlank(line - 1) && lines.isBlank(line - 2);
    const underlined = isUnderline ? line - 1 : 0;
    const heading = MARKDOWN_HEADING.test(text) ? line : underlined;
    // A heading with next to nothing under it goes with the section that follows.
    if (fenced || heading <= first || lines.start(heading) - lines.start(first) < 60) continue;
    addPieces(spans, lines, first, heading - 1);
    first = heading;
  }
  addPieces(spans, lines, first, lines.count);
  return spans;
}

/** Adds a range as even pieces, each ending at a blank line where there is one near. */
function addPieces(spans: Span[], lines: Lines, from: number, to: number, owner?: Definition): void {
  let end = to;
  while (end >= from && lines.isBlank(end)) end--;
  for (let first = from; first <= end; first++) {
    if (lines.isBlank(first)) continue;
    const count = end - first + 1;
    const pieces = Math.ceil(Math.max(count / MAX_LINES, (lines.end(end) - lines.start(first)) / MAX_CHARS));
    let last = first + Math.ceil(count / pieces) - 1;
    for (let line = last; pieces > 1 && line > (first + last) / 2; line--) {
      if (lines.isBlank(line)) {
        last = line;
        break;
      }
    }
    while (lines.isBlank(last)) last--;
    spans.push({ first, last, owner });
    first = last;
  }
}
