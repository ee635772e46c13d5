import { type GraphNode, type IndexedFile, nodeId } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceRange } from "../graph/source.ts";
import { Corpus } from "./corpus.ts";
import { bestExcerpt } from "./excerpt.ts";
import type { SearchFilter } from "./matches.ts";
import type { Concept } from "./query.ts";
import { type Ranked, rankPassages } from "./rank.ts";
import { termsOf } from "./terms.ts";

export interface Passage {
  file: IndexedFile;
  first: number;
  last: number;
  /** The definition that it is or belongs to; among several short ones, the one that the query names. */
  symbol?: GraphNode;
  /** How many near-copies of it were left out. */
  copies: number;
}

export interface SearchOptions extends SearchFilter {
  limit: number;
  /** Words that the caller guesses the code uses. */
  terms?: readonly string[];
  /** Passages after this many shrink to the lines that match best. By default none does. */
  whole?: number;
  /** Turns down a passage before it takes up a place. */
  accepts?(passage: Passage): boolean;
}

const SAME_LINES = 0.85;
/** Shorter passages are alike by chance. */
const MIN_COPY_CHARS = 60;

/** The best passages for a query, with near-copies folded into the best of them. */
export async function searchPassages(reading: Reading, query: string, options: SearchOptions): Promise<Passage[]> {
  const { limit, whole = limit, accepts, scope, sources } = options;
  const { ranked, concepts } = await rankPassages(reading, query, { scope, sources }, limit, options.terms);
  const found: { passage: Passage; lines: Set<string> }[] = [];
  reading.catalog.filesById(ranked.slice(0, limit).map(({ file }) => file.id));
  for (const hit of ranked) {
    const file = reading.catalog.fileById(hit.file.id);
    if (!file) continue;
    const passage: Passage = { file, first: hit.first, last: hit.last, copies: 0 };
    if (accepts && !accepts(passage)) continue;
    const text = sourceRange(reading, file, hit.first, hit.last);
    const lines = new Set(text.map((line) => line.trim()).filter(Boolean));
    if (lines.size === 0) continue;
    const original = found.find((other) => areCopies(lines, other.lines));
    if (original) {
      original.passage.copies++;
      continue;
    }
    const [first, last] = found.length < whole ? [0, hit.last - hit.first] : bestExcerpt(text, concepts);
    const shown = { ...hit, first: hit.first + first, last: hit.first + last };
    const symbol = symbolOf(reading, shown, concepts);
    if (found.push({ passage: { ...passage, first: shown.first, last: shown.last, symbol }, lines }) === limit) break;
  }
  return found.map(({ passage }) => passage);
}

function areCopies(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const size = (lines: Iterable<string>) => [...lines].reduce((sum, line) => sum + line.length, 0);
  const shared = size([...a].filter((line) => b.has(line)));
  return shared >= MIN_COPY_CHARS && shared >= SAME_LINES * Math.max(size(a), size(b));
}

function symbolOf({ catalog }: Reading, { file, passage, first, last }: Ranked, concepts: readonly Concept[]) {
  if (file.source !== "code") return undefined;
  const ownerKey = Corpus.of(catalog).ownerKey(passage);
  const ownerId = nodeId(file.id, ownerKey);
  const nodes = catalog.symbolsOn(file, first, last, ownerId);
  const weights = new Map(concepts.map(({ term, weight }) => [term, weight]));
  const fit = ({ name }: GraphNode) => termsOf(name).reduce((sum, term) => sum + (weights.get(term) ?? -0.01), 0);
  const [named] = nodes.filter((node) => fit(node) >= 0.9).sort((a, b) => fit(b) - fit(a));
  return named ?? nodes.find(({ id }) => id === ownerId || nodes.length === 1);
}
