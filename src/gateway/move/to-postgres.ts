import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { applicationNameOf } from "../../base/postgres/connection.ts";
import { SharedState } from "../../base/postgres/shared-state.ts";
import { definitionOf, keysIn, readRows, type StoredRow, tablesOf } from "../../base/postgres/tables.ts";
import type { StateSettings } from "../../base/settings/stores.ts";
import { Database } from "../../base/sqlite.ts";
import { openLocalState, openStateAsItIs, readStateFile } from "../../base/state.ts";
import { FILES_STORE, filesUnder } from "../../base/state-files.ts";
import { folderShelf, tableShelf } from "../results/shelves.ts";
import { CALL_STORES, type Copied, copyResults, holdsData, movedEntries, ROWS_AT_ONCE } from "./parts.ts";

/** Copies the home's state in one transaction, into a database that holds none. */
export async function moveToPostgres(home: Home, settings: StateSettings): Promise<Copied> {
  const sources = sourcesIn(home);
  const state = new SharedState(settings);
  const copied: Copied = {};
  state.transaction(() => {
    checkIsFree(state);
    state.queryNow({ sql: "TRUNCATE windows" });
    for (const [name, db] of sources) {
      const isCallStore = CALL_STORES.some((store) => store.name === name);
      const version = db.column<number>("PRAGMA user_version")[0] ?? 0;
      if (!isCallStore) state.save(name, { rows: [], definition: { version, script: definitionOf(db) } });
      copied[name] = 0;
      for (const rows of rowsOf(db)) {
        if (isCallStore) insertInPlace(state, rows);
        else state.save(name, { rows });
        copied[name] += rows.length;
      }
      db.close();
    }
    state.queryNow({ sql: "SELECT setval(pg_get_serial_sequence('entries', 'id'), max(id)) FROM entries" });
  });
  return { ...copied, results: await copyResults(folderShelf(home), tableShelf(state.connection)) };
}

/** Each database as of one moment, and one more that holds the files. A damaged one stops the move before it begins. */
function sourcesIn(home: Home): Map<string, Database> {
  const sources = new Map<string, Database>();
  const files = new Database(":memory:");
  files.exec(`${FILES_STORE.migrations.join(";")}; PRAGMA user_version = ${FILES_STORE.migrations.length}`);
  const addFile = (name: string) => {
    const file = path.join(home.stateDir, name);
    if (name.endsWith(".json")) readStateFile(file);
    files.run("INSERT INTO files VALUES (?, ?)", name, readText(file));
  };
  for (const entry of movedEntries(home)) {
    const { name, ext } = path.parse(entry.name);
    if (entry.isDirectory()) {
      for (const inner of filesUnder(path.join(home.stateDir, entry.name))) addFile(`${entry.name}/${inner}`);
    } else if (ext === ".db") {
      const known = CALL_STORES.find((store) => store.name === name);
      if (known) openLocalState(home, name, known.migrations).close();
      sources.set(name, openStateAsItIs(home, name));
    } else if (ext === ".json" || entry.name === "id") addFile(entry.name);
  }
  return sources.set(FILES_STORE.name, files);
}

function* rowsOf(db: Database): Generator<StoredRow[]> {
  for (const table of tablesOf(db)) {
    const keys = keysIn(db, table);
    for (let start = 0; start < keys.length; start += ROWS_AT_ONCE) {
      yield readRows(db, table, keys.slice(start, start + ROWS_AT_ONCE));
    }
  }
}

function insertInPlace(state: SharedState, rows: readonly StoredRow[]): void {
  const table = rows[0]?.table;
  const sql = `INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1)`;
  state.queryNow({ sql, values: [`[${rows.map(({ content }) => content).join()}]`] });
}

function checkIsFree(state: SharedState): void {
  const { name, id } = state.connection;
  if (holdsData(state)) {
    const hint = "Name an empty database. A move never merges or overwrites.";
    throw new LoregateError("already_exists", `${name} already holds a state. Nothing was changed.`, hint);
  }
  const sql = `SELECT 1 FROM pg_stat_activity
               WHERE datname = current_database() AND application_name LIKE $1 AND application_name <> $2`;
  if (state.queryNow({ sql, values: [applicationNameOf("%"), applicationNameOf(id)] }).length > 0) {
    const hint = "Stop the replicas, move the state, and start them again.";
    throw new LoregateError("already_exists", `Another loregate is using ${name}. Nothing was changed.`, hint);
  }
}
