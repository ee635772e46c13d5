import { setTimeout as sleep } from "node:timers/promises";
import type { LoregateError } from "../errors.ts";
import type { StateSettings } from "../settings/stores.ts";
import type { Database } from "../sqlite.ts";
import { endTurn } from "../turn.ts";
import { Connection } from "./connection.ts";
import { CHANNELS, type Query } from "./messages.ts";
import { type Changes, Mirror, type Origin, type Snapshot } from "./mirror.ts";
import { announcing, type ChangedRow, changesSince, NOTHING_YET, saving, snapshotsOf } from "./rows.ts";
import { FORMAT, newerDatabase, prepareSchema } from "./schema.ts";

const RETRY_MS = 100;
const PASSING_WRITES_MS = 1000;

interface Transaction {
  session: number;
  /** The one that it began at. */
  revision: number;
  hasChanges: boolean;
}

/**
 * A home's state in PostgreSQL, as one process sees it. Writers take turns on one lock, and each first brings its
 * mirrors up to date, so transactions are serial across replicas, as they are across the processes of one home.
 */
export class SharedState implements Origin {
  readonly connection: Connection;
  readonly #mirrors = new Map<string, Mirror>();
  readonly #passingWrites: (() => void)[] = [];
  #transaction: Transaction | undefined;
  #catchingUp: "no" | "yes" | "again" = "no";
  /** Set once a newer release has migrated the database. The mirrors then stay as they are. */
  #outdated: LoregateError | undefined;

