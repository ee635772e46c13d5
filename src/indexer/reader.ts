import { statSync } from "node:fs";
import { type Caller, isAmong } from "../base/caller.ts";
import type { Home } from "../base/home.ts";
import { restrictedRepositories } from "../base/restricted-repositories.ts";
import { LiveSettings } from "../base/settings/load.ts";
import type { Settings } from "../base/settings/schema.ts";
import { Database } from "../base/sqlite.ts";
import { Catalog } from "../graph/catalog.ts";
import { Caveats } from "../graph/caveats.ts";
import type { Reading } from "../graph/reading.ts";
import { EmbeddedGraph } from "../graph/store.ts";
import { speltUses } from "../search/mentions/spelt-uses.ts";
import { screenFor } from "../wiki/screen.ts";
import { reposWithExcludedFiles } from "./update/compare.ts";
import { hasTables, indexFile, isDamage, markDamaged, resetTables } from "./update/index-file.ts";
import { sweepOverlays } from "./update/overlay-files.ts";
import { workingFolder } from "./update/repositories.ts";
import { describeFreshness, isUpdating, waitForEdits } from "./watch/freshness.ts";
import { Keeper, type Lag } from "./watch/keeper.ts";
import { beginOverlay, OVERLAY_PATIENCE_MS } from "./worktrees/overlay.ts";
import { type Worktree, worktreeAt } from "./worktrees/worktree.ts";

const MAX_IDLE_CONNECTIONS = 4;

type Work<Result> = (reading: Reading) => Result | Promise<Result>;

/** How the open transaction shows the index. */
interface Snapshot {
  lag?: Lag;
  /** The repositories that are left out until the lag is over. */
  withheld?: readonly string[];
  /** Whose overlay is in place. */
  worktree?: Worktree;
}

/** Hands out snapshots of the index. A reader never sees half an update. */
export class IndexReader {
  #idle: Database[] = [];
  /** Which file the idle connections are to: a damaged index is replaced under them. */
  #inode: number | undefined;
  #empty: Database | undefined;
  readonly #keeper: Keeper;

  constructor(
    private readonly home: Home,
    private readonly settings: LiveSettings,
  ) {
    this.#keeper = new Keeper(home);
  }

  /** Runs `work` on what this caller may see of the index as it is; with no caller, on everything. */
  async read<Result>(caller: Caller | undefined, work: Work<Result>): Promise<Result> {
    await waitForEdits(this.home);
    return this.#read(caller, work, async (db) => begin(db));
  }

