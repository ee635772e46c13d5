import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { isInside } from "../../base/files.ts";
import type { Catalog } from "../catalog.ts";
import { connectionOf } from "../connection.ts";
import type { IndexedFile } from "../model.ts";

/** A file, or the path of a repository or folder. */
export type PathMatch = IndexedFile | string;

/** What a path means when it is written in full: from the repository's name, or as it is on disk. */
export function exactPath(catalog: Catalog, written: string): PathMatch | undefined {
  const full = path.isAbsolute(written) ? fromDisk(catalog, written) : tidy(written);
  if (!full) return undefined;
  // Korean and accented names may be stored decomposed, as macOS does, and typed composed.
  for (const form of new Set([full, full.normalize("NFC"), full.normalize("NFD")])) {
    const match = catalog.file(form) ?? (catalog.hasFolder(form) ? form : undefined);
    if (match) return match;
  }
  return undefined;
}

/** The files and folders whose path ends so, with or without the file's extension. */
export function pathsEndingIn(catalog: Catalog, written: string): PathMatch[] {
  const tail = tidy(written);
  if (!tail) return [];
  const fromTop = catalog.repos.flatMap(({ name }) => exactPath(catalog, `${name}/${tail}`) ?? []);
  if (fromTop.length > 0 && tail.includes("/")) return fromTop;
  const { name: stem, base } = path.posix.parse(tail);
  const endsInTail = (file: string) => `/${file}`.endsWith(`/${tail}`);
  const files = catalog
    .filesWithStem([stem, base])
    .filter(({ source }) => source !== "wiki")
    .filter((file) => endsInTail(file.path) || endsInTail(file.path.replace(/\.[^./]+$/, "")));
  const named = files.filter((file) => endsInTail(file.path));
  if (named.length > 0) return named;
  // A stem means the code sooner than the document about it.
  const code = files.filter(({ language }) => language !== null);
  return [...(code.length > 0 ? code : files), ...foldersEndingIn(catalog, tail)];
}

function foldersEndingIn(catalog: Catalog, tail: string): string[] {
  return connectionOf(catalog)
    .column<string>(
      "SELECT DISTINCT substr(path, 1, instr(path, ?1) + length(?1) - 2) FROM files WHERE instr(path, ?1) ORDER BY 1",
      `/${tail}/`,
    )
    .filter((folder) => catalog.repoOf(folder)?.kind === "repository");
}

function tidy(written: string): string {
  return written
    .replaceAll("\\", "/")
    .replace(/^(\.\/)+/, "")
    .replace(/(?<!\/)\/+$/, "");
}

function fromDisk(catalog: Catalog, written: string): string | undefined {
  const real = existsSync(written) ? realpathSync.native(written) : written;
  const [repo] = catalog.roots.filter(({ root }) => isInside(root, real)).sort((a, b) => b.root.length - a.root.length);
  return repo && tidy(`${repo.name}/${path.relative(repo.root, real)}`);
}
