import { randomBytes } from "node:crypto";
import { type Caller, holderOf } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import type { Limits } from "../../base/settings/limits.ts";
import { sharedStateOf } from "../../base/state.ts";
import { folderShelf, type Shelf, tableShelf } from "./shelves.ts";

const HOUR_MS = 3_600_000;

export interface StoredResult {
  server: string;
  tool: string;
  text: string;
}

/** Large results. Each one's name comes from its caller, so nobody else can name it. */
export class ResultStore {
  /** Beside a shared one, it takes the results that arrive while the database is down. */
  readonly #own: Shelf;
  readonly #shared: Shelf | undefined;
  /** Reading in parts asks for the same result again and again. */
  #last: { name: string; result: StoredResult } | undefined;

  constructor(home: Home) {
    const state = sharedStateOf(home);
    this.#own = folderShelf(home);
    this.#shared = state && tableShelf(state.connection);
  }

  async put(caller: Caller, { server, tool, text }: StoredResult, limits: Limits): Promise<string> {
    const content = Buffer.from(`${server} ${tool}\n${text}`);
    if (content.length > limits.stored_bytes) {
      const message = `The call was made, but its result of ${content.length} bytes is larger than the room for stored results.`;
      throw new LoregateError("limit_exceeded", message, "Ask for less with _fields, or raise `limits.stored_bytes`.");
    }
    const id = `r_${randomBytes(8).toString("hex")}`;
    const putOn = async (shelf: Shelf) => {
      await makeRoom(shelf, limits.stored_bytes - content.length, limits);
      await shelf.write(nameOf(caller, id), content, Date.now());
    };
    await (this.#shared ? putOn(this.#shared).catch(() => putOn(this.#own)) : putOn(this.#own));
    return id;
  }

  async get(caller: Caller, id: string, limits: Limits): Promise<StoredResult | undefined> {
    const name = nameOf(caller, id);
    return (await this.#from(this.#own, name, limits)) ?? (this.#shared && this.#from(this.#shared, name, limits));
  }

  async #from(shelf: Shelf, name: string, limits: Limits): Promise<StoredResult | undefined> {
    if (isExpired((await shelf.written(name)) ?? -Infinity, limits)) return undefined;
    if (this.#last?.name === name) return this.#last.result;
    const bytes = await shelf.read(name);
    if (!bytes) return undefined;
    const content = new TextDecoder().decode(bytes);
    const headEnd = content.indexOf("\n");
    const [server = "", tool = ""] = content.slice(0, headEnd).split(" ");
    this.#last = { name, result: { server, tool, text: content.slice(headEnd + 1) } };
    return this.#last.result;
  }
}

const nameOf = (caller: Caller, id: string) => contentHash(JSON.stringify([holderOf(caller), id]));

async function makeRoom(shelf: Shelf, bytesToKeep: number, limits: Limits): Promise<void> {
  let kept = 0;
  const newestFirst = (await shelf.list()).sort((a, b) => b.written - a.written);
  const going = newestFirst.filter(({ bytes, written }) => {
    kept += bytes;
    return kept > bytesToKeep || isExpired(written, limits);
  });
  if (going.length > 0) await shelf.remove(going.map(({ name }) => name));
}

function isExpired(writtenMs: number, limits: Limits): boolean {
  return Date.now() - writtenMs > limits.stored_hours * HOUR_MS;
}
