import { hash, randomBytes } from "node:crypto";
import type { Caller, CallerKind } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { nearest } from "../../base/nearest.ts";
import type { Database } from "../../base/sqlite.ts";
import { openState } from "../../base/state.ts";
import { turnMemory } from "../../base/turn.ts";
import { forgetLoginsOf } from "../../gateway/guard/credentials/login-store.ts";

export const TOKEN_PREFIX = "lgt_";
const TOKEN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@+-]{0,63}$/u;
const GROUP_NAME = /^[^\s\p{Cc}](\P{Cc}{0,254}[^\s\p{Cc}])?$/u;
const NOTE_USE_EVERY_MS = 60_000;

const MIGRATIONS = [
  `CREATE TABLE tokens (
     name TEXT PRIMARY KEY, kind TEXT NOT NULL, admin INTEGER NOT NULL, hash TEXT NOT NULL UNIQUE, created TEXT NOT NULL
   )`,
  `ALTER TABLE tokens ADD COLUMN groups TEXT NOT NULL DEFAULT '[]';
   ALTER TABLE tokens ADD COLUMN expires TEXT;
   ALTER TABLE tokens ADD COLUMN last_used TEXT;`,
];
const COLUMNS = "name, kind, admin, groups, created, expires, last_used";

export interface TokenEntry {
  name: string;
  kind: CallerKind;
  admin: boolean;
  groups: string[];
  created: string;
  expires: string | null;
  /** To the minute. */
  last_used: string | null;
}

export interface TokenOptions {
  admin?: boolean;
  groups?: readonly string[];
  expires?: Date;
}

type Row = Omit<TokenEntry, "admin" | "groups"> & { admin: number; groups: string };

const entryOf = (row: Row): TokenEntry => ({ ...row, admin: row.admin === 1, groups: JSON.parse(row.groups) });

export const hasExpired = ({ expires }: TokenEntry) => expires !== null && Date.parse(expires) <= Date.now();

export function callerOf({ name, kind, admin, groups, created }: TokenEntry): Caller {
  return { id: `${kind}:${name}`, kind, admin, ...(groups.length > 0 && { groups }), since: created };
}

/** 256 random bits cannot be guessed, so a fast hash keeps them as safe as a slow one would. */
export const newSecret = () => randomBytes(32).toString("base64url");
export const hashOfSecret = (secret: string) => hash("sha256", secret, "hex");

/** loregate's own tokens. The database is looked at in every turn of the event loop, so a revocation holds at once in all processes. */
export class Tokens {
  readonly #db: Database;
  readonly #found = new Map<string, TokenEntry>();
  readonly #notedAt = new Map<string, number>();
  readonly #wasReadInTurn = turnMemory();
  #foundAt: number | undefined;

  constructor(private readonly home: Home) {
    this.#db = openState(home, "tokens", MIGRATIONS);
  }

  create(name: string, kind: CallerKind, { admin = false, groups = [], expires }: TokenOptions = {}): string {
    if (!TOKEN_NAME.test(name)) {
      const hint = "Use up to 64 letters, digits and _ . @ + -, starting with a letter or a digit.";
      throw new LoregateError("invalid_arguments", `${JSON.stringify(name)} cannot name a token.`, hint);
    }
    if (!groups.every((group) => GROUP_NAME.test(group))) {
      const hint = "Use up to 256 characters on one line, with no space at either end.";
      throw new LoregateError("invalid_arguments", "A group's name is empty or not plain text.", hint);
    }
    const token = TOKEN_PREFIX + newSecret();
    const row = [name, kind, Number(admin), hashOfSecret(token), new Date().toISOString()];
    const limits = [JSON.stringify([...new Set(groups)]), expires?.toISOString() ?? null];
    if (
      this.#db.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", ...row, ...limits).changes === 0
    ) {
      const hint = `Choose another name, or run \`loregate token revoke ${name}\` first.`;
      throw new LoregateError("already_exists", `There is already a token named ${name}.`, hint);
    }
    return token;
  }

  list(): TokenEntry[] {
    return this.#db.all<Row>(`SELECT ${COLUMNS} FROM tokens ORDER BY name`).map(entryOf);
  }

  revoke(name: string): void {
    this.#found.clear();
    const token = this.list().find((entry) => entry.name === name);
    if (token) {
      this.#db.run("DELETE FROM tokens WHERE name = ?", name);
      forgetLoginsOf(this.home, callerOf(token));
      return;
    }
    const meant = nearest(name, this.#db.column<string>("SELECT name FROM tokens"));
    const hint = `${meant ? `Did you mean ${meant}? ` : ""}\`loregate token list\` shows them all.`;
    throw new LoregateError("not_found", `There is no token named ${name}.`, hint);
  }

  /** Also one that has expired. */
  find(tokenHash: string): TokenEntry | undefined {
    const version = this.#wasReadInTurn() ? this.#foundAt : this.#db.dataVersion();
    if (version !== this.#foundAt) this.#found.clear();
    this.#foundAt = version;
    if (!this.#found.has(tokenHash)) {
      const row = this.#db.get<Row>(`SELECT ${COLUMNS} FROM tokens WHERE hash = ?`, tokenHash);
      if (row) this.#found.set(tokenHash, entryOf(row));
    }
    return this.#found.get(tokenHash);
  }

  noteUse(tokenHash: string): void {
    const now = Date.now();
    if (now - (this.#notedAt.get(tokenHash) ?? 0) < NOTE_USE_EVERY_MS) return;
    this.#notedAt.set(tokenHash, now);
    const sql = "UPDATE tokens SET last_used = ? WHERE hash = ?";
    this.#db.inPassing(() => this.#db.run(sql, new Date(now).toISOString(), tokenHash));
  }

  close(): void {
    this.#db.close();
  }
}
