import { messageOf } from "../../base/errors.ts";
import type { Progress } from "../../base/progress.ts";
import type { Database, SqlValue } from "../../base/sqlite.ts";
import { type FileRole, nodeId, repoNameOf } from "../../graph/model.ts";
import { createWiredLinker, type WiredLinker, type WiredLinks } from "../../wiring/link.ts";
import type { FactsStore } from "./facts-store.ts";
import { clearLinks, type FileWriter } from "./file-writer.ts";
import { type LinkedFindings, linkServices } from "./link-services.ts";
import { thingRows } from "./thing-rows.ts";

const ROWS_PER_FLUSH = 4096;
const LINK_FAILURE = "could not be linked";

interface FileRow {
  id: number;
  role: FileRole;
}

/** Links the files that were written, and those whose lookups would now answer differently. Returns their paths. */
export function linkFiles(
  db: Database,
  { writer, facts, generation }: { writer: FileWriter; facts: FactsStore; generation: number },
  progress: Progress,
): string[] {
  const paths = [...new Set([...writer.written, ...dependents(db, writer.changedKeys)])].sort();
  const rows = new Map<string, FileRow | undefined>();
  const rowOf = (path: string) => {
    if (!rows.has(path)) rows.set(path, db.get<FileRow>("SELECT id, role FROM files WHERE path = ?", path));
    return rows.get(path);
  };
  const edges: SqlValue[][] = [];
  const unresolved: SqlValue[][] = [];
  const flush = () => {
    // Of an edge that is found twice on a line, the certain one stays.
    db.insertRows(
      "INSERT OR IGNORE INTO edges",
      edges.splice(0).sort((a, b) => Number(a[4]) - Number(b[4])),
    );
    db.insertRows("INSERT OR IGNORE INTO unresolved", unresolved.splice(0));
  };

  const services = new Map<string, LinkedFindings>();
  let linker = createWiredLinker(facts);
  for (const [index, path] of paths.entries()) {
    progress("linking", index, paths.length);
    if (facts.isFull) {
      facts.forget();
      linker = createWiredLinker(facts);
    }
    const { id, role } = rowOf(path) as FileRow;
    if (!writer.written.has(path)) {
      clearLinks(db, id);
      db.run("DELETE FROM symbols WHERE id > ? AND id < ? AND NOT parent", nodeId(id), nodeId(id + 1));
      db.run(
        "UPDATE files SET generation = ?, problem = ? WHERE id = ?",
        generation,
        facts.facts(path)?.problem ?? null,
        id,
      );
    }
    const links = linkOne(db, linker, { id, role }, path);
    for (const { kind, from, line, toPath, toKey, possible } of links.edges) {
      const target = rowOf(toPath);
      if (target) edges.push([nodeId(id, from), nodeId(target.id, toKey), kind, line, possible ? 1 : 0]);
    }
    const used = new Set([...new Set(links.edges.map(({ toPath }) => toPath))].map(repoNameOf));
    for (const repo of used) if (repo !== repoNameOf(path)) db.run("INSERT INTO repo_uses VALUES (?, ?)", id, repo);
    if (links.settled?.size)
      db.run("INSERT INTO settled VALUES (?, ?)", id, JSON.stringify(Object.fromEntries(links.settled)));
    const named = links.findings.filter((finding) => finding.kind === "named");
    if (named.length > 0) {
      const things = thingRows({ id, path, idOf: (other) => rowOf(other)?.id }, named);
      db.insertRows("INSERT OR IGNORE INTO symbols", things.symbols);
      for (const edge of things.edges) edges.push(edge);
    }
    for (const { handler, how } of links.findings.filter((finding) => finding.kind === "entry")) {
      const holder = rowOf(handler.path);
      if (holder)
        db.run("INSERT OR IGNORE INTO framework_calls VALUES (?, ?, ?)", nodeId(holder.id, handler.key), how, id);
    }
    const findings = links.findings.filter(({ kind }) => kind !== "named" && kind !== "entry");
    if (findings.length > 0) services.set(path, { role, findings });
    // A name alone, in code that the project did not write, says too little to be shown.
    if (role !== "vendored" && role !== "generated") {
      for (const { from, name, line, member } of links.unresolved) {
        unresolved.push([nodeId(id, from), name, line, Number(member)]);
      }
    }
    db.run(
      "UPDATE linked_files SET lookups = ? WHERE file_id = ?",
      Buffer.from(new Uint32Array(links.lookups).buffer),
      id,
    );
    if (edges.length + unresolved.length > ROWS_PER_FLUSH) flush();
  }
  flush();
  return [...paths, ...linkServices(db, [...writer.changed, ...paths], services, generation)];
}

function linkOne(db: Database, linker: WiredLinker, { id, role }: FileRow, path: string): WiredLinks {
  try {
    return linker.link(path, role);
  } catch (error) {
    if (String(error).startsWith("SqliteError")) throw error;
    db.run("UPDATE files SET problem = ? WHERE id = ?", `${LINK_FAILURE}: ${messageOf(error)}`, id);
    return { edges: [], unresolved: [], findings: [], lookups: [] };
  }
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
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] as number) < key) low = middle + 1;
      else high = middle;
    }
    if (sorted[low] === key) return true;
  }
  return false;
}
