import { existsSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "./errors.ts";
import { readText } from "./files.ts";
import { type Home, newerHome } from "./home.ts";
import { Database, isCorruption, type SqlValue, useWriteAheadLog } from "./sqlite.ts";

/** Names its file when that is damaged, so that nobody takes it for the cache, which can be made anew. */
class StateDatabase extends Database {
  constructor(private readonly file: string) {
    super(file);
  }

  override all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#named(() => super.all<Row>(sql, ...values));
  }

  override run(sql: string, ...values: SqlValue[]): ReturnType<Database["run"]> {
    return this.#named(() => super.run(sql, ...values));
  }

  override transaction<Result>(work: () => Result): Result {
    return this.#named(() => super.transaction(work));
  }

  #named<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      throw isCorruption(cause) ? damaged(this.file, cause) : cause;
    }
  }
}

/**
 * Opens state/<name>.db, which holds user data and which any process may write.
 * `migrations` are SQL scripts, each run once, in order: add to the list, and never change a released entry.
 */
export function openState(home: Home, name: string, migrations: readonly string[]): Database {
  const file = path.join(home.stateDir, `${name}.db`);
  const db = new StateDatabase(file);
  const version = () => db.column<number>("PRAGMA user_version")[0] ?? 0;
  if (version() > migrations.length) {
    db.close();
    throw newerHome(file);
  }
  if (version() < migrations.length) {
    useWriteAheadLog(db);
    db.transaction(() => {
      for (const script of migrations.slice(version())) db.exec(script);
      db.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }
  return db;
}

/** A JSON file of state/. Undefined where there is none. */
export function readStateFile<Content>(file: string): Content | undefined {
  try {
    return existsSync(file) ? JSON.parse(readText(file)) : undefined;
  } catch (cause) {
    throw cause instanceof SyntaxError ? damaged(file, cause) : cause;
  }
}

function damaged(file: string, cause: unknown): LoregateError {
  const hint = "Restore it from a backup, or move it away to go on without what it held.";
  return new LoregateError("storage_failed", `${file} is damaged.`, hint, { cause });
}
