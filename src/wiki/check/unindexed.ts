import { existsSync } from "node:fs";
import path from "node:path";
import ignore from "ignore";
import { toText } from "../../base/files.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath, readInside } from "../../graph/source.ts";
import { selfAndAncestors } from "../rows.ts";
import type { Subject } from "./subject.ts";

const PLAIN_PATH = /^(?!.*(?:^|\/)\.{1,2}(?:\/|$))[^\s/\\:]+(?:\/[^\s/\\:]+)*\/?$/;

/** A path that the index leaves out: one that is there all the same, or one that git ignores, which a fresh clone lacks. */
export function isUnindexedPath({ catalog }: Reading, { scope }: Subject, text: string): boolean {
  const name = text.replace(/^\.\//, "");
  if (!PLAIN_PATH.test(name)) return false;
  const folders = scope.length > 0 ? scope.flatMap(selfAndAncestors) : catalog.repos.map((repo) => repo.name);
  return [name, ...folders.map((folder) => `${folder}/${name}`)].some((file) => {
    const repo = catalog.repoOf(file);
    if (!repo || !file.includes("/")) return false;
    if (existsSync(diskPath(repo, file))) return true;
    return selfAndAncestors(path.posix.dirname(file)).some((folder) => {
      const bytes = readInside(repo.root, diskPath(repo, `${folder}/.gitignore`));
      if (!bytes) return false;
      const rules = ignore().add(toText(bytes));
      const inner = file.slice(folder.length + 1).replace(/\/$/, "");
      // Rules that ignore every name say nothing of this one.
      return inner !== "" && !rules.ignores("no such name/") && (rules.ignores(inner) || rules.ignores(`${inner}/`));
    });
  });
}
