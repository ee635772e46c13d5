import { readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { isInside, toText } from "../base/files.ts";
import { contentHash } from "../base/hash.ts";
import { maskFile } from "../base/masking/file.ts";
import { ABSENT_FILE, type IndexedFile, type Repo } from "./model.ts";
import { perCatalog } from "./per-catalog.ts";
import type { Reading } from "./reading.ts";

const opened = perCatalog(() => new Map<number, readonly string[]>());

export function diskPath(repo: Pick<Repo, "name" | "root">, filePath: string): string {
  return path.join(repo.root, filePath.slice(repo.name.length));
}

/** A file's lines as they are on disk now, with secrets masked. If the index is behind, the answer is told so. */
export function sourceLines(reading: Reading, file: IndexedFile): readonly string[] {
  // A diff may name any path, also of a file that is kept out of the index.
  if (file.id === ABSENT_FILE) return [];
  const files = opened(reading.catalog);
  const lines = files.get(file.id) ?? readLines(reading, file);
  files.set(file.id, lines);
  return lines;
}

/** Some of `sourceLines`, counted from 1. */
export function sourceRange(reading: Reading, file: IndexedFile, first: number, last: number): readonly string[] {
  const lines = sourceLines(reading, file).slice(Math.max(0, first - 1), last);
  return reading.screen?.blanked(file, lines, first) ?? lines;
}

/** Lines `first` to `last` of a file, each after its number. */
export function numberedLines(reading: Reading, file: IndexedFile, first: number, last: number): string[] {
  return sourceRange(reading, file, first, last).map((line, index) => `${first + index}\t${line}`);
}

function readLines({ catalog, caveats }: Reading, file: IndexedFile): readonly string[] {
  const repo = catalog.repoOf(file.path);
  const bytes = repo && readInside(repo.root, diskPath(repo, file.path));
  const hash = bytes && contentHash(bytes);
  if (hash !== file.hash) {
    if (bytes) caveats.changedFiles.add(file.path);
    const what = bytes ? "has changed, so its line numbers may be off" : "can no longer be read";
    caveats.note(`The index is behind: ${file.path} ${what}.`);
  }
  if (!bytes) return [];
  const lines = maskedText(file, bytes, hash === file.hash).split("\n");
  if (lines.length > 1 && lines.at(-1) === "") lines.pop();
  return lines;
}

/** Masking is dear, and the index knows the content that needs none. */
export function maskedText(file: IndexedFile, bytes: Buffer, isAsIndexed: boolean): string {
  return isAsIndexed && !file.masked ? toText(bytes) : maskFile(file.path, toText(bytes));
}

/** The file may have become a link since it was indexed. */
export function readInside(root: string, file: string): Buffer | undefined {
  try {
    return isInside(root, realpathSync.native(file)) ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
