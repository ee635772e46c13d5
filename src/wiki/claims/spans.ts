import { statSync } from "node:fs";
import path from "node:path";
import { contentHash, hash32 } from "../../base/hash.ts";
import type { Catalog } from "../../graph/catalog.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath, sourceLines } from "../../graph/source.ts";
import type { Citation } from "./parse.ts";

/** Lines of a file, with what it takes to find them again after they have moved. */
export interface Span extends Citation {
  hash: string;
  /** A hash of the first line, which narrows the search. */
  opening: number;
  /** How often these lines stood in the file, so that a copy is not taken for them. */
  copies: number;
  /** The qualified name of the definition that they are in. */
  symbol?: string;
  /** The file's size and times: while they hold, the file need not be read. */
  stamp?: string;
}

/** A file that was changed more recently than this may change again without a new time. */
const SETTLED_MS = 2000;

export function spanAt(reading: Reading, file: IndexedFile, first: number, last: number): Span {
  const stamp = stampOf(reading, file);
  const lines = sourceLines(reading, file);
  const symbol = reading.catalog.symbolAt(file, Math.min(first + 1, last));
  const span = {
    path: file.path,
    first,
    last: Math.min(last, lines.length),
    hash: hashOf(lines, first, last),
    opening: hash32(lines[first - 1] ?? ""),
    symbol: symbol?.qualifiedName,
    stamp,
  };
  return { ...span, copies: occurrences(lines, span).length };
}

/** Where the same lines are now, in their file or in the one that they moved to. Undefined if they changed. */
export function locate(reading: Reading, span: Span): Citation | undefined {
  const file = reading.catalog.file(span.path);
  if (file && span.stamp && span.stamp === stampOf(reading, file)) return placed(span, file, span.first);
  return (
    (file && locateIn(reading, file, span)) ??
    otherHomes(reading, span, file).flatMap((other) => locateIn(reading, other, span) ?? [])[0]
  );
}

/** For lines that have changed: the definition that they were in, where it now stands. */
export function definitionOf({ catalog }: Reading, span: Span): Citation | undefined {
  const file = catalog.file(span.path);
  const namesakes = file ? catalog.symbolsIn(file).filter(({ qualifiedName }) => qualifiedName === span.symbol) : [];
  const [first] = namesakes;
  return (
    first && { path: span.path, first: first.firstLine, last: Math.max(...namesakes.map(({ lastLine }) => lastLine)) }
  );
}

/** The lines of a span that `locate` has just found. */
export function linesAt(reading: Reading, { path: name, first, last }: Citation): readonly string[] {
  const file = reading.catalog.file(name);
  return file ? sourceLines(reading, file).slice(first - 1, last) : [];
}

function locateIn(reading: Reading, file: IndexedFile, span: Span): Citation | undefined {
  const found = occurrences(sourceLines(reading, file), span);
  if (found.length < (file.path === span.path ? span.copies : 1)) return undefined;
  const [first] = found.sort((a, b) => Math.abs(a - span.first) - Math.abs(b - span.first));
  return first === undefined ? undefined : placed(span, file, first);
}

function placed(span: Span, file: IndexedFile, first: number): Citation {
  return { path: file.path, first, last: first + span.last - span.first };
}

/** Lines have left their file only if their definition has, or the file is gone. */
function otherHomes({ catalog }: Reading, span: Span, file: IndexedFile | undefined): IndexedFile[] {
  const definers = filesDefining(catalog, span);
  if (definers.some(({ id }) => id === file?.id)) return [];
  const namesakes = file ? [] : catalog.filesWithStem([path.posix.parse(span.path).name]).slice(0, 20);
  return [...definers.slice(0, 20), ...namesakes.filter((other) => isBeside(catalog, span, other))];
}

/** The files of a span's repository that now have the definition that it was in. */
export function filesDefining(catalog: Catalog, span: Span): IndexedFile[] {
  const name = span.symbol?.split(".").at(-1);
  return (name ? catalog.symbolsNamed(name) : [])
    .filter(({ qualifiedName, file }) => qualifiedName === span.symbol && isBeside(catalog, span, file))
    .map(({ file }) => file);
}

function isBeside(catalog: Catalog, span: Span, { repoId }: IndexedFile): boolean {
  return repoId === (catalog.repoOf(span.path)?.id ?? repoId);
}

function occurrences(lines: readonly string[], span: Pick<Span, "first" | "last" | "hash" | "opening">): number[] {
  const length = span.last - span.first;
  const found: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (hash32(line) === span.opening && hashOf(lines, index + 1, index + 1 + length) === span.hash)
      found.push(index + 1);
  }
  return found;
}

function hashOf(lines: readonly string[], first: number, last: number): string {
  return contentHash(lines.slice(first - 1, last).join("\n"));
}

function stampOf({ catalog }: Reading, file: IndexedFile): string | undefined {
  const repo = catalog.repoOf(file.path);
  try {
    const stats = repo && statSync(diskPath(repo, file.path));
    return stats && Date.now() - stats.ctimeMs > SETTLED_MS
      ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
      : undefined;
  } catch {
    return undefined;
  }
}
