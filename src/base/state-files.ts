import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { writeFileAtomically } from "./files.ts";
import type { Home } from "./home.ts";
import type { Database } from "./sqlite.ts";
import { readStateFile, sharedStateOf } from "./state.ts";

export const FILES_STORE = {
  name: "files",
  migrations: ["CREATE TABLE files (name TEXT PRIMARY KEY, content TEXT NOT NULL)"],
};

/**
 * JSON files in the folders of state/, which all replicas share. A name is a path such as `logins/github.json`.
 * The files at the top of state/ are about this machine's folders, and each replica has its own.
 */
export interface StateFiles {
  read<Content>(name: string): Content | undefined;
  write(name: string, content: unknown): void;
  remove(name: string): void;
  /** Does nothing where there is no such file. */
  rename(from: string, to: string): void;
  /** The names of all under a folder. */
  list(folder: string): string[];
}

export function stateFiles(home: Home): StateFiles {
  const shared = sharedStateOf(home);
  return shared ? inTable(shared.open(FILES_STORE.name, FILES_STORE.migrations)) : onDisk(home);
}

/** The paths from `folder` of the files under it, but for the drafts that a kill has left. */
export function filesUnder(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".tmp"))
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"))
    .sort();
}

function onDisk({ stateDir }: Home): StateFiles {
  const fileOf = (name: string) => path.join(stateDir, name);
  return {
    read: (name) => readStateFile(fileOf(name)),
    write: (name, content) => writeFileAtomically(fileOf(name), JSON.stringify(content)),
    remove: (name) => rmSync(fileOf(name), { force: true }),
    rename: (from, to) => existsSync(fileOf(from)) && renameSync(fileOf(from), fileOf(to)),
    list: (folder) => filesUnder(fileOf(folder)).map((name) => `${folder}/${name}`),
  };
}

function inTable(db: Database): StateFiles {
  return {
    read(name) {
      const [content] = db.column<string>("SELECT content FROM files WHERE name = ?", name);
      return content === undefined ? undefined : JSON.parse(content);
    },
    write: (name, content) => db.run("INSERT OR REPLACE INTO files VALUES (?, ?)", name, JSON.stringify(content)),
    remove: (name) => db.run("DELETE FROM files WHERE name = ?", name),
    rename: (from, to) => db.run("UPDATE OR REPLACE files SET name = ? WHERE name = ?", to, from),
    list: (folder) => db.values<string>("name", "files WHERE instr(name, ?) = 1", `${folder}/`).sort(),
  };
}
