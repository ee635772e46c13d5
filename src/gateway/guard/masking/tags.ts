import { createHmac, randomBytes } from "node:crypto";
import { messageOf } from "../../../base/errors.ts";
import type { Home } from "../../../base/home.ts";
import { parseJson } from "../../../base/json.ts";
import { redacted } from "../../../base/secrets.ts";
import { Store } from "../store.ts";

const DAY_MS = 86_400_000;
export const KEPT_DAYS = 30;
const REMEMBERED_TAGS = 20_000;
/** Letters alone, so that no rule for numbers matches inside a mask. Twelve are 56 bits. */
const TAG_LETTERS = 12;
const FIRST_LETTER = "a".charCodeAt(0);

const MIGRATIONS = [
  `CREATE TABLE tag_key (id INTEGER PRIMARY KEY CHECK (id = 1), hex TEXT NOT NULL);
   CREATE TABLE masked (
     scope TEXT NOT NULL, tag TEXT NOT NULL, json TEXT NOT NULL, day INTEGER NOT NULL, PRIMARY KEY (scope, tag)
   ) WITHOUT ROWID;
   CREATE INDEX days ON masked (day);`,
];

const SAVE = `
  INSERT INTO masked SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET day = excluded.day`;

/**
 * The personal values behind tagged masks, shared by all processes of a home. A scope is one caller at one server.
 * A tag is a keyed hash of the scope and the value, so it says nothing of either without the home's key.
 */
export class Tags {
  readonly #store: Store;
  #key: string | undefined;
  #today = 0;
  /** Those that were put on record today, by scope and value. */
  readonly #known = new Map<string, string>();
  #unsaved: [scope: string, tag: string, json: string, day: number][] = [];

  constructor(home: Home) {
    this.#store = new Store(home, "masks", MIGRATIONS);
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
        if (this.#known.size >= REMEMBERED_TAGS) this.save();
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
  save(): void {
    if (this.#unsaved.length === 0) return;
    try {
      this.#store.db.run(SAVE, JSON.stringify(this.#unsaved.splice(0)));
    } catch (error) {
      this.#known.clear();
      console.error(`Cannot keep masked values for sending back: ${messageOf(error)}`);
    }
  }

  valueBehind(scope: string, tag: string): unknown {
    this.#turnDay();
    const [json] = this.#store.db.column<string>("SELECT json FROM masked WHERE scope = ? AND tag = ?", scope, tag);
    return json === undefined ? undefined : parseJson(json);
  }

  close(): void {
    this.#store.close();
  }

  #turnDay(): void {
    const today = Math.floor(Date.now() / DAY_MS);
    if (today === this.#today) return;
    this.#store.db.run("DELETE FROM masked WHERE day < ?", today - KEPT_DAYS);
    this.#known.clear();
    this.#today = today;
  }

  #tagOf(name: string): string {
    this.#key ??= this.#readKey();
    const digest = createHmac("sha256", this.#key).update(name).digest();
    return String.fromCharCode(...digest.subarray(0, TAG_LETTERS).map((byte) => FIRST_LETTER + (byte % 26)));
  }

  #readKey(): string {
    const { db } = this.#store;
    db.run("INSERT OR IGNORE INTO tag_key VALUES (1, ?)", randomBytes(32).toString("hex"));
    return db.column<string>("SELECT hex FROM tag_key").join();
  }
}
