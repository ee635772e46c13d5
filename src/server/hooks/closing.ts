// Before the agent stops: what its own edits have left broken.
import { statSync } from "node:fs";
import path from "node:path";
import { distinct } from "../../base/collections.ts";
import type { Home } from "../../base/home.ts";
import type { Problem } from "../../check/check.ts";
import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath } from "../../graph/source.ts";
import { type Checkout, checkoutOf } from "../../indexer/update/checkouts.ts";
import type { Conversation } from "./conversation.ts";
import { lastJump, openStore, type Snapshot, takeSnapshot } from "./snapshot.ts";

const MAX_LISTED = 15;

interface Located extends Problem {
  /** The folder of the repository that `at` lies in, as "name is /folder". */
  root: string;
}

/** Undefined when all is well, or when the agent has heard it all. */
export async function closingReport(home: Home, conversation: Conversation, folder: string) {
  const { memory } = conversation;
  const baselines = { ...newWorktree(folder, memory.since), ...memory.baselines };
  const found: Located[] = [];
  let isComplete = true;
  for (const [top, baseline] of Object.entries(baselines)) {
    const checkout = checkoutOf(top);
    const problems = checkout?.top === top ? await problemsSince(home, conversation, checkout, baseline) : [];
    if (problems) found.push(...problems);
    else isComplete = false;
  }

  // Lines move while the agent works.
  const keyOf = ({ at, message }: Problem) => `${fileOf(at)} ${message}`;
  const news = distinct(found, ({ at }) => at).filter((problem) => !memory.told.includes(keyOf(problem)));
  memory.told.push(...news.map(keyOf));
  memory.isUnchecked = !isComplete;
  conversation.save();
  if (news.length === 0) return undefined;
  const listed = news.slice(0, MAX_LISTED);
  return [
    "loregate check: your edits leave these broken. Mend them, or tell the user why they stay.",
    ...listed.map(({ at, message, cause }) => `${at}: ${message} (${cause})`),
    ...(news.length > listed.length ? [`And ${news.length - listed.length} more: run \`loregate check\`.`] : []),
    `${[...new Set(listed.map(({ root }) => root))].join("; ")}.`,
  ].join("\n");
}

/** All that has happened in a worktree that was made during the turn is the turn's work. */
function newWorktree(folder: string, since: number): Record<string, Snapshot> {
  const checkout = checkoutOf(folder);
  if (!checkout?.isLinked || statSync(path.join(checkout.gitFolder, "commondir")).mtimeMs < since) return {};
  return { [checkout.top]: { tree: "HEAD", head: "", dirty: [] } };
}

/** Undefined while the index is behind. */
async function problemsSince(home: Home, conversation: Conversation, checkout: Checkout, baseline: Snapshot) {
  const now = await takeSnapshot(checkout, conversation.store);
  // What a pull or a switch of branch brought in is not the agent's, and neither is the earlier work that it carried along.
  const jump = now.head === baseline.head ? undefined : await lastJump(checkout, baseline.head);
  if (now.tree === baseline.tree) return [];
  // Should time run out, the next stop tries again.
  conversation.memory.isUnchecked = true;
  conversation.save();
  const foreign = conversation.editsOfOthers();
  for (const name of jump ? baseline.dirty : []) foreign.add(path.join(checkout.top, name));

  const [{ checkChange }, { readAsAgent }] = await Promise.all([
    import("../../check/check.ts"),
    import("../../tools/project.ts"),
  ]);
  openStore(conversation.store);
  const check = async (reading: Reading): Promise<Located[] | undefined> => {
    const { catalog, caveats } = reading;
    if (caveats.index === "building") return undefined;
    const found: Located[] = [];
    for (const repo of catalog.repos.filter(({ root }) => checkoutOf(root)?.top === checkout.top)) {
      for (const problem of await checkChange(reading, `${repo.name}@${jump ?? baseline.tree}..${now.tree}`)) {
        if (foreign.has(path.normalize(diskPath(repo, fileOf(problem.cause))))) continue;
        const name = repoNameOf(problem.at);
        found.push({ ...problem, root: `${name} is ${catalog.repoOf(name)?.root}` });
      }
    }
    return found;
  };
  return readAsAgent(home, check, checkout.top);
}

function fileOf(place: string): string {
  return place.replace(/:\d+$/, "");
}
