import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { messageOf } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { git } from "../../base/git.ts";

/** The files of a folder, by their paths in it. */
export interface Listing {
  files: string[];
  /** Those that differ from the commit, deleted ones included. */
  dirty: Set<string>;
  head: string | null;
  /** Why git could not be asked, though the folder is under it. */
  problem?: string;
}

const COMMIT_CHARS = 7;
const NEVER_SOURCE = new Set([".git", ".hg", ".svn", "node_modules", ".venv", "__pycache__", ".tox", ".mypy_cache"]);
/** In a line of `git status --porcelain=v2`, the number of fields before the path. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Tracked files, and untracked ones that git does not ignore. `only` limits the answer to some files and folders. */
export async function listFiles(root: string, only: readonly string[] = []): Promise<Listing> {
  const top = workTreeOf(root);
  if (top === undefined || (top !== root && (await isIgnored(root)))) return listFolder(root);
  try {
    return await askGit(root, top, only);
  } catch (error) {
    return { ...listFolder(root), problem: `${messageOf(error)}. It is read as a plain folder.` };
  }
}

/** The top of the git work tree that holds a folder. */
export function workTreeOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, ".git"))) return folder;
  return path.dirname(folder) === folder ? undefined : workTreeOf(path.dirname(folder));
}

function isIgnored(folder: string): Promise<boolean> {
  return git(folder, ["check-ignore", "--quiet", "."]).then(
    () => true,
    () => false,
  );
}

async function askGit(root: string, top: string, only: readonly string[]): Promise<Listing> {
  const paths = ["--", ...(only.length > 0 ? only.map((name) => `:(literal)${name}`) : ["."])];
  const statusFlags = [
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=all",
  ];
  const [tracked, status] = await Promise.all([
    git(root, ["ls-files", "-z", ...paths]),
    git(root, ["status", ...statusFlags, ...paths]),
  ]);
  const files = new Set(tracked.split("\0").filter(Boolean));
  const dirty = new Set<string>();
  const prefixLength = top === root ? 0 : path.relative(top, root).length + 1;
  for (const record of status.split("\0")) {
    const skipped = FIELDS_BEFORE_PATH[record.charAt(0)];
    if (skipped === undefined) continue;
    const name = record.split(" ").slice(skipped).join(" ").slice(prefixLength);
    // A name that ends in "/" is a repository or a worktree of its own.
    if (name.endsWith("/")) continue;
    dirty.add(name);
    if (record.startsWith("?")) files.add(name);
  }
  for (const folder of await submodulesOf(root, top)) {
    if (!files.delete(folder) || !existsSync(path.join(root, folder, ".git"))) continue;
    const inner = await listFiles(path.join(root, folder));
    for (const name of inner.files) files.add(`${folder}/${name}`);
    for (const name of inner.dirty) dirty.add(`${folder}/${name}`);
  }
  const head = /^# branch\.oid ([0-9a-f]+)/.exec(status)?.[1]?.slice(0, COMMIT_CHARS) ?? null;
  return { files: [...files], dirty, head };
}

export function hasSubmodules(top: string): boolean {
  return existsSync(path.join(top, ".gitmodules"));
}

async function submodulesOf(root: string, top: string): Promise<string[]> {
  if (!hasSubmodules(top)) return [];
  const entries = (await git(root, ["ls-files", "-z", "--stage"])).split("\0");
  return entries.filter((entry) => entry.startsWith("160000 ")).map((entry) => entry.slice(entry.indexOf("\t") + 1));
}

/** A folder without git. Its .gitignore files hold all the same, and links to folders are not followed. */
export function listFolder(root: string): Listing {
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
  walk("", []);
  return { files, dirty: new Set(), head: null };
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
