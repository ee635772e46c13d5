import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import { Lock } from "../base/lock.ts";
import type { Services } from "./http/context.ts";

const CHECK_EVERY_MS = 1000;
/** After a failure, such as Ollama not running, the next try comes with the next change or after this long. */
const RETRY_AFTER_MS = 600_000;

/** With `wiki.refresh`, runs `wiki write` and `wiki verify` at the start, and after each change once the code rests. */
export function refreshWiki({ home, settings, knowledge }: Services): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  let child: ChildProcess | undefined;
  let seen: { state: string; at: number } | undefined;
  let done: { state: string; retryAt: number } | undefined;

  // A process of its own keeps the server small, and can be ended at any moment: both commands resume.
  const succeeds = async (command: string) => {
    if (signal.aborted || !settings.current.wiki.refresh) return false;
    const args = [builtFile("loregate.js"), "--home", home.root, "wiki", command];
    child = spawn(process.execPath, args, { stdio: ["ignore", process.stderr, "inherit"], windowsHide: true });
    return (await once(child, "exit"))[0] === 0;
  };
  const check = async () => {
    const { wiki, writer, verifiers } = settings.current;
    if (!wiki.refresh) return;
    const roots = await knowledge.reader.read(undefined, ({ catalog }) => catalog.roots);
    const state = JSON.stringify([roots.map(({ name, generation }) => [name, generation]), wiki, writer, verifiers]);
    if (seen?.state !== state) seen = { state, at: done ? Date.now() : 0 };
    if (
      Date.now() - seen.at < wiki.refresh_after_seconds * 1000 ||
      (done?.state === state && Date.now() < done.retryAt)
    )
      return;
    const lock = new Lock(home, "refresh");
    try {
      if (!lock.tryAcquire()) return;
      const results = [await succeeds("write"), await succeeds("verify")];
      done = { state, retryAt: results.includes(false) ? Date.now() + RETRY_AFTER_MS : Infinity };
    } finally {
      lock.release();
    }
  };
  const loop = async () => {
    while (await sleep(CHECK_EVERY_MS, true, { signal, ref: false }).catch(() => false)) {
      await check().catch((error) => console.error(`The wiki was not refreshed: ${messageOf(error)}`));
    }
  };
  const ended = loop();
  return {
    stop() {
      stopping.abort();
      child?.kill();
      return ended;
    },
  };
}
