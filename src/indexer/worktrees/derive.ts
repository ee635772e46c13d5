import { randomUUID } from "node:crypto";
import { cpSync, existsSync, rmSync } from "node:fs";
import type { Home } from "../../base/home.ts";
import { withLock } from "../../base/lock.ts";
import { noProgress } from "../../base/progress.ts";
import { loadSettings } from "../../base/settings/load.ts";
import type { Database } from "../../base/sqlite.ts";
import { Catalog } from "../../graph/catalog.ts";
import { Caveats } from "../../graph/caveats.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath } from "../../graph/source.ts";
import { EmbeddedGraph } from "../../graph/store.ts";
import { readVectorState } from "../../search/vectors/state.ts";
import { OWN_WIKI } from "../../wiki/locations.ts";
import { updateWiki } from "../../wiki/update.ts";
import { embedPassages } from "../update/after-publish.ts";
import { openForWriting } from "../update/index-file.ts";
import { OverlayFiles } from "../update/overlay-files.ts";
import { writeScans } from "../update/publish.ts";
import type { Root } from "../update/roots.ts";
import { type Scan, scanRoot } from "../update/scan.ts";
import { recordRowChanges } from "./row-changes.ts";
import { type Survey, versionOfIndex } from "./worktree.ts";

/** Updates the index as if the repository had moved to the worktree, saves what that changed, and takes it back. */
export function deriveOverlay(home: Home, tree: Survey, signal?: AbortSignal): Promise<number> {
  const work = async () => {
    const db = openForWriting(home);
    try {
      db.exec("PRAGMA cache_spill = OFF; BEGIN IMMEDIATE");
      return await derive(home, db, tree);
    } finally {
      db.rollBack();
      db.close();
    }
  };
  return withLock(home, "index", work, undefined, signal);
}

/** Returns how many files it read or dropped. */
async function derive(home: Home, db: Database, { top, roots, listings, fingerprint }: Survey): Promise<number> {
  const files = new OverlayFiles(home, top);
  const base = versionOfIndex(db);
  const earlier = files.load();
  if (earlier?.base === base && earlier.fingerprint === fingerprint) return 0;
  files.withdraw();
  const [lastFacts = 0] = db.column<number>("SELECT coalesce(max(rowid), 0) FROM facts");
  const changes = recordRowChanges(db);
  if (earlier?.base === base) db.exec(earlier.statements.join(";"));
  else rmSync(files.wikiFolder, { recursive: true, force: true });

  const settings = loadSettings(home);
  const context = { home, settings, db, indexed: [] };
  const write = (scans: Scan[]) => writeScans(db, { scans, dropped: [], rebuild: false }, noProgress);
  const reading = (): Reading => ({
    home,
    settings,
    catalog: new Catalog(db),
    graph: new EmbeddedGraph(db),
    caveats: new Caveats(),
  });
  const scans = await Promise.all(roots.map((root, at) => scanRoot(context, root, { listing: listings[at] })));
  const { generation } = new Catalog(db);
  const changed = await write(scans);
  // Whatever is kept in memory between calls goes by the identity, and must not pass from one tree to another.
  db.run("UPDATE state SET identity = ?", randomUUID());
  if (new Catalog(db).generation !== generation) {
    const wiki: Root = { name: OWN_WIKI, kind: "wiki", root: files.wikiFolder };
    copyPages(new Catalog(db), wiki.root);
    await updateWiki(reading(), noProgress, wiki.root);
    await write([await scanRoot(context, wiki)]);
    // Neo4j and Qdrant hold the repository itself, and vectors that it lacks as well are not this tree's to make.
    const vectors = readVectorState(db);
    const hasVectors = settings.vectors.backend === "embedded" && vectors?.store === "embedded" && vectors.segment > 0;
    if (hasVectors) await embedPassages(reading(), noProgress);
  }

  // Every call would pay for the earlier versions of this tree's files.
  db.run("DELETE FROM facts WHERE rowid > ? AND key IN (SELECT key FROM released_facts)", lastFacts);
  files.save({ base, fingerprint, statements: changes() });
  return changed.length;
}

function copyPages(catalog: Catalog, folder: string): void {
  const wiki = catalog.repoOf(OWN_WIKI);
  if (!wiki || wiki.root === folder) return;
  for (const page of catalog.filesUnder(OWN_WIKI)) {
    const from = diskPath(wiki, page.path);
    if (existsSync(from)) cpSync(from, diskPath({ name: OWN_WIKI, root: folder }, page.path));
  }
}