  /**
   * The same for an answer: the index is brought up to date first, or the reading says that it is behind.
   * If `folder` lies in a linked worktree, that takes its repository's place.
   */
  async readCurrent<Result>(caller: Caller | undefined, work: Work<Result>, folder = workingFolder()): Promise<Result> {
    sweepOverlays(this.home);
    const isVouchedFor = await this.#keeper.isVouchedFor();
    const withCaveats = async (reading: Reading) => ({ result: await work(reading), caveats: reading.caveats });
    const { result, caveats } = await this.#read(caller, withCaveats, (db) =>
      this.#beginCurrent(db, folder, isVouchedFor),
    );
    if (caveats.changedFiles.size === 0 || caveats.index !== "ready") return result;
    // A file that was quoted has changed so recently that its event is still on the way.
    return this.#read(caller, work, (db) => this.#beginCurrent(db, folder, false));
  }

  async #beginCurrent(db: Database, folder: string, isVouchedFor: boolean): Promise<Snapshot> {
    const settings = this.settings.current;
    const worktree = worktreeAt(folder, db);
    const names = worktree?.roots.map(({ name }) => name) ?? [];
    let lag: Lag | undefined;
    if (!isVouchedFor) lag = await this.#keeper.compareAndUpdate(settings, db, names);
    else if (!(await waitForEdits(this.home))) lag = {};
    // What has just been excluded must not be quoted while the update waits.
    const withheld = lag ? reposWithExcludedFiles(this.home, settings, db) : [];
    if (!worktree) return begin(db, { lag, withheld });

    const isReady = await beginOverlay({ home: this.home, settings, db }, worktree, {
      warmUp: () => this.#keeper.warmUp(),
      derive: async (tree) => {
        const trouble = await this.#keeper.update({ worktree: tree }, OVERLAY_PATIENCE_MS);
        lag = trouble ?? lag;
        return !trouble;
      },
    });
    // Another tree's code would be worse than none.
    return isReady ? { lag, withheld, worktree } : begin(db, { lag: lag ?? {}, withheld: [...withheld, ...names] });
  }

  async #read<Result>(
    caller: Caller | undefined,
    work: Work<Result>,
    beginOn: (db: Database) => Promise<Snapshot>,
  ): Promise<Result> {
    const db = this.#connect();
    const inode = this.#inode;
    try {
      if (!db || !hasTables(db)) return await work(await this.#reading(this.#emptyIndex(), caller));
      return await work(await this.#reading(db, caller, await beginOn(db)));
    } catch (error) {
      if (!isDamage(error)) throw error;
      if (inode === statSync(indexFile(this.home), { throwIfNoEntry: false })?.ino) markDamaged(this.home);
      const reading = await this.#reading(this.#emptyIndex(), caller);
      reading.caveats.degrade("The index is damaged. A running server or `loregate index` makes it anew.");
      return await work(reading);
    } finally {
      db?.rollBack();
      if (db && inode === this.#inode && this.#idle.length < MAX_IDLE_CONNECTIONS) this.#idle.push(db);
      else db?.close();
    }
  }

  async close(): Promise<void> {
    this.#keeper.close();
    for (const db of this.#idle.splice(0)) db.close();
  }

  async #reading(db: Database, caller: Caller | undefined, snapshot: Snapshot = {}): Promise<Reading> {
    const { lag, withheld = [], worktree } = snapshot;
    const settings = this.settings.current;
    const hidden = caller ? hiddenFrom(caller, this.home, settings) : new Set<string>();
    for (const name of withheld) hidden.add(name.toLowerCase());
    const catalog = new Catalog(db, hidden);
    const plain = {
      home: this.home,
      settings,
      catalog,
      graph: new EmbeddedGraph(db),
      caveats: new Caveats(),
      speltUses,
    };
    const reading = catalog.hidden.size > 0 ? { ...plain, screen: screenFor(plain) } : plain;
    if (lag?.failure) reading.caveats.degrade(`The index is behind, since its update failed: ${lag.failure}`);
    else if (lag) reading.caveats.index = "building";
    describeFreshness(reading, worktree);
    if (settings.graph.backend === "embedded" || worktree) return reading;
    const { neo4jOrEmbedded } = await import("../graph/neo4j/failover.ts");
    const wasUpdating = isUpdating(this.home);
    const overlapsUpdate = () => wasUpdating || isUpdating(this.home);
    return { ...reading, graph: neo4jOrEmbedded(reading, overlapsUpdate) };
  }

  #connect(): Database | undefined {
    const file = indexFile(this.home);
    const inode = statSync(file, { throwIfNoEntry: false })?.ino;
    if (inode !== this.#inode) for (const db of this.#idle.splice(0)) db.close();
    this.#inode = inode;
    return inode === undefined ? undefined : (this.#idle.pop() ?? new Database(file));
  }

  #emptyIndex(): Database {
    if (!this.#empty) {
      this.#empty = new Database(":memory:");
      resetTables(this.#empty);
    }
    return this.#empty;
  }
}

function begin(db: Database, snapshot: Snapshot = {}): Snapshot {
  db.exec("BEGIN");
  return snapshot;
}

function hiddenFrom(caller: Caller, home: Home, settings: Settings): Set<string> {
  const hidden = restrictedRepositories(home, settings).filter(({ allow }) => !isAmong(caller, allow));
  return new Set(hidden.map(({ name }) => name));
}

/** One look at the whole index, for a command. */
export async function readIndex<Result>(
  home: Home,
  work: (reading: Reading) => Result | Promise<Result>,
): Promise<Result> {
  const reader = new IndexReader(home, new LiveSettings(home));
  try {
    return await reader.read(undefined, work);
  } finally {
    await reader.close();
  }
}
