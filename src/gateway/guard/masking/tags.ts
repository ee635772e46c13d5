import { createHmac, randomBytes } from "node:crypto";
import { messageOf } from "../../../base/errors.ts";
import type { Home } from "../../../base/home.ts";
import { parseJson } from "../../../base/json.ts";
import { redacted } from "../../../base/secrets.ts";
import { asJsonRows, CallStore } from "../call-store.ts";

const DAY_MS = 86_400_000;
export const KEPT_DAYS = 30;
const REMEMBERED_TAGS = 20_000;
/** Letters alone, so that no rule for numbers matches inside a mask. Twelve are 56 bits. */
const TAG_LETTERS = 12;
const FIRST_LETTER = "a".charCodeAt(0);

export const MASKS_STORE = {
  name: "masks",
  migrations: [
    `CREATE TABLE tag_key (id INTEGER PRIMARY KEY CHECK (id = 1), hex TEXT NOT NULL);
   CREATE TABLE masked (
     scope TEXT NOT NULL, tag TEXT NOT NULL, json TEXT NOT NULL, day INTEGER NOT NULL, PRIMARY KEY (scope, tag)
   ) WITHOUT ROWID;
   CREATE INDEX days ON masked (day);`,
  ],
};

const SAVE = `
  INSERT INTO masked SELECT value ->> 0, value ->> 1, value ->> 2, CAST(value ->> 3 AS BIGINT) FROM json_each(?)
  WHERE true ON CONFLICT (scope, tag) DO UPDATE SET day = excluded.day`;

/**
 * The personal values behind tagged masks, shared by all processes of a home. A scope is one caller at one server.
 * A tag is a keyed hash of the scope and the value, so it says nothing of either without the home's key.
 */
export class Tags {
  readonly #store: CallStore;
  #key: string | undefined;
  #today = 0;
  #saving: Promise<unknown> = Promise.resolve();
  /** Those that were put on record today, by scope and value. */
  readonly #known = new Map<string, string>();
  #unsaved: [scope: string, tag: string, json: string, day: number][] = [];

  constructor(home: Home) {
    this.#store = new CallStore(home, MASKS_STORE);
  }

  /** The mask of a string or a number. It can be sent back once `save` has run. */
  maskOf(scope: string, kind: string, value: unknown): string {
    const json = JSON.stringify(value);
    const name = `${scope} ${json}`;
    try {
      this.#turnDay();
      let tag = this.#known.get(name);
      if (!tag) {
        tag = this.#tagOf(name);
        if (this.#known.size >= REMEMBERED_TAGS) void this.save();
        if (this.#known.size >= REMEMBERED_TAGS) this.#known.clear();
        this.#known.set(name, tag);
        this.#unsaved.push([scope, tag, json, this.#today]);
      }
      return redacted(`${kind}:${tag}`);
    } catch {
      // The call was made, so its result has to reach the caller even from a full disk.
      return redacted(kind);
    }
  }

  /** A mask that cannot be saved is refused when it comes back, and no worse. */
  save(): Promise<unknown> {
    if (this.#unsaved.length === 0) return this.#saving;
    // In one order, or two replicas that save the same values could wait for each other.
    const rows = [...new Map(this.#unsaved.splice(0).map((row) => [`${row[0]} ${row[1]}`, row]))].sort();
    const saved = this.#store.query(SAVE, asJsonRows(rows.map(([, row]) => row))).catch((error) => {
      this.#known.clear();
      console.error(`Cannot keep masked values for sending back: ${messageOf(error)}`);
    });
    const earlier = this.#saving;
    this.#saving = saved.then(() => earlier);
    return this.#saving;
  }

  valueBehind(scope: string, tag: string): unknown {
    this.#turnDay();
    const sql = "SELECT json FROM masked WHERE scope = ? AND tag = ?";
    const [row] = this.#store.queryNow<{ json: string }>(sql, scope, tag);
    return row && parseJson(row.json);
  }

  close(): void {
    this.#store.close();
  }

  #turnDay(): void {
    const today = Math.floor(Date.now() / DAY_MS);
    if (today === this.#today) return;
    this.#store.queryNow("DELETE FROM masked WHERE day < ?", today - KEPT_DAYS);
    this.#known.clear();
    this.#today = today;
  }

  #tagOf(name: string): string {
    this.#key ??= this.#readKey();
    const digest = createHmac("sha256", this.#key).update(name).digest();
    return String.fromCharCode(...digest.subarray(0, TAG_LETTERS).map((byte) => FIRST_LETTER + (byte % 26)));
  }

  #readKey(): string {
    const sql = "INSERT INTO tag_key VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET id = 1 RETURNING hex";
    const [{ hex }] = this.#store.queryNow(sql, randomBytes(32).toString("hex")) as [{ hex: string }];
    return hex;
  }
}
