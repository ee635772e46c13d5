import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../base/errors.ts";
import { readText } from "../base/files.ts";

/** Lists the files of the last export, one a line: the only ones that the next may replace or remove. */
const LIST = ".loregate-export";
const MADE_BY_FILE_MANAGERS = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/;

/** The files that an earlier export left in the folder. Refuses a folder that holds any other. */
export function earlierExport(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const hint = "Name an empty or new folder. Nothing was written.";
  if (!statSync(folder).isDirectory()) throw new LoregateError("already_exists", `${folder} is a file.`, hint);
  const list = path.join(folder, LIST);
  const own = new Set(existsSync(list) ? [LIST, ...readText(list).split("\n")] : []);
  const filesIn = (inner: string): string[] =>
    readdirSync(path.join(folder, inner), { withFileTypes: true }).flatMap((entry) => {
      const name = path.posix.join(inner, entry.name);
      if (entry.isDirectory()) return filesIn(name);
      if (MADE_BY_FILE_MANAGERS.test(name)) return [];
      if (entry.isFile() && own.has(name)) return name === LIST ? [] : name;
      throw new LoregateError("already_exists", `${folder} holds ${name}, which no export wrote.`, hint);
    });
  return filesIn("");
}

export function replaceExport(folder: string, files: ReadonlyMap<string, string | Uint8Array>): void {
  const outdated = earlierExport(folder).filter((name) => !files.has(name));
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  };
  // First, so that an export that is cut off leaves nothing that the next takes for someone else's.
  write(LIST, [...files.keys(), ...outdated].join("\n"));
  for (const [name, content] of files) write(name, content);
  for (const name of outdated) {
    rmSync(path.join(folder, name));
    for (
      let inner = path.dirname(name);
      readdirSync(path.join(folder, inner)).length === 0;
      inner = path.dirname(inner)
    ) {
      rmdirSync(path.join(folder, inner));
    }
  }
  write(LIST, [...files.keys()].join("\n"));
}
