import { Database, type SqlValue } from "../sqlite.ts";
import { definitionOf, keyOf, keysIn, readRows, type StoredRow, type Table, tablesOf, writeRows } from "./tables.ts";

const WRITES = /^\s*(INSERT|REPLACE|UPDATE|DELETE)\b/i;

/** A store as PostgreSQL has it at one revision: all its rows, or those that changed since an earlier one. */
export interface Snapshot {
  revision: number;
  version: number;
  isWhole: boolean;
  rows: StoredRow[];
}

/** What a transaction did to a store. After a migration there is a `definition`, and the rows are all there are. */
export interface Changes {
  rows: StoredRow[];
  definition?: { version: number; script: string };
}

/** What a mirror needs of the state that it is a part of. */
export interface Origin {
  transaction<Result>(work: () => Result): Result;
  inPassing(write: () => void): void;
  refresh(): void;
  load(mirror: Mirror): void;
}

/**
 * A copy in memory of one database of state/, so that a store has one implementation, in SQLite's dialect, and its
 * reads cost no round trip. Triggers note which rows a transaction touches, and the origin sends those to PostgreSQL.
 */
export class Mirror extends Database {
  /** Undefined while it has to be loaded. */
  revision: number | undefined;
  #tables: Table[] = [];
  #isWriting = false;
  #isMigrating = false;
  #foreignCommits = 0;

  constructor(
    readonly name: string,
    readonly migrations: readonly string[],
    private readonly origin: Origin,
  ) {
    super(":memory:");
    // Without recursive triggers, the row that a REPLACE removes would go unnoted.
    this.exec("PRAGMA temp_store = MEMORY; PRAGMA recursive_triggers = ON; PRAGMA foreign_keys = OFF");
    this.exec("CREATE TEMP TABLE touched (name TEXT, key TEXT)");
  }

  override all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    if (WRITES.test(sql)) return this.transaction(() => super.all<Row>(sql, ...values));
    if (this.revision === undefined && !this.#isWriting) this.origin.load(this);
    return super.all<Row>(sql, ...values);
  }

  override run(sql: string, ...values: SqlValue[]): ReturnType<Database["run"]> {
    return this.transaction(() => super.run(sql, ...values));
  }

  override insertRows(insert: string, rows: readonly (readonly SqlValue[])[]): void {
    this.transaction(() => super.insertRows(insert, rows));
  }

  override transaction<Result>(work: () => Result): Result {
    if (this.#isWriting) return work();
    return this.origin.transaction(() => {
      if (this.revision === undefined) this.origin.load(this);
      this.#begin();
      return work();
    });
  }

  override dataVersion(): number {
    return this.#foreignCommits;
  }

  override inPassing(write: () => void): void {
    this.origin.inPassing(write);
  }

  override refresh(): void {
    this.origin.refresh();
  }

  /** All users of a store in a process share its mirror. */
  override close(): void {}

  /** Starts anew, with empty tables. */
  define(script: string): void {
    this.#locally(() => {
      for (const { name } of tablesOf(this)) this.exec(`DROP TABLE "${name}"`);
      if (script) this.exec(script);
      this.#watchTables();
    });
  }

  /** Takes in what other processes have committed. */
  apply({ revision, isWhole, rows }: Snapshot): void {
    if (isWhole || rows.length > 0) {
      this.#locally(() => {
        for (const table of this.#tables) {
          if (isWhole) this.exec(`DELETE FROM "${table.name}"`);
          writeRows(this, table, rows);
        }
        this.exec("DELETE FROM touched");
      });
      this.#foreignCommits++;
    }
    this.revision = revision;
  }

  /** Inside a transaction of the origin. */
  migrate(fromVersion: number): void {
    this.#begin();
    this.#isMigrating = true;
    const triggers = this.column<string>("SELECT name FROM sqlite_temp_schema WHERE type = 'trigger'");
    for (const name of triggers) this.exec(`DROP TRIGGER "${name}"`);
    for (const script of this.migrations.slice(fromVersion)) this.exec(script);
    this.#watchTables();
  }

  /** Undefined where the open transaction has changed nothing here. */
  changes(): Changes | undefined {
    if (!this.#isWriting) return undefined;
    const rows = this.#tables.flatMap((table) => {
      const touched = this.column<string>("SELECT DISTINCT key FROM touched WHERE name = ?", table.name);
      const keys = this.#isMigrating ? keysIn(this, table) : touched;
      return keys.length > 0 ? readRows(this, table, keys) : [];
    });
    if (this.#isMigrating) return { rows, definition: { version: this.migrations.length, script: definitionOf(this) } };
    return rows.length > 0 ? { rows } : undefined;
  }

  /** Ends the origin's transaction here: with the revision that it made, or with none to undo it. */
  finish(revision: number | undefined): void {
    if (this.#isWriting) this.exec(revision === undefined ? "ROLLBACK" : "DELETE FROM touched; COMMIT");
    if (revision === undefined && this.#isMigrating) this.revision = undefined;
    if (revision !== undefined && this.revision !== undefined) this.revision = revision;
    this.#isWriting = false;
    this.#isMigrating = false;
  }

  #begin(): void {
    if (!this.#isWriting) this.exec("BEGIN");
    this.#isWriting = true;
  }

  #locally(work: () => void): void {
    this.#isWriting = true;
    try {
      super.transaction(work);
    } finally {
      this.#isWriting = false;
    }
  }

  #watchTables(): void {
    this.#tables = tablesOf(this);
    for (const table of this.#tables) {
      const note = (row: string) => `INSERT INTO touched VALUES ('${table.name}', ${keyOf(table, `${row}.`)});`;
      const notes = { INSERT: note("new"), UPDATE: note("old") + note("new"), DELETE: note("old") };
      for (const [event, body] of Object.entries(notes)) {
        this.exec(`CREATE TEMP TRIGGER "${event} ${table.name}" AFTER ${event} ON "${table.name}" BEGIN ${body} END`);
      }
    }
  }
}
