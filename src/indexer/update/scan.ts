import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { isInside } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { isNotebook } from "../../base/notebook.ts";
import { settingsPath } from "../../base/settings/load.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database } from "../../base/sqlite.ts";
import { pathRange } from "../../graph/model.ts";
import { reasonToSkipName } from "./classify.ts";
import { ignoreRules, type Listing, listFiles, listFolder } from "./list-files.ts";
import type { Root } from "./roots.ts";

/** A file whose size or times are not those in the index. Its content may still be the same. */
export interface Suspect {
  path: string;
  root: Root;
  stamp: string;
  bytes: number;
  /** Set when it was last read so soon after being written that it is looked at once more. */
  isRecheck?: boolean;
  /** Why it is not read, where its name or size already says so. */
  skip?: string;
}

/** How a folder differs from the index. */
export interface Scan extends Pick<Listing, "dirty" | "head" | "problem"> {
  root: Root;
  /** The files and folders that were looked at, when not the whole. */
  only?: readonly string[];
  suspects: Suspect[];
  removed: string[];
}

/** A file that was written this recently may change again within the same tick of the file system's clock. */
export const RACY_MS = 20;
/** While git lists one folder, the files of another can be looked at. */
export const SCANS_AT_ONCE = 4;

export interface ScanContext {
  home: Home;
  settings: Settings;
  db: Database | undefined;
  /** The folders of all repositories. */
  indexed: readonly string[];
}

export async function scanRoot(
  { home, settings, db, indexed }: ScanContext,
  root: Root,
  { only, listing: given }: { only?: readonly string[]; listing?: Listing } = {},
): Promise<Scan> {
  const listing = given ?? (root.kind === "wiki" ? listWiki(root.root) : listFiles(root.root, { only, indexed }));
  const stamps = db ? knownStamps(db, root, only) : new Map<string, string>();
  const knownBlobs = new Map(db && root.standsFor ? blobsOf(db, root) : []);
  const { files, blobs, optional, dirty, head, problem } = await listing;
  const isExcluded = root.kind === "wiki" ? () => false : exclusions(home, settings, root);

  const suspects: Suspect[] = [];
  const compare = (name: string, stamp: string, found: Pick<Suspect, "bytes" | "skip">, mayChange = false) => {
    const file = `${root.name}/${name}`;
    const known = stamps.get(file);
    stamps.delete(file);
    if (known !== stamp)
      suspects.push({ ...found, path: file, root, stamp: mayChange ? "" : stamp, isRecheck: known === "" });
  };
  const absent = new Map<string, string>();
  for (const name of files.filter((candidate) => !isExcluded(candidate))) {
    const stats = statOf(`${root.root}/${name}`);
    if (!stats || stats.isDirectory()) {
      const reason = optional.get(name) ?? (isClosed(`${root.root}/${name}`) ? "cannot be read (EACCES)" : undefined);
      if (reason) absent.set(highestMissing(root.root, name, absent), reason);
      continue;
    }
    const byName = reasonToSkipName(name);
    const skip = byName ?? reasonToSkipEntry(name, stats, settings);
    const file = `${root.name}/${name}`;
    // A worktree's times are all new. The size tells where git has converted the content on the way out.
    const isSameBlob = blobs.has(name) && blobs.get(name) === knownBlobs.get(file);
    if (isSameBlob && !skip && stamps.get(file)?.startsWith(`${stats.size} `)) {
      stamps.delete(file);
      continue;
    }
    // No edit of a file that its name rules out is news.
    compare(name, byName ?? stampOf(stats) + (skip ?? ""), { bytes: stats.size, skip }, !skip && isRacy(stats));
  }
  for (const [name, skip] of absent) compare(name, skip, { bytes: 0, skip });
  for (const name of dirty) if (isInside(home.root, path.join(root.root, name))) dirty.delete(name);
  return { root, only, dirty, head, problem, suspects, removed: [...stamps.keys()] };
}

export function isRacy({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) < RACY_MS;
}

function blobsOf(db: Database, { name }: Root): [path: string, blob: string][] {
  return db.tuples("path, blob", "files WHERE path > ? AND path < ?", ...pathRange(name));
}

/** With the inode, since a worktree's file and the main checkout's can be written in one tick of the clock. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

/** Most of a notebook is output, which is not indexed. */
const NOTEBOOK_ALLOWANCE = 10;

function reasonToSkipEntry(name: string, stats: Stats, { limits }: Settings): string | undefined {
  if (!stats.isFile()) return stats.isSymbolicLink() ? "a symbolic link" : "not a regular file";
  const most = limits.file_bytes * (isNotebook(name) ? NOTEBOOK_ALLOWANCE : 1);
  return stats.size > most ? `larger than limits.file_bytes (${most} bytes)` : undefined;
}

/** One entry stands for a whole folder that is not checked out, however many files it has. */
function highestMissing(root: string, name: string, missing: ReadonlyMap<string, unknown>): string {
  for (let end = name.indexOf("/"); end >= 0; end = name.indexOf("/", end + 1)) {
    const folder = name.slice(0, end);
    if (missing.has(folder) || !statOf(`${root}/${folder}`)) return folder;
  }
  return name;
}

function listWiki(root: string): Listing {
  const listing = listFolder(path.join(root, "private"));
  return { ...listing, files: listing.files.filter((name) => /\.md$/i.test(name)).map((name) => `private/${name}`) };
}

function knownStamps(db: Database, root: Root, only: readonly string[] | undefined): Map<string, string> {
  const stamps = new Map<string, string>();
  for (const place of only?.map((name) => `${root.name}/${name}`) ?? [root.name]) {
    for (const table of ["files", "skipped_files"]) {
      const query = `SELECT json_group_object(path, stamp) FROM ${table} WHERE path = ? OR (path > ? AND path < ?)`;
      const [found = "{}"] = db.column<string>(query, place, ...pathRange(place));
      for (const [file, stamp] of Object.entries<string>(JSON.parse(found))) stamps.set(file, stamp);
    }
  }
  return stamps;
}

/** A pattern may be written from the repository's top, or with the repository's name in front. */
export function exclusions(home: Home, settings: Settings, root: Omit<Root, "kind">): (name: string) => boolean {
  const top = root.standsFor ?? root.root;
  const ours = [home.root, settingsPath(home, settings.wiki.dir)]
    .filter((folder) => isInside(top, folder))
    .map((folder) => `${path.relative(top, folder).replaceAll(path.sep, "/")}/`);
  const rules = ignoreRules(settings.exclude.map((pattern) => pattern.replace(/^\.\//, "/")));
  const named = ignoreRules(
    settings.exclude.filter((pattern) => pattern.replace(/^!/, "").startsWith(`${root.name}/`)),
  );
  const hasRules = settings.exclude.length > 0;
  return (name) =>
    ours.some((folder) => name.startsWith(folder)) ||
    (hasRules && (rules.ignores(name) || named.ignores(`${root.name}/${name}`)));
}

function isClosed(file: string): boolean {
  try {
    lstatSync(file, { throwIfNoEntry: false });
    return false;
  } catch (error) {
    return systemCodeOf(error) === "EACCES";
  }
}

export function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    // A folder on the way has become a file, or is closed to us.
    return undefined;
  }
}
