import type { Progress } from "../../base/progress.ts";
import type { Database } from "../../base/sqlite.ts";
import { IN_LIST } from "../../base/sqlite.ts";
import { pathRange, repoNameOf } from "../../graph/model.ts";
import { GRAPH_INDEXES, SYMBOL_INDEX } from "../../graph/schema.ts";
import { hasTables, resetTables } from "./index-file.ts";
import type { Scan } from "./scan.ts";

export interface Publication {
  scans: readonly Scan[];
  /** The names of the roots that are no longer in the settings. */
  dropped: readonly string[];
  rebuild: boolean;
}

/** Brings the index in line with the scans, in one transaction. Returns the paths whose content changed. */
export async function publish(db: Database, publication: Publication, progress: Progress): Promise<string[]> {
  db.exec("BEGIN IMMEDIATE");
  try {
    const changed = await writeScans(db, publication, progress);
    db.exec("COMMIT");
    return changed;
  } finally {
    db.rollBack();
  }
}

/** The same, inside the caller's transaction. */
export async function writeScans(db: Database, publication: Publication, progress: Progress): Promise<string[]> {
  const { scans, dropped, rebuild } = publication;
  const isFirst = rebuild || !hasTables(db);
  if (isFirst) resetTables(db);
  const generation = (db.column<number>("SELECT generation FROM state")[0] ?? 0) + 1;
  const repoIds = new Map(scans.map((scan) => [scan.root.name, saveRoot(db, scan)]));

  const hasWork = dropped.length > 0 || scans.some((scan) => scan.suspects.length + scan.removed.length > 0);
  const { changed, affected } = hasWork
    ? await writeFiles(db, publication, { generation, isFirst, repoIds }, progress)
    : { changed: [], affected: [] };
  db.run(`DELETE FROM repos WHERE name ${IN_LIST}`, JSON.stringify(dropped));

  const touched = new Set([...changed, ...affected].map(repoNameOf));
  for (const scan of scans) if (saveCommit(db, scan)) touched.add(scan.root.name);
  if (touched.size > 0 || dropped.length > 0) {
    db.run(`UPDATE repos SET generation = ? WHERE name ${IN_LIST}`, generation, JSON.stringify([...touched]));
    db.run("UPDATE state SET generation = ?", generation);
  }
  if (isFirst) db.exec(GRAPH_INDEXES);
  return changed;
}

async function writeFiles(
  db: Database,
  { scans, dropped }: Publication,
  { generation, isFirst, repoIds }: { generation: number; isFirst: boolean; repoIds: ReadonlyMap<string, number> },
  progress: Progress,
): Promise<{ changed: string[]; affected: string[] }> {
  const suspects = scans.flatMap((scan) => scan.suspects);
  // Loaded here, since an index that is up to date needs none of them. The threads start first, and load meanwhile.
  const { Analysers } = await import("./analysers.ts");
  const analysers = new Analysers(suspects.reduce((sum, { skip, bytes }) => sum + (skip ? 0 : bytes), 0));
  try {
    const [{ FactsStore }, { FileWriter }, { readFiles }, { linkFiles }] = await Promise.all([
      import("./facts-store.ts"),
      import("./file-writer.ts"),
      import("./read-files.ts"),
      import("./link-files.ts"),
    ]);
    const facts = new FactsStore(db, analysers.threads.length > 0);
    const writer = new FileWriter(db, facts, generation, isFirst);
    const filesOf = (name: string) =>
      ["files", "skipped_files"].flatMap((table) =>
        db.column<string>(`SELECT path FROM ${table} WHERE path > ? AND path < ?`, ...pathRange(name)),
      );
    for (const file of [...dropped.flatMap(filesOf), ...scans.flatMap((scan) => scan.removed)]) writer.remove(file);
    await readFiles(suspects, { writer, facts, repoIds, analysers }, progress);
    writer.finish();
    db.exec(SYMBOL_INDEX);
    const linked = await linkFiles(db, { writer, facts, generation, threads: analysers.threads }, progress);
    facts.dropOldFacts();
    return { changed: writer.changed, affected: [...linked, ...writer.skipChanged] };
  } finally {
    await analysers.close();
  }
}

function saveRoot(db: Database, { root: { name, root, kind }, problem }: Scan): number {
  db.run(
    `INSERT INTO repos (name, root, kind, checked_at, problem) VALUES (?1, ?2, ?3, ?4, ?5)
     ON CONFLICT DO UPDATE SET root = ?2, kind = ?3, checked_at = ?4, problem = ?5`,
    ...[name, root, kind, Date.now(), problem ?? null],
  );
  return db.column<number>("SELECT id FROM repos WHERE name = ?", name)[0] ?? 0;
}

/** Records the commit and which files differ from it. Returns whether that is news. */
function saveCommit(db: Database, { root: { name }, head, dirty, only }: Scan): boolean {
  const repo = db.get<{ id: number; head: string | null; dirty: string }>(
    "SELECT id, head, dirty_paths AS dirty FROM repos WHERE name = ?",
    name,
  );
  if (!repo) return false;
  const wasLookedAt = (file: string) => only?.some((place) => `${file}/`.startsWith(`${place}/`)) ?? true;
  const unseen = (JSON.parse(repo.dirty) as string[]).filter((file) => !wasLookedAt(file));
  const names = [...new Set([...unseen, ...dirty])].sort();
  const paths = JSON.stringify(names.map((file) => `${name}/${file}`));
  db.run(`UPDATE files SET dirty = 0 WHERE dirty AND repo_id = ? AND path NOT ${IN_LIST}`, repo.id, paths);
  db.run(`UPDATE files SET dirty = 1 WHERE NOT dirty AND path ${IN_LIST}`, paths);
  db.run("UPDATE repos SET head = ?, dirty_paths = ? WHERE id = ?", head, JSON.stringify(names), repo.id);
  return repo.head !== head || repo.dirty !== JSON.stringify(names);
}
