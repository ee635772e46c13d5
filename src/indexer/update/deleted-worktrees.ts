// A repository whose folder is missing may be on a disk that is unplugged, so its index is kept and answers warn of it.
// A worktree that is listed beside its repository is made to be deleted, and just goes.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { isInside, readText, writeFileAtomically } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { settingsPath } from "../../base/settings/load.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { readStateFile } from "../../base/state.ts";
import { ownWikiFolder } from "../../wiki/locations.ts";
import { type Checkout, checkoutOf } from "./checkouts.ts";
import { configuredRepositories, type Repository } from "./repositories.ts";

/** Notes whose worktree each listed folder is, or "" for nobody's: `git worktree remove` leaves no trace of that. */
export function rememberWorktrees(home: Home, settings: Settings, repositories: readonly Repository[]): void {
  const known = remembered(home);
  const now = listedFolders(home, settings, repositories).flatMap((folder) => {
    const checkout = checkoutOf(folder);
    if (existsSync(folder)) return [[folder, checkout?.isLinked ? checkout.commonFolder : ""]];
    const common = known[folder] ?? holderOfItsCommit(home, settings, repositories, folder);
    return common === undefined ? [] : [[folder, common]];
  });
  if (JSON.stringify(now) === JSON.stringify(Object.entries(known))) return;
  writeFileAtomically(fileOf(home), `${JSON.stringify(Object.fromEntries(now), null, 2)}\n`);
}

/** The listed folders that are missing, and were worktrees of a repository that is still there. */
export function deletedWorktrees(
  home: Home,
  settings: Settings,
  repositories: readonly Repository[] = configuredRepositories(home, settings),
): string[] {
  const missing = listedFolders(home, settings, repositories).filter((folder) => !existsSync(folder));
  if (missing.length === 0) return [];
  const known = remembered(home);
  const checkouts = repositories.flatMap(({ root }) => (existsSync(root) && checkoutOf(root)) || []);
  return missing.filter((folder) =>
    checkouts.some(
      (checkout) =>
        known[folder] === checkout.commonFolder || placesOfWorktrees(checkout).some((place) => isInside(place, folder)),
    ),
  );
}

/** For a folder that went before it was noted: its branch stays behind, and its page names a commit of that. */
function holderOfItsCommit(
  home: Home,
  settings: Settings,
  repositories: readonly Repository[],
  folder: string,
): string | undefined {
  const name = repositories.find(({ root }) => root === folder)?.name;
  const page = name && path.join(ownWikiFolder(home, settings), "private", name, "index.md");
  const commit = page && existsSync(page) && /^commit_sha: "?([\da-f]{7,})/m.exec(readText(page))?.[1];
  if (!commit) return undefined;
  const hasHeld = ({ commonFolder }: Checkout) => {
    const logs = path.join(commonFolder, "logs", "refs", "heads");
    const entries = existsSync(logs) ? readdirSync(logs, { recursive: true, withFileTypes: true }) : [];
    return entries.some(
      (entry) => entry.isFile() && readText(path.join(entry.parentPath, entry.name)).includes(commit),
    );
  };
  return repositories.flatMap(({ root }) => (existsSync(root) && checkoutOf(root)) || []).find(hasHeld)?.commonFolder;
}

/** Also for those: what git still lists, and where agents keep theirs. */
function placesOfWorktrees({ top, commonFolder }: Checkout): string[] {
  const list = path.join(commonFolder, "worktrees");
  const pointers = (existsSync(list) ? readdirSync(list) : []).map((name) => path.join(list, name, "gitdir"));
  const listed = pointers
    .filter((file) => existsSync(file))
    .map((file) => path.dirname(path.resolve(path.dirname(file), readText(file).trim())));
  return [...listed, path.join(top, ".claude", "worktrees"), path.join(top, ".worktrees")];
}

function listedFolders(home: Home, settings: Settings, repositories: readonly Repository[]): string[] {
  const written = settings.repos.map((entry) => settingsPath(home, entry.path));
  return [...new Set([...written, ...repositories.map(({ root }) => root)])];
}

function remembered(home: Home): Record<string, string> {
  return readStateFile(fileOf(home)) ?? {};
}

function fileOf(home: Home): string {
  return path.join(home.stateDir, "worktrees.json");
}
