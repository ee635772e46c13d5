import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { writeFileAtomically } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { SharedState } from "../../base/postgres/shared-state.ts";
import { addRows, tablesOf } from "../../base/postgres/tables.ts";
import type { StateSettings } from "../../base/settings/stores.ts";
import type { Database } from "../../base/sqlite.ts";
import { openLocalState } from "../../base/state.ts";
import { FILES_STORE } from "../../base/state-files.ts";
import { SharedWriter } from "../guard/audit-writers.ts";
import type { CallStoreDefinition } from "../guard/call-store.ts";
import { folderShelf, tableShelf } from "../results/shelves.ts";
import { CALL_STORES, type Copied, copyResults, holdsData, movedEntries, ROWS_AT_ONCE } from "./parts.ts";

/** Copies the database's state into the home. What the home held is kept, in the folder `setAside`. */
export async function moveToEmbedded(
  home: Home,
  settings: StateSettings,
): Promise<{ copied: Copied; setAside?: string }> {
  const state = new SharedState(settings);
  if (!holdsData(state)) {
    const message = `${state.connection.name} holds no state of loregate. The home was not changed.`;
    throw new LoregateError("not_found", message, "Check the database's name in state.url.");
  }
  await new SharedWriter(home, state).sendUnsent();
  const draft = { ...home, stateDir: mkdtempSync(path.join(home.root, ".state-")) };
  try {
    const copied: Copied = {};
    state.transaction(() => {
      const stores = state.queryNow<{ name: string }>({ sql: "SELECT name FROM stores ORDER BY name" });
      for (const { name } of stores) copied[name] = copyMirrored(state, name, draft);
      for (const store of CALL_STORES) copied[store.name] = copyCallStore(state, store, draft);
    });
    copied.results = await copyResults(tableShelf(state.connection), folderShelf(home));
    return { copied, setAside: putInPlace(draft, home) };
  } finally {
    rmSync(draft.stateDir, { recursive: true, force: true });
  }
}

function copyMirrored(state: SharedState, name: string, draft: Home): number {
  const { definition = "", version = 0, rows = [] } = state.read(name) ?? {};
  const present = rows.flatMap(({ table, content }) => (content === null ? [] : { table, content }));
  if (name === FILES_STORE.name) {
    const files = present.map(({ content }): { name: string; content: string } => JSON.parse(content));
    for (const file of files) writeFileAtomically(path.join(draft.stateDir, path.join("/", file.name)), file.content);
    return files.length;
  }
  const db = openLocalState(draft, name, [definition]);
  db.transaction(() => {
    db.exec(`PRAGMA user_version = ${version}; PRAGMA defer_foreign_keys = ON`);
    for (const table of tablesOf(db)) {
      const contents = present.flatMap((row) => (row.table === table.name ? row.content : []));
      addRows(db, table, contents);
    }
  });
  closeWhole(db);
  return present.length;
}

function copyCallStore(state: SharedState, { name, migrations }: CallStoreDefinition, draft: Home): number {
  const db = openLocalState(draft, name, migrations);
  let count = 0;
  for (const table of tablesOf(db)) {
    const columns = table.columns.filter((column) => column !== "rowid");
    state.queryNow({ sql: `DECLARE moved CURSOR FOR SELECT row_to_json(t)::text AS content FROM "${table.name}" t` });
    const next = () => state.queryNow<{ content: string }>({ sql: `FETCH ${ROWS_AT_ONCE} FROM moved` });
    for (let rows = next(); rows.length > 0; rows = next()) {
      const contents = rows.map(({ content }) => content);
      addRows(db, { ...table, columns }, contents);
      count += rows.length;
    }
    state.queryNow({ sql: "CLOSE moved" });
  }
  closeWhole(db);
  return count;
}

/** A file at the top of state/ is about this machine's folders, so the home's own is the newer. */
function putInPlace(draft: Home, home: Home): string | undefined {
  const replaced = movedEntries(home).filter((entry) => entry.isDirectory() || /\.db(-\w+)?$/.test(entry.name));
  const aside = path.join(home.root, `state-before-${new Date().toISOString().replace(/[:.]/g, "-")}`);
  if (replaced.length > 0) mkdirSync(aside, { mode: 0o700 });
  for (const { name } of replaced) renameSync(path.join(home.stateDir, name), path.join(aside, name));
  for (const name of readdirSync(draft.stateDir).filter((name) => !/\.db-(wal|shm)$/.test(name))) {
    const target = path.join(home.stateDir, name);
    if (!existsSync(target)) renameSync(path.join(draft.stateDir, name), target);
  }
  return replaced.length > 0 ? aside : undefined;
}

/** Leaves all in the one file, so that this alone has to be renamed. */
function closeWhole(db: Database): void {
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  db.close();
}
