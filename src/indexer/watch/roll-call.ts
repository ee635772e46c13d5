// How one process learns that another, which follows the working tree, is awake and has missed nothing:
// it leaves an empty file, and the follower takes it away.
import { randomUUID } from "node:crypto";
import { existsSync, type FSWatcher, mkdirSync, readdirSync, rmSync, watch, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "../../base/home.ts";

const PATIENCE_MS = 100;

/** Outside cache/, which a user may delete while it is watched. */
function folderOf(home: Home): string {
  return path.join(home.stateDir, "locks", "roll-call");
}

export async function callRoll(home: Home): Promise<boolean> {
  const file = path.join(folderOf(home), randomUUID());
  try {
    writeFileSync(file, "");
  } catch {
    return false;
  }
  const until = Date.now() + PATIENCE_MS;
  do {
    await sleep(1);
    if (!existsSync(file)) return true;
  } while (Date.now() < until);
  rmSync(file, { force: true });
  return false;
}

export function answerRollCalls(home: Home, isInStep: () => boolean): FSWatcher {
  const folder = folderOf(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return watch(folder, () => {
    const asked = existsSync(folder) ? readdirSync(folder) : [];
    if (asked.length > 0 && isInStep()) for (const name of asked) rmSync(path.join(folder, name), { force: true });
  });
}
