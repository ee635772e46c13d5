// A checkout's files at one moment, as a git tree. Its objects go to a folder of ours, so the repository stays as it is.
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, lstatSync, rmSync } from "node:fs";
import path from "node:path";
import { git } from "../../base/git.ts";
import type { Checkout } from "../../indexer/update/checkouts.ts";

export interface Snapshot {
  tree: string;
  /** Empty before the first commit. */
  head: string;
  /** The files that differed from git's index. */
  dirty: string[];
}

/** A larger file is data, and too slow to copy. */
const MAX_FILE_BYTES = 2_000_000;
const MAX_MOVES = 200;

export async function takeSnapshot({ top, gitFolder, commonFolder }: Checkout, store: string): Promise<Snapshot> {
  const index = path.join(store, randomUUID());
  // git compares the times of files with that of the index.
  if (existsSync(path.join(gitFolder, "index")))
    cpSync(path.join(gitFolder, "index"), index, { preserveTimestamps: true });
  const env = {
    GIT_INDEX_FILE: index,
    GIT_OBJECT_DIRECTORY: store,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: alternate(path.join(commonFolder, "objects")),
  };
  const settings = [`core.hooksPath=${store}`, "core.splitIndex=false", "core.safecrlf=false"];
  const aside = (args: string[], input?: string) =>
    git(top, [...settings.flatMap((setting) => ["-c", setting]), ...args], input, env);
  try {
    const [listed, head] = await Promise.all([
      aside(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]),
      git(top, ["rev-parse", "--verify", "HEAD"]).catch(() => ""),
    ]);
    const dirty = [...new Set(listed.split("\0"))].filter((name) => name && isSmallOrGone(path.join(top, name)));
    if (dirty.length > 0)
      await aside(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], dirty.join("\0"));
    return { tree: (await aside(["write-tree", "--missing-ok"])).trim(), head: head.trim(), dirty };
  } finally {
    rmSync(index, { force: true });
  }
}

/** Lets every later git command of this process read the store's trees. */
export function openStore(store: string): void {
  process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES = alternate(store);
}

/** Where HEAD was last taken by anything but a commit, such as a pull or a switch, since it was at `head`. */
export async function lastJump({ top }: Checkout, head: string): Promise<string | undefined> {
  const log = await git(top, ["reflog", `--max-count=${MAX_MOVES}`, "--format=%H %gs"]).catch(() => "");
  for (const line of log.split("\n")) {
    const [commit, ...words] = line.split(" ");
    if (!commit || commit === head) break;
    if (!/^commit(?! \(merge\))/.test(words.join(" "))) return commit;
  }
  return undefined;
}

function isSmallOrGone(file: string): boolean {
  const stats = existsSync(file) ? lstatSync(file) : undefined;
  return !stats || (!stats.isDirectory() && stats.size <= MAX_FILE_BYTES);
}

/** Quoted, since the variable is a list and a path may hold its separator. */
function alternate(folder: string): string {
  return JSON.stringify(folder);
}
