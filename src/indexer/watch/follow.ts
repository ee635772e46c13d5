import type { Home } from "../../base/home.ts";
import { Lock } from "../../base/lock.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { beginCatchUp } from "./catch-up.ts";
import type { Follower } from "./follower.ts";
import { followedHomes } from "./freshness.ts";

/** The handshake and the first answer come before any indexing. */
const START_AFTER_MS = 120;
const CHECK_EVERY_MS = 1000;

/**
 * Keeps the index in step with the working tree until stopped.
 * Of all the processes that ask this for one home, one does the work, and another takes over when it ends.
 */
export function followWorkspace(home: Home, settings: LiveSettings): { stop(): Promise<void> } {
  followedHomes.add(home.root);
  const caughtUp = beginCatchUp(home);
  let lock: Lock | undefined;
  let follower: Promise<Follower> | undefined;

  const check = async () => {
    timer = setTimeout(check, CHECK_EVERY_MS).unref();
    try {
      lock ??= new Lock(home, "watch");
      if (!follower && lock.tryAcquire()) {
        follower = import("./follower.ts").then(({ Follower }) => new Follower(home, settings));
      }
      (await follower)?.check();
      await (await follower)?.idle();
    } catch (error) {
      // The next check tries again, and answers say meanwhile what is missing.
      if (process.env.LOREGATE_DEBUG) console.error(error);
    }
    caughtUp();
  };
  let timer = setTimeout(check, START_AFTER_MS).unref();

  return {
    async stop() {
      clearTimeout(timer);
      caughtUp();
      followedHomes.delete(home.root);
      await (await follower)?.stop();
      lock?.release();
      lock = undefined;
    },
  };
}
