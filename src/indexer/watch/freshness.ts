import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isInside, realFolder } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { settingsPath } from "../../base/settings/load.ts";
import { connectionOf } from "../../graph/connection.ts";
import type { Reading } from "../../graph/reading.ts";
import { activities } from "../update/activity.ts";
import { deletedWorktrees } from "../update/deleted-worktrees.ts";
import { type Worktree, worktreeAt } from "../worktrees/worktree.ts";
import { followedHomes } from "./follow.ts";

/** An agent asks right after it edits, so a call waits for an update that is this young. A long one is not waited for. */
const SHORT_UPDATE_MS = 1500;
export const NO_REPOSITORY = "No repository has been added. Run `loregate index PATH`.";

/** Returns whether every edit that was noticed before the call is in the index. */
export async function waitForEdits(home: Home): Promise<boolean> {
  const started = Date.now();
  for (;;) {
    const announced = activities(home);
    const published = Math.max(...announced.map(({ publishedUpTo = 0 }) => publishedUpTo));
    const unread = announced.flatMap(({ since, publishedUpTo }) =>
      since && !publishedUpTo && Math.min(since, started) >= published ? since : [],
    );
    if (unread.length === 0) return true;
    if (Date.now() - Math.min(started, ...unread) > SHORT_UPDATE_MS) return false;
    await sleep(5);
  }
}

export function isUpdating(home: Home): boolean {
  return activities(home).some(({ since }) => since !== undefined);
}

/** Tells the answer how the index falls short of the settings and the working tree. */
export function describeFreshness({ home, settings, catalog, caveats }: Reading, worktree?: Worktree): void {
  const announced = activities(home);
  for (const { progress, warning, failed } of announced) {
    if (warning) caveats[failed ? "degrade" : "note"](warning);
    if (progress) caveats.index = "building";
  }
  const isLost = (folder: string) => !existsSync(folder) && !deletedWorktrees(home, settings).includes(folder);
  for (const { name, root } of catalog.repos) {
    if (isLost(root)) caveats.degrade(`The folder of ${name} is missing, so its last index is used.`);
  }

  for (const name of connectionOf(catalog).column<string>("SELECT name FROM repos WHERE problem IS NOT NULL")) {
    if (catalog.isVisible(name))
      caveats.note(`git cannot read ${name}, so files may be missing. See \`loregate status\`.`);
  }

  const roots = [...catalog.repoFolders, ...(worktree?.roots.flatMap(({ standsFor }) => standsFor ?? []) ?? [])];
  const unread = settings.repos
    .map((entry) => settingsPath(home, entry.path))
    .filter((folder) => !roots.includes(folder) && !roots.some((root) => isInside(realFolder(folder), root)))
    .filter((folder) => !worktreeAt(realFolder(folder), connectionOf(catalog)));
  const [missing] = unread.filter(isLost);
  const isComing = followedHomes.has(home.root) && !announced.some(({ failed }) => failed);
  if (missing !== undefined) {
    caveats.degrade(`${catalog.hidden.size > 0 ? "A folder" : missing} is listed under repos, but does not exist.`);
  }
  if (unread.some((folder) => existsSync(folder)) || (catalog.roots.length === 0 && settings.wiki.include.length > 0)) {
    if (isComing) caveats.index = "building";
    else if (caveats.index !== "building") caveats.degrade("Not all repositories are indexed. Run `loregate index`.");
  }
  if (caveats.index === "building") caveats.note("The index is being updated, so this answer may be incomplete.");
  else if (settings.repos.length + settings.wiki.include.length === 0) {
    caveats.note(NO_REPOSITORY);
  }
}
