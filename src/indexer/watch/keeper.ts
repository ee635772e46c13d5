import { setImmediate as letEventsIn, setTimeout as sleep } from "node:timers/promises";
import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database } from "../../base/sqlite.ts";
import { activities } from "../update/activity.ts";
import { isBehind } from "../update/compare.ts";
import { SharedLooks } from "../update/shared-looks.ts";
import { followedHomes } from "./follow.ts";
import { waitForEdits } from "./freshness.ts";
import { callRoll } from "./roll-call.ts";
import { Updater } from "./updater.ts";
import type { UpdateReply, UpdateRequest } from "./updater-process.ts";

/** The index is behind: an update is under way, or has failed for this reason. */
export interface Lag {
  failure?: string;
}

/** For another process's update; a server waits no longer for its own. */
const PATIENCE_MS = 2500;

/**
 * Makes sure, before a call, that the index is current. A follower that is awake and has missed nothing vouches for
 * it. Without one, the files are compared with the index, and an update is run if they differ.
 */
export class Keeper {
  readonly #comparisons = new SharedLooks<boolean>();
  readonly #updates = new SharedLooks<UpdateReply>();
  readonly #updater: Updater;

  constructor(private readonly home: Home) {
    this.#updater = new Updater(home);
  }

  warmUp(): void {
    this.#updater.start();
  }

  async isVouchedFor(): Promise<boolean> {
    // A process that has just been resumed must hear of that first.
    await letEventsIn();
    const follower = followedHomes.get(this.home.root);
    if (follower) return follower.isInStep();
    return activities(this.home).some(({ following }) => following === "in step") && callRoll(this.home);
  }

  /** `except` names the repositories whose own folders do not matter to this call. */
  async compareAndUpdate(settings: Settings, db: Database, except: readonly string[]): Promise<Lag | undefined> {
    await waitForEdits(this.home);
    if (activities(this.home).some(({ progress }) => progress)) return {};
    const compare = () => isBehind(this.home, settings, db, except);
    return (await this.#comparisons.take(except.join("/"), compare)) ? this.update({}, PATIENCE_MS) : undefined;
  }

  /** A server's update goes on after the wait. A command's would end with it, so a command waits to the end. */
  async update(request: UpdateRequest, patienceMs: number): Promise<Lag | undefined> {
    const done = this.#updates
      .take(request.worktree?.fingerprint ?? "", () => this.#updater.run({ ...request, patienceMs }))
      .then(({ failure, gaveUp }) => {
        if (gaveUp) return {};
        return failure ? { failure } : undefined;
      });
    return followedHomes.has(this.home.root) ? Promise.race([done, sleep(patienceMs, {}, { ref: false })]) : done;
  }

  close(): void {
    this.#updater.stop();
  }
}
