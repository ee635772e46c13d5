import { type GraphNode, type IndexedFile, placeOf } from "../graph/model.ts";
import { basisOf, citeFile } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceRange } from "../graph/source.ts";
import { CALLABLE_KINDS } from "../languages/facts.ts";
import { beginnings, type Form, type Item } from "./plan.ts";

export interface Span {
  file: IndexedFile;
  first: number;
  last: number;
}

interface Options {
  title: string;
  value: number;
  /** The lines that matter most. They are the last to go when the code is shrunk. */
  focus?: readonly number[];
}

const SHORT_LINES = 8;
const AROUND_FOCUS = 3;
const MAX_SIGNATURE_LINES = 8;
/** Longer code is never quoted whole. */
const MAX_LINES = 1500;

/** Makes the sections that quote code, and sees that no line is quoted twice. */
export class Quoter {
  readonly #spans: Span[] = [];

  constructor(private readonly reading: Reading) {}

  holds(file: IndexedFile, first: number, last = first): boolean {
    return this.#spans.some((span) => span.file.id === file.id && span.first <= last && first <= span.last);
  }

  /** A definition or a whole file. None, if a part of it is quoted already. */
  symbol(node: GraphNode, value: number, { title = node.qualifiedName, focus }: Partial<Options> = {}): Item[] {
    return this.span({ file: node.file, first: node.firstLine, last: node.lastLine }, { title, value, focus }, node);
  }

  span(wanted: Span, { title, value, focus = [] }: Options, node?: GraphNode): Item[] {
    // What a diff takes from the top of a file lies before its first line.
    const span = { ...wanted, first: Math.max(1, wanted.first), last: Math.max(1, wanted.last) };
    const { file, first, last } = span;
    if (this.holds(file, first, last)) return [];
    this.#spans.push(span);
    const call = { tool: "graph_get_symbol", arguments: { target: placeOf(file.path, first, last) } };
    const forms = () => this.#forms(span, focus, node);
    return [{ kind: "code", title, value, forms, call, isPartial: last - first >= MAX_LINES }];
  }

  /** A line's text for a list, unless a section quotes it or a list has already. */
  lineOnce(file: IndexedFile, line: number): string | undefined {
    if (this.holds(file, line)) return undefined;
    this.#spans.push({ file, first: line, last: line });
    return sourceRange(this.reading, file, line, line)[0]?.trim().slice(0, 160);
  }

  /** Signatures; then also the lines in focus; then with what surrounds those; then everything. */
  #forms({ file, first, last }: Span, focus: readonly number[], node?: GraphNode): Form[] {
    const text = Array<string>(first - 1)
      .fill("")
      .concat(sourceRange(this.reading, file, first, last));
    const end = Math.min(last, text.length);
    const base = {
      at: placeOf(file.path, first, last),
      evidence: [citeFile(this.reading.catalog, file)],
      basis: [basisOf(file)],
    };
    const formOf = (numbers: readonly number[]): Form => ({ ...base, lines: numbered(text, numbers, first, end) });
    const whole = formOf(range(first, Math.min(end, first + MAX_LINES - 1)));
    if (end - first < SHORT_LINES) return [whole];

    const around = (reach: number) => focus.flatMap((line) => range(Math.floor(line) - reach, Math.ceil(line) + reach));
    const members = node && !CALLABLE_KINDS.has(node.kind) ? this.#membersOf(node) : [];
    const head = node && node.kind !== "file" ? signatureLines(text, node) : [];
    const outline = [...head, ...members.flatMap((member) => signatureLines(text, member))];
    if (outline.length === 0 && focus.length === 0) return beginnings(whole);
    const opening = range(first, Math.min((members[0]?.firstLine ?? end) - 1, first + 40));
    const sizes =
      focus.length > 0
        ? [
            [...head, ...around(0)],
            [...head, ...around(AROUND_FOCUS)],
            [...outline, ...around(AROUND_FOCUS * 8)],
          ]
        : [head, outline, [...outline, ...opening]];
    const forms = sizes.filter((numbers) => numbers.length > 0).map(formOf);
    return [...forms, whole].filter(
      (form, index, all) => form === whole || form.lines.length * 1.3 < (all[index + 1]?.lines.length ?? 0),
    );
  }

  #membersOf(node: GraphNode): GraphNode[] {
    const inside = this.reading.catalog
      .symbolsIn(node.file)
      .filter(({ id, line }) => id !== node.id && line >= node.firstLine && line <= node.lastLine);
    const local = new Set<number>();
    for (const { id, kind, parent } of inside) if (CALLABLE_KINDS.has(kind) || local.has(parent)) local.add(id);
    return inside.filter(({ parent }) => !local.has(parent));
  }
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** From the line of the name until its brackets are closed. */
function signatureLines(text: readonly string[], { line, lastLine, kind }: GraphNode): number[] {
  let open = 0;
  const end = range(line, Math.min(lastLine, line + MAX_SIGNATURE_LINES - 1)).find((number) => {
    const written = text[number - 1] ?? "";
    open += written.split("(").length - written.split(")").length;
    return open <= 0 || !CALLABLE_KINDS.has(kind);
  });
  return range(line, end ?? line);
}

/** The lines after their numbers, with "…" for each gap. */
function numbered(text: readonly string[], numbers: readonly number[], first: number, last: number): string[] {
  const shown = [...new Set(numbers)].filter((line) => line >= first && line <= last).sort((a, b) => a - b);
  return shown.flatMap((line, index) => {
    const entry = `${line}\t${text[line - 1]}`;
    const next = shown[index + 1] ?? last + 1;
    return next > line + 1 && (next > line + 2 || text[line]?.trim()) ? [entry, "…"] : entry;
  });
}
