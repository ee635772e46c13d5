import type { Home } from "../../base/home.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { type AuditFilter, conditionOf, HAS_FAILED } from "./audit-filter.ts";
import { type AuditWriter, fileWriter, type NewEntry, SharedWriter } from "./audit-writers.ts";
import { CallStore } from "./call-store.ts";
import { ARGUMENTS_COLUMN, storedArguments } from "./stored-arguments.ts";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const PRUNE_EVERY_MS = 60_000;
/** One pruning holds the lock briefly, however much has lapsed. */
const PRUNED_AT_ONCE = 5000;
const PAGE = 1000;
/** In place of stored arguments that are no JSON. Their text was never masked as such, so it is not shown. */
const UNREADABLE = { _unreadable: "The stored arguments are damaged." };

export const AUDIT_STORE = {
  name: "audit",
  migrations: [
    `CREATE TABLE entries (
     id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL, caller TEXT NOT NULL, server TEXT NOT NULL,
     tool TEXT NOT NULL, arguments TEXT NOT NULL, outcome TEXT NOT NULL, ms REAL NOT NULL
   )`,
  ],
};

export interface AuditEntry {
  id: number;
  time: string;
  /** A `change` is one to the registry, or a decision on a waiting call; its `tool` reads like `registry enable`. */
  kind: "call" | "change";
  caller: string;
  server: string;
  tool: string;
  /** Masked, and clipped where they are long. */
  arguments: JsonObject;
  /** `ok`, `tool_error`, an error's code, or `unfinished` for a write whose end was not seen. */
  outcome: string;
  ms: number;
}

const GROUPS = {
  server: "server",
  tool: "tool",
  caller: "caller",
  outcome: "outcome",
  day: `time / ${DAY_MS} * ${DAY_MS}`,
  hour: `time / ${HOUR_MS} * ${HOUR_MS}`,
};

export type AuditGroup = keyof typeof GROUPS;

/** The calls of one group. `day` and `hour` are the ISO times at which they begin, in UTC. */
export type AuditTotal<Group extends AuditGroup = never> = Record<Group, string> & {
  calls: number;
  failed: number;
  mean_ms: number;
  max_ms: number;
  /** When the last was made. */
  last: string;
};

const isoOf = (time: string | number) => new Date(time).toISOString();

export class AuditLog {
  readonly #store: CallStore;
  readonly #writer: AuditWriter;
  #pruneAt = 0;

  constructor(
    home: Home,
    private readonly settings: () => Settings,
  ) {
    this.#store = new CallStore(home, AUDIT_STORE);
    this.#writer = this.#store.shared ? new SharedWriter(home, this.#store.shared) : fileWriter(this.#store);
  }

  add(entry: NewEntry): void {
    this.#prune();
    this.#writer.add(entry);
  }

  /** Resolves once the entry is on record, to the id by which a later one ends it. */
  save(entry: NewEntry): Promise<number> {
    this.#prune();
    return this.#writer.save(entry);
  }

  /** What `work` adds is taken back if it throws. */
  transaction<Result>(work: () => Result): Result {
    return (this.#store.shared ?? this.#store.local).transaction(work);
  }

  /** One page, newest first. */
  newest(filter: AuditFilter, limit: number): Promise<AuditEntry[]> {
    return this.#page(filter, "DESC", limit);
  }

  /** All that match, oldest first, read a page at a time. */
  async *all(filter: AuditFilter): AsyncGenerator<AuditEntry> {
    for (let page = await this.#page(filter, "ASC", PAGE); page.length > 0; ) {
      yield* page;
      page = await this.#page({ ...filter, after: page.at(-1)?.id }, "ASC", PAGE);
    }
  }

  /** Totals of the calls that match, the group with the most first. Changes to the registry do not count. */
  async summary<Group extends AuditGroup>(filter: AuditFilter, by: readonly Group[]): Promise<AuditTotal<Group>[]> {
    const columns = [
      ...by.map((group) => `${GROUPS[group]} AS "${group}"`),
      `count(*) AS calls, count(*) FILTER (WHERE ${HAS_FAILED}) AS failed`,
      "avg(ms) AS mean_ms, max(ms) AS max_ms, max(time) AS last",
    ];
    const grouping = by.length > 0 ? `GROUP BY ${by.map((group) => GROUPS[group]).join()}` : "";
    const rows = await this.#select<AuditTotal<Group>>(columns.join(), { ...filter, kind: "call" }, grouping);
    const timed = by.filter((group) => group === "day" || group === "hour");
    const nameOf = (total: AuditTotal<Group>) => by.map((group) => total[group]).join(" ");
    return rows
      .filter(({ calls }) => calls > 0)
      .map((row) => ({
        ...row,
        ...Object.fromEntries(timed.map((group) => [group, isoOf(row[group])])),
        mean_ms: Math.round(row.mean_ms * 10) / 10,
        last: isoOf(row.last),
      }))
      .sort((a, b) => b.calls - a.calls || (nameOf(a) < nameOf(b) ? -1 : 1));
  }

  /** Those that the matching entries have. */
  async outcomes(filter: AuditFilter): Promise<string[]> {
    const rows = await this.#select<{ outcome: string }>("DISTINCT outcome", filter, "");
    return rows.map(({ outcome }) => outcome).sort();
  }

  close(): void {
    this.#writer.close();
  }

  async #page(filter: AuditFilter, order: "ASC" | "DESC", limit: number): Promise<AuditEntry[]> {
    type Row = Omit<NewEntry, "arguments"> & { id: number; arguments: ArrayBuffer | string };
    const columns = `id, time, kind, caller, server, tool, ${this.#store.shared ? "arguments" : ARGUMENTS_COLUMN}, outcome, ms`;
    const rows = await this.#select<Row>(columns, filter, `ORDER BY id ${order} LIMIT ${limit}`);
    return rows.map((row) => ({
      ...row,
      time: isoOf(row.time),
      arguments: storedArguments(row.arguments) ?? UNREADABLE,
    }));
  }

  #select<Row>(columns: string, filter: AuditFilter, rest: string): Promise<Row[]> {
    this.#prune();
    const [condition, ...values] = conditionOf(filter, this.#keptSince(), this.#store.shared !== undefined);
    return this.#store.query(`SELECT ${columns} FROM entries WHERE ${condition} ${rest}`, ...values);
  }

  #keptSince(): number {
    return Math.floor(Date.now() - this.settings().audit.retention_days * DAY_MS);
  }

  /** Ids grow with time, so what has lapsed is at the table's start and needs no index. */
  #prune(): void {
    if (Date.now() < this.#pruneAt) return;
    this.#pruneAt = Date.now() + PRUNE_EVERY_MS;
    const oldest = `SELECT id FROM entries ORDER BY id LIMIT ${PRUNED_AT_ONCE}`;
    this.#store.query(`DELETE FROM entries WHERE id IN (${oldest}) AND time < ? RETURNING id`, this.#keptSince()).then(
      ({ length }) => {
        if (length > PRUNED_AT_ONCE / 2) this.#pruneAt = 0;
      },
      // The write or the query that follows reports what is wrong.
      () => {},
    );
  }
}
