import { hash, randomBytes } from "node:crypto";
import { breathe } from "../../../base/breathe.ts";
import { messageOf } from "../../../base/errors.ts";
import type { Home } from "../../../base/home.ts";
import { parseJson } from "../../../base/json.ts";
import { redacted } from "../../../base/secrets.ts";
import { openState } from "../../../base/state.ts";
import { CallStore } from "../call-store.ts";

const DAY_MS = 86_400_000;
export const KEPT_DAYS = 30;
const REMEMBERED_TAGS = 20_000;
const SAVED_AT_ONCE = 5000;
/** Letters alone, so that no rule for numbers matches inside a mask. Twelve are 56 bits. */
const TAG_LETTERS = 12;
const FIRST_LETTER = "a".charCodeAt(0);
const ID_BYTES = 9;
const ID_DIGITS = 2 * ID_BYTES;
const BLANK_ID = "\0".repeat(ID_BYTES);
/** A value is filled up to a multiple of this, so that its length says little. */
const SEALED_STEP = 16;
const HASH_BYTES = 64;

export const MASKS_STORE = {
  name: "masks",
  migrations: [
    `CREATE TABLE masked (id TEXT PRIMARY KEY, sealed TEXT NOT NULL, day INTEGER NOT NULL) WITHOUT ROWID;
     CREATE INDEX days ON masked (day);`,
  ],
};
const KEY_MIGRATIONS = ["CREATE TABLE keys (name TEXT PRIMARY KEY, hex TEXT NOT NULL)"];

/** Each key of the JSON is an id and a sealed value. In one order, or two replicas could wait for each other. */
const SAVE = `
  INSERT INTO masked
  SELECT DISTINCT substr(key, 1, ${ID_DIGITS}), substr(key, ${ID_DIGITS + 1}), CAST(? AS BIGINT) FROM json_each(?)
  WHERE true ORDER BY 1 ON CONFLICT (id) DO UPDATE SET day = excluded.day`;

/**
 * The personal values behind tagged masks, shared by all processes of a home. A scope is one caller at one server.
 * A tag is a keyed hash of the scope and the value. It is not stored: it finds its value's row, and unseals it.
 */
export class Tags {
  readonly #store: CallStore;
  #key: string | undefined;
  #today = 0;
  /** Those that were put on record today, by scope and value. */
  readonly #known = new Map<string, string>();
  /** By scope, so that nobody waits for another's large result. */
  readonly #unsaved = new Map<string, string[]>();
  readonly #saving = new Map<string, Promise<void>>();

  constructor(private readonly home: Home) {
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
        if (this.#known.size >= REMEMBERED_TAGS) this.#known.clear();
        this.#known.set(name, tag);
        const unsaved = this.#unsaved.get(scope) ?? [];
        if (unsaved.push(this.#rowOf(scope, tag, json)) === 1) this.#unsaved.set(scope, unsaved);
      }
      return redacted(`${kind}:${tag}`);
    } catch {
      // The call was made, so its result has to reach the caller even from a full disk.
      return redacted(kind);
    }
  }

  /** A mask that cannot be saved is refused when it comes back, and no worse. */
  save(scope: string): Promise<void> | undefined {
    const rows = this.#unsaved.get(scope);
    const earlier = this.#saving.get(scope);
    if (!rows) return earlier;
    this.#unsaved.delete(scope);
    const saving = Promise.all([this.#write(rows), earlier]).then(() => {
      if (this.#saving.get(scope) === saving) this.#saving.delete(scope);
    });
    this.#saving.set(scope, saving);
    return saving;
  }

  valueBehind(scope: string, tag: string): unknown {
    this.#turnDay();
    const id = this.#withKeyOf(scope, tag, Buffer.from(BLANK_ID)).toString("hex");
    const [row] = this.#store.queryNow<{ sealed: string }>("SELECT sealed FROM masked WHERE id = ?", id);
    if (!row) return undefined;
    const bytes = Buffer.concat([Buffer.from(id, "hex"), Buffer.from(row.sealed, "base64")]);
    return parseJson(this.#withKeyOf(scope, tag, bytes).toString("utf8", ID_BYTES));
  }

  close(): void {
    this.#store.close();
  }

  /** Each statement takes one range of ids, so that it touches few of the table's pages. */
  async #write(rows: readonly string[]): Promise<void> {
    const ranges = Array.from({ length: Math.ceil(rows.length / SAVED_AT_ONCE) }, (): string[] => []);
    for (const row of rows) ranges[(Number.parseInt(row.slice(0, 4), 16) * ranges.length) >> 16]?.push(row);
    try {
      for (const range of ranges.filter(({ length }) => length > 0)) {
        await this.#store.query(SAVE, this.#today, `{"${range.join('":0,"')}":0}`);
        if (ranges.length > 1) await breathe();
      }
    } catch (error) {
      this.#known.clear();
      console.error(`Cannot keep masked values for sending back: ${messageOf(error)}`);
    }
  }

  #turnDay(): void {
    const today = Math.floor(Date.now() / DAY_MS);
    if (today === this.#today) return;
    this.#store.queryNow("DELETE FROM masked WHERE day < ?", today - KEPT_DAYS);
    this.#known.clear();
    this.#today = today;
  }

  #tagOf(name: string): string {
    const digest = this.#keyedHash(`tag ${name}`);
    const letters = [];
    for (let at = 0; at < TAG_LETTERS; at++) letters.push(FIRST_LETTER + (digest.charCodeAt(at) % 26));
    return String.fromCharCode(...letters);
  }

  #rowOf(scope: string, tag: string, json: string): string {
    const filled = json.padEnd(Math.ceil(json.length / SEALED_STEP) * SEALED_STEP);
    const bytes = this.#withKeyOf(scope, tag, Buffer.from(BLANK_ID + filled));
    return bytes.toString("hex", 0, ID_BYTES) + bytes.toString("base64", ID_BYTES);
  }

  /**
   * Seals in place, and also unseals: a keyed hash in counter mode, since making a cipher for each value takes four
   * times as long. A tag stands for one value, so its stream is never used for another.
   */
  #withKeyOf(scope: string, tag: string, bytes: Buffer): Buffer {
    let stream = "";
    for (let at = 0; at < bytes.length; at++) {
      if (at % HASH_BYTES === 0) stream = this.#keyedHash(`seal ${at} ${tag} ${scope}`);
      bytes[at] = (bytes[at] ?? 0) ^ stream.charCodeAt(at % HASH_BYTES);
    }
    return bytes;
  }

  /** One character for each byte. */
  #keyedHash(text: string): string {
    this.#key ??= keyOf(this.home);
    return hash("sha512", this.#key + text, "binary");
  }
}

/** Apart from the values, so that their file alone cannot confirm a guess. */
function keyOf(home: Home): string {
  const db = openState(home, "keys", KEY_MIGRATIONS);
  const read = () => db.column<string>("SELECT hex FROM keys WHERE name = 'tags'")[0];
  try {
    if (!read()) db.run("INSERT OR IGNORE INTO keys VALUES ('tags', ?)", randomBytes(16).toString("hex"));
    return read() as string;
  } finally {
    db.close();
  }
}
