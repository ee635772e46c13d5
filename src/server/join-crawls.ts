import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import { sharedStateOf } from "../base/state.ts";
import type { Services } from "./http/context.ts";

const CHECK_EVERY_MS = 1000;
const RESTART_AFTER_MS = 10_000;

/** Where the state is shared, keeps this replica's crawler running, on the schedule that the settings give now. */
export function joinCrawls({ home, settings }: Services): { stop(): Promise<void> } {
  const state = sharedStateOf(home);
  if (!state) return { stop: async () => {} };
  let running: { child: ChildProcess; minutes: number; ended: Promise<unknown> } | undefined;
  let startedAt = -Infinity;
  const letGo = () => running?.child.connected && running.child.disconnect();

  const check = () => {
    const minutes = settings.current.serve.crawl_minutes;
    if (running && running.minutes !== minutes) letGo();
    if (running || minutes === 0 || state.problem || Date.now() - startedAt < RESTART_AFTER_MS) return;
    startedAt = Date.now();
    const args = [builtFile("loregate.js"), "--home", home.root, "registry", "join-crawls", String(minutes)];
    // DBOS uses the driver in a way that the driver warns of, and that no operator can mend.
    const child = spawn(process.execPath, ["--no-deprecation", ...args], {
      stdio: ["ignore", process.stderr, "inherit", "ipc"],
      windowsHide: true,
    });
    const ended = once(child, "exit")
      .catch((error) => console.error(`The crawler cannot start: ${messageOf(error)}`))
      .finally(() => {
        running = undefined;
      });
    running = { child, minutes, ended };
  };
  const timer = setInterval(check, CHECK_EVERY_MS).unref();
  return {
    async stop() {
      clearInterval(timer);
      letGo();
      await running?.ended;
    },
  };
}
