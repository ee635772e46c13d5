import { createCipheriv, hash } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { type Caller, OWNER_CALLER, subjectTokens } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import { Database } from "../../base/sqlite.ts";
import { hasState, openLocalState, SIGN_INS_STORE, sharedStateOf } from "../../base/state.ts";
import type { Credential, Proof } from "./credential.ts";
import { hashOfSecret, newSecret } from "./tokens.ts";

export const SESSION_SECONDS = 7 * 24 * 3600;
const SESSIONS_PER_CALLER = 32;
/** A replica's output goes to a log that others read, and a code in the database would outlive its process. */
const SHARED_CODE_MS = 3_600_000;

const MIGRATIONS = [
  `CREATE TABLE sessions (hash TEXT PRIMARY KEY, caller TEXT NOT NULL, ends INTEGER NOT NULL, sealed TEXT NOT NULL);
   CREATE TABLE codes (hash TEXT PRIMARY KEY, ends INTEGER NOT NULL)`,
];

interface Session {
  caller: Caller;
  proof?: Proof;
  jwt?: string;
}

/** Sign-ins to the web app. They live in memory and end with the process, unless replicas share them. */
export class BrowserSessions {
  readonly #db: Database;
  readonly #codeMs: number;

  constructor(
    home: Home,
    private readonly isStillGood: (proof: Proof) => boolean,
  ) {
    const shared = sharedStateOf(home)?.open(SIGN_INS_STORE, MIGRATIONS);
    this.#db = shared ?? new Database(":memory:");
    this.#codeMs = shared ? SHARED_CODE_MS : Infinity;
    if (shared) return;
    this.#db.exec(MIGRATIONS.join(";"));
    if (hasState(home, SIGN_INS_STORE)) this.#takeOverMoved(home);
  }

  /** A code that signs the owner in once. */
  newOwnerCode(): string {
    const code = newSecret();
    this.#add("codes", [hashOfSecret(code), Date.now() + this.#codeMs]);
    return code;
  }

  redeem(code: string): Credential | undefined {
    const from = "FROM codes WHERE hash = ? AND ends > ?";
    const values = [hashOfSecret(code), Date.now()];
    // Read first, so that a stranger's guess takes no lock.
    const isUsed = this.#db.get(`SELECT 1 ${from}`, ...values) && this.#db.run(`DELETE ${from}`, ...values).changes > 0;
    return isUsed ? { caller: OWNER_CALLER, holds: () => true } : undefined;
  }

  /** A cookie's value, which stands for the credential for as long as that holds. */
  open({ caller, proof }: Credential): string {
    const cookie = newSecret();
    const session: Session = { caller, proof, jwt: subjectTokens.get(caller) };
    const sealed = withKeyOf(cookie, Buffer.from(JSON.stringify(session))).toString("base64");
    this.#db.transaction(() => {
      this.#add("sessions", [hashOfSecret(cookie), caller.id, Date.now() + SESSION_SECONDS * 1000, sealed]);
      const oldest = `SELECT hash FROM sessions WHERE caller = ? ORDER BY rowid DESC LIMIT -1 OFFSET ${SESSIONS_PER_CALLER}`;
      this.#db.run(`DELETE FROM sessions WHERE hash IN (${oldest})`, caller.id);
    });
    return cookie;
  }

  find(cookie: string): Credential | undefined {
    const sql = "SELECT sealed FROM sessions WHERE hash = ? AND ends > ?";
    const read = () => this.#db.column<string>(sql, hashOfSecret(cookie), Date.now())[0];
    const sealed = read();
    if (sealed === undefined) return undefined;
    const { caller, proof, jwt }: Session = JSON.parse(withKeyOf(cookie, Buffer.from(sealed, "base64")).toString());
    if (jwt) subjectTokens.set(caller, jwt);
    const holds = () => read() !== undefined && (!proof || this.isStillGood(proof));
    return holds() ? { caller, holds } : undefined;
  }

  close(cookie: string): void {
    if (this.find(cookie)) this.#db.run("DELETE FROM sessions WHERE hash = ?", hashOfSecret(cookie));
  }

  /** What `state move` brought from the replicas. From here on it ends with this process. */
  #takeOverMoved(home: Home): void {
    const moved = openLocalState(home, SIGN_INS_STORE, MIGRATIONS);
    this.#db.insertRows(
      "INSERT INTO sessions",
      moved.tuples<(string | number)[]>("hash, caller, ends, sealed", "sessions"),
    );
    moved.close();
    for (const ending of ["", "-wal", "-shm"])
      rmSync(path.join(home.stateDir, `${SIGN_INS_STORE}.db${ending}`), { force: true });
  }

  #add(table: "codes" | "sessions", row: (string | number)[]): void {
    this.#db.transaction(() => {
      this.#db.run(`DELETE FROM ${table} WHERE ends <= ?`, Date.now());
      this.#db.insertRows(`INSERT INTO ${table}`, [row]);
    });
  }
}

/** Encrypts, and also decrypts. Only the browser has the cookie, so a JWT cannot be read from the database. */
function withKeyOf(cookie: string, bytes: Buffer): Buffer {
  return createCipheriv("aes-256-ctr", hash("sha256", `key ${cookie}`, "buffer"), Buffer.alloc(16)).update(bytes);
}
