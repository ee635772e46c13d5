// A replica's crawler. It is a process of its own, so that reading a large description holds up no call.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { replicasOf } from "../../base/replicas.ts";
import { LiveSettings } from "../../base/settings/load.ts";
import { sharedStateOf } from "../../base/state.ts";
import { Gateway } from "../../gateway/gateway.ts";
import { DBOS } from "./engine.ts";
import { launchCrawls, resumeAbandoned } from "./workflows.ts";

const RESUME_EVERY_MS = 2000;
const TIME_TO_FINISH_MS = 5000;

/** Runs until its parent lets go of it, or dies. */
export async function runCrawler(home: Home, minutes: number): Promise<void> {
  process.once("disconnect", async () => {
    const finished = DBOS.shutdown({ workflowCompletionTimeoutMS: TIME_TO_FINISH_MS }).catch(() => {});
    await Promise.race([finished, sleep(TIME_TO_FINISH_MS)]);
    process.exit();
  });
  // Ctrl-C reaches the whole group, and the parent decides when this one ends.
  for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
  try {
    const state = sharedStateOf(home);
    const replicas = replicasOf(home);
    if (!state || !replicas) throw new Error("state.backend has changed. Restart loregate.");
    await launchCrawls(new Gateway(home, new LiveSettings(home)), state, minutes);
    while (process.connected) {
      // The replica's own log says when the database is down.
      await resumeAbandoned(state, replicas).catch(() => {});
      await sleep(RESUME_EVERY_MS);
    }
  } catch (error) {
    console.error(`The crawler cannot start: ${messageOf(error)}`);
    process.exit(1);
  }
}
