// Excerpts as sections: numbered lines, each run under the signature that encloses it.
import { groupBy } from "../../base/collections.ts";
import { type GraphNode, type IndexedFile, placeOf } from "../../graph/model.ts";
import { citeFile } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import type { Form, Item } from "../plan.ts";
import type { Excerpt } from "./excerpts.ts";
import type { Stop } from "./flow.ts";
import type { Spot } from "./spot.ts";

const ENCLOSING = new Set(["function", "method", "constructor", "class", "struct", "interface", "enum", "trait"]);
const MAX_TITLE_NAMES = 2;
const MAX_COPIES = 3;
const MAX_LINE_CHARS = 240;

/** Quotes each line at most once. */
export class Sections {
  readonly #symbols = new Map<string, GraphNode[]>();

  constructor(private readonly reading: Reading) {}

  /** `sizes` are ever larger excerpts of one file. */
  ofFile(sizes: readonly Excerpt[], value: number): Item[] {
    const fullest = sizes.at(-1);
    if (!fullest) return [];
    const { file } = fullest;
    const best = fullest.lines.toSorted((a, b) => b.chance - a.chance);
    const names = [...new Set(best.flatMap(({ number }) => this.enclosing(file, number)?.name ?? []))];
    const formOf = ({ lines }: Excerpt): Form => {
      const numbers = this.#withSignatures(file, numbersOf(lines));
      const at = placeOf(file.path, numbers[0] as number, numbers.at(-1));
      const evidence = [citeFile(this.reading.catalog, file)];
      return {
        at,
        lines: [...this.#numbered(file, numbers), ...copiesOf(lines)],
        evidence,
        passages: [{ file, numbers }],
      };
    };
    const call = { tool: "graph_get_symbol", arguments: { target: formOf(fullest).at } };
    const title = names.slice(0, MAX_TITLE_NAMES).join(", ") || file.path.slice(file.path.lastIndexOf("/") + 1);
    return [{ kind: "code", title, value, call, forms: () => sizes.map(formOf) }];
  }

  /** `sizes` are ever larger choices of lines. A stop always has the lines on which control leaves it. */
  ofFlow(stops: readonly Stop[], sizes: readonly (readonly Excerpt[])[], value: number): Item[] {
    const { catalog } = this.reading;
    const formOf = (excerpts: readonly Excerpt[]): Form => {
      const chosen = excerpts.flatMap(({ lines }) => lines);
      const shown = new Set<string>();
      const hops = stops.flatMap(({ pieces, cameBy, exits }, index) => {
        const spot = pieces[0] as Spot;
        const file = catalog.fileById(spot.file.id);
        const lines = chosen.filter((line) => line.spot.pieces === pieces);
        const own = [...numbersOf(lines), ...exits];
        if (!file) return [];
        const numbers = this.#withSignatures(file, own.length > 0 ? own : [cameBy?.to.line ?? spot.first]).filter(
          (number) => !shown.has(placeOf(file.path, number)) && shown.add(placeOf(file.path, number)),
        );
        const from = stops.findIndex((stop) => stop.pieces === cameBy?.source.pieces);
        const how = [from >= 0 && from !== index - 1 && `from ${from + 1}`, cameBy?.via && `by ${cameBy.via}`];
        const remark = cameBy ? how.filter(Boolean).join(" ") : index > 0 && "a new start";
        const heading = `${index + 1}. ${placeOf(file.path, numbers[0] ?? spot.first)}${remark ? ` (${remark})` : ""}`;
        const way = cameBy && { passage: from, line: cameBy.from.line, via: cameBy.via };
        return { lines: [heading, ...this.#numbered(file, numbers), ...copiesOf(lines)], file, numbers, cameBy: way };
      });
      const evidence = [...new Set(hops.map(({ file }) => citeFile(catalog, file)))];
      return { lines: hops.flatMap(({ lines }) => lines), evidence, passages: hops };
    };
    return stops.length > 1 ? [{ kind: "flow", title: "Hops, in order", value, forms: () => sizes.map(formOf) }] : [];
  }

  enclosing(file: IndexedFile, line: number): GraphNode | undefined {
    const symbols = this.#symbols.get(file.path) ?? this.reading.catalog.symbolsIn(file);
    this.#symbols.set(file.path, symbols);
    return symbols.findLast(
      ({ kind, firstLine, lastLine }) => ENCLOSING.has(kind) && firstLine <= line && line <= lastLine,
    );
  }

  #withSignatures(file: IndexedFile, numbers: readonly number[]): number[] {
    const signatures = numbers.flatMap((number) => this.enclosing(file, number)?.line ?? []);
    return [...new Set([...numbers, ...signatures])].sort((a, b) => a - b);
  }

  /** The numbers show each gap. The indentation that all lines share is left out. */
  #numbered(file: IndexedFile, numbers: readonly number[]): string[] {
    const source = sourceLines(this.reading, file);
    const lines = numbers
      .map((number) => ({ number, text: source[number - 1] ?? "" }))
      .filter(({ text }) => text.trim());
    const indent = Math.min(...lines.map(({ text }) => text.length - text.trimStart().length));
    return lines.map(({ number, text }) => {
      // In JSON each tab is a token, and a run of spaces is one.
      const shown = text
        .slice(indent)
        .trimEnd()
        .replace(/^\t+/, (tabs) => " ".repeat(tabs.length));
      return `${number}\t${shown.length > MAX_LINE_CHARS ? `${[...shown].slice(0, MAX_LINE_CHARS).join("")}…` : shown}`;
    });
  }
}

function copiesOf(lines: Excerpt["lines"]): string[] {
  const copies = groupBy(new Set(lines.flatMap(({ spot }) => spot.copies)), ({ file }) => file.path);
  const places = [...copies].map(([path, spots]) =>
    placeOf(path, Math.min(...spots.map(({ first }) => first)), Math.max(...spots.map(({ last }) => last))),
  );
  const more = places.length > MAX_COPIES ? ` and ${places.length - MAX_COPIES} more` : "";
  return places.length > 0 ? [`Nearly the same: ${places.slice(0, MAX_COPIES).join(", ")}${more}`] : [];
}

function numbersOf(lines: Excerpt["lines"]): number[] {
  return lines.map(({ number }) => number);
}
