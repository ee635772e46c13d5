import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
}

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

/** The announcements of the processes that are alive. */
export function activities(home: Home): Activity[] {
  const folder = folderOf(home);
  return readOr([], () => readdirSync(folder))
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) =>
      readOr([], (): Activity[] => {
        if (isAlive(Number(name))) return [JSON.parse(readFileSync(path.join(folder, name), "utf8") || DISK_FULL)];
        rmSync(path.join(folder, name));
        return [];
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
