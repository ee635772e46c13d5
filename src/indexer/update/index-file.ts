import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { writeFileAtomically } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { Database, isCorruption, useWriteAheadLog } from "../../base/sqlite.ts";
import { GRAPH_SCHEMA } from "../../graph/schema.ts";
import { SEARCH_SCHEMA } from "../../search/schema.ts";
import { WIKI_SCHEMA } from "../../wiki/schema.ts";

/** What the indexer keeps for its own next run. */
const INDEXER_SCHEMA = `
  CREATE TABLE facts (key TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
  CREATE TABLE released_facts (key TEXT PRIMARY KEY, path TEXT NOT NULL, bytes INTEGER NOT NULL, at INTEGER NOT NULL);
  CREATE TABLE linked_files (file_id INTEGER PRIMARY KEY, facts_key TEXT NOT NULL, lookups BLOB);
  CREATE INDEX linked_files_by_facts ON linked_files (facts_key);
  CREATE TABLE idle_wiki (id INTEGER PRIMARY KEY, mark TEXT);
  CREATE TABLE listings (key TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (key, path)) WITHOUT ROWID;
  CREATE TABLE service_files (
    path TEXT PRIMARY KEY, role TEXT NOT NULL, serves TEXT NOT NULL, asks TEXT NOT NULL, places TEXT NOT NULL,
    joined TEXT NOT NULL
  );
`;

/** Every layer's tables. One database holds them, so that one transaction publishes an update. */
const SCHEMAS: readonly string[] = [
  GRAPH_SCHEMA,
  SEARCH_SCHEMA,

  // The wiki
  WIKI_SCHEMA,

  INDEXER_SCHEMA,
];

export function indexFile(home: Home): string {
  return path.join(home.cacheDir, "index.db");
}

export function hasTables(db: Database): boolean {
  return db.get("SELECT 1 FROM sqlite_schema WHERE name = 'state'") !== undefined;
}

/** Drops whatever the database holds, and makes the empty tables. */
export function resetTables(db: Database): void {
  const tables = db.column<string>("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'");
  for (const table of tables) db.exec(`DROP TABLE "${table}"`);
  db.exec(SCHEMAS.join(";"));
  db.run("INSERT INTO state VALUES (?, 0)", randomUUID());
}

/** Only for the holder of the index's lock. */
export function openForWriting(home: Home): Database {
  const db = new Database(indexFile(home));
  try {
    db.exec("PRAGMA page_size = 16384");
    useWriteAheadLog(db);
    // The index can be made again, so a power cut may cost its last update.
    db.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 4000000");
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function isDamage(error: unknown): boolean {
  return isCorruption(error) || /no such (table|column)/.test(String(error));
}

/** Asks the next update to make the index anew: it may not read the damaged page itself. */
export function markDamaged(home: Home): void {
  writeFileAtomically(`${indexFile(home)}-damaged`, "", { flush: false });
}

export function isMarkedDamaged(home: Home): boolean {
  return existsSync(`${indexFile(home)}-damaged`);
}

export function discardIndex(home: Home): void {
  for (const ending of ["", "-wal", "-shm", "-damaged"]) rmSync(indexFile(home) + ending, { force: true });
}
