import { hash, randomBytes } from "node:crypto";
import type { Caller, CallerKind } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { nearest } from "../../base/nearest.ts";
import type { Database } from "../../base/sqlite.ts";
import { openState } from "../../base/state.ts";
import { endTurn, turnMemory } from "../../base/turn.ts";

export const TOKEN_PREFIX = "lgt_";
const TOKEN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@+-]{0,63}$/u;

const MIGRATIONS = [
  `CREATE TABLE tokens (
     name TEXT PRIMARY KEY, kind TEXT NOT NULL, admin INTEGER NOT NULL, hash TEXT NOT NULL UNIQUE, created TEXT NOT NULL
   )`,
];

export interface TokenEntry {
  name: string;
  kind: CallerKind;
  admin: boolean;
  created: string;
}

type Row = Omit<TokenEntry, "admin"> & { admin: number };

/** 256 random bits cannot be guessed, so a fast hash keeps them as safe as a slow one would. */
export const newSecret = () => randomBytes(32).toString("base64url");
export const hashOfSecret = (secret: string) => hash("sha256", secret, "hex");

/** loregate's own tokens. The database is read anew in every turn of the event loop, so a revocation holds at once in all processes. */
export class Tokens {
  readonly #db: Database;
  readonly #found = new Map<string, Caller>();
  readonly #wasReadInTurn = turnMemory();

  constructor(home: Home) {
    this.#db = openState(home, "tokens", MIGRATIONS);
  }

  create(name: string, kind: CallerKind, admin = false): string {
    if (!TOKEN_NAME.test(name)) {
      const hint = "Use up to 64 letters, digits and _ . @ + -, starting with a letter or a digit.";
      throw new LoregateError("invalid_arguments", `${JSON.stringify(name)} cannot name a token.`, hint);
    }
    const token = TOKEN_PREFIX + newSecret();
    const row = [name, kind, Number(admin), hashOfSecret(token), new Date().toISOString()];
    if (this.#db.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?)", ...row).changes === 0) {
      const hint = `Choose another name, or run \`loregate token revoke ${name}\` first.`;
      throw new LoregateError("already_exists", `There is already a token named ${name}.`, hint);
    }
    return token;
  }

  list(): TokenEntry[] {
    const rows = this.#db.all<Row>("SELECT name, kind, admin, created FROM tokens ORDER BY name");
    return rows.map((row) => ({ ...row, admin: row.admin === 1 }));
  }

  revoke(name: string): void {
    endTurn();
    if (this.#db.run("DELETE FROM tokens WHERE name = ?", name).changes > 0) return;
    const meant = nearest(name, this.#db.column<string>("SELECT name FROM tokens"));
    const hint = `${meant ? `Did you mean ${meant}? ` : ""}\`loregate token list\` shows them all.`;
    throw new LoregateError("not_found", `There is no token named ${name}.`, hint);
  }

  callerWith(tokenHash: string): Caller | undefined {
    if (!this.#wasReadInTurn()) this.#found.clear();
    if (!this.#found.has(tokenHash)) {
      const row = this.#db.get<Row>("SELECT name, kind, admin FROM tokens WHERE hash = ?", tokenHash);
      if (row) this.#found.set(tokenHash, { id: `${row.kind}:${row.name}`, kind: row.kind, admin: row.admin === 1 });
    }
    return this.#found.get(tokenHash);
  }

  close(): void {
    this.#db.close();
  }
}
