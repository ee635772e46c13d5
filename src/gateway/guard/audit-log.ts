import type { Home } from "../../base/home.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database, SqlValue } from "../../base/sqlite.ts";
import { inBatches } from "../../base/turn.ts";
import { ARGUMENTS_COLUMN, Store, storedArguments } from "./store.ts";

const DAY_MS = 86_400_000;
const PRUNE_EVERY_MS = 60_000;
/** One pruning holds the lock briefly, however much has lapsed. */
const PRUNED_AT_ONCE = 5000;
const PAGE = 1000;
/** In place of stored arguments that are no JSON. Their text was never masked as such, so it is not shown. */
const UNREADABLE = { _unreadable: "The stored arguments are damaged." };

const MIGRATIONS = [
  `CREATE TABLE entries (
     id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL, caller TEXT NOT NULL, server TEXT NOT NULL,
     tool TEXT NOT NULL, arguments TEXT NOT NULL, outcome TEXT NOT NULL, ms REAL NOT NULL
   )`,
];

const SAVE = `
  INSERT INTO entries
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7, value ->> 8
  FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET outcome = excluded.outcome, ms = excluded.ms`;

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

/** An entry as it is stored: its time in milliseconds, and its arguments as JSON. With an `id`, it ends that entry. */
export type NewEntry = Omit<AuditEntry, "id" | "time" | "arguments"> & { id?: number; time: number; arguments: string };

export interface AuditFilter {
  since?: Date;
  until?: Date;
  /** Only these servers. An empty list gives nothing. */
  servers?: readonly string[];
  /** Only these servers, each from a time on, in milliseconds. */
  serversSince?: Readonly<Record<string, number>>;
  caller?: string;
  tool?: string;
  /** An outcome, or `failed` for all but `ok`. */
  outcome?: string;
  kind?: AuditEntry["kind"];
  /** Only entries with a lower id: the next page of `newest`. */
  before?: number;
}

export class AuditLog {
  readonly #store: Store;
  #pruneAt = 0;

  constructor(
    home: Home,
    private readonly settings: () => Settings,
  ) {
    this.#store = new Store(home, "audit", MIGRATIONS);
  }

  add(entry: NewEntry): void {
    this.#save([entry]);
  }

  /** Gives the entry's id once it is on record, in one commit with the others of this turn. */
  readonly save = inBatches((entries: NewEntry[]) => this.#save(entries));

  /** One page, newest first. */
  newest(filter: AuditFilter, limit: number): AuditEntry[] {
    return this.#select(filter, 0, "DESC", limit);
  }

  /** All that match, oldest first, read a page at a time. */
  *all(filter: AuditFilter): Generator<AuditEntry> {
    for (let after = 0, page = this.#select(filter, after, "ASC", PAGE); page.length > 0; ) {
      yield* page;
      after = page.at(-1)?.id ?? after;
      page = this.#select(filter, after, "ASC", PAGE);
    }
  }

  close(): void {
    this.#store.close();
  }

  #save(entries: readonly NewEntry[]): number[] {
    const added = entries.filter(({ id }) => id === undefined);
    const rows = [...entries.filter(({ id }) => id !== undefined), ...added].map(rowOf);
    let lastId = this.#db().run(SAVE, JSON.stringify(rows)).lastId - added.length;
    return entries.map(({ id }) => id ?? ++lastId);
  }

  #select(filter: AuditFilter, after: number, order: "ASC" | "DESC", limit: number): AuditEntry[] {
    const conditions: [string, SqlValue | undefined][] = [
      ["id > ?", after],
      ["id < ?", filter.before],
      ["time >= ?", Math.max(filter.since?.getTime() ?? 0, this.#keptSince())],
      ["time <= ?", filter.until?.getTime()],
      ["server IN (SELECT value FROM json_each(?))", filter.servers && JSON.stringify(filter.servers)],
      [
        "time >= (SELECT value FROM json_each(?) WHERE key = server)",
        filter.serversSince && JSON.stringify(filter.serversSince),
      ],
      ["caller = ?", filter.caller],
      ["tool = ?", filter.tool],
      ["kind = ?", filter.kind],
      filter.outcome === "failed" ? ["outcome <> ?", "ok"] : ["outcome = ?", filter.outcome],
    ];
    const given = conditions.filter((condition): condition is [string, SqlValue] => condition[1] !== undefined);
    const sql = `SELECT id, time, kind, caller, server, tool, ${ARGUMENTS_COLUMN}, outcome, ms FROM entries
                 WHERE ${given.map(([test]) => test).join(" AND ")} ORDER BY id ${order} LIMIT CAST(? AS INTEGER)`;
    return this.#db()
      .all<Omit<NewEntry, "arguments"> & { id: number; arguments: ArrayBuffer }>(
        sql,
        ...given.map(([, value]) => value),
        limit,
      )
      .map((row) => ({
        ...row,
        time: new Date(row.time).toISOString(),
        arguments: storedArguments(row.arguments) ?? UNREADABLE,
      }));
  }

  #keptSince(): number {
    return Date.now() - this.settings().audit.retention_days * DAY_MS;
  }

  /** Ids grow with time, so what has lapsed is at the table's start and needs no index. */
  #db(): Database {
    const { db } = this.#store;
    if (Date.now() >= this.#pruneAt) {
      const oldest = `SELECT min(id) + ${PRUNED_AT_ONCE} FROM entries`;
      const { changes } = db.run(`DELETE FROM entries WHERE id < (${oldest}) AND time < ?`, this.#keptSince());
      this.#pruneAt = changes > PRUNED_AT_ONCE / 2 ? 0 : Date.now() + PRUNE_EVERY_MS;
    }
    return db;
  }
}

function rowOf({ id, time, kind, caller, server, tool, arguments: args, outcome, ms }: NewEntry): SqlValue[] {
  // The names in a refused call are whatever its caller sent.
  const name = (text: string) => text.slice(0, 300).replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/gu, "\uFFFD");
  return [id ?? null, time, kind, name(caller), name(server), name(tool), args, outcome, ms];
}
