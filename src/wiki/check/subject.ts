import type { Catalog } from "../../graph/catalog.ts";
import { type GraphNode, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import type { Passage } from "../claims/parse.ts";
import { pathNamed } from "../paths.ts";
import { segmentsOf } from "./mentions.ts";

/** One claim, as the mechanical check sees it. */
export interface Subject {
  text: string;
  /** The folders and files that its page is about; none for a page about everything. */
  scope: readonly string[];
  /** The lines that it cites; none for a person's claim that cites nothing. */
  cited: readonly Passage[];
  /** A model's claim may name only what its lines show or the graph has. A person knows more. */
  isStrict: boolean;
  /** What the code examples in its page declare. */
  exampleNames?: ReadonlySet<string>;
}

const MAX_MEANINGS = 40;

/** The definitions that a name in a claim may mean: those nearest to its lines and its page. */
export function symbolsMeant(catalog: Catalog, subject: Pick<Subject, "scope" | "cited">, text: string): GraphNode[] {
  const segments = segmentsOf(text) ?? [];
  const found = catalog.symbolsNamed(segments.at(-1) ?? "").filter((symbol) => isCalled(symbol, segments));
  const nearness: ((symbol: GraphNode) => boolean)[] = [
    ({ file, line }) =>
      subject.cited.some(({ path, first, last }) => path === file.path && line >= first && line <= last),
    ({ file }) => file.role === "own" && subject.scope.some((folder) => isUnder(repoNameOf(folder), file.path)),
    ({ file }) => file.role === "own",
    () => true,
  ];
  const inScope = ({ file }: GraphNode) => Number(subject.scope.some((folder) => isUnder(folder, file.path)));
  const nearest = nearness.map((isNear) => found.filter(isNear)).find(({ length }) => length > 0) ?? [];
  return nearest.sort((a, b) => inScope(b) - inScope(a)).slice(0, MAX_MEANINGS);
}

/** A qualifier may be an owner, the file's name, or a folder above it. */
export function isCalled({ qualifiedName, file }: GraphNode, segments: readonly string[]): boolean {
  const qualifiers = [...file.path.replace(/\.\w+$/, "").split("/"), ...qualifiedName.split(/\.|::/)];
  return segments.every((segment) => qualifiers.includes(segment));
}

export function pathsMeant(catalog: Catalog, { scope }: Pick<Subject, "scope">, text: string): string[] {
  if (/\s|^\.*$/.test(text)) return [];
  const inScope = scope
    .map((folder) => `${folder}/${text.replace(/^\.\/|\/$/g, "")}`)
    .filter((name) => catalog.file(name) || catalog.hasFolder(name));
  if (catalog.repoOf(text)?.kind === "repository" && !text.includes("/")) return [text, ...inScope];
  const repo = scope[0] && repoNameOf(scope[0]);
  const spellings = [inScope, pathNamed(catalog, text, repo), pathNamed(catalog, text.replaceAll(".", "/"), repo)];
  return spellings.find(({ length }) => length > 0) ?? [];
}

export function linesOf(reading: Reading, { file, firstLine, lastLine }: GraphNode): readonly string[] {
  return sourceLines(reading, file).slice(firstLine - 1, lastLine);
}

const COMMENT_LINE = /^\s*(?:\/\/|#(?![![a-z])|\/?\*|--\s)/;

export function withoutComments(lines: readonly string[]): string {
  return lines
    .filter((line) => !COMMENT_LINE.test(line))
    .join("\n")
    .replace(/"""[\s\S]*?"""/g, "");
}
