// Between a server's start and the end of its first update, the index may lack what was edited while nothing ran.
import { lstatSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "../../base/home.ts";
import type { Database } from "../../base/sqlite.ts";
import type { Caveats } from "../../graph/caveats.ts";
import { selfAndAncestors } from "../../wiki/rows.ts";

/** A look at more files than this would be felt in the first answer. */
const MOST_FILES = 3000;
const LONGEST_WAIT_MS = 2500;

type Verdict = "unchanged" | "changed" | "unknown";

const starting = new Map<string, { verdict?: Verdict; waitUntil?: number }>();

/** Returns the function to call when the index has caught up. */
export function beginCatchUp(home: Home): () => void {
  starting.set(home.root, {});
  return () => starting.delete(home.root);
}

/** Holds a call back only when something is known to have changed. */
export async function waitForCatchUp(home: Home, db: Database): Promise<void> {
  const start = starting.get(home.root);
  if (!start) return;
  start.verdict ??= glanceAtFiles(db);
  start.waitUntil ??= start.verdict === "changed" ? Date.now() + LONGEST_WAIT_MS : 0;
  while (starting.has(home.root) && Date.now() < start.waitUntil) await sleep(5);
}

export function describeCatchUp(home: Home, caveats: Caveats): void {
  const verdict = starting.get(home.root)?.verdict;
  if (verdict === "changed") caveats.index = "building";
  if (verdict === "unknown") caveats.note("The server has just started; edits made before that show in a moment.");
}

/** A new or deleted file changes its folder, and a commit or a switch changes git's log. */
function glanceAtFiles(db: Database): Verdict {
  if (db.get("SELECT 1 FROM files LIMIT 1 OFFSET ?", MOST_FILES)) return "unknown";
  const repos = db.all<{ id: number; name: string; root: string; checked: number }>(
    "SELECT id, name, root, checked_at AS checked FROM repos",
  );
  const hasChanged = repos.some(({ id, name, root, checked }) => {
    const files = db.column<string>("SELECT path FROM files WHERE repo_id = ?", id);
    const paths = new Set([name, `${name}/.git/logs/HEAD`, ...files.flatMap(selfAndAncestors)]);
    return [...paths].some((file) => changedAt(root + file.slice(name.length)) > checked);
  });
  return hasChanged ? "changed" : "unchanged";
}

function changedAt(file: string): number {
  try {
    return Math.floor(lstatSync(file).ctimeMs);
  } catch {
    return 0;
  }
}
