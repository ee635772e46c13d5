import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import path from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { type Activity, announce, renewAnnouncement, SILENCE_MS } from "../update/activity.ts";
import { indexFile, isMarkedDamaged } from "../update/index-file.ts";
import { sweepOverlays } from "../update/overlay-files.ts";
import { type Changes, type Root, rootsOf } from "../update/roots.ts";
import { answerRollCalls } from "./roll-call.ts";
import { Updater } from "./updater.ts";
import { type RootWatch, watchRoot } from "./watch-root.ts";

/** An editor's save is several events. */
const GATHER_MS = 10;
/** How often to look everywhere while watches are lacking, or an update has failed. */
const RETRY_MS = 3000;
/** A backend that is down gets the chance to catch up ever less often, but at least this often. */
const MAX_CATCH_UP_MS = 60_000;
/** Events this many at once may have overflowed the system's queue, which drops the rest without a word. */
const FLOOD_EVENTS = 1000;
/** An overflow may also pass unseen, so everything is looked at once edits have paused this long. */
const QUIET_MS = 2000;
/** Those looks take at most this share of the time. */
const AUDIT_SHARE = 0.05;
/** How often a folder of repositories is searched for a new one. */
const TICKS_PER_SEARCH = 5;

interface Watch extends Partial<RootWatch> {
  /** Which folder it was set on, and whether that was under git. */
  identity: string;
  failure?: string;
}

/** The work of the one process that follows the working tree for a home. */
export class Follower {
  readonly #updater: Updater;
  readonly #watches = new Map<string, Watch>();
  readonly #homeWatchers: FSWatcher[] = [];
  #roots: Root[] = [];
  #rootsFrom: Settings | undefined;
  /** What waits for the next update: the paths by root, or everything. */
  #waiting: Map<string, Set<string> | "all"> | "everything" | undefined;
  #running: Promise<void> | undefined;
  /** From when edits may have been missed until everything has been looked at. */
  #isUnsure = true;
  /** When the edits were noticed that no update has finished with. */
  #editedAt: number | undefined;
  /** The events since the last update began. */
  #events = 0;
  #ticks = 0;
  #checkedAt = Date.now();
  #auditAt = Infinity;
  #auditMs = 0;
  #retryAt = Infinity;
  #catchUpMs = 0;
  #failure: string | undefined;
  #stopped = false;

