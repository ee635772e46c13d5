import path from "node:path";
import type { Database } from "../../base/sqlite.ts";
import { nodeId } from "../../graph/model.ts";
import type { FileFacts } from "../../languages/facts.ts";
import { languageOf } from "../../languages/index.ts";
import { SearchWriter } from "../../search/writer.ts";
import { changedKeys } from "../../wiring/conventions.ts";
import { textReadersOf } from "../../wiring/read.ts";
import type { Analysis, ReadFacts } from "./analyse.ts";
import type { FactsStore } from "./facts-store.ts";
import type { Suspect } from "./scan.ts";

export interface StoredFile {
  id: number;
  hash: string;
}

export function factsKey(file: string, hash: string): string {
  return `${hash}/${textReadersOf(file).length > 0 ? file : path.posix.basename(file)}`;
}

/** Writes files, their symbols and their passages inside an update's transaction, and notes what must be linked. */
export class FileWriter {
  /** The paths of the parsed files that were written. */
  readonly written = new Set<string>();
  /** The lookups that would now answer differently. */
  readonly changedKeys = new Set<number>();
  /** The paths whose content was added, changed or removed. */
  readonly changed: string[] = [];
  /** The paths that have begun or ceased to be skipped. */
  readonly skipChanged = new Set<string>();
  readonly #search: SearchWriter;

  constructor(
    private readonly db: Database,
    private readonly facts: FactsStore,
    private readonly generation: number,
    /** Whether the index was empty, so that there is nothing to compare with. */
    private readonly isFirst: boolean,
  ) {
    this.#search = new SearchWriter(db);
  }

  stored(file: string): StoredFile | undefined {
    return this.isFirst ? undefined : this.db.get<StoredFile>("SELECT id, hash FROM files WHERE path = ?", file);
  }

  restamp({ id }: StoredFile, stamp: string): void {
    this.db.run("UPDATE files SET stamp = ? WHERE id = ?", stamp, id);
  }

  skip({ path: file, stamp }: Suspect, reason: string): void {
    this.remove(file);
    this.db.run("INSERT INTO skipped_files VALUES (?, ?, ?)", file, stamp, reason);
    // One that was skipped before as well is no news.
    if (!this.skipChanged.delete(file)) this.skipChanged.add(file);
  }

  remove(file: string): void {
    if (this.isFirst) return;
    const stored = this.stored(file);
    this.#noteChange(file, this.#clear(file, stored), undefined);
    if (stored) this.changed.push(file);
  }

  write({ path: file, stamp }: Suspect, repoId: number, hash: string, analysis: Analysis): void {
    const stored = this.stored(file);
    const before = this.isFirst ? undefined : this.#clear(file, stored);
    const { name: stem, base } = path.posix.parse(file);
    const { lastId: id } = this.db.run(
      `INSERT INTO files (id, repo_id, path, stem, hash, blob, stamp, lines, language, source, role, garbled, masked,
         generation)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[stored?.id ?? null, repoId, file, stem, hash, analysis.blob, stamp, analysis.lines, languageOf(base) ?? null],
      ...[analysis.source, analysis.role, Number(analysis.isGarbled), Number(analysis.isMasked), this.generation],
    );
    this.#search.add(id, analysis.prepared);
    this.db.insertRows(
      "INSERT OR IGNORE INTO written_paths",
      analysis.writtenPaths.map(({ line, written }) => [id, line, written, path.posix.basename(written)]),
    );
    this.changed.push(file);
    const { facts } = analysis;
    if (facts) {
      this.facts.add(id, file, factsKey(file, hash), facts);
      this.#writeFacts(id, facts);
      this.written.add(file);
    }
    if (!this.isFirst) this.#noteChange(file, before, facts && JSON.parse(facts.json));
  }

  finish(): void {
    this.#search.finish();
  }

  #writeFacts(id: number, { dialect, definitions, doc, package: manifest }: ReadFacts): void {
    if (dialect) this.db.run("UPDATE files SET language = ? WHERE id = ?", dialect, id);
    if (doc) this.db.run("UPDATE files SET doc = ? WHERE id = ?", doc, id);
    if (manifest) {
      const { name, description = null, entryPoints } = manifest;
      this.db.run("INSERT INTO packages VALUES (?, ?, ?, ?)", id, name, description, JSON.stringify(entryPoints));
    }
    this.db.insertRows(
      "INSERT OR IGNORE INTO symbols",
      definitions.map((symbol) => [
        nodeId(id, symbol.key),
        nodeId(id, symbol.parent),
        symbol.name,
        symbol.qualifiedName,
        symbol.kind,
        symbol.line,
        symbol.firstLine,
        symbol.lastLine,
        symbol.signature,
        symbol.doc ?? null,
        Number(symbol.exported),
      ]),
    );
  }

  /** Deletes all that the index holds of a file, and returns the facts that it had. */
  #clear(file: string, stored: StoredFile | undefined): FileFacts | undefined {
    if (this.db.run("DELETE FROM skipped_files WHERE path = ?", file).changes > 0) this.skipChanged.add(file);
    if (!stored) return undefined;
    const before = this.facts.remove(stored.id, file);
    this.#search.remove(stored.id);
    clearLinks(this.db, stored.id);
    this.db.run("DELETE FROM symbols WHERE id >= ? AND id < ?", ...nodeRange(stored.id));
    this.db.run("DELETE FROM written_paths WHERE file_id = ?", stored.id);
    this.db.run("DELETE FROM packages WHERE file_id = ?", stored.id);
    this.db.run("DELETE FROM files WHERE id = ?", stored.id);
    return before;
  }

  #noteChange(file: string, before: FileFacts | undefined, after: FileFacts | undefined): void {
    if (!(before || after)) return;
    for (const key of changedKeys(file, before, after)) this.changedKeys.add(key);
  }
}

export function clearLinks(db: Database, fileId: number): void {
  db.run("DELETE FROM edges WHERE source >= ? AND source < ?", ...nodeRange(fileId));
  db.run("DELETE FROM unresolved WHERE source >= ? AND source < ?", ...nodeRange(fileId));
  db.run("DELETE FROM settled WHERE file_id = ?", fileId);
  db.run("DELETE FROM framework_calls WHERE file_id = ?", fileId);
  db.run("DELETE FROM repo_uses WHERE file_id = ?", fileId);
}

function nodeRange(fileId: number): [number, number] {
  return [nodeId(fileId), nodeId(fileId + 1)];
}
