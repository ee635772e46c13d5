import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { writeFileAtomically } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";

/** What one process is doing to the index, for all the others to see. */
export interface Activity {
  /** When the work was asked for or begun. */
  since?: number;
  /** The edits from before this time are in the index, though pages and backends may still follow. */
  publishedUpTo?: number;
  /** Present while the index is known to be incomplete. */
  progress?: { step: string; done: number; total: number };
  /** Why the working tree is not followed as it should be. */
  warning?: string;
  /** Whether the last update failed. */
  failed?: boolean;
  /** Set by the process that follows the working tree: "in step" while it knows of every edit. */
  following?: "in step" | "unsure";
}

/** A follower renews its announcement every second. After this long it is taken to be suspended. */
export const SILENCE_MS = 3000;

const DISK_FULL = JSON.stringify({ failed: true, warning: "The index is behind, since the home's disk is full." });

function folderOf(home: Home): string {
  return path.join(home.cacheDir, "activity");
}

/** Replaces what this process has announced; an empty activity withdraws it. */
export function announce(home: Home, activity: Activity): void {
  const file = path.join(folderOf(home), String(process.pid));
  const text = JSON.stringify(activity);
  try {
    if (text === "{}") rmSync(file, { force: true });
    else writeFileAtomically(file, text, { flush: false });
  } catch {
    // An empty file takes no room.
    if (activity.failed) readOr(undefined, () => writeFileSync(file, ""));
  }
}

export function renewAnnouncement(home: Home, activity: Activity): void {
  try {
    utimesSync(path.join(folderOf(home), String(process.pid)), new Date(), new Date());
  } catch {
    announce(home, activity);
  }
}

/** The announcements of the processes that are alive. */
export function activities(home: Home): (Activity & { pid: number })[] {
  const folder = folderOf(home);
  return readOr([], () => readdirSync(folder))
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) =>
      readOr([], () => {
        const file = path.join(folder, name);
        const pid = Number(name);
        if (!isAlive(pid)) {
          rmSync(file);
          return [];
        }
        const activity: Activity = JSON.parse(readFileSync(file, "utf8") || DISK_FULL);
        return activity.following && Date.now() - statSync(file).mtimeMs > SILENCE_MS ? [] : [{ ...activity, pid }];
      }),
    );
}

/** Announcements come and go while they are read. */
function readOr<Value>(absent: Value, read: () => Value): Value {
  try {
    return read();
  } catch {
    return absent;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === "EPERM";
  }
}
