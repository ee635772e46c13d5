import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../base/errors.ts";
import { isInside, realFolder } from "../base/files.ts";
import { git } from "../base/git.ts";
import { expandTilde, type Home } from "../base/home.ts";
import { nearest } from "../base/nearest.ts";
import { editSettings } from "../base/settings/edit.ts";
import { loadSettings, settingsPath } from "../base/settings/load.ts";
import {
  configuredRepositories,
  keepNames,
  type Repository,
  repositoriesIn,
  worktreesAmong,
} from "./update/repositories.ts";

/** Adds each repository, or all that a folder holds, to the settings. If one path is wrong, none is added. */
export async function addRepositories(home: Home, paths: readonly string[]): Promise<Repository[]> {
  if (paths.length === 0) return [];
  const roots = [...new Set(paths.flatMap((given) => repositoriesIn(sourceFolder(home, given), home)))];
  const moved = await findMoved(home, roots);
  await editSettings(home, (lists, settings) => {
    const before = configuredRepositories(home, settings);
    keepNames(home, before);
    const known = before.map(({ root }) => root);
    const added = roots.filter((root) => !known.includes(root));
    const worktrees = worktreesAmong([...known, ...added], (root) => known.includes(root));
    for (const root of added.filter((candidate) => !worktrees.includes(candidate))) {
      const old = before.find(({ name }) => name === moved.get(root));
      if (old && before.filter(({ entry }) => entry === old.entry).length === 1) {
        lists.replace(["repos"], old.entry, { path: root, name: old.name });
      } else lists.append(["repos"], root);
    }
  });
  const after = configuredRepositories(home, loadSettings(home));
  keepNames(home, after);
  return after.filter(({ root }) => roots.includes(root));
}

export async function addWiki(home: Home, given: string): Promise<void> {
  const folder = existingFolder(given);
  await editSettings(home, (lists, { wiki }) => {
    const isIncluded = wiki.include.some((written) => realFolder(settingsPath(home, written)) === folder);
    if (!isIncluded) lists.append(["wiki", "include"], folder);
  });
}

/** Takes a repository out of the settings. Its folder, and the pages that were written about it, stay. */
export async function removeRepository(home: Home, name: string): Promise<void> {
  await editSettings(home, (lists, settings) => {
    const all = configuredRepositories(home, settings);
    const leaving = all.find((repo) => repo.name.toLowerCase() === name.toLowerCase());
    if (!leaving) {
      const names = all.map((repo) => repo.name);
      const hint = all.length > 0 ? `Did you mean ${nearest(name, names)}?` : "This home has none.";
      throw new LoregateError(
        "not_found",
        `There is no repository named "${name}".`,
        `${hint} See \`loregate repo list\`.`,
      );
    }
    keepNames(home, all);
    // A folder of repositories that holds it gives way to the others in it.
    for (const [entry, { path: written }] of [...settings.repos.entries()].reverse()) {
      const folder = realFolder(settingsPath(home, written));
      const isRepository = all.some(({ root }) => root === folder);
      if (isRepository ? folder !== leaving.root : !isInside(folder, leaving.root)) continue;
      lists.remove(["repos"], entry);
      for (const other of all) if (other.entry === entry && other !== leaving) lists.append(["repos"], other.root);
    }
  });
}

function existingFolder(given: string): string {
  const folder = realFolder(path.resolve(expandTilde(given)));
  if (existsSync(folder) && statSync(folder).isDirectory()) return folder;
  const problem = existsSync(folder) ? `${folder} is a file, not a folder.` : `There is no folder ${folder}.`;
  throw new LoregateError("not_found", problem, "Check the path, and name a folder. Nothing was added.");
}

function sourceFolder(home: Home, given: string): string {
  const folder = existingFolder(given);
  if (!isInside(home.root, folder)) return folder;
  throw new LoregateError(
    "invalid_arguments",
    `${folder} is in loregate's home, which is never indexed as source.`,
    "Name a repository outside it, or choose another home with --home.",
  );
}

/** For each new folder that has the name and the commit of a repository whose folder is gone: that one's name. */
async function findMoved(home: Home, roots: readonly string[]): Promise<Map<string, string>> {
  if (configuredRepositories(home, loadSettings(home)).every(({ root }) => existsSync(root))) return new Map();
  // Loaded here, since `index` has no other use for all that reads.
  const { readIndex } = await import("./reader.ts");
  const gone = await readIndex(home, ({ catalog }) => catalog.repos.filter(({ root }) => !existsSync(root)));
  const moved = new Map<string, string>();
  for (const { name, root: oldRoot, head } of gone) {
    const root = roots.find((candidate) => path.basename(candidate) === path.basename(oldRoot));
    if (root && head)
      await git(root, ["cat-file", "-e", head]).then(
        () => moved.set(root, name),
        () => {},
      );
  }
  return moved;
}
