import { readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { isInside, toText } from "../base/files.ts";
import { contentHash } from "../base/hash.ts";
import { maskSecrets } from "../base/secrets.ts";
import type { Catalog } from "./catalog.ts";
import type { IndexedFile, Repo } from "./model.ts";
import type { Reading } from "./reading.ts";

interface Source {
  bytes: Buffer | undefined;
  lines?: readonly string[];
  ranges: Map<string, readonly string[]>;
}

/** The only secret that cannot be told from its own line. */
const SPANS_LINES = "PRIVATE KEY";

const opened = new WeakMap<Catalog, Map<number, Source>>();

export function diskPath(repo: Pick<Repo, "name" | "root">, filePath: string): string {
  return path.join(repo.root, filePath.slice(repo.name.length));
}

/** A file's lines as they are on disk now, with secrets masked. If the index is behind, the answer is told so. */
export function sourceLines(reading: Reading, file: IndexedFile): readonly string[] {
  const source = sourceOf(reading, file);
  source.lines ??= source.bytes ? maskedLines(source.bytes) : [];
  return source.lines;
}

/** Some of `sourceLines`, counted from 1, without the cost of masking all the others. */
export function sourceRange(reading: Reading, file: IndexedFile, first: number, last: number): readonly string[] {
  const source = sourceOf(reading, file);
  const key = `${first}-${last}`;
  const lines = source.ranges.get(key) ?? cut(source, first, last) ?? sourceLines(reading, file).slice(first - 1, last);
  source.ranges.set(key, lines);
  return reading.screen?.blanked(file, lines, first) ?? lines;
}

/** Lines `first` to `last` of a file, each after its number. */
export function numberedLines(reading: Reading, file: IndexedFile, first: number, last: number): string[] {
  return sourceRange(reading, file, first, last).map((line, index) => `${first + index}\t${line}`);
}

function maskedLines(bytes: Buffer): string[] {
  return maskSecrets(toText(bytes)).replace(/\n$/, "").split("\n");
}

/** Undefined where the whole file has to be masked, or has been. */
function cut({ bytes, lines }: Source, first: number, last: number): string[] | undefined {
  if (lines || !bytes) return undefined;
  // A character for each byte: a string is searched several times as fast as a buffer.
  const raw = bytes.toString("latin1");
  if (raw.includes(SPANS_LINES)) return undefined;
  const start = skipLines(raw, 0, first - 1);
  const end = skipLines(raw, start, last - first + 1);
  return end > start ? maskedLines(bytes.subarray(start, end)) : [];
}

function skipLines(text: string, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0 && at < text.length; left--) at = text.indexOf("\n", at) + 1 || text.length;
  return at;
}

function sourceOf({ catalog, caveats }: Reading, file: IndexedFile): Source {
  const files = opened.get(catalog) ?? new Map<number, Source>();
  const known = files.get(file.id);
  if (known) return known;
  const repo = catalog.repoOf(file.path);
  const bytes = repo && readInside(repo.root, diskPath(repo, file.path));
  if (!bytes || contentHash(bytes) !== file.hash) {
    if (bytes) caveats.changedFiles.add(file.path);
    const what = bytes ? "has changed, so its line numbers may be off" : "can no longer be read";
    caveats.note(`The index is behind: ${file.path} ${what}.`);
  }
  const source = { bytes, ranges: new Map() };
  opened.set(catalog, files.set(file.id, source));
  return source;
}

/** The file may have become a link since it was indexed. */
export function readInside(root: string, file: string): Buffer | undefined {
  try {
    return isInside(root, realpathSync.native(file)) ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
