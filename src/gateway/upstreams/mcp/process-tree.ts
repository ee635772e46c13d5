import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn as spawnPlainly } from "node:child_process";
import spawn from "cross-spawn";
import type { Source } from "../source.ts";

const IS_WINDOWS = process.platform === "win32";
/** A server gets these and its own variables, and so none of the gateway's other secrets. */
const INHERITED = IS_WINDOWS
  ? /^(APPDATA|COMSPEC|HOMEDRIVE|HOMEPATH|LOCALAPPDATA|PATH|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAMDATA|PROGRAMFILES.*|SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE|WINDIR)$/i
  : /^(HOME|LANG|LC_\w+|LOGNAME|PATH|SHELL|TERM|TMPDIR|TZ|USER)$/;
/** How to get out of this network. */
const NETWORK = /^((HTTPS?|NO|ALL)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE)$/i;
/** Many servers save their state when their input ends. */
const SECONDS_TO_SAVE = 5;
const SECONDS_AFTER_TERM = 2;
/** For the last output of a process that has ended. */
const WAIT_FOR_OUTPUT_MS = 100;
/** Its input ends when the gateway does, even by SIGKILL, which no handler of ours would see. It then does as `end` does. */
const WATCHDOG = `read _
  lasts() { n=$1; while [ $((n -= 1)) -ge 0 ]; do kill -s 0 -- "-$0" || exit; sleep 1; done; }
  lasts ${SECONDS_TO_SAVE}; kill -s TERM -- "-$0"; lasts ${SECONDS_AFTER_TERM}; kill -s KILL -- "-$0"`;

/** A command together with all that it starts, such as the server behind a shell script or `npx`. */
export class ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #watchdog: ChildProcess | undefined;
  /** Settles when no process holds the pipes any more. */
  readonly #released: Promise<true>;
  #ending: Promise<void> | undefined;

  constructor({ program, args, env, cwd }: NonNullable<Source["command"]>) {
    const inherited = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => INHERITED.test(name) || NETWORK.test(name)),
    );
    const options = { cwd, env: { ...inherited, ...env }, detached: !IS_WINDOWS, windowsHide: true };
    this.child = spawn(program, args, options) as ChildProcessWithoutNullStreams;
    this.#released = new Promise((resolve) => this.child.once("close", () => resolve(true)));
    if (IS_WINDOWS || this.child.pid === undefined) return;
    const watch = ["-c", WATCHDOG, String(this.child.pid)];
    this.#watchdog = spawnPlainly("/bin/sh", watch, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
    this.#watchdog.on("error", () => {});
  }

  /** Closes its input, then asks it to end, then ends it. */
  end(): Promise<void> {
    this.#ending ??= (async () => {
      const isRunning = this.child.exitCode === null && this.child.signalCode === null;
      this.child.stdin.end();
      if (!(await this.#releasedWithin(isRunning ? SECONDS_TO_SAVE * 1000 : WAIT_FOR_OUTPUT_MS))) {
        this.#signal("SIGTERM");
        await this.#releasedWithin(SECONDS_AFTER_TERM * 1000);
      }
      // Helpers that hold no pipe may be left.
      this.#signal("SIGKILL");
      this.#watchdog?.kill("SIGKILL");
      for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
      await this.#releasedWithin(SECONDS_AFTER_TERM * 1000);
    })();
    return this.#ending;
  }

  #releasedWithin(ms: number): Promise<boolean> {
    let timer: NodeJS.Timeout;
    const late = new Promise<false>((resolve) => {
      timer = setTimeout(resolve, ms, false);
    });
    return Promise.race([this.#released, late]).finally(() => clearTimeout(timer));
  }

  #signal(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.child;
    if (pid === undefined) return;
    try {
      if (!IS_WINDOWS) process.kill(-pid, signal);
      else if (exitCode === null)
        spawnPlainly("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on(
          "error",
          () => {},
        );
    } catch {
      // It has ended already.
    }
  }
}
