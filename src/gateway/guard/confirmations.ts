import { randomBytes } from "node:crypto";
import { type Caller, LOCAL_CALLER, manages } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import type { Call } from "./call.ts";
import { ARGUMENTS_COLUMN, Store, storedArguments } from "./store.ts";

const LIFETIME_MS = 3_600_000;
const WAITING_PER_CALLER = 100;

const MIGRATIONS = [
  `CREATE TABLE confirmations (
     id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, caller TEXT NOT NULL, server TEXT NOT NULL,
     tool TEXT NOT NULL, arguments TEXT NOT NULL, asked INTEGER NOT NULL, expires INTEGER NOT NULL, confirmed_by TEXT
   )`,
];

export interface WaitingCall {
  id: string;
  time: string;
  caller: string;
  server: string;
  tool: string;
  /** Exactly as they would be sent: unmasked, with long integers as `ExactNumber`s. */
  arguments: JsonObject;
}

type Row = Omit<WaitingCall, "time" | "arguments"> & { asked: number; arguments: ArrayBuffer };

/** Calls that wait for a person, shared by all processes of a home. */
export class Confirmations {
  readonly #store: Store;

  constructor(home: Home) {
    // A confirmation that was used must not come back after a power cut.
    this.#store = new Store(home, "confirmations", MIGRATIONS, "FULL");
  }

  /** Uses up the confirmation of this very call. Without one, the call waits, and this gives its id. */
  claim({ caller, server, tool, arguments: args }: Call): string | undefined {
    const fingerprint = contentHash(JSON.stringify([caller.id, server.name, tool.name, tool.pin, args], sortKeys));
    const { db } = this.#store;
    const now = Date.now();
    return db.transaction(() => {
      db.run("DELETE FROM confirmations WHERE expires <= ?", now);
      const used = db.run("DELETE FROM confirmations WHERE fingerprint = ? AND confirmed_by NOT NULL", fingerprint);
      if (used.changes > 0) return undefined;
      const call = [fingerprint, caller.id, server.name, tool.name, JSON.stringify(args), now, now + LIFETIME_MS];
      db.run("INSERT OR IGNORE INTO confirmations VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", newId(), ...call);
      db.run(
        `DELETE FROM confirmations WHERE id IN (
           SELECT id FROM confirmations WHERE caller = ? AND confirmed_by IS NULL ORDER BY rowid DESC LIMIT -1 OFFSET ${WAITING_PER_CALLER})`,
        caller.id,
      );
      return db.column<string>("SELECT id FROM confirmations WHERE fingerprint = ?", fingerprint)[0];
    });
  }

  /** Oldest first. A call whose stored arguments are damaged cannot be shown, so nobody can confirm it. */
  waiting(): WaitingCall[] {
    const sql = `SELECT id, asked, caller, server, tool, ${ARGUMENTS_COLUMN} FROM confirmations
                 WHERE confirmed_by IS NULL AND expires > ? ORDER BY rowid`;
    return this.#store.db.all<Row>(sql, Date.now()).flatMap(({ id, asked, caller, server, tool, ...row }) => {
      const args = storedArguments(row.arguments);
      return args ? { id, time: new Date(asked).toISOString(), caller, server, tool, arguments: args } : [];
    });
  }

  /** Ends the wait. `record` runs inside the transaction, so that no decision stands without its audit entry. */
  decide(id: string, by: Caller, isConfirmed: boolean, record: () => void): void {
    const { db } = this.#store;
    db.transaction(() => {
      const waits = "id = ? AND confirmed_by IS NULL";
      const { changes } = isConfirmed
        ? db.run(
            `UPDATE confirmations SET confirmed_by = ?, expires = ? WHERE ${waits}`,
            by.id,
            Date.now() + LIFETIME_MS,
            id,
          )
        : db.run(`DELETE FROM confirmations WHERE ${waits}`, id);
      if (changes === 0) throw noSuchWaitingCall(id);
      record();
    });
  }

  /** Drops a server's calls, waiting or confirmed. */
  forget(server: string): void {
    this.#store.db.run("DELETE FROM confirmations WHERE server = ?", server);
  }

  close(): void {
    this.#store.close();
  }
}

/** A person: at the command line, or signed in as a human who manages the server. An admin that is an agent is none. */
export function mayConfirm(caller: Caller, owner: string | undefined): boolean {
  return caller === LOCAL_CALLER || (caller.kind === "human" && manages(caller, owner));
}

export function noSuchWaitingCall(id: string): LoregateError {
  const hint = "It may be decided already, or over an hour old. `loregate registry confirm` lists those that wait.";
  return new LoregateError("not_found", `No call waits under the id ${id.slice(0, 100)}.`, hint);
}

const newId = () => `c${randomBytes(6).toString("hex")}`;

/** The order of keys does not make it another call. */
function sortKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
