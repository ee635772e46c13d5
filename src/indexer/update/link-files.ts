import type { Progress } from "../../base/progress.ts";
import { type Database, IN_LIST } from "../../base/sqlite.ts";
import { type FileRole, nodeId } from "../../graph/model.ts";
import type { FactsStore } from "./facts-store.ts";
import { clearLinks, type FileWriter } from "./file-writer.ts";
import { linkApart } from "./link-apart.ts";
import type { FileToLink, LinkedRows } from "./link-rows.ts";
import { type LinkedFindings, linkServices } from "./link-services.ts";
import type { Thread } from "./thread.ts";

const FILES_PER_BATCH = 8;
/** Each holds the facts that it has parsed, and most need the same ones. */
const MOST_LINKING_THREADS = 4;

interface Linking {
  writer: FileWriter;
  facts: FactsStore;
  generation: number;
  threads: readonly Thread[];
}

/** Links the files that were written, and those whose lookups would now answer differently. Returns their paths. */
export async function linkFiles(db: Database, linking: Linking, progress: Progress): Promise<string[]> {
  const { writer, facts, generation } = linking;
  const threads = linking.threads.slice(0, MOST_LINKING_THREADS);
  const paths = [...new Set([...writer.written, ...dependents(db, writer.changedKeys)])];
  const files = db
    .tuples<[number, string, FileRole]>("id, path, role", `files WHERE path ${IN_LIST}`, JSON.stringify(paths))
    .map(([id, path, role]): FileToLink => ({ id, path, role }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  for (const { id } of files.filter(({ path }) => !writer.written.has(path))) {
    clearLinks(db, id);
    db.run("DELETE FROM symbols WHERE id > ? AND id < ? AND NOT parent", nodeId(id), nodeId(id + 1));
    db.run("UPDATE files SET generation = ?, problem = NULL WHERE id = ?", generation, id);
  }

  const services = new Map<string, LinkedFindings>();
  let done = 0;
  const write = ({ tables, files: linked }: LinkedRows) => {
    for (const [table, rows] of Object.entries(tables)) db.insertRows(`INSERT OR IGNORE INTO ${table}`, rows);
    for (const { id, path, role, problem, lookups, findings } of linked) {
      if (problem) db.run("UPDATE files SET problem = ? WHERE id = ?", problem, id);
      db.run("UPDATE linked_files SET lookups = ? WHERE file_id = ?", Buffer.from(lookups.buffer), id);
      if (findings.length > 0) services.set(path, { role, findings });
    }
    done += linked.length;
    progress("linking", done, files.length);
  };

  let batches: (readonly FileToLink[])[] = [];
  for (let at = 0; at < files.length; at += FILES_PER_BATCH) batches.push(files.slice(at, at + FILES_PER_BATCH));
  if (threads.length > 0) {
    const ids = new Map(db.tuples<[string, number]>("path, id", "files"));
    const [listings = "[]"] = db.column<string>("SELECT json_group_array(json_array(key, path)) FROM listings");
    batches = await linkApart(threads, batches, { source: facts, known: { ids, json: facts.shared, listings }, write });
  }
  if (batches.length > 0) {
    const { RowLinker } = await import("./link-rows.ts");
    const linker = new RowLinker(facts, idsIn(db));
    for (const batch of batches) write(linker.link(batch));
  }
  return [...paths, ...linkServices(db, [...writer.changed, ...paths], services, generation)];
}

function idsIn(db: Database): (path: string) => number | undefined {
  const ids = new Map<string, number | undefined>();
  return (path) => {
    if (!ids.has(path)) ids.set(path, db.column<number>("SELECT id FROM files WHERE path = ?", path)[0]);
    return ids.get(path);
  };
}

function dependents(db: Database, changedKeys: ReadonlySet<number>): string[] {
  if (changedKeys.size === 0) return [];
  const ids = db
    .all<{ id: number; lookups: ArrayBuffer }>(
      "SELECT file_id AS id, lookups FROM linked_files WHERE length(lookups) > 0",
    )
    .filter(({ lookups }) => holdsAny(new Uint32Array(lookups), changedKeys))
    .map(({ id }) => id);
  return db.column<string>("SELECT path FROM files WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
}

function holdsAny(sorted: Uint32Array, keys: ReadonlySet<number>): boolean {
  if (keys.size * 8 > sorted.length) return sorted.some((key) => keys.has(key));
  for (const key of keys) {
    let low = 0;
    let high = sorted.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] as number) < key) low = middle + 1;
      else high = middle;
    }
    if (sorted[low] === key) return true;
  }
  return false;
}
