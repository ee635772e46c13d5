// The child process in which a server updates the index, so that parsing takes neither its time nor its memory.
import os from "node:os";
import { asLoregateError } from "../../base/errors.ts";
import { openHome } from "../../base/home.ts";
import { type UpdateOptions, updateIndex } from "../update/update.ts";
import { deriveOverlay } from "../worktrees/derive.ts";
import type { Survey } from "../worktrees/worktree.ts";

export interface UpdateRequest extends Pick<UpdateOptions, "changes" | "askedAt"> {
  /** Asks for its overlay, instead of an update. */
  worktree?: Survey;
  /** How long to wait for another process's update. */
  patienceMs?: number;
}

export interface UpdateReply {
  changedFiles: number;
  isBehind?: boolean;
  failure?: string;
  gaveUp?: boolean;
}

const home = openHome(process.argv[2]);
os.setPriority(Math.max(os.getPriority(), 5));

async function update({ patienceMs, worktree, ...options }: UpdateRequest): Promise<UpdateReply> {
  const signal = patienceMs ? AbortSignal.timeout(patienceMs) : undefined;
  try {
    if (worktree) return { changedFiles: await deriveOverlay(home, worktree, signal) };
    const { repos, isBehind } = await updateIndex(home, { ...options, signal });
    return { isBehind, changedFiles: repos.reduce((sum, { changed }) => sum + changed, 0) };
  } catch (thrown) {
    if (process.env.LOREGATE_DEBUG) console.error(thrown);
    return { changedFiles: 0, failure: asLoregateError(thrown).message, gaveUp: thrown === signal?.reason };
  }
}

process.on("disconnect", () => process.exit()).on("error", () => process.exit());
process.on("message", async (request: UpdateRequest) => process.send?.(await update(request)));
