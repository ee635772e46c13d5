import type { Home } from "../../base/home.ts";
import type { SharedState } from "../../base/postgres/shared-state.ts";
import type { Database } from "../../base/sqlite.ts";
import { openLocalState, sharedStateOf } from "../../base/state.ts";

export type Value = string | number | null;

/** A database of state/ that takes a write for each call. */
export interface CallStoreDefinition {
  name: string;
  /** SQLite's. PostgreSQL has the same tables, from `base/postgres/schema.ts`. */
  migrations: readonly string[];
}

/**
 * Such a store is too busy to mirror, so replicas use its tables in PostgreSQL in place, and its queries are written in
 * the SQL that both understand. It is opened on first use, so that a call pays only for the steps that apply to it.
 */
export class CallStore {
  readonly shared: SharedState | undefined;
  #local: Database | undefined;

  constructor(
    private readonly home: Home,
    private readonly definition: CallStoreDefinition,
  ) {
    this.shared = sharedStateOf(home);
  }

  /** The file on this machine. A commit outlives a killed process, though not a power cut. */
  get local(): Database {
    if (!this.#local) {
      this.#local = openLocalState(this.home, this.definition.name, this.definition.migrations);
      this.#local.exec("PRAGMA synchronous = NORMAL");
    }
    return this.#local;
  }

  async query<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    if (!this.shared) return this.local.all(sql, ...values);
    return this.shared.connection.query({ sql: withDollars(sql), values, isHasty: true });
  }

  /** For what is rare, since it holds up the process. */
  queryNow<Row>(sql: string, ...values: Value[]): Row[] {
    return this.shared ? this.shared.queryNow({ sql: withDollars(sql), values }) : this.local.all(sql, ...values);
  }

  close(): void {
    this.#local?.close();
    this.#local = undefined;
  }
}

/** Rows for `json_each(?)`, which in PostgreSQL takes only an object. */
export const asJsonRows = (rows: readonly (readonly Value[])[]) => JSON.stringify({ ...rows });

/** `?` and `?2` as PostgreSQL spells them. */
function withDollars(sql: string): string {
  let last = 0;
  return sql.replace(/\?(\d*)/g, (_, place) => `$${place || ++last}`);
}
