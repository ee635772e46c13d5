// The child process in which a server updates the index, so that parsing takes neither its time nor its memory.
import os from "node:os";
import { asLoregateError } from "../../base/errors.ts";
import { openHome } from "../../base/home.ts";
import type { Changes } from "../update/roots.ts";
import { updateIndex } from "../update/update.ts";

export interface UpdateRequest {
  changes?: Changes;
  askedAt: number;
}

export interface UpdateReply {
  changedFiles: number;
  isBehind?: boolean;
  failure?: string;
}

const home = openHome(process.argv[2]);
os.setPriority(Math.max(os.getPriority(), 5));

process.on("disconnect", () => process.exit()).on("error", () => process.exit());
process.on("message", async (request: UpdateRequest) => {
  const reply = await updateIndex(home, request).then(
    ({ repos, isBehind }): UpdateReply => ({
      isBehind,
      changedFiles: repos.reduce((sum, { changed }) => sum + changed, 0),
    }),
    (thrown): UpdateReply => {
      if (process.env.LOREGATE_DEBUG) console.error(thrown);
      return { changedFiles: 0, failure: asLoregateError(thrown).message };
    },
  );
  process.send?.(reply);
});
