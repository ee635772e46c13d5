import { IN_LIST } from "../../base/sqlite.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { connectionOf } from "../../graph/connection.ts";
import { compareText } from "../../graph/model.ts";
import { type Kernels, memoryOf, newKernels, paddedWidth } from "../../models/embed/kernels.ts";
import { topIndexes } from "../top.ts";
import type { FileVectors, Space, VectorFilter, VectorHit, VectorStore } from "./store.ts";

const SCALE_BYTES = 4;
/** A query's components become 16-bit integers by this factor. */
const QUERY_SCALE = 2 ** 14;
const FILES_PER_READ = 256;

interface LoadedFile {
  path: string;
  hash: string;
  firstRow: number;
  rows: number;
}

/** One process's copy of the table, which only grows: a file that is written again hides its older rows. */
interface Loaded {
  key: string;
  kernels: Kernels;
  files: Map<string, LoadedFile>;
  /** The file of each row. */
  fileOf: LoadedFile[];
  lastId: number;
  hiddenRows: number;
}

let loaded: Loaded | undefined;

/** Vectors in the index's own database, as a byte for each dimension, searched by a full scan. */
export class EmbeddedVectors implements VectorStore {
  readonly identity = "embedded";
  readonly #width: number;
  readonly #rowBytes: number;

  constructor(
    private readonly catalog: Catalog,
    private readonly space: Space,
  ) {
    this.#width = paddedWidth(space.dimensions);
    this.#rowBytes = this.#width + SCALE_BYTES;
  }

  async isIntact(): Promise<boolean> {
    return true;
  }

  async clear(): Promise<void> {
    connectionOf(this.catalog).run("DELETE FROM vectors");
  }

  async put(files: readonly FileVectors[]): Promise<void> {
    const db = connectionOf(this.catalog);
    const rows = files.map(({ path, hash, vectors }) => [path, hash, this.#quantize(vectors)]);
    db.transaction(() => db.insertRows("INSERT OR REPLACE INTO vectors (path, hash, rows)", rows));
  }

  async remove(paths: readonly string[]): Promise<void> {
    connectionOf(this.catalog).run(`DELETE FROM vectors WHERE path ${IN_LIST}`, JSON.stringify(paths));
  }

  async publish(): Promise<void> {}

  async nearest(vector: Float32Array, { accepts }: VectorFilter, limit: number): Promise<VectorHit[]> {
    const { kernels, files, fileOf } = this.#load();
    const out = this.#addressOf(fileOf.length);
    const memory = memoryOf(kernels, out + fileOf.length * 4);
    new Int16Array(memory, 0, this.#width).fill(0).set(vector.map((value) => Math.round(value * QUERY_SCALE)));
    const scores = new Float32Array(memory, out, fileOf.length).fill(0);
    for (const { path, firstRow, rows } of files.values()) {
      if (!accepts(path)) continue;
      kernels.dots(0, this.#addressOf(firstRow), this.#addressOf(firstRow + rows), this.#width, out + firstRow * 4);
    }
    return topIndexes(scores, limit)
      .map((row) => {
        const { path, hash, firstRow } = fileOf[row] as LoadedFile;
        return { path, hash, passage: row - firstRow, similarity: (scores[row] as number) / QUERY_SCALE };
      })
      .sort((a, b) => b.similarity - a.similarity || compareText(a.path, b.path) || a.passage - b.passage)
      .slice(0, limit);
  }

  /** The query lies before the first row. */
  #addressOf(row: number): number {
    return this.#width * 2 + row * this.#rowBytes;
  }

  #load(): Loaded {
    const key = JSON.stringify([this.catalog.identity, this.space]);
    if (loaded?.key !== key || loaded.hiddenRows * 2 > loaded.fileOf.length) {
      loaded = { key, kernels: newKernels(), files: new Map(), fileOf: [], lastId: 0, hiddenRows: 0 };
    }
    for (const { kernels, files, fileOf } = loaded; ; ) {
      const batch = connectionOf(this.catalog).all<{ id: number; path: string; hash: string; rows: ArrayBuffer }>(
        "SELECT id, path, hash, rows FROM vectors WHERE id > ? ORDER BY id LIMIT ?",
        loaded.lastId,
        FILES_PER_READ,
      );
      for (const { id, path, hash, rows } of batch) {
        const file = { path, hash, firstRow: fileOf.length, rows: rows.byteLength / this.#rowBytes };
        const address = this.#addressOf(file.firstRow);
        new Uint8Array(memoryOf(kernels, address + rows.byteLength)).set(new Uint8Array(rows), address);
        for (let row = 0; row < file.rows; row++) fileOf.push(file);
        loaded.hiddenRows += files.get(path)?.rows ?? 0;
        loaded.lastId = id;
        files.set(path, file);
      }
      if (batch.length < FILES_PER_READ) return loaded;
    }
  }

  #quantize(vectors: readonly Float32Array[]): Buffer {
    const bytes = new Int8Array(vectors.length * this.#rowBytes);
    const view = new DataView(bytes.buffer);
    vectors.forEach((vector, row) => {
      const start = row * this.#rowBytes;
      view.setFloat32(start + this.#width, quantizeInto(bytes, start, vector), true);
    });
    return Buffer.from(bytes.buffer);
  }
}

/** Gives the value of one step. */
function quantizeInto(bytes: Int8Array, start: number, vector: Float32Array): number {
  let largest = 0;
  for (let index = 0; index < vector.length; index++) {
    const size = Math.abs(vector[index] as number);
    if (size > largest) largest = size;
  }
  const steps = 127 / (largest || 1);
  // Rounds to the nearest, and is much faster than Math.round.
  for (let index = 0; index < vector.length; index++)
    bytes[start + index] = (((vector[index] as number) * steps + 128.5) | 0) - 128;
  return largest / 127;
}
