import { rmSync } from "node:fs";
import path from "node:path";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { Database, IN_LIST, isCorruption } from "../../base/sqlite.ts";
import type { Embedder } from "../../models/embed/embedder.ts";
import type { Space } from "./store.ts";

const MAX_VECTORS = 500_000;

/** A remote model's vectors by content and space, so that an edit, a branch switch or a rebuild pays only for new text. */
export class VectorCache {
  readonly #file: string;
  #db: Database | undefined;

  constructor(
    home: Home,
    private readonly space: Space,
  ) {
    this.#file = path.join(home.cacheDir, "embeddings.db");
  }

  async embed(embedder: Embedder, texts: readonly string[]): Promise<Float32Array[]> {
    try {
      return await this.#embed(embedder, texts);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      this.close();
      rmSync(this.#file, { force: true });
      return this.#embed(embedder, texts);
    }
  }

  close(): void {
    this.#db?.close();
    this.#db = undefined;
  }

  async #embed(embedder: Embedder, texts: readonly string[]): Promise<Float32Array[]> {
    this.#db ??= new Database(this.#file);
    const db = this.#db;
    db.exec("CREATE TABLE IF NOT EXISTS embeddings (key TEXT NOT NULL UNIQUE, vector BLOB NOT NULL)");
    const keys = texts.map((text) => contentHash(`${this.space.model}\n${this.space.dimensions}\n${text}`));
    const sql = `SELECT key, vector FROM embeddings WHERE key ${IN_LIST}`;
    const rows = db.all<{ key: string; vector: ArrayBuffer }>(sql, JSON.stringify(keys));
    const vectors = new Map<string, Float32Array>(rows.map(({ key, vector }) => [key, new Float32Array(vector)]));
    const missing = new Map(keys.flatMap((key, index) => (vectors.has(key) ? [] : [[key, texts[index] as string]])));
    const made = await embedder.embedDocuments([...missing.values()]);
    db.transaction(() => {
      [...missing.keys()].forEach((key, index) => {
        const vector = made[index] as Float32Array;
        vectors.set(key, vector);
        if (vector.length !== this.space.dimensions) return;
        db.run("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", key, Buffer.from(vector.buffer));
      });
      db.run("DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?", MAX_VECTORS);
    });
    return keys.map((key) => vectors.get(key) as Float32Array);
  }
}
