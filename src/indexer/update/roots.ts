import { realFolder } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Repo } from "../../graph/model.ts";
import { wikiRoots } from "../../wiki/locations.ts";
import { deletedWorktrees, rememberWorktrees } from "./deleted-worktrees.ts";
import { configuredRepositories, keepNames } from "./repositories.ts";

export interface Root extends Pick<Repo, "name" | "root" | "kind"> {
  /** For a folder in a linked worktree: the indexed folder whose place it takes. */
  standsFor?: string;
}

/** By the name of a repository or wiki: the paths in it that changed, or "all". */
export type Changes = Record<string, readonly string[] | "all">;

/** The repositories and the wikis that the settings name. */
export function rootsOf(home: Home, settings: Settings): Root[] {
  const repositories = configuredRepositories(home, settings);
  keepNames(home, repositories);
  rememberWorktrees(home, settings, repositories);
  const deleted = deletedWorktrees(home, settings, repositories);
  return [
    ...repositories
      .filter(({ root }) => !deleted.includes(root))
      .map(({ name, root }): Root => ({ name, root, kind: "repository" })),
    ...wikiRoots(home, settings).map(({ name, root }): Root => ({ name, root: realFolder(root), kind: "wiki" })),
  ];
}
