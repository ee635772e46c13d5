import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import path from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { announce } from "../update/activity.ts";
import { indexFile, isMarkedDamaged } from "../update/index-file.ts";
import { type Changes, type Root, rootsOf } from "../update/roots.ts";
import { Updater } from "./updater.ts";
import { watchRoot } from "./watch-root.ts";

/** An editor's save is several events. */
const GATHER_MS = 10;
/** How often to look everywhere while watches are lacking, or an update has failed. */
const RETRY_MS = 3000;
/** A backend that is down gets the chance to catch up ever less often, but at least this often. */
const MAX_CATCH_UP_MS = 60_000;

interface Watch {
  /** Which folder it was set on, and whether that was under git. */
  identity: string;
  stop?: () => Promise<void>;
  failure?: string;
}

/** The work of the one process that follows the working tree for a home. */
export class Follower {
  readonly #updater: Updater;
  readonly #watches = new Map<string, Watch>();
  #roots: Root[] = [];
  #rootsFrom: Settings | undefined;
  #settingsWatcher: FSWatcher | undefined;
  /** What waits for the next update: the paths by root, or everything. */
  #waiting: Map<string, Set<string> | "all"> | "everything" | undefined;
  #running: Promise<void> | undefined;
  #retryAt = Infinity;
  #catchUpMs = 0;
  #failure: string | undefined;
  #stopped = false;

  constructor(
    private readonly home: Home,
    private readonly settings: LiveSettings,
  ) {
    this.#updater = new Updater(home);
    try {
      const onChange = (_: string, name: string | null) => name === path.basename(home.settingsFile) && this.check();
      this.#settingsWatcher = watch(home.root, onChange).on("error", () => {});
    } catch {
      // With no watch to spare, the regular check sees the settings change.
    }
  }

  /** Notices what no watch reports: new settings, a folder that comes or goes, a lost index. */
  check(): void {
    if (this.#running) return;
    const isNew = this.settings.current !== this.#rootsFrom;
    const hasMoved = this.#roots.some((root) => this.#watches.get(root.name)?.identity !== identityOf(root));
    const isLost = !this.#failure && (!existsSync(indexFile(this.home)) || isMarkedDamaged(this.home));
    if (!isNew && !hasMoved && !isLost && Date.now() < this.#retryAt) return;
    this.#waiting = "everything";
    this.#start();
  }

  async idle(): Promise<void> {
    await this.#running;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#settingsWatcher?.close();
    this.#updater.stop();
    await this.#running;
    await Promise.all([...this.#watches.values()].map((entry) => entry.stop?.()));
    announce(this.home, {});
  }

  #changed(root: Root, paths: string[] | "all"): void {
    if (this.#stopped) return;
    const isNews = !this.#waiting;
    this.#waiting ??= new Map();
    if (this.#waiting !== "everything") {
      const known = this.#waiting.get(root.name) ?? new Set<string>();
      if (paths !== "all" && known !== "all") for (const name of paths) known.add(name);
      this.#waiting.set(root.name, paths === "all" ? "all" : known);
    }
    if (isNews) this.#announce(Date.now());
    this.#start();
  }

  #start(): void {
    this.#running ??= this.#work()
      .catch((error) => this.#fail(messageOf(error)))
      .finally(() => {
        this.#running = undefined;
        this.#announce();
      });
  }

  async #work(): Promise<void> {
    while (this.#waiting && !this.#stopped) {
      await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
      // Watches are set before the scan, so that no edit falls between the two.
      await this.#setWatches();
      const waiting = this.#waiting;
      this.#waiting = undefined;
      if (this.#stopped) return;
      const { failure, isBehind } = await this.#updater.run({ changes: asChanges(waiting), askedAt: Date.now() });
      if (failure) return this.#fail(failure);
      // After a failure only a look at everything finds what was missed.
      if (waiting !== "everything" && this.#failure) continue;
      this.#failure = undefined;
      if (waiting === "everything") this.#retryAt = Infinity;
      this.#catchUpMs = isBehind ? Math.min(this.#catchUpMs * 1.5 || RETRY_MS, MAX_CATCH_UP_MS) : 0;
      if (isBehind) this.#retryAt = Math.min(this.#retryAt, Date.now() + this.#catchUpMs);
      if (this.#watchFailure()) this.#retryAt = Math.min(this.#retryAt, Date.now() + RETRY_MS);
    }
  }

  #fail(reason: string): void {
    if (!this.#stopped && reason !== this.#failure) console.error(`The index could not be updated: ${reason}`);
    this.#failure = reason;
    this.#retryAt = Date.now() + RETRY_MS;
  }

  async #setWatches(): Promise<void> {
    if (this.settings.current !== this.#rootsFrom) this.#waiting = "everything";
    if (this.#waiting === "everything") {
      this.#rootsFrom = this.settings.current;
      this.#roots = rootsOf(this.home, this.#rootsFrom);
    }
    for (const [name, entry] of this.#watches) {
      const root = this.#roots.find((candidate) => candidate.name === name);
      if (root && entry.identity === identityOf(root)) continue;
      this.#watches.delete(name);
      await entry.stop?.();
    }
    await Promise.all(this.#roots.filter(({ name }) => !this.#watches.has(name)).map((root) => this.#watch(root)));
  }

  async #watch(root: Root): Promise<void> {
    const entry: Watch = { identity: identityOf(root) };
    this.#watches.set(root.name, entry);
    if (!existsSync(root.root)) return;
    const outdated = () => {
      entry.identity = "outdated";
      this.#changed(root, "all");
    };
    try {
      const changed = (paths: string[] | "all") => this.#changed(root, paths);
      entry.stop = await watchRoot(this.home, root, { changed, outdated, failed: outdated });
    } catch (error) {
      entry.failure = /No space left|ENOSPC|EMFILE|Too many open/i.test(messageOf(error))
        ? "the system has run out of watches (on Linux, raise fs.inotify.max_user_watches and max_user_instances)"
        : "the system refuses to watch a folder";
    }
  }

  #watchFailure(): string | undefined {
    return [...this.#watches.values()].find(({ failure }) => failure)?.failure;
  }

  #announce(since?: number): void {
    const unwatched = this.#watchFailure() && `Edits show after a few seconds: ${this.#watchFailure()}.`;
    const warning = this.#failure ? `The index is behind, since its update failed: ${this.#failure}` : unwatched;
    if (!this.#stopped) announce(this.home, { since, warning, failed: this.#failure ? true : undefined });
  }
}

function identityOf({ root }: Root): string {
  const inode = existsSync(root) ? statSync(root).ino : "missing";
  return `${root} ${inode} ${existsSync(path.join(root, ".git"))}`;
}

function asChanges(waiting: Map<string, Set<string> | "all"> | "everything" | undefined): Changes | undefined {
  if (!waiting || waiting === "everything") return undefined;
  return Object.fromEntries([...waiting].map(([name, paths]) => [name, paths === "all" ? paths : [...paths]]));
}
