import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Caller } from "../../base/caller.ts";
import { LoregateError, systemCodeOf } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import type { Limits } from "../../base/settings/limits.ts";

const HOUR_MS = 3_600_000;

export interface StoredResult {
  server: string;
  tool: string;
  text: string;
}

/** Large results, one file each in the cache. A file's name comes from its caller, so nobody else can name it. */
export class ResultStore {
  readonly #folder: string;
  /** Reading in parts asks for the same file again and again. */
  #last: { file: string; result: StoredResult } | undefined;

  constructor(home: Home) {
    this.#folder = path.join(home.cacheDir, "results");
  }

  async put(caller: Caller, { server, tool, text }: StoredResult, limits: Limits): Promise<string> {
    const content = Buffer.from(`${server} ${tool}\n${text}`);
    if (content.length > limits.stored_bytes) {
      const message = `The call was made, but its result of ${content.length} bytes is larger than the room for stored results.`;
      throw new LoregateError("limit_exceeded", message, "Ask for less with _fields, or raise `limits.stored_bytes`.");
    }
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await this.#makeRoom(limits.stored_bytes - content.length, limits);
    const id = `r_${randomBytes(8).toString("hex")}`;
    await writeFile(this.#fileOf(caller, id), content, { mode: 0o600 });
    return id;
  }

  async get(caller: Caller, id: string, limits: Limits): Promise<StoredResult | undefined> {
    const file = this.#fileOf(caller, id);
    try {
      if (isExpired((await stat(file)).mtimeMs, limits)) return undefined;
      if (this.#last?.file === file) return this.#last.result;
      const content = await readFile(file, "utf8");
      const headEnd = content.indexOf("\n");
      const [server = "", tool = ""] = content.slice(0, headEnd).split(" ");
      const result = { server, tool, text: content.slice(headEnd + 1) };
      this.#last = { file, result };
      return result;
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  #fileOf(caller: Caller, id: string): string {
    return path.join(this.#folder, contentHash(JSON.stringify([caller.id, id])));
  }

  async #makeRoom(bytesToKeep: number, limits: Limits): Promise<void> {
    const files = (await readdir(this.#folder)).map((name) => path.join(this.#folder, name));
    // Another process may be making room too.
    const found = await Promise.all(
      files.map((file) =>
        stat(file).then(
          ({ size, mtimeMs }) => [{ file, size, mtimeMs }],
          () => [],
        ),
      ),
    );
    let kept = 0;
    for (const { file, size, mtimeMs } of found.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      kept += size;
      if (kept > bytesToKeep || isExpired(mtimeMs, limits)) await rm(file, { force: true });
    }
  }
}

function isExpired(writtenMs: number, limits: Limits): boolean {
  return Date.now() - writtenMs > limits.stored_hours * HOUR_MS;
}
