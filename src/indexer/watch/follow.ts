import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { activities } from "../update/activity.ts";
import type { Follower } from "./follower.ts";

/** The handshake and the first answer come before any indexing. */
const START_AFTER_MS = 250;
const CHECK_EVERY_MS = 1000;

/** The homes that this process has asked to be followed, each with its follower while that is this process. */
export const followedHomes = new Map<string, Follower | undefined>();

/**
 * Keeps the index in step with the working tree until stopped. Of all the processes that ask this for one home, one
 * does the work, and another takes over when it ends or falls silent. A lock would stay with a suspended process.
 * Two at once only waste work, since updates take turns, and the one with the higher id soon gives way.
 */
export function followWorkspace(home: Home, settings: LiveSettings): { stop(): Promise<void> } {
  followedHomes.set(home.root, undefined);

  const check = async () => {
    const follower = followedHomes.get(home.root);
    const others = activities(home).filter(({ pid, following }) => following && pid !== process.pid);
    if (follower && others.some(({ pid }) => pid < process.pid)) {
      followedHomes.set(home.root, undefined);
      await follower.stop();
    } else if (follower) follower.tick();
    else if (others.length === 0) {
      const { Follower } = await import("./follower.ts");
      if (followedHomes.has(home.root)) followedHomes.set(home.root, new Follower(home, settings));
    }
  };
  const checkAndGoOn = async () => {
    // The next check tries again, and calls look at the files themselves meanwhile.
    await check().catch((error) => process.env.LOREGATE_DEBUG && console.error(error));
    if (followedHomes.has(home.root)) timer = setTimeout(checkAndGoOn, CHECK_EVERY_MS).unref();
  };
  let timer = setTimeout(checkAndGoOn, START_AFTER_MS).unref();

  return {
    async stop() {
      clearTimeout(timer);
      const follower = followedHomes.get(home.root);
      followedHomes.delete(home.root);
      await follower?.stop();
    },
  };
}
