// Excerpts as sections: numbered lines, each run under the signature that encloses it.
import { groupBy } from "../../base/collections.ts";
import { type GraphNode, type IndexedFile, placeOf } from "../../graph/model.ts";
import { citeFile } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import type { Form, Item } from "../plan.ts";
import { type Excerpt, MAX_LINE_CHARS } from "./excerpts.ts";
import { fillerIn } from "./filler.ts";
import type { Stop } from "./flow.ts";
import type { Asked, Spot } from "./spot.ts";

const ENCLOSING = new Set(["function", "method", "constructor", "class", "struct", "interface", "enum", "trait"]);
const MAX_COPIES = 3;
const MAX_FILLER_LINES = 40;

/** Quotes each line at most once. */
export class Sections {
  readonly #symbols = new Map<string, GraphNode[]>();

  constructor(
    private readonly reading: Reading,
    private readonly asked: Asked,
  ) {}

  /** `sizes` are ever larger excerpts of one file. */
  ofFile(sizes: readonly Excerpt[], value: number): Item[] {
    const fullest = sizes.at(-1);
    if (!fullest) return [];
    const { file } = fullest;
    const best = fullest.lines.reduce((one, other) => (other.chance > one.chance ? other : one));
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
    const title = this.enclosing(file, best.number)?.name ?? file.path.slice(file.path.lastIndexOf("/") + 1);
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

  /** "…" stands where a definition has more than is shown, filler aside, so a reader knows when it has seen all. */
  #numbered(file: IndexedFile, numbers: readonly number[]): string[] {
    const source = sourceLines(this.reading, file);
    const shown = numbers.filter((number) => source[number - 1]?.trim());
    const texts = withLeastIndentation(shown.map((number) => source[number - 1] as string));
    return shown.flatMap((number, index) => {
      const text = texts[index] as string;
      const line = `${number} ${text.length > MAX_LINE_CHARS ? `${[...text].slice(0, MAX_LINE_CHARS).join("")}…` : text}`;
      const end = Math.min((shown[index + 1] ?? Infinity) - 1, this.enclosing(file, number)?.lastLine ?? file.lines);
      const isFiller =
        end - number <= MAX_FILLER_LINES && fillerIn(this.asked, source.slice(number, end)).every(Boolean);
      return isFiller ? line : [line, "…"];
    });
  }
}

/** One space for each depth that occurs. In JSON each tab is a token, and the first space is part of the next word's. */
function withLeastIndentation(lines: readonly string[]): string[] {
  const widths = lines.map((line) => line.search(/\S/));
  const depths = [...new Set(widths)].sort((a, b) => a - b);
  return lines.map((line, index) => " ".repeat(depths.indexOf(widths[index] as number)) + line.trim());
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
