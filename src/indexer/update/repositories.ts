import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isInside, realFolder, writeFileAtomically } from "../../base/files.ts";
import { expandTilde, type Home } from "../../base/home.ts";
import { settingsPath } from "../../base/settings/load.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { readStateFile } from "../../base/state.ts";
import { checkoutOf } from "./checkouts.ts";

export interface Repository {
  name: string;
  root: string;
  /** The index of the entry under `repos` that names it, or the folder that it is in. */
  entry: number;
}

/** How far below a folder of repositories one is looked for, as in code/<host>/<owner>/<name>. */
const SEARCH_DEPTH = 3;
/** Paths of wiki pages start with these. */
const RESERVED_NAME = /^wiki-output/i;

/** The repositories that the settings name. A folder that is gone keeps its name and its place. */
export function configuredRepositories(home: Home, settings: Settings): Repository[] {
  const given = givenNames(home);
  const found = new Map<string, { entry: number; wanted?: string }>();
  settings.repos.forEach(({ path: written, name }, entry) => {
    const folder = realFolder(settingsPath(home, written));
    const unplugged = existsSync(folder) ? [] : [...given.keys()].filter((root) => isInside(folder, root));
    const known = name !== undefined || given.has(folder) ? [folder] : unplugged;
    for (const root of known.length > 0 ? known : repositoriesIn(folder, home)) {
      if (!found.has(root) || name) found.set(root, { entry, wanted: name });
    }
  });

  const hasOwnName = (root: string) => given.has(root) || found.get(root)?.wanted !== undefined;
  for (const root of worktreesAmong([...found.keys()], hasOwnName)) found.delete(root);

  // Names from the settings are served first, then those given earlier, then new ones.
  const priority = ([root, { wanted }]: [string, { wanted?: string }]) => {
    if (wanted) return 0;
    return given.has(root) ? 1 : 2;
  };
  const taken = new Set<string>();
  return [...found]
    .sort((a, b) => priority(a) - priority(b))
    .map(([root, { entry, wanted }]) => {
      const name = uniqueName(wanted ?? given.get(root) ?? (path.basename(root) || "root"), taken);
      return { name, root, entry };
    })
    .sort((a, b) => a.entry - b.entry);
}

/** The folders in a linked worktree of another of them, which need no index of their own. `stays` overrules that. */
export function worktreesAmong(roots: readonly string[], stays: (root: string) => boolean): string[] {
  const checkouts = roots.flatMap((root) => {
    const checkout = checkoutOf(root);
    return checkout ? { ...checkout, root, part: path.join("/", path.relative(checkout.top, root)) } : [];
  });
  const kept = checkouts.filter(({ root, isLinked }) => !isLinked || stays(root));
  const worktrees: string[] = [];
  for (const one of checkouts.filter((checkout) => !kept.includes(checkout))) {
    const others = kept.filter(({ commonFolder, top }) => commonFolder === one.commonFolder && top !== one.top);
    if (others.some(({ part }) => isInside(part, one.part))) worktrees.push(one.root);
    else kept.push(one);
  }
  return worktrees;
}

/** Records the names, so that none changes when another repository comes or goes. */
export function keepNames(home: Home, repositories: readonly Repository[]): void {
  const given = givenNames(home);
  const known = repositories.filter(({ root }) => given.has(root) || existsSync(root));
  if (known.length === given.size && known.every(({ root, name }) => given.get(root) === name)) return;
  const names = Object.fromEntries(known.map(({ root, name }) => [root, name]));
  writeFileAtomically(namesFile(home), `${JSON.stringify(names, null, 2)}\n`);
}

/** The folder itself, unless it is no git repository and holds some: then every project in it. */
export function repositoriesIn(folder: string, home: Home): string[] {
  const holdsGit = (parent: string, depth: number): boolean =>
    isGitRoot(parent) || (depth > 0 && subfolders(parent, home).some((child) => holdsGit(child, depth - 1)));
  const collect = (parent: string, depth: number): string[] =>
    isGitRoot(parent) || !holdsGit(parent, depth)
      ? [parent]
      : subfolders(parent, home).flatMap((child) => collect(child, depth - 1));
  return collect(folder, SEARCH_DEPTH);
}

/** The user's project, as far as a process can tell. */
export function workingFolder(): string {
  try {
    // An editor with no folder open may pass its variable on unexpanded.
    const told = expandTilde(process.env.LOREGATE_PROJECT_DIR ?? "");
    return realFolder(path.isAbsolute(told) ? told : process.env.CLAUDE_PROJECT_DIR || process.cwd());
  } catch {
    // It has been deleted under a running server, as worktrees are.
    return path.resolve("/");
  }
}

function isGitRoot(folder: string): boolean {
  return existsSync(path.join(folder, ".git"));
}

function subfolders(folder: string, home: Home): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
      .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isGitRoot(path.join(folder, entry.name))))
      .map(({ name }) => realFolder(path.join(folder, name)))
      .filter((child) => child !== home.root && !isInside(child, folder) && statSync(child).isDirectory())
      .sort();
  } catch {
    // A folder that is gone or closed to us holds nothing that we can add.
    return [];
  }
}

function uniqueName(wanted: string, taken: Set<string>): string {
  const stem = RESERVED_NAME.test(wanted) ? `repo-${wanted}` : wanted.normalize();
  let name = stem;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${stem}-${number}`;
  taken.add(name.toLowerCase());
  return name;
}

function namesFile(home: Home): string {
  return path.join(home.stateDir, "repositories.json");
}

function givenNames(home: Home): Map<string, string> {
  return new Map(Object.entries(readStateFile<Record<string, string>>(namesFile(home)) ?? {}));
}
