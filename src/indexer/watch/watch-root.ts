import { execFile } from "node:child_process";
import { existsSync, type FSWatcher, lstatSync, watch } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import type { BackendType, Event } from "@parcel/watcher";
import { isInside } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import type { Home } from "../../base/home.ts";
import { workTreeOf } from "../update/checkouts.ts";
import type { Root } from "../update/roots.ts";

export interface RootEvents {
  /** `paths` are from the root. "all" when the commit or git's index changed. */
  changed(paths: string[] | "all"): void;
  /** The folders to watch are no longer the same, so the watch must be set anew. */
  outdated(): void;
  failed(error: unknown): void;
}

// Named, because otherwise the library first tries to start Watchman.
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: "inotify",
  darwin: "fs-events",
  win32: "windows",
};
const GIT_STATE = /^(HEAD|index|exclude|tables\.list)$/;

/** Watches a repository's files, but not those that git ignores, and its commit. Returns how to stop. */
export async function watchRoot(home: Home, { root, kind }: Root, events: RootEvents): Promise<() => Promise<void>> {
  const [library] = await Promise.all([
    import("@parcel/watcher"),
    process.platform === "linux" && requireInotify(home),
  ]);
  const { subscribe } = library.default;
  const { gitFolder, ignored } = kind === "repository" ? await askGit(root) : { ignored: [] };
  const ours = kind === "repository" && isInside(root, home.root) ? [home.root] : [];
  const subscription = await subscribe(
    root,
    (error, changes) => {
      if (error) return events.failed(error);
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
  try {
    const folders = gitFolder ? ["", "logs", "info", "reftable"].map((name) => path.join(gitFolder, name)) : [];
    for (const folder of folders.filter((candidate) => existsSync(candidate))) {
      const onChange = (_: string, name: string | null) => GIT_STATE.test(name ?? "HEAD") && events.changed("all");
      gitWatchers.push(watch(folder, onChange).on("error", events.outdated));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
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

async function askGit(root: string): Promise<{ gitFolder?: string; ignored: string[] }> {
  const plain = { ignored: [path.join(root, "node_modules"), path.join(root, ".venv")] };
  if (workTreeOf(root) === undefined) return plain;
  try {
    const [gitFolder, listed] = await Promise.all([
      git(root, ["rev-parse", "--absolute-git-dir"]),
      git(root, ["status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=normal", "."]),
    ]);
    const top = workTreeOf(root) ?? root;
    const ignored = listed
      .split("\0")
      .filter((entry) => entry.startsWith("!! ") && entry.endsWith("/"))
      .map((entry) => path.resolve(top, entry.slice(3)))
      .filter((folder) => !isInside(folder, root));
    return { gitFolder: gitFolder.trim(), ignored };
  } catch {
    // The scan reports what git has against this folder.
    return plain;
  }
}
