import { existsSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "./errors.ts";
import { readText } from "./files.ts";
import { type Home, newerHome } from "./home.ts";
import { withLock } from "./lock.ts";
import { Connection } from "./postgres/connection.ts";
import { SharedState } from "./postgres/shared-state.ts";
import { parseSettings, settingsText } from "./settings/load.ts";
import type { StateSettings } from "./settings/stores.ts";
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

/** An embedded home keeps this store in memory. It is a file only between a move and the next `serve`. */
export const SIGN_INS_STORE = "sign-ins";

const sharedStates = new Map<string, SharedState | undefined>();

/** Undefined where the state is embedded. A process keeps to the backend that it first used. */
export function sharedStateOf(home: Home): SharedState | undefined {
  if (!sharedStates.has(home.root)) {
    const settings = sharedSettingsOf(home);
    sharedStates.set(home.root, settings && new SharedState(settings));
  }
  return sharedStates.get(home.root);
}

/** Waits for the database without holding up the process, as a first `sharedStateOf` would. */
export async function reachSharedState(home: Home): Promise<void> {
  const settings = sharedStates.has(home.root) ? undefined : sharedSettingsOf(home);
  if (!settings) return;
  const connection = new Connection(settings);
  await connection.query({ sql: "SELECT 1" }).catch((error: unknown) => {
    connection.close();
    throw error;
  });
  sharedStates.set(home.root, new SharedState(settings, connection));
}

function sharedSettingsOf(home: Home): StateSettings | undefined {
  const text = settingsText(home);
  // Most homes never name the key, and are spared a second reading of their settings.
  const { state } = /\bstate\b|\0/i.test(text) ? parseSettings(text, home.settingsFile) : {};
  return state?.backend === "postgres" ? state : undefined;
}

/**
 * Opens a store of user data, which any process may write: state/<name>.db, or its mirror where PostgreSQL holds it.
 * `migrations` are SQL scripts, each run once, in order: add to the list, and never change a released entry.
 * A mirror is in memory and cannot hold a BLOB, and each write to it is a round trip: see `postgres/mirror.ts`.
 */
export function openState(home: Home, name: string, migrations: readonly string[]): Database {
  return sharedStateOf(home)?.open(name, migrations) ?? openLocalState(home, name, migrations);
}

/** False where a store is sure to be empty, so that reading it need not make it. */
export function hasState(home: Home, name: string): boolean {
  return sharedStateOf(home) !== undefined || existsSync(path.join(home.stateDir, `${name}.db`));
}

/** `withLock` for all that share the state. The work sees what the holder before it has written. */
export function withStateLock<Result>(home: Home, name: string, work: () => Result | Promise<Result>): Promise<Result> {
  return sharedStateOf(home)?.withLock(name, work) ?? withLock(home, name, work);
}

/** The file on this machine, whatever the backend. */
export function openLocalState(home: Home, name: string, migrations: readonly string[]): Database {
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

/** The file as of one moment, checked for damage, and never migrated. */
export function openStateAsItIs(home: Home, name: string): Database {
  const file = path.join(home.stateDir, `${name}.db`);
  const db = new StateDatabase(file);
  db.exec("BEGIN");
  const [verdict] = db.column<string>("PRAGMA quick_check");
  if (verdict !== "ok") throw damaged(file, verdict);
  return db;
}

/** A JSON file of state/ on this machine. Undefined where there is none. */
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
