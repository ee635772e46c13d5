import { readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { isInside, toText } from "../base/files.ts";
import { contentHash } from "../base/hash.ts";
import { maskSecrets } from "../base/secrets.ts";
import type { Catalog } from "./catalog.ts";
import type { IndexedFile, Repo } from "./model.ts";
import type { Reading } from "./reading.ts";

const opened = new WeakMap<Catalog, Map<number, readonly string[]>>();

export function diskPath(repo: Pick<Repo, "name" | "root">, filePath: string): string {
  return path.join(repo.root, filePath.slice(repo.name.length));
}

/** A file's lines as they are on disk now, with secrets masked. If the index is behind, the answer is told so. */
export function sourceLines(reading: Reading, file: IndexedFile): readonly string[] {
  const files = opened.get(reading.catalog) ?? new Map<number, readonly string[]>();
  const lines = files.get(file.id) ?? readLines(reading, file);
  opened.set(reading.catalog, files.set(file.id, lines));
  return lines;
}

/** Lines `first` to `last` of a file, each after its number. */
export function numberedLines(reading: Reading, file: IndexedFile, first: number, last: number): string[] {
  return sourceLines(reading, file)
    .slice(first - 1, last)
    .map((line, index) => `${first + index}\t${line}`);
}

function readLines({ catalog, caveats }: Reading, file: IndexedFile): string[] {
  const repo = catalog.repoOf(file.path);
  const bytes = repo && readInside(repo.root, diskPath(repo, file.path));
  if (!bytes || contentHash(bytes) !== file.hash) {
    const what = bytes ? "has changed, so its line numbers may be off" : "can no longer be read";
    caveats.note(`The index is behind: ${file.path} ${what}.`);
  }
  return bytes ? maskSecrets(toText(bytes)).replace(/\n$/, "").split("\n") : [];
}

/** The file may have become a link since it was indexed. */
export function readInside(root: string, file: string): Buffer | undefined {
  try {
    return isInside(root, realpathSync.native(file)) ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
