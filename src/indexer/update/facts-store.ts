import { type Database, IN_LIST } from "../../base/sqlite.ts";
import type { FileFacts } from "../../languages/facts.ts";
import { listings } from "../../wiring/conventions.ts";
import type { FactsSource } from "./parsed-facts.ts";

/** The facts of a file that has changed are kept this long, for a switch back to its branch. */
const KEEP_RELEASED_MS = 7 * 24 * 3600_000;
const RELEASED_PER_FILE = 2;
const MAX_RELEASED_BYTES = 32_000_000;

/** The facts of every parsed file, stored by name and content. */
export class FactsStore implements FactsSource {
  /** The JSON of the files that were added, where other threads can read it. */
  readonly shared = new Map<string, SharedArrayBuffer>();

  constructor(
    private readonly db: Database,
    private readonly hasThreads = false,
  ) {}

  json(path: string): string | undefined {
    const query =
      "SELECT json FROM files JOIN linked_files ON file_id = id JOIN facts ON key = facts_key WHERE path = ?";
    return this.db.column<string>(query, path)[0];
  }

  listed(key: string): string[] {
    return this.db.values<string>("path", "listings WHERE key = ?", key).sort();
  }

  defining(name: string): string[] {
    const from = "symbols JOIN files ON files.id = symbols.id >> 32 WHERE name = ?1 COLLATE NOCASE AND name = ?1";
    return this.db.values<string>("DISTINCT path", from, name).sort();
  }

  stored(key: string): string | undefined {
    return this.db.column<string>("SELECT json FROM facts WHERE key = ?", key)[0];
  }

  add(fileId: number, path: string, key: string, { json, listings }: { json: string; listings: string[] }): void {
    if (this.hasThreads) {
      const bytes = new SharedArrayBuffer(Buffer.byteLength(json));
      Buffer.from(bytes).write(json);
      this.shared.set(path, bytes);
    }
    const isNew = this.db.run("INSERT OR IGNORE INTO facts VALUES (?, ?)", key, json).changes > 0;
    if (!isNew) this.db.run("DELETE FROM released_facts WHERE key = ?", key);
    this.db.run("INSERT INTO linked_files VALUES (?, ?, NULL)", fileId, key);
    this.db.insertRows(
      "INSERT OR IGNORE INTO listings",
      listings.map((listing) => [listing, path]),
    );
  }

  /** Returns the facts that the file had. */
  remove(fileId: number, path: string): FileFacts | undefined {
    const json = this.json(path);
    if (!json) return undefined;
    const facts: FileFacts = JSON.parse(json);
    for (const key of listings(path, facts)) this.db.run("DELETE FROM listings WHERE key = ? AND path = ?", key, path);
    const [key = ""] = this.db.column<string>("SELECT facts_key FROM linked_files WHERE file_id = ?", fileId);
    this.db.run("DELETE FROM linked_files WHERE file_id = ?", fileId);
    this.db.run(
      `REPLACE INTO released_facts SELECT key, ?2, octet_length(json), ?3 FROM facts
       WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM linked_files WHERE facts_key = ?1)`,
      ...[key, path, Date.now()],
    );
    return facts;
  }

  dropOldFacts(): void {
    const keys = this.db.column<string>(
      `DELETE FROM released_facts WHERE key IN (
         SELECT key FROM (
           SELECT key, at, row_number() OVER (PARTITION BY path ORDER BY rowid DESC) AS version,
             sum(bytes) OVER (ORDER BY rowid DESC) AS total FROM released_facts)
         WHERE at < ? OR version > ${RELEASED_PER_FILE} OR total > ${MAX_RELEASED_BYTES})
       RETURNING key`,
      Date.now() - KEEP_RELEASED_MS,
    );
    this.db.run(`DELETE FROM facts WHERE key ${IN_LIST}`, JSON.stringify(keys));
  }
}
