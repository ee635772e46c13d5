import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { asLoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { inTurns } from "../../base/in-turns.ts";
import { withLock } from "../../base/lock.ts";
import { noProgress, type Progress } from "../../base/progress.ts";
import { recordSightings } from "../../base/restricted-repositories.ts";
import { loadSettings } from "../../base/settings/load.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database } from "../../base/sqlite.ts";
import { Catalog } from "../../graph/catalog.ts";
import { Caveats } from "../../graph/caveats.ts";
import { isUnder } from "../../graph/model.ts";
import { EmbeddedGraph } from "../../graph/store.ts";
import { type Activity, announce } from "./activity.ts";
import { BACKEND_STEPS, catchUpWiki, type Step } from "./after-publish.ts";
import { workTreeOf } from "./checkouts.ts";
import { discardIndex, hasTables, isDamage, isMarkedDamaged, openForWriting } from "./index-file.ts";
import { discardOverlays, sweepOverlays } from "./overlay-files.ts";
import { publish } from "./publish.ts";
import { type Changes, type Root, rootsOf } from "./roots.ts";
import { RACY_MS, SCANS_AT_ONCE, type Scan, scanRoot } from "./scan.ts";

export interface UpdateOptions {
  /** Where to look. By default, everywhere. */
  changes?: Changes;
  /** When `changes` were gathered. */
  askedAt?: number;
  rebuild?: boolean;
  progress?: Progress;
  /** Ends the wait for another process. */
  signal?: AbortSignal;
}

export interface UpdateReport {
  /** `changed` counts the files that were added, changed or removed. */
  repos: { name: string; files: number; changed: number }[];
  notes: string[];
  /** Whether a backend could not be brought up to date. */
  isBehind: boolean;
}

const ANNOUNCE_EVERY_MS = 200;
const MAX_NAMED_PATHS = 50;

/** Brings the index, the wiki and the backends up to date. One process does so at a time; the others wait. */
export function updateIndex(home: Home, options: UpdateOptions = {}): Promise<UpdateReport> {
  const waiting = () => options.progress?.("waiting for another loregate process", 0, 0);
  const work = async () => {
    try {
      if (!isMarkedDamaged(home)) return await new Update(home, options).run();
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
    discardIndex(home);
    return new Update(home, options).run();
  };
  return withLock(home, "index", work, waiting, options.signal);
}

class Update {
  readonly #settings: Settings;
  readonly #db: Database;
  readonly #caveats = new Caveats();
  readonly #since = Date.now();
  #announcedAt = 0;
  #publishedUpTo: number | undefined;

  constructor(
    private readonly home: Home,
    private readonly options: UpdateOptions,
  ) {
    this.#settings = loadSettings(home);
    this.#db = openForWriting(home);
  }

  async run(): Promise<UpdateReport> {
    try {
      const roots = rootsOf(this.home, this.#settings);
      await recordSightings(
        this.home,
        this.#settings,
        roots.filter(({ kind }) => kind === "repository"),
      );
      const changedPaths = await this.#publish(roots, this.options.changes, this.options.rebuild);
      if (this.options.changes && this.options.askedAt) {
        this.#publishedUpTo = this.options.askedAt;
        this.#announce();
      }
      const mayHaveWritten = (await this.#runStep(catchUpWiki)) ?? true;
      const ownWiki = roots.find(({ kind }) => kind === "wiki");
      if (ownWiki && mayHaveWritten) {
        // The wait and the second step leave nothing for the next run to do.
        await sleep(RACY_MS);
        await this.#publish(roots, { [ownWiki.name]: "all" });
        await this.#runStep(catchUpWiki);
      }
      // Answers are whole from here on, however long a backend takes to reply.
      if (!this.options.changes) this.#publishedUpTo = this.#since;
      this.#announce();
      this.#announcedAt = 0;
      for (const step of BACKEND_STEPS) await this.#runStep(step);

      const catalog = new Catalog(this.#db);
      const repos = catalog.repos.map(({ name }) => ({
        name,
        files: catalog.countUnder(name),
        changed: changedPaths.filter((file) => isUnder(name, file)).length,
      }));
      return { repos, notes: [...this.#caveats.notes], isBehind: this.#caveats.index === "degraded" };
    } finally {
      announce(this.home, {});
      this.#db.close();
    }
  }

  async #publish(roots: readonly Root[], changes: Changes | undefined, rebuild = false): Promise<string[]> {
    const db = !rebuild && hasTables(this.#db) ? this.#db : undefined;
    const known = db ? new Catalog(db).roots : [];
    const scanning = inTurns(roots, SCANS_AT_ONCE, async (root): Promise<Scan[]> => {
      const before = known.find(({ name }) => name === root.name);
      const paths = changes && before?.root === root.root ? changes[root.name] : "all";
      // An unplugged repository keeps its last index. A wiki that is gone has no pages.
      const isUnplugged = root.kind === "repository" && !existsSync(root.root);
      if (isUnplugged)
        this.#caveats.note(`The folder of ${root.name}, ${root.root}, is missing. See \`loregate doctor\`.`);
      if (!paths || isUnplugged) return [];
      const scan = (only?: readonly string[]) =>
        scanRoot({ home: this.home, settings: this.#settings, db, indexed: roots.map((one) => one.root) }, root, {
          only,
        });
      const part = paths !== "all" && before?.head && canScanPartly(root, paths) ? await scan(paths) : undefined;
      return [part && part.head === before?.head && !mayBeMisspelt(part) ? part : await scan()];
    });
    // An edit is known, so what reads it loads while git looks.
    if (changes) await Promise.all([scanning, import("./analyse.ts"), import("./link-rows.ts")]);
    const scans = (await scanning).flat();
    const dropped = known.map(({ name }) => name).filter((name) => !roots.some((root) => root.name === name));
    if (dropped.length > 0 || !db) discardOverlays(this.home);
    else sweepOverlays(this.home);
    const files = scans.reduce((sum, { suspects, removed }) => sum + suspects.length + removed.length, 0);
    // A second look at the pages just written must not make every server's first answers say "building".
    const hasNews = scans.some(({ suspects, removed }) => removed.length > 0 || suspects.some((one) => !one.isRecheck));
    if (hasNews) this.#progress("reading", 0, files);
    return publish(this.#db, { scans, dropped, rebuild }, hasNews || dropped.length > 0 ? this.#progress : noProgress);
  }

  /** A step that fails costs only its own part: the index is published by now. */
  async #runStep<Result>(step: Step<Result>): Promise<Result | undefined> {
    const home = this.home;
    const settings = this.#settings;
    const caveats = this.#caveats;
    const db = this.#db;
    const reading = { home, settings, caveats, catalog: new Catalog(db), graph: new EmbeddedGraph(db) };
    try {
      return await step(reading, this.#progress);
    } catch (thrown) {
      db.rollBack();
      const error = asLoregateError(thrown);
      if (isDamage(thrown) || error.code === "storage_failed" || error.code === "internal") throw thrown;
      caveats.note(`${error.message} ${error.hint}`);
      return undefined;
    }
  }

  readonly #progress: Progress = (step, done, total) => {
    (this.options.progress ?? noProgress)(step, done, total);
    if (Date.now() - this.#announcedAt < ANNOUNCE_EVERY_MS) return;
    this.#announcedAt = Date.now();
    this.#announce({ step, done, total });
  };

  #announce(progress?: Activity["progress"]): void {
    announce(this.home, { since: this.#since, publishedUpTo: this.#publishedUpTo, progress });
  }
}

/** Whether git can be asked about these paths alone. */
function canScanPartly({ root }: Root, paths: readonly string[]): boolean {
  const top = workTreeOf(root);
  const changesRules = paths.some((name) => /(^|\/)\.git(ignore|modules|attributes)?$/.test(name));
  const isInThisRepository = (name: string) => workTreeOf(path.join(root, name)) === top;
  return paths.length <= MAX_NAMED_PATHS && !changesRules && top !== undefined && paths.every(isInThisRepository);
}

/** On macOS and Windows a watch may report a name in another letter case or Unicode form than git knows. */
function mayBeMisspelt({ suspects, removed }: Scan): boolean {
  return process.platform !== "linux" && suspects.length + removed.length === 0;
}
