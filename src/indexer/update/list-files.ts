import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { messageOf } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import { checkoutOf, excludeFilesOf } from "./checkouts.ts";

/** The files of a folder, by their paths in it. */
export interface Listing {
  files: string[];
  /** Those that differ from the commit, deleted ones included. */
  dirty: Set<string>;
  /** git's id of the content, for each file that git has found unchanged. */
  blobs: Map<string, string>;
  /** Files and submodules that git tracks but need not be on disk, with the reason. */
  optional: Map<string, string>;
  head: string | null;
  /** Why git could not be asked, though the folder is under it. */
  problem?: string;
}

export interface ListOptions {
  /** Limits the answer to some files and folders. */
  only?: readonly string[];
  /** The folders that are indexed as repositories, so that a clone inside another is not read twice. */
  indexed?: readonly string[];
}

const COMMIT_CHARS = 7;
const SUBMODULE_MODE = "160000";
const NEVER_SOURCE = new Set([".git", ".hg", ".svn", "node_modules", ".venv", "__pycache__", ".tox", ".mypy_cache"]);
const STATUS = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all".split(" ");
/** In a line of `git status --porcelain=v2`, the number of fields before the path. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Tracked files, and untracked ones that git does not ignore, also those of the repositories inside. */
export async function listFiles(root: string, options: ListOptions = {}): Promise<Listing> {
  const checkout = checkoutOf(root);
  if (!checkout || (checkout.top !== root && (await isIgnored(root)))) return listFolder(root);
  try {
    return await askGit(root, checkout.top, options);
  } catch (error) {
    const rules = (await excludeFilesOf(checkout)).filter((file) => existsSync(file)).map(readText);
    return { ...listFolder(root, rules), problem: `${messageOf(error)}. It is read as a plain folder.` };
  }
}

function isIgnored(folder: string): Promise<boolean> {
  return git(folder, ["check-ignore", "--quiet", "."]).then(
    () => true,
    () => false,
  );
}

async function askGit(root: string, top: string, { only = [], indexed = [] }: ListOptions): Promise<Listing> {
  const paths = ["--", ...(only.length > 0 ? only.map((name) => `:(literal)${name}`) : ["."])];
  const [tracked, status] = await Promise.all([
    git(root, ["ls-files", "-z", "--stage", "-v", ...paths]),
    git(root, [...STATUS, "--ignore-submodules=dirty", ...paths]),
  ]);
  const files = new Set<string>();
  const inner = new Set<string>();
  const head = /^# branch\.oid ([0-9a-f]+)/.exec(status)?.[1]?.slice(0, COMMIT_CHARS) ?? null;
  const listing: Listing = { ...emptyListing(), head };

  for (const entry of tracked.split("\0").filter(Boolean)) {
    const name = entry.slice(entry.indexOf("\t") + 1);
    const [tag, mode, blob = ""] = entry.split(" ", 3);
    if (mode === SUBMODULE_MODE) inner.add(name);
    else files.add(name);
    // Under any other tag, git has been told not to look at the file.
    if (tag === "H") listing.blobs.set(name, blob);
    if (tag?.toUpperCase() === "S") listing.optional.set(name, "outside the sparse checkout");
  }
  const prefixLength = top === root ? 0 : path.relative(top, root).length + 1;
  for (const record of status.split("\0")) {
    const skipped = FIELDS_BEFORE_PATH[record.charAt(0)];
    if (skipped === undefined) continue;
    const name = record.split(" ").slice(skipped).join(" ").slice(prefixLength);
    if (name.endsWith("/")) {
      const folder = path.resolve(root, name);
      if (!indexed.includes(folder) && !checkoutOf(folder)?.isLinked) inner.add(name.slice(0, -1));
      continue;
    }
    listing.dirty.add(name);
    listing.blobs.delete(name);
    if (record.startsWith("?")) files.add(name);
  }
  listing.files = [...files];
  for (const folder of inner) await addInner(listing, root, folder, indexed);
  return listing;
}

/** Adds a submodule or a clone that lies inside the repository. */
async function addInner(listing: Listing, root: string, folder: string, indexed: readonly string[]): Promise<void> {
  if (!existsSync(path.join(root, folder, ".git"))) {
    listing.files.push(folder);
    listing.optional.set(folder, "a submodule that is not checked out");
    return;
  }
  const inner = await listFiles(path.join(root, folder), { indexed });
  for (const name of inner.files) listing.files.push(`${folder}/${name}`);
  for (const name of inner.dirty) listing.dirty.add(`${folder}/${name}`);
  for (const [name, blob] of inner.blobs) listing.blobs.set(`${folder}/${name}`, blob);
  for (const [name, reason] of inner.optional) listing.optional.set(`${folder}/${name}`, reason);
  listing.problem ??= inner.problem && `In ${folder}, ${inner.problem}`;
}

function emptyListing(): Listing {
  return { files: [], dirty: new Set(), blobs: new Map(), optional: new Map(), head: null };
}

/** A folder without git. Its .gitignore files hold, before `moreRules`, and links to folders are not followed. */
export function listFolder(root: string, moreRules: readonly string[] = []): Listing {
  const files: string[] = [];
  const walk = (folder: string, inherited: readonly { base: string; rules: Ignore }[]) => {
    const entries = readableEntries(path.join(root, folder));
    const scopes = entries.some((entry) => entry.name === ".gitignore" && entry.isFile())
      ? [{ base: folder, rules: ignoreRules(readText(path.join(root, folder, ".gitignore"))) }, ...inherited]
      : inherited;
    for (const entry of entries) {
      const name = folder + entry.name + (entry.isDirectory() ? "/" : "");
      const verdicts = scopes.map(({ base, rules }) => rules.test(name.slice(base.length)));
      if (NEVER_SOURCE.has(entry.name) || verdicts.find((one) => one.ignored || one.unignored)?.ignored) continue;
      if (entry.isDirectory()) walk(name, scopes);
      else files.push(name);
    }
  };
  const outermost = moreRules.map((text) => ({ base: "", rules: ignoreRules(text) }));
  walk("", outermost);
  return { ...emptyListing(), files };
}

export function ignoreRules(patterns: string | readonly string[]): Ignore {
  return ignore({ ignoreCase: false, allowRelativePaths: true }).add(patterns);
}

function readableEntries(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Like git, pass over a folder that is closed to us or has just been deleted.
    return [];
  }
}
