import { type ChildProcess, fork } from "node:child_process";
import type { Home } from "../../base/home.ts";
import { builtFile } from "../../base/installation.ts";
import type { UpdateReply, UpdateRequest } from "./updater-process.ts";

/** Edits come in runs, so the child stays this long with its parsers warm. */
const STAY_MS = 30_000;
/** After more files than this it holds much memory, and goes at once. */
const SMALL_UPDATE_FILES = 200;
/** `fork` passes this on, though its type does not say so. */
const NO_WINDOW = { windowsHide: true };

/** Runs updates, one at a time, in a child process that exists only while there is use for it. */
export class Updater {
  #child: ChildProcess | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly home: Home) {}

  start(): ChildProcess {
    if (!this.#child?.connected) {
      this.#child = fork(builtFile("updater.js"), [this.home.root], {
        stdio: ["ignore", "ignore", "inherit", "ipc"],
        execArgv: [],
        serialization: "advanced",
        // Ctrl-Z suspends a whole group of processes, and this one may hold the index's lock.
        detached: process.platform !== "win32",
        ...NO_WINDOW,
      }).on("error", () => {});
      this.#stopWhenIdle();
    }
    return this.#child;
  }

  async run(request: UpdateRequest): Promise<UpdateReply> {
    const child = this.start();
    clearTimeout(this.#idleTimer);
    const reply = await new Promise<UpdateReply>((resolve) => {
      const fail = (reason: unknown) => resolve({ changedFiles: 0, failure: `the indexer stopped (${reason}).` });
      for (const event of ["message", "exit", "error"]) child.removeAllListeners(event);
      child.on("message", resolve).on("error", fail);
      child.on("exit", (code, signal) => fail(signal ?? `exit ${code}`));
      child.send(request);
    });
    if ((request.changes || request.worktree) && reply.changedFiles <= SMALL_UPDATE_FILES) {
      this.#stopWhenIdle();
    } else this.stop();
    return reply;
  }

  /** An update that is cut short leaves the last index whole. */
  stop(): void {
    clearTimeout(this.#idleTimer);
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }

  #stopWhenIdle(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.stop(), STAY_MS).unref();
  }
}