  constructor(
    private readonly home: Home,
    private readonly settings: LiveSettings,
  ) {
    this.#updater = new Updater(home);
    process.on("SIGCONT", this.#startOver);
    try {
      const onChange = (_: string, name: string | null) => name === path.basename(home.settingsFile) && this.#check();
      this.#homeWatchers.push(watch(home.root, onChange).on("error", () => {}));
      this.#homeWatchers.push(answerRollCalls(home, () => this.isInStep()).on("error", () => {}));
    } catch {
      // With no watch to spare, the regular check sees the settings change, and other processes look for themselves.
    }
    this.#check();
  }

  /** Whether every edit so far is either in the index or announced. */
  isInStep(): boolean {
    this.#check();
    return this.#activity().following === "in step";
  }

  /** To be called every second. */
  tick(): void {
    this.#check();
    renewAnnouncement(this.home, this.#activity());
    sweepOverlays(this.home);
    if (this.#running) return;
    if (++this.#ticks % TICKS_PER_SEARCH === 0 && this.#hasNewRoots()) this.#lookEverywhere();
    if (Date.now() >= this.#retryAt) this.#waiting = "everything";
    if (this.#waiting || Date.now() >= this.#auditAt) this.#start();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    process.off("SIGCONT", this.#startOver);
    for (const watcher of this.#homeWatchers) watcher.close();
    announce(this.home, {});
    this.#updater.stop();
    await this.#running;
    await Promise.all([...this.#watches.values()].map((entry) => entry.stop?.()));
  }

  /** Notices what no watch reports: a pause of this process, new settings, a folder that comes or goes, a lost index. */
  #check(): void {
    if (Date.now() - this.#checkedAt > SILENCE_MS) this.#startOver();
    this.#checkedAt = Date.now();
    if (this.#isUnsure && this.#running) return;
    const isNew = this.settings.current !== this.#rootsFrom;
    const hasMoved = this.#roots.some((root) => !this.#isWatched(root));
    const isLost = !this.#failure && (!existsSync(indexFile(this.home)) || isMarkedDamaged(this.home));
    if (isNew || hasMoved || isLost) this.#lookEverywhere();
  }

  #hasNewRoots(): boolean {
    return JSON.stringify(rootsOf(this.home, this.settings.current)) !== JSON.stringify(this.#roots);
  }

  /** Events may have been lost, and with them new folders that need watches. */
  readonly #startOver = (): void => {
    for (const entry of this.#watches.values()) entry.identity = "outdated";
    this.#lookEverywhere();
  };

  #lookEverywhere(): void {
    this.#waiting = "everything";
    this.#isUnsure = true;
    this.#announce();
    this.#start();
  }

  #changed(root: Root, paths: string[] | "all"): void {
    if (this.#stopped) return;
    if (this.#events === 0) {
      this.#editedAt = Date.now();
      this.#announce();
    }
    this.#events += paths === "all" ? 1 : paths.length;
    this.#auditAt = Date.now() + Math.max(QUIET_MS, this.#auditMs / AUDIT_SHARE);
    if (this.#events > FLOOD_EVENTS) this.#startOver();
    this.#waiting ??= new Map();
    if (this.#waiting !== "everything") {
      const known = this.#waiting.get(root.name) ?? new Set<string>();
      if (paths !== "all" && known !== "all") for (const name of paths) known.add(name);
      this.#waiting.set(root.name, paths === "all" ? "all" : known);
    }
    this.#start();
  }

  #start(): void {
    this.#running ??= this.#work()
      .catch((error) => this.#fail(messageOf(error)))
      .finally(() => {
        this.#running = undefined;
        this.#editedAt = undefined;
        this.#announce();
      });
  }

  async #work(): Promise<void> {
    if (!this.#waiting) await this.#audit();
    while (this.#waiting && !this.#stopped) {
      this.#updater.start();
      await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
      // Watches are set before the scan, so that no edit falls between the two.
      await this.#setWatches();
      const waiting = this.#waiting;
      this.#waiting = undefined;
      this.#events = 0;
      if (this.#stopped) return;
      const { failure, isBehind } = await this.#updater.run({ changes: asChanges(waiting), askedAt: Date.now() });
      if (failure) return this.#fail(failure);
      if (this.#events === 0) this.#editedAt = undefined;
      // After a failure only a look at everything finds what was missed.
      if (waiting !== "everything" && this.#failure) continue;
      this.#failure = undefined;
      if (waiting === "everything") {
        this.#retryAt = Infinity;
        this.#isUnsure = this.#waiting === "everything";
      }
      this.#catchUpMs = isBehind ? Math.min(this.#catchUpMs * 1.5 || RETRY_MS, MAX_CATCH_UP_MS) : 0;
      if (isBehind) this.#retryAt = Math.min(this.#retryAt, Date.now() + this.#catchUpMs);
      if (this.#watchFailure()) this.#retryAt = Math.min(this.#retryAt, Date.now() + RETRY_MS);
    }
  }

  async #audit(): Promise<void> {
    const askedAt = Date.now();
    this.#auditAt = Infinity;
    const changes = Object.fromEntries(this.#roots.map(({ name }) => [name, "all" as const]));
    const { changedFiles, failure } = await this.#updater.run({ changes, askedAt });
    this.#auditMs = Date.now() - askedAt;
    if (failure) this.#fail(failure);
    else if (changedFiles > 0 && this.#events === 0) this.#startOver();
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
      if (root && this.#isWatched(root)) continue;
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
      Object.assign(entry, await watchRoot(this.home, root, { changed, outdated }));
    } catch (error) {
      entry.failure = /No space left|ENOSPC|EMFILE|Too many open/i.test(messageOf(error))
        ? "the system has run out of watches (on Linux, raise fs.inotify.max_user_watches and max_user_instances)"
        : "the system refuses to watch a folder";
    }
  }

  #isWatched(root: Root): boolean {
    const entry = this.#watches.get(root.name);
    return entry?.identity === identityOf(root) && !entry.hasNewRules?.();
  }

  #watchFailure(): string | undefined {
    return [...this.#watches.values()].find(({ failure }) => failure)?.failure;
  }

  #announce(): void {
    if (!this.#stopped) announce(this.home, this.#activity());
  }

  #activity(): Activity {
    const unwatched = this.#watchFailure() && `Each call looks for edits itself: ${this.#watchFailure()}.`;
    return {
      since: this.#editedAt,
      warning: this.#failure ? `The index is behind, since its update failed: ${this.#failure}` : unwatched,
      failed: this.#failure ? true : undefined,
      following: this.#isUnsure || this.#failure || unwatched ? "unsure" : "in step",
    };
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
