// A linked worktree is answered from the repository's index, with an overlay on top.
//
// The overlay is the list of rows in which an index of the worktree would differ. derive.ts gets it from an ordinary
// update, in a transaction that is rolled back. A call puts those rows in, asks its questions, and rolls back too. So
// queries and writers know nothing of worktrees, nobody else ever sees the rows, and the disk holds only the difference.
//
// The price: SQLite has one writer, so calls in worktrees take turns with each other and with updates; and an overlay
// fits one version of the index, so it is derived anew after the repository itself, or any other, has changed.
import { setTimeout as sleep } from "node:timers/promises";
import { breathe } from "../../base/breathe.ts";
import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database } from "../../base/sqlite.ts";
import { Catalog } from "../../graph/catalog.ts";
import { OverlayFiles } from "../update/overlay-files.ts";
import { SharedLooks } from "../update/shared-looks.ts";
import { type Survey, survey, versionOfIndex, type Worktree } from "./worktree.ts";

/** No answer is to be had without the overlay, so a call waits far longer than for an update. */
export const OVERLAY_PATIENCE_MS = 20_000;

export interface Deriver {
  /** Starts what `derive` will need, while git looks at the files. */
  warmUp(): void;
  /** Returns whether it succeeded. */
  derive(tree: Survey): Promise<boolean>;
}

const surveys = new SharedLooks<Survey>();

/**
 * Begins a transaction in which the index is that of the worktree as it is now.
 * False, with no transaction, when no overlay could be derived or the wait was too long.
 */
export async function beginOverlay(
  { home, settings, db }: { home: Home; settings: Settings; db: Database },
  worktree: Worktree,
  deriver: Deriver,
): Promise<boolean> {
  const until = Date.now() + OVERLAY_PATIENCE_MS;
  const files = new OverlayFiles(home, worktree.top);
  if (!files.exists()) deriver.warmUp();
  const look = () => survey(worktree, settings, new Catalog(db).repoFolders);
  const tree = await surveys.take(home.root + worktree.top, look);
  // Changed pages stay in memory, and never reach the log.
  db.exec("PRAGMA cache_spill = OFF");
  for (;;) {
    if (db.tryToBegin()) {
      const overlay = files.load();
      if (overlay?.fingerprint === tree.fingerprint && overlay.base === versionOfIndex(db)) {
        for (const statement of overlay.statements) {
          await breathe();
          db.exec(statement);
        }
        return true;
      }
      db.rollBack();
      if (Date.now() > until || !(await deriver.derive(tree))) return false;
    } else if (Date.now() > until) return false;
    else await sleep(3);
  }
}
