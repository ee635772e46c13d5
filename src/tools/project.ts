import { isInside } from "../base/files.ts";
import type { Reading } from "../graph/reading.ts";
import { workTreeOf } from "../indexer/update/checkouts.ts";
import { realFolder } from "../indexer/update/repositories.ts";

/** The name of the repository that this process was started in. If that one is not indexed, the answer says so. */
export function currentProject({ catalog, caveats }: Reading): string | undefined {
  const folder = realFolder(process.env.CLAUDE_PROJECT_DIR || process.cwd());
  const workTree = workTreeOf(folder);
  // A worktree inside an indexed repository's folder is another project.
  const [project] = catalog.repos
    .filter(({ root }) => isInside(root, folder) && (workTree === undefined || isInside(workTree, root)))
    .sort((a, b) => b.root.length - a.root.length);
  const isUnknown = workTree !== undefined && !catalog.repos.some(({ root }) => isInside(workTree, root));
  if (isUnknown && caveats.index === "ready" && catalog.repos.length > 0) {
    caveats.note(`The working folder ${workTree} is not indexed.`);
  }
  return project?.name;
}
