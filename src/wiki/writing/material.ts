import { groupBy } from "../../base/collections.ts";
import { restrictedRepositories } from "../../base/restricted-repositories.ts";
import { compareText, folderOf, type GraphNode, type IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import type { Citation } from "../claims/parse.ts";
import { readmeAmong } from "../facts/purpose.ts";
import { childrenOf, moduleOf } from "../modules.ts";
import { readPage } from "../pages/read.ts";
import { WORKSPACE } from "../shelves/find.ts";
import { mainFlows } from "./facts.ts";

/** Lines that the writer could be shown. */
export interface Candidate extends Citation {
  /** What the page of a module below says on the strength of them. */
  note?: string;
}

const MAX_SPAN_LINES = 60;
const HEAD_LINES = 30;
const README_LINES = 40;
const MAX_FILES = 400;
const CALLABLE = new Set(["function", "method", "constructor", "macro"]);

/** The files that are in a module and in none below it. */
export function filesOf(reading: Reading, moduleId: string): IndexedFile[] {
  return reading.catalog
    .filesUnder(moduleId)
    .filter(({ role, lines }) => role === "own" && lines > 0)
    .filter(({ language, source, path }) => (language && source === "code") || /\/readme(\.[^./]+)?$/i.test(path))
    .filter(
      (file) => (file.source === "code" ? moduleOf(reading, folderOf(file.path)) : folderOf(file.path)) === moduleId,
    );
}

/** The modules that a page sums up. A repository that the policy restricts stays out of the workspace's page. */
export function partsOf(reading: Reading, moduleId: string): string[] {
  const restricted = new Set(restrictedRepositories(reading.home, reading.settings).map(({ name }) => name));
  const isOpen = (id: string) => reading.catalog.repoOf(id) && !restricted.has(id.toLowerCase());
  return childrenOf(reading, moduleId).filter((id) => moduleId !== WORKSPACE || isOpen(id));
}

/** The most telling first: the README, then in turn the steps of its main flows, its own definitions and what its parts are for. */
export function candidatesFor(reading: Reading, moduleId: string): Candidate[] {
  const files = filesOf(reading, moduleId);
  const own = definitionsIn(reading, files);
  const parts = inTurn(partsOf(reading, moduleId).map((part) => leadOf(reading, part)));
  const flows = inTurn(mainFlows(reading, moduleId).map(({ through }) => through.map((node) => linesShowing(node))));
  return [...openingOf(files), ...inTurn([flows, parts, own])];
}

function openingOf(files: readonly IndexedFile[]): Candidate[] {
  const readme = readmeAmong(files);
  return readme ? [{ path: readme.path, first: 1, last: Math.min(readme.lines, README_LINES) }] : [];
}

/** The lines behind the first claims of a part's page, or where it has none, the part's own first candidates. */
function leadOf(reading: Reading, part: string): Candidate[] {
  const page = readPage(reading, part);
  const claims =
    page?.author === "model"
      ? page.claimsIn().filter(({ state }) => state === "supported" || state === "unchecked")
      : [];
  const cited = claims
    .slice(0, 3)
    .flatMap(({ citations, text }, order) =>
      citations.slice(0, 1).map((citation) => ({ ...citation, note: order === 0 ? `${part}: ${text}` : undefined })),
    );
  return cited.length > 0 ? cited : candidatesFor(reading, part).slice(0, 3);
}

function definitionsIn(reading: Reading, files: readonly IndexedFile[]): Candidate[] {
  const { catalog } = reading;
  const code = files
    .filter(({ source }) => source === "code")
    .sort((a, b) => b.lines - a.lines)
    .slice(0, MAX_FILES);
  const symbols = code.flatMap((file) => catalog.symbolsIn(file));
  const byId = new Map(symbols.map((symbol) => [symbol.id, symbol]));
  const members = groupBy(symbols, ({ parent }) => parent);
  const isLong = ({ firstLine, lastLine }: GraphNode) => lastLine - firstLine >= MAX_SPAN_LINES;
  // A short type is shown whole, and a long one as its head and its methods.
  const shown = symbols.filter((symbol) => {
    const owner = byId.get(symbol.parent);
    const standsAlone =
      !owner || owner.kind === "namespace" || (isLong(owner) && !CALLABLE.has(owner.kind) && symbol.kind !== "field");
    return standsAlone && symbol.kind !== "namespace";
  });
  const uses = catalog.useCounts(shown.map(({ id }) => id));
  const weight = (symbol: GraphNode) =>
    Math.log2(1 + (uses.get(symbol.id) ?? 0)) +
    Math.log2(1 + Math.min(40, symbol.lastLine - symbol.firstLine)) +
    Number(symbol.exported) * 2 +
    Number(!byId.has(symbol.parent)) +
    Number(symbol.doc !== undefined);

  // Each further definition from one file counts for less, so that no file crowds out the others.
  const ranked = [...groupBy(shown, ({ file }) => file.id).values()].flatMap((inFile) =>
    inFile
      .map((symbol) => ({ symbol, weight: weight(symbol) }))
      .sort((a, b) => b.weight - a.weight)
      .map((entry, order) => ({ ...entry, weight: entry.weight - Math.log2(1 + order) })),
  );
  ranked.sort((a, b) => b.weight - a.weight || compareText(a.symbol.file.path, b.symbol.file.path));
  const definitions = ranked.map(({ symbol }) => linesShowing(symbol, members.get(symbol.id)));
  const scripts = code.filter(({ id }) => !shown.some(({ file }) => file.id === id));
  return [...definitions, ...scripts.map(({ path, lines }) => ({ path, first: 1, last: Math.min(lines, HEAD_LINES) }))];
}

/** A whole definition, or the start of a long one. */
export function linesShowing(symbol: GraphNode, members: readonly GraphNode[] = []): Citation {
  const { file, line, lastLine, kind } = symbol;
  const first = Math.max(symbol.firstLine, line - HEAD_LINES / 2);
  if (lastLine - first < MAX_SPAN_LINES) return { path: file.path, first, last: lastLine };
  const firstMethod = members.find((member) => CALLABLE.has(member.kind))?.firstLine ?? Infinity;
  const last = CALLABLE.has(kind)
    ? first + MAX_SPAN_LINES - 1
    : Math.max(line, Math.min(firstMethod - 1, line + HEAD_LINES));
  return { path: file.path, first, last };
}

function inTurn<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list.slice(index, index + 1))).flat();
}