  constructor(settings: StateSettings, connection = new Connection(settings)) {
    this.connection = connection;
    try {
      prepareSchema(this.connection);
    } catch (error) {
      this.connection.close();
      throw error;
    }
    this.connection.on("reachable", () => this.#catchUp());
    this.connection.on("notification", (channel, revision) => {
      if (channel === CHANNELS.changes && this.#isBehind(Number(revision))) void this.#catchUp();
    });
  }

  /** Why this process cannot use the state just now. */
  get problem(): LoregateError | undefined {
    return this.#outdated ?? this.connection.outage;
  }

  open(name: string, migrations: readonly string[]): Database {
    const mirror = this.#mirrors.get(name) ?? new Mirror(name, migrations, this);
    this.#mirrors.set(name, mirror);
    if (mirror.revision === undefined) this.load(mirror);
    return mirror;
  }

  load(mirror: Mirror): void {
    const stored = this.read(mirror.name);
    const { version = 0 } = stored ?? {};
    if (version > mirror.migrations.length) throw newerDatabase(this.connection);
    const needsMigration = version < mirror.migrations.length;
    if (needsMigration && !this.#transaction) {
      this.transaction(() => this.load(mirror));
      return;
    }
    mirror.define(stored?.definition ?? "");
    mirror.apply(stored ?? { revision: this.#transaction?.revision ?? 0, version, isWhole: true, rows: [] });
    if (needsMigration) mirror.migrate(version);
  }

  /** A store whole, with the script that makes its tables. */
  read(name: string): (Snapshot & { definition: string }) | undefined {
    const sql = "SELECT version, definition FROM stores WHERE name = $1";
    const [store] = this.queryNow<{ version: number; definition: string }>({ sql, values: [name] });
    const snapshot = store && snapshotsOf(this.queryNow(changesSince({ [name]: NOTHING_YET }))).get(name);
    if (!store || !snapshot) return undefined;
    const wasMigratedMeanwhile = snapshot.version !== store.version && Number.isFinite(snapshot.version);
    return wasMigratedMeanwhile ? this.read(name) : { ...snapshot, definition: store.definition };
  }

  /** Runs `work` as one transaction over all stores, or as part of the one that is open. */
  transaction<Result>(work: () => Result, { isHasty = false } = {}): Result {
    if (this.#transaction) return work();
    const transaction = this.#begin(isHasty);
    let made: number | undefined;
    try {
      if (this.#isBehind(transaction.revision)) this.refresh();
      if (this.#outdated) throw this.#outdated;
      const result = work();
      made = this.#commit(transaction);
      return result;
    } finally {
      this.#transaction = undefined;
      for (const mirror of this.#mirrors.values()) mirror.finish(made);
      if (made === undefined) this.#endSession(transaction.session, "ROLLBACK");
    }
  }

  /** Gathers a second's writes into one transaction, which waits neither for the disk nor long for its turn. */
  inPassing(write: () => void): void {
    if (this.#passingWrites.push(write) > 1) return;
    const writeAll = () => {
      const writes = this.#passingWrites.splice(0);
      try {
        this.transaction(() => writes.map((each) => each()), { isHasty: true });
      } catch {
        // They may be lost.
      }
    };
    setTimeout(writeAll, PASSING_WRITES_MS).unref();
  }

  /** Inside a transaction. */
  save(store: string, changes: Changes): void {
    if (!this.#transaction) throw new Error("Rows are saved only in a transaction.");
    for (const query of saving(store, changes, this.#transaction.revision + 1)) this.queryNow(query);
    this.#transaction.hasChanges = true;
  }

  /** As part of the transaction, if one is open. */
  queryNow<Row>(query: Query): Row[] {
    return this.connection.queryNow({ ...query, session: this.#transaction && { id: this.#transaction.session } });
  }

  refresh(): void {
    this.#apply(this.queryNow(this.#changesQuery()));
  }

  /** `refresh` without holding up the process. Where the database is down, the mirrors stay as they are. */
  async catchUpOnce(): Promise<boolean> {
    const changed = await this.connection.query<ChangedRow>(this.#changesQuery()).catch(() => undefined);
    if (changed) this.#apply(changed);
    return changed !== undefined;
  }

  /** A lock between all processes on this database. PostgreSQL frees it when its holder dies. */
  async withLock<Result>(name: string, work: () => Result | Promise<Result>): Promise<Result> {
    const sql = "SELECT 1 WHERE pg_try_advisory_lock(hashtextextended($1, 0))";
    for (; ; await sleep(RETRY_MS)) {
      const id = this.connection.newSessionId();
      const taken = await this.connection.query({
        sql,
        values: [`loregate ${name}`],
        session: { id, opensIn: "locks" },
      });
      try {
        if (taken.length === 0) continue;
        this.refresh();
        return await work();
      } finally {
        this.#endSession(id, "SELECT pg_advisory_unlock_all()");
      }
    }
  }

  #begin(isHasty: boolean): Transaction {
    const session = this.connection.newSessionId();
    const haste = isHasty ? "SET LOCAL lock_timeout = '50ms'; SET LOCAL synchronous_commit = off;" : "";
    const sql = `BEGIN ISOLATION LEVEL READ COMMITTED; ${haste} SELECT format, revision FROM meta FOR UPDATE`;
    const [meta] = this.connection.queryNow<{ format: number; revision: number }>({
      sql,
      session: { id: session, opensIn: "transactions" },
    });
    if (meta?.format !== FORMAT) this.#outdated ??= newerDatabase(this.connection);
    this.#transaction = { session, revision: meta?.revision ?? 0, hasChanges: false };
    return this.#transaction;
  }

  /** Gives the revision that the database is at. */
  #commit(transaction: Transaction): number {
    for (const mirror of this.#mirrors.values()) {
      const changes = mirror.changes();
      if (changes) this.save(mirror.name, changes);
    }
    const revision = transaction.revision + Number(transaction.hasChanges);
    const sql = `${transaction.hasChanges ? announcing(revision) : ""} COMMIT`;
    this.connection.queryNow({ sql, session: { id: transaction.session, closes: true } });
    return revision;
  }

  /** If the connection is lost, PostgreSQL has ended it already. */
  #endSession(id: number, sql: string): void {
    this.connection.query({ sql, session: { id, closes: true } }).catch(() => {});
  }

  #isBehind(revision: number): boolean {
    return [...this.#mirrors.values()].some((mirror) => (mirror.revision ?? revision) < revision);
  }

  #changesQuery(): Query {
    const loaded = [...this.#mirrors.values()].flatMap(({ name, revision }) =>
      revision === undefined ? [] : [[name, revision]],
    );
    return changesSince(Object.fromEntries(loaded));
  }

  async #catchUp(): Promise<void> {
    const isRunning = this.#catchingUp !== "no";
    this.#catchingUp = "again";
    if (isRunning) return;
    while (this.#catchingUp === "again") {
      this.#catchingUp = "yes";
      if (await this.catchUpOnce()) continue;
      await sleep(RETRY_MS, undefined, { ref: false });
      if (!this.problem) this.#catchingUp = "again";
    }
    this.#catchingUp = "no";
  }

  #apply(changed: readonly ChangedRow[]): void {
    for (const [name, snapshot] of snapshotsOf(changed)) {
      const mirror = this.#mirrors.get(name);
      if (mirror?.revision === undefined) continue;
      if (snapshot.version > mirror.migrations.length) this.#giveUp();
      else if (snapshot.revision > mirror.revision) mirror.apply(snapshot);
    }
    endTurn();
  }

  #giveUp(): void {
    if (this.#outdated) return;
    this.#outdated = newerDatabase(this.connection);
    if (!this.#transaction) console.error(`${this.#outdated.message} ${this.#outdated.hint}`);
  }
}
