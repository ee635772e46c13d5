import { type Database, IN_LIST } from "../../base/sqlite.ts";
import type { FileFacts, Workspace } from "../../languages/facts.ts";
import { listings } from "../../wiring/conventions.ts";

/** Parsed facts take several times their JSON's size, so only this much JSON is kept parsed. */
const MAX_PARSED_CHARS = 40_000_000;
/** The facts of a file that has changed are kept this long, for a switch back to its branch. */
const KEEP_RELEASED_MS = 7 * 24 * 3600_000;
const RELEASED_PER_FILE = 2;
const MAX_RELEASED_BYTES = 32_000_000;

/** The facts of every parsed file, stored by name and content, as the linker's view of the workspace. */
export class FactsStore implements Workspace {
  #parsed = new Map<string, FileFacts | undefined>();
  #listed = new Map<string, string[]>();
  #parsedChars = 0;

  constructor(private readonly db: Database) {}

  get isFull(): boolean {
    return this.#parsedChars > MAX_PARSED_CHARS;
  }

  forget(): void {
    this.#parsed = new Map();
    this.#listed = new Map();
    this.#parsedChars = 0;
  }

  facts(path: string): FileFacts | undefined {
    if (this.#parsed.has(path)) return this.#parsed.get(path);
    const [json] = this.db.column<string>(
      "SELECT json FROM files JOIN linked_files ON file_id = id JOIN facts ON key = facts_key WHERE path = ?",
      path,
    );
    return this.#keep(path, json);
  }

  listed(key: string): readonly string[] {
    const paths =
      this.#listed.get(key) ?? this.db.column<string>("SELECT path FROM listings WHERE key = ?", key).sort();
    this.#listed.set(key, paths);
    return paths;
  }

  defining(name: string): readonly string[] {
    const query =
      "SELECT DISTINCT path FROM symbols JOIN files ON files.id = symbols.id >> 32 WHERE name = ?1 COLLATE NOCASE AND name = ?1";
    const key = `defining ${name}`;
    const paths = this.#listed.get(key) ?? this.db.column<string>(query, name).sort();
    this.#listed.set(key, paths);
    return paths;
  }

  stored(key: string): string | undefined {
    return this.db.column<string>("SELECT json FROM facts WHERE key = ?", key)[0];
  }

  add(fileId: number, path: string, key: string, json: string): FileFacts {
    if (this.isFull) this.forget();
    const facts = this.#keep(path, json) as FileFacts;
    const isNew = this.db.run("INSERT OR IGNORE INTO facts VALUES (?, ?)", key, json).changes > 0;
    if (!isNew) this.db.run("DELETE FROM released_facts WHERE key = ?", key);
    this.db.run("INSERT INTO linked_files VALUES (?, ?, NULL)", fileId, key);
    this.db.insertRows(
      "INSERT OR IGNORE INTO listings",
      listings(path, facts).map((listing) => [listing, path]),
    );
    return facts;
  }

  /** Returns the facts that the file had. */
  remove(fileId: number, path: string): FileFacts | undefined {
    if (this.isFull) this.forget();
    const facts = this.facts(path);
    if (!facts) return undefined;
    for (const key of listings(path, facts)) this.db.run("DELETE FROM listings WHERE key = ? AND path = ?", key, path);
    const [key = ""] = this.db.column<string>("SELECT facts_key FROM linked_files WHERE file_id = ?", fileId);
    this.db.run("DELETE FROM linked_files WHERE file_id = ?", fileId);
    this.db.run(
      `REPLACE INTO released_facts SELECT key, ?2, octet_length(json), ?3 FROM facts
       WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM linked_files WHERE facts_key = ?1)`,
      ...[key, path, Date.now()],
    );
    this.#parsed.delete(path);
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

  #keep(path: string, json: string | undefined): FileFacts | undefined {
    const facts: FileFacts | undefined = json && JSON.parse(json);
    this.#parsed.set(path, facts);
    this.#parsedChars += json?.length ?? 0;
    return facts;
  }
}
