import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import { isInside } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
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
export interface Scan extends Omit<Listing, "files"> {
  root: Root;
  /** The files and folders that were looked at, when not the whole. */
  only?: readonly string[];
  suspects: Suspect[];
  removed: string[];
}

/** A file that was written this recently may change again within the same tick of the file system's clock. */
const RACY_MS = 20;

export async function scanRoot(
  { home, settings, db }: { home: Home; settings: Settings; db: Database | undefined },
  root: Root,
  only?: readonly string[],
): Promise<Scan> {
  const listing = root.kind === "wiki" ? listWiki(root.root) : listFiles(root.root, only);
  const stamps = db ? knownStamps(db, root, only) : new Map<string, string>();
  const { files, ...state } = await listing;
  const isExcluded = root.kind === "wiki" ? () => false : exclusions(home, settings, root);

  const suspects: Suspect[] = [];
  for (const name of files) {
    const stats = isExcluded(name) ? undefined : statOf(`${root.root}/${name}`);
    if (!stats || stats.isDirectory()) continue;
    const file = `${root.name}/${name}`;
    const tooLarge = stats.size > settings.limits.file_bytes;
    const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}${tooLarge ? " large" : ""}`;
    const isKnown = stamps.get(file) === stamp;
    const isRecheck = stamps.get(file) === "";
    stamps.delete(file);
    if (isKnown) continue;
    const skip =
      reasonToSkipName(name) ??
      (stats.isFile() ? undefined : stats.isSymbolicLink() ? "a symbolic link" : "not a regular file") ??
      (tooLarge ? `larger than limits.file_bytes (${settings.limits.file_bytes} bytes)` : undefined);
    const isRacy = Math.abs(Date.now() - stats.ctimeMs) < RACY_MS;
    suspects.push({ path: file, root, stamp: isRacy ? "" : stamp, bytes: stats.size, skip, isRecheck });
  }
  for (const name of state.dirty) if (isInside(home.root, path.join(root.root, name))) state.dirty.delete(name);
  return { ...state, root, only, suspects, removed: [...stamps.keys()] };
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
export function exclusions(
  home: Home,
  settings: Settings,
  root: Pick<Root, "name" | "root">,
): (name: string) => boolean {
  const ours = [home.root, settingsPath(home, settings.wiki.dir)]
    .filter((folder) => isInside(root.root, folder))
    .map((folder) => `${path.relative(root.root, folder).replaceAll(path.sep, "/")}/`);
  const rules = ignoreRules(settings.exclude.map((pattern) => pattern.replace(/^\.\//, "/")));
  const named = ignoreRules(
    settings.exclude.filter((pattern) => pattern.replace(/^!/, "").startsWith(`${root.name}/`)),
  );
  const hasRules = settings.exclude.length > 0;
  return (name) =>
    ours.some((folder) => name.startsWith(folder)) ||
    (hasRules && (rules.ignores(name) || named.ignores(`${root.name}/${name}`)));
}

function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    // A folder on the way has become a file, or is closed to us.
    return undefined;
  }
}
