import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type Libsql from "libsql";
import { systemCodeOf } from "./errors.ts";
import { pause } from "./files.ts";

/** libsql aborts the process on a boolean and cuts text at NUL. Numbers bind as REAL unless a column says INTEGER. */
export type SqlValue = string | number | Buffer | null;

/** Takes a list as JSON. */
export const IN_LIST = "IN (SELECT value FROM json_each(?))";

const ROWS_PER_INSERT = [64, 16, 4, 1];
const load = createRequire(import.meta.url);
// The driver asks Node for a report to learn its C library, and a report looks up the name of every socket's peer.
Object.assign(process.report, { excludeNetwork: true });

/** One connection. The only file that knows the SQLite driver. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  readonly #waitMs: number;

  constructor(file: string, { waitMs = 10_000 } = {}) {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    const Driver: typeof Libsql = load("libsql");
    this.#connection = new Driver(file);
    this.#waitMs = waitMs;
    this.exec(`PRAGMA busy_timeout = ${waitMs}`);
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; lastId: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(values);
    return { changes, lastId: Number(lastInsertRowid) };
  }

  /** A BLOB comes back as an ArrayBuffer. */
  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(values) as Row[];
  }

  /** The first row of a query that gives few. */
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return this.all<Record<string, Value>>(sql, ...values).map((row) => Object.values(row)[0] as Value);
  }

  /** Many rows as arrays, in one JSON text: the driver is slow with each. `from` is all that follows FROM. */
  tuples<Tuple>(columns: string, from: string, ...values: SqlValue[]): Tuple[] {
    const [json = "[]"] = this.column<string>(
      `SELECT json_group_array(json_array(${columns})) FROM ${from}`,
      ...values,
    );
    return JSON.parse(json);
  }

  /** The same for one column. */
  values<Value>(column: string, from: string, ...values: SqlValue[]): Value[] {
    return JSON.parse(this.column<string>(`SELECT json_group_array(${column}) FROM ${from}`, ...values)[0] ?? "[]");
  }

  /** Four times as fast as a statement a row. `insert` is all that comes before VALUES. */
  insertRows(insert: string, rows: readonly (readonly SqlValue[])[]): void {
    const tuple = `(${rows[0]?.map(() => "?").join(",")})`;
    let done = 0;
    for (const count of ROWS_PER_INSERT) {
      if (rows.length - done < count) continue;
      const statement = this.#prepare(`${insert} VALUES ${tuple}${`,${tuple}`.repeat(count - 1)}`);
      for (; rows.length - done >= count; done += count) {
        statement.run(([] as SqlValue[]).concat(...rows.slice(done, done + count)));
      }
    }
  }

  /** Runs `work` as one write transaction, or as part of the one that is open. */
  transaction<Result>(work: () => Result): Result {
    if (this.#connection.inTransaction) return work();
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } finally {
      this.rollBack();
    }
  }

  /** Begins a write transaction, unless another connection has one. It does not wait. */
  tryToBegin(): boolean {
    try {
      this.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE");
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    } finally {
      this.exec(`PRAGMA busy_timeout = ${this.#waitMs}`);
    }
  }

  /** Ends the open transaction, if SQLite has not done so itself, as it does on a full disk. */
  rollBack(): void {
    if (this.#connection.inTransaction) this.exec("ROLLBACK");
  }

  /** A number that changes whenever another connection commits. */
  dataVersion(): number {
    // Asked for each call of the gateway. The driver's `get` takes half the time of its `all`.
    return (this.#prepare("PRAGMA data_version").get([]) as { data_version: number }).data_version;
  }

  /** A write that may be late, or be lost: a full disk or an outage must not fail what it only takes note of. */
  inPassing(write: () => void): void {
    try {
      write();
    } catch {
      // The next one may succeed.
    }
  }

  /** Takes in what other replicas have just committed. A file is always up to date. */
  refresh(): void {}

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #prepare(sql: string): Libsql.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}

/** Another connection holds the lock. */
export function isBusy(error: unknown): boolean {
  return /locked|busy/.test(String(error));
}

export function isCorruption(error: unknown): boolean {
  return (
    /^SQLITE_(CORRUPT|NOTADB)/.test(systemCodeOf(error)) ||
    /disk image is malformed|file is not a database|malformed database schema|unsupported file format/.test(
      String(error),
    )
  );
}

/** Switches a database to write-ahead logging. SQLite does not wait for its turn here, so we do. */
export function useWriteAheadLog(db: Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      db.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (attempt === 500 || !isBusy(error)) throw error;
      pause(10);
    }
  }
}
