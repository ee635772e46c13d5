import { randomBytes } from "node:crypto";
import { type Caller, holderOf, LOCAL_CALLER, manages } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import type { Database } from "../../base/sqlite.ts";
import { openState, sharedStateOf } from "../../base/state.ts";
import type { Call } from "./call.ts";
import { ARGUMENTS_COLUMN, storedArguments } from "./stored-arguments.ts";

const LIFETIME_MS = 3_600_000;
const WAITING_PER_CALLER = 100;

const MIGRATIONS = [
  `CREATE TABLE confirmations (
     id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, caller TEXT NOT NULL, server TEXT NOT NULL,
     tool TEXT NOT NULL, arguments TEXT NOT NULL, asked INTEGER NOT NULL, expires INTEGER NOT NULL, confirmed_by TEXT
   )`,
  `ALTER TABLE confirmations ADD COLUMN denied_by TEXT;
   ALTER TABLE confirmations ADD COLUMN on_record TEXT NOT NULL DEFAULT '{}'`,
];

const IS_OPEN = "denied_by IS NULL AND expires > ?";

export interface WaitingCall {
  id: string;
  time: string;
  caller: string;
  server: string;
  tool: string;
  /** Exactly as they would be sent: unmasked, with long integers as `ExactNumber`s. */
  arguments: JsonObject;
  /** When it lapses. */
  expires: string;
  /** Once it is confirmed, and until its caller repeats it. */
  confirmed_by?: string;
}

/** What becomes of a call that needs a person's word. */
export type Standing = { is: "confirmed" } | { is: "denied"; by: string } | { is: "waiting"; id: string };

export type Decision = "confirm" | "deny";

interface Row extends Pick<WaitingCall, "id" | "caller" | "server" | "tool"> {
  asked: number;
  expires: number;
  arguments: ArrayBuffer;
  confirmed_by: string | null;
}

/** Calls that wait for a person, shared by all processes of a home. */
export class Confirmations {
  #opened: Database | undefined;

  constructor(private readonly home: Home) {}

  /** Opened on first use, so that other calls do not pay for it. */
  get #db(): Database {
    if (!this.#opened) {
      this.#opened = openState(this.home, "confirmations", MIGRATIONS);
      // A confirmation that was used must not come back after a power cut.
      if (!sharedStateOf(this.home)) this.#opened.exec("PRAGMA synchronous = FULL");
    }
    return this.#opened;
  }

  /** Uses up the decision on this very call. Without one, the call waits. `onRecord` are its masked arguments. */
  claim({ caller, server, tool, arguments: args }: Call, onRecord: string): Standing {
    const fingerprint = contentHash(
      JSON.stringify([holderOf(caller), server.name, tool.name, tool.pin, args], sortKeys),
    );
    const db = this.#db;
    const now = Date.now();
    return db.transaction((): Standing => {
      db.run("DELETE FROM confirmations WHERE expires <= ?", now);
      const known = db.get<{ id: string; confirmed_by: string | null; denied_by: string | null }>(
        "SELECT id, confirmed_by, denied_by FROM confirmations WHERE fingerprint = ?",
        fingerprint,
      );
      if (known) {
        if (!known.confirmed_by && !known.denied_by) return { is: "waiting", id: known.id };
        db.run("DELETE FROM confirmations WHERE id = ?", known.id);
        return known.denied_by ? { is: "denied", by: known.denied_by } : { is: "confirmed" };
      }
      const id = newId();
      const call = [id, fingerprint, caller.id, server.name, tool.name, JSON.stringify(args), now, now + LIFETIME_MS];
      db.run("INSERT INTO confirmations VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?)", ...call, onRecord);
      db.run(
        `DELETE FROM confirmations WHERE id IN (
           SELECT id FROM confirmations WHERE caller = ? AND confirmed_by IS NULL ORDER BY rowid DESC LIMIT -1 OFFSET ${WAITING_PER_CALLER})`,
        caller.id,
      );
      return { is: "waiting", id };
    });
  }

  /**
   * Those that wait, and those that are confirmed and not yet made, oldest first.
   * A call whose stored arguments are damaged cannot be shown, so nobody can confirm it.
   */
  open(): WaitingCall[] {
    const sql = `SELECT id, asked, expires, caller, server, tool, ${ARGUMENTS_COLUMN}, confirmed_by FROM confirmations
                 WHERE ${IS_OPEN} ORDER BY rowid`;
    return this.#db.all<Row>(sql, Date.now()).flatMap(({ id, asked, caller, server, tool, ...row }) => {
      const args = storedArguments(row.arguments);
      const call = { id, time: isoOf(asked), caller, server, tool };
      return args
        ? [{ ...call, arguments: args, expires: isoOf(row.expires), confirmed_by: row.confirmed_by ?? undefined }]
        : [];
    });
  }

  /**
   * Denying also withdraws a confirmation that was not used. `record` is given the masked arguments, and runs inside
   * the transaction, so that no decision stands without its audit entry.
   */
  decide(id: string, by: Caller, decision: Decision, record: (onRecord: JsonObject) => void): void {
    const db = this.#db;
    const now = Date.now();
    db.transaction(() => {
      const change =
        decision === "confirm"
          ? "confirmed_by = ?, expires = ? WHERE confirmed_by IS NULL AND"
          : "denied_by = ?, expires = ?, confirmed_by = NULL, arguments = '{}' WHERE";
      const sql = `UPDATE confirmations SET ${change} id = ? AND ${IS_OPEN}`;
      if (db.run(sql, by.id, now + LIFETIME_MS, id, now).changes === 0) throw noSuchWaitingCall(id);
      const [masked] = db.column<ArrayBuffer>("SELECT CAST(on_record AS BLOB) FROM confirmations WHERE id = ?", id);
      record((masked && storedArguments(masked)) ?? {});
    });
  }

  /** Drops a server's calls, waiting or confirmed. */
  forget(server: string): void {
    this.#db.run("DELETE FROM confirmations WHERE server = ?", server);
  }

  close(): void {
    this.#opened?.close();
    this.#opened = undefined;
  }
}

/** A person: at the command line, or signed in as a human who manages the server. An admin that is an agent is none. */
export function mayConfirm(caller: Caller, owner: string | undefined): boolean {
  return caller === LOCAL_CALLER || (caller.kind === "human" && manages(caller, owner));
}

export function noSuchWaitingCall(id: string): LoregateError {
  const hint =
    "It may be decided or made already, or over an hour old. `loregate registry confirm` lists those that wait.";
  return new LoregateError("not_found", `No call waits under the id ${id.slice(0, 100)}.`, hint);
}

const isoOf = (ms: number) => new Date(ms).toISOString();
const newId = () => `c${randomBytes(6).toString("hex")}`;

/** The order of keys does not make it another call. */
function sortKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
