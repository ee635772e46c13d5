// Where stored results lie: in the cache, or in the table that replicas share.
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import path from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { Connection } from "../../base/postgres/connection.ts";

export interface Shelved {
  name: string;
  /** In milliseconds. */
  written: number;
  bytes: number;
}

export interface Shelf {
  list(): Promise<Shelved[]>;
  /** When it was written, if it is here. */
  written(name: string): Promise<number | undefined>;
  read(name: string): Promise<Uint8Array | undefined>;
  write(name: string, content: Uint8Array, written: number): Promise<unknown>;
  remove(names: readonly string[]): Promise<unknown>;
}

export function folderShelf(home: Home): Shelf {
  const folder = path.join(home.cacheDir, "results");
  const fileOf = (name: string) => path.join(folder, name);
  // Another process may be making room.
  const unlessGone = (error: unknown) => (systemCodeOf(error) === "ENOENT" ? undefined : Promise.reject(error));
  const describe = async (name: string) => {
    const stats = await stat(fileOf(name)).catch(unlessGone);
    return stats ? [{ name, written: Math.round(stats.mtimeMs), bytes: stats.size }] : [];
  };
  return {
    list: async () => (await Promise.all(((await readdir(folder).catch(unlessGone)) ?? []).map(describe))).flat(),
    written: async (name) => (await describe(name))[0]?.written,
    read: (name) => readFile(fileOf(name)).catch(unlessGone),
    async write(name, content, written) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(fileOf(name), content, { mode: 0o600 });
      await utimes(fileOf(name), new Date(written), new Date(written));
    },
    remove: (names) => Promise.all(names.map((name) => rm(fileOf(name), { force: true }))),
  };
}

export function tableShelf(connection: Connection): Shelf {
  const columnOf = async <Value>(column: string, name: string) => {
    const sql = `SELECT ${column} AS value FROM results WHERE name = $1`;
    return (await connection.query<{ value: Value }>({ sql, values: [name] }))[0]?.value;
  };
  return {
    list: () => connection.query({ sql: "SELECT name, written, bytes FROM results" }),
    written: (name) => columnOf("written", name),
    read: (name) => columnOf("content", name),
    write: (name, content, written) =>
      connection.query({
        sql: "INSERT INTO results VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        values: [name, written, content.length, content],
      }),
    remove: (names) => connection.query({ sql: "DELETE FROM results WHERE name = ANY($1)", values: [names] }),
  };
}
