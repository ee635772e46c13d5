import { execFile } from "node:child_process";
import { existsSync, type FSWatcher, lstatSync, watch } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import type { BackendType, Event } from "@parcel/watcher";
import { isInside } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import type { Home } from "../../base/home.ts";
import { type Checkout, checkoutOf, excludeFilesOf, workTreeOf } from "../update/checkouts.ts";
import type { Root } from "../update/roots.ts";
import { statOf } from "../update/scan.ts";

export interface RootEvents {
  /** `paths` are from the root. "all" when the commit or git's index changed. */
  changed(paths: string[] | "all"): void;
  /** The folders to watch are no longer the same, so the watch must be set anew. */
  outdated(): void;
}

export interface RootWatch {
  /** Whether git's rules outside the folder have changed, so that other files are ignored. */
  hasNewRules(): boolean;
  stop(): Promise<void>;
}

// Named, because otherwise the library first tries to start Watchman.
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: "inotify",
  darwin: "fs-events",
  win32: "windows",
};
const GIT_STATE = /^(HEAD|index|tables\.list)$/;

/** Watches a repository's files, but not those that git ignores, and its commit. */
export async function watchRoot(home: Home, { root, kind }: Root, events: RootEvents): Promise<RootWatch> {
  const [library] = await Promise.all([
    import("@parcel/watcher"),
    process.platform === "linux" && requireInotify(home),
  ]);
  const { subscribe } = library.default;
  const checkout = kind === "repository" ? checkoutOf(root) : undefined;
  const ruleFiles = checkout ? await ruleFilesOf(root, checkout) : [];
  const markOfRules = () => ruleFiles.map((file) => statOf(file)?.ctimeMs).join();
  const rules = markOfRules();
  const ignored = kind === "repository" ? await ignoredFolders(root) : [];
  const ours = kind === "repository" && isInside(root, home.root) ? [home.root] : [];
  const subscription = await subscribe(
    root,
    (error, reported) => {
      if (error) return events.outdated();
      const changes = outsideWorktrees(root, reported);
      if (changes.length === 0) return;
      const paths = changes.map((change) => path.relative(root, change.path).replaceAll(path.sep, "/"));
      if (paths.some((name) => /(^|\/)\.gitignore$/.test(name)) || changes.some(needsNewWatches)) events.outdated();
      events.changed(paths.includes("") ? "all" : paths);
    },
    { backend: BACKENDS[process.platform], ignore: [path.join(root, ".git"), ...ours, ...ignored] },
  );

  const gitWatchers: FSWatcher[] = [];
  const stop = async () => {
    for (const watcher of gitWatchers) watcher.close();
    // The folder may be gone, and its watches with it.
    await subscription.unsubscribe().catch(() => {});
  };
  const onGitChange = async (_: string, name: string | null) => {
    if (!GIT_STATE.test(name ?? "HEAD")) return;
    events.changed("all");
    if (name !== "index" || ignored.length === 0) return;
    // After `git add --force`, an ignored folder holds a file to watch.
    const stillIgnored = new Set(await ignoredFolders(root));
    if (ignored.some((folder) => !stillIgnored.has(folder))) events.outdated();
  };
  try {
    const folders = checkout ? ["", "logs", "reftable"].map((name) => path.join(checkout.gitFolder, name)) : [];
    for (const folder of folders.filter((candidate) => existsSync(candidate))) {
      gitWatchers.push(watch(folder, onGitChange).on("error", events.outdated));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop, hasNewRules: () => markOfRules() !== rules };
}

async function ruleFilesOf(root: string, checkout: Checkout): Promise<string[]> {
  const files = [path.join(checkout.commonFolder, "config"), ...(await excludeFilesOf(checkout))];
  for (let folder = root; folder !== checkout.top; folder = path.dirname(folder)) {
    files.push(path.join(folder, "..", ".gitignore"));
  }
  return files;
}

/** Agents keep their worktrees inside the repository's folder, and what happens there is no edit of it. */
function outsideWorktrees(root: string, changes: readonly Event[]): Event[] {
  const verdicts = new Map<string, boolean>();
  const isInWorktree = (place: string): boolean => {
    if (place.length <= root.length) return false;
    const hasGit = () => existsSync(path.join(place, ".git"));
    const verdict =
      verdicts.get(place) ?? (isInWorktree(path.dirname(place)) || (hasGit() && checkoutOf(place)?.isLinked === true));
    verdicts.set(place, verdict);
    return verdict;
  };
  return changes.filter((change) => !isInWorktree(change.path));
}

let inotifyProbe: Promise<unknown> | undefined;

/** With no inotify instance to spare, the library blocks its thread for ever. Only a new process can ask for one. */
function requireInotify(home: Home): Promise<unknown> {
  const script = "fs.watch(process.argv[1]).close()";
  inotifyProbe ??= promisify(execFile)(process.execPath, ["-e", script, home.root]).catch((error) => {
    inotifyProbe = undefined;
    throw error;
  });
  return inotifyProbe;
}

/** On Linux the library watches a folder that appears, but not the folders that came inside it. */
function needsNewWatches({ type, path: place }: Event): boolean {
  if (type !== "create" || process.platform !== "linux") return false;
  try {
    return lstatSync(place).isDirectory();
  } catch {
    return false;
  }
}

async function ignoredFolders(root: string): Promise<string[]> {
  const plain = [path.join(root, "node_modules"), path.join(root, ".venv")];
  const top = workTreeOf(root);
  if (top === undefined) return plain;
  try {
    const listed = await git(root, [
      "status",
      "--porcelain",
      "-z",
      "--ignored=matching",
      "--untracked-files=normal",
      ".",
    ]);
    return listed
      .split("\0")
      .filter((entry) => entry.startsWith("!! ") && entry.endsWith("/"))
      .map((entry) => path.resolve(top, entry.slice(3)))
      .filter((folder) => !isInside(folder, root));
  } catch {
    // The scan reports what git has against this folder.
    return plain;
  }
}
