// Where git keeps things, read from its files: a call cannot afford to start git just to learn where it is.
import { existsSync, realpathSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { readText } from "../../base/files.ts";
import { git } from "../../base/git.ts";

export interface Checkout {
  top: string;
  /** Holds its HEAD and its index. */
  gitFolder: string;
  /** The same for all checkouts of one repository. */
  commonFolder: string;
  /** Made by `git worktree add`. */
  isLinked: boolean;
}

/** The top of the git work tree that holds a folder. */
export function workTreeOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, ".git"))) return folder;
  return path.dirname(folder) === folder ? undefined : workTreeOf(path.dirname(folder));
}

export function checkoutOf(folder: string): Checkout | undefined {
  const top = workTreeOf(folder);
  if (top === undefined) return undefined;
  const dotGit = path.join(top, ".git");
  const gitFolder = pointedTo(dotGit) ?? dotGit;
  // Anyone can write a .git file, so the repository must name this folder in turn.
  const common = pointedTo(path.join(gitFolder, "gitdir")) === dotGit && pointedTo(path.join(gitFolder, "commondir"));
  return { top, gitFolder, commonFolder: common || gitFolder, isLinked: Boolean(common) };
}

/** The files beside .gitignore that say what is ignored, the strongest first. They need not exist. */
export async function excludeFilesOf({ top, commonFolder }: Checkout): Promise<string[]> {
  const named = await git(top, ["config", "--path", "core.excludesFile"]).catch(() => "");
  const usual = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), ".config"), "git", "ignore");
  return [path.join(commonFolder, "info", "exclude"), path.resolve(top, named.trim() || usual)];
}

/** The place that one of git's one-line files names. */
function pointedTo(file: string): string | undefined {
  try {
    const written = readText(file).replace(/^gitdir: |\n$/g, "");
    return realpathSync.native(path.resolve(path.dirname(file), written));
  } catch {
    return undefined;
  }
}
