// How entries get on record: in the home's file, or in the table that replicas share.
import { randomBytes } from "node:crypto";
import { messageOf } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { SharedState } from "../../base/postgres/shared-state.ts";
import { inBatches } from "../../base/turn.ts";
import { nameOnRecord } from "./audit-filter.ts";
import { asJsonRows, CallStore, type Value } from "./call-store.ts";

const SENT_AT_ONCE = 500;

/** An entry as it is stored: its time in milliseconds, and its arguments as JSON. With an `id`, it ends that entry. */
export interface NewEntry {
  id?: number;
  time: number;
  kind: "call" | "change";
  caller: string;
  server: string;
  tool: string;
  arguments: string;
  outcome: string;
  ms: number;
}

export interface AuditWriter {
  /** As part of the transaction that is open. */
  add(entry: NewEntry): void;
  /** Resolves once it is on record, in one commit with the others of this turn, to the id that ends it. */
  save(entry: NewEntry): Promise<number>;
  close(): void;
}

function rowOf(id: Value, { time, kind, caller, server, tool, arguments: args, outcome, ms }: NewEntry): Value[] {
  return [id, time, kind, nameOnRecord(caller), nameOnRecord(server), nameOnRecord(tool), args, outcome, ms];
}

const savingBy = (key: string, parameter: string) => `
  INSERT INTO entries (${key}, time, kind, caller, server, tool, arguments, outcome, ms)
  SELECT value ->> 0, CAST(value ->> 1 AS BIGINT), value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6,
         value ->> 7, CAST(value ->> 8 AS DOUBLE PRECISION)
  FROM json_each(${parameter}) WHERE true ON CONFLICT (${key}) DO UPDATE SET outcome = excluded.outcome, ms = excluded.ms`;

export function fileWriter(store: CallStore): AuditWriter {
  const sql = savingBy("id", "?");
  const saveAll = (entries: readonly NewEntry[]) => {
    const added = entries.filter(({ id }) => id === undefined);
    const ordered = [...entries.filter(({ id }) => id !== undefined), ...added];
    const rows = ordered.map((entry) => rowOf(entry.id ?? null, entry));
    let lastId = store.local.run(sql, JSON.stringify(rows)).lastId - added.length;
    return entries.map(({ id }) => id ?? ++lastId);
  };
  return { add: (entry) => saveAll([entry]), save: inBatches(saveAll), close: () => store.close() };
}

export const UNSENT_STORE = { name: "unsent", migrations: ["CREATE TABLE unsent (row TEXT NOT NULL)"] };

/**
 * An entry has a mark that this process chose, so sending it again adds nothing. While the database is down, the
 * entries of calls that have ended wait in the home. The start of a write cannot wait, and fails.
 */
export class SharedWriter implements AuditWriter {
  readonly #sql = savingBy("mark", "$1");
  readonly #unsent: CallStore;
  readonly #prefix = randomBytes(8).toString("hex");
  #lastId = 0;
  #mayHaveUnsent = true;

  constructor(
    home: Home,
    private readonly state: SharedState,
  ) {
    this.#unsent = new CallStore(home, UNSENT_STORE);
    state.connection.on("reachable", this.#sendUnsentQuietly);
  }

  add(entry: NewEntry): void {
    this.state.queryNow({ sql: this.#sql, values: [asJsonRows([this.#rowOf(++this.#lastId, entry)])] });
  }

  async save(entry: NewEntry): Promise<number> {
    const { id = ++this.#lastId } = entry;
    await (entry.outcome === "unfinished" ? this.#saveStart : this.#saveEnd)(this.#rowOf(id, entry));
    return id;
  }

  async sendUnsent(): Promise<void> {
    const { local } = this.#unsent;
    const oldest = `(SELECT row FROM unsent ORDER BY rowid LIMIT ${SENT_AT_ONCE})`;
    for (;;) {
      const waiting = local.values<string>("row", oldest);
      if (waiting.length === 0) return;
      await this.#send(waiting.map((row) => JSON.parse(row)));
      local.run("DELETE FROM unsent WHERE row IN (SELECT value FROM json_each(?))", JSON.stringify(waiting));
    }
  }

  close(): void {
    this.state.connection.off("reachable", this.#sendUnsentQuietly);
    this.#unsent.close();
  }

  readonly #saveStart = inBatches(async (rows: Value[][]) => {
    if (this.state.problem) throw this.state.problem;
    await this.#send(rows);
    return rows;
  });

  readonly #saveEnd = inBatches(async (rows: Value[][]) => {
    try {
      await this.#send(rows, true);
      if (this.#mayHaveUnsent) this.#sendUnsentQuietly();
    } catch {
      this.#mayHaveUnsent = true;
      const texts = rows.map((row) => [JSON.stringify(row)]);
      this.#unsent.local.insertRows("INSERT INTO unsent", texts);
    }
    return rows;
  });

  readonly #sendUnsentQuietly = () => {
    if (!this.#mayHaveUnsent) return;
    this.#mayHaveUnsent = false;
    this.sendUnsent().catch((error) => {
      this.#mayHaveUnsent = true;
      console.error(`Entries of the audit log still wait in the home: ${messageOf(error)}`);
    });
  };

  #send(rows: readonly Value[][], isHasty = false): Promise<unknown> {
    return this.state.connection.query({ sql: this.#sql, values: [asJsonRows(rows)], isHasty });
  }

  #rowOf(id: number, entry: NewEntry): Value[] {
    return rowOf(`${this.#prefix} ${id}`, entry);
  }
}
