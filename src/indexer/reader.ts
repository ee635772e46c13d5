import { statSync } from "node:fs";
import { type Caller, isAmong } from "../base/caller.ts";
import type { Home } from "../base/home.ts";
import { LiveSettings } from "../base/settings/load.ts";
import type { Settings } from "../base/settings/schema.ts";
import { Database } from "../base/sqlite.ts";
import { Catalog } from "../graph/catalog.ts";
import { Caveats } from "../graph/caveats.ts";
import type { Reading } from "../graph/reading.ts";
import { EmbeddedGraph } from "../graph/store.ts";
import { screenFor } from "../wiki/screen.ts";
import { hasTables, indexFile, isDamage, markDamaged, resetTables } from "./update/index-file.ts";
import { waitForCatchUp } from "./watch/catch-up.ts";
import { describeFreshness, isUpdating, waitForEdits } from "./watch/freshness.ts";

const MAX_IDLE_CONNECTIONS = 4;

/** Hands out snapshots of the index. A reader never sees half an update and never holds one up. */
export class IndexReader {
  #idle: Database[] = [];
  /** Which file the idle connections are to: a damaged index is replaced under them. */
  #inode: number | undefined;
  #empty: Database | undefined;

  constructor(
    private readonly home: Home,
    private readonly settings: LiveSettings,
  ) {}

  /** Runs `work` on what this caller may see; with no caller, on everything. */
  async read<Result>(
    caller: Caller | undefined,
    work: (reading: Reading) => Result | Promise<Result>,
  ): Promise<Result> {
    await waitForEdits(this.home);
    const db = this.#connect();
    const inode = this.#inode;
    try {
      if (db && hasTables(db)) await waitForCatchUp(this.home, db);
      db?.exec("BEGIN");
      return await work(await this.#reading(db && hasTables(db) ? db : this.#emptyIndex(), caller));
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
    for (const db of this.#idle.splice(0)) db.close();
  }

  async #reading(db: Database, caller: Caller | undefined): Promise<Reading> {
    const settings = this.settings.current;
    const catalog = new Catalog(db, caller && hiddenFrom(caller, settings));
    const plain = { home: this.home, settings, catalog, graph: new EmbeddedGraph(db), caveats: new Caveats() };
    const reading = catalog.hidden.size > 0 ? { ...plain, screen: screenFor(plain) } : plain;
    describeFreshness(reading);
    if (settings.graph.backend === "embedded") return reading;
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

function hiddenFrom(caller: Caller, { policy }: Settings): Set<string> {
  const hidden = Object.entries(policy.repos).filter(([, { allow }]) => !isAmong(caller, allow));
  return new Set(hidden.map(([name]) => name.toLowerCase()));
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
