import path from "node:path";
import { type Home, newerHome } from "./home.ts";
import { Database, useWriteAheadLog } from "./sqlite.ts";

/**
 * Opens state/<name>.db, which holds user data and which any process may write.
 * `migrations` are SQL scripts, each run once, in order: add to the list, and never change a released entry.
 */
export function openState(home: Home, name: string, migrations: readonly string[]): Database {
  const file = path.join(home.stateDir, `${name}.db`);
  const db = new Database(file);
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
