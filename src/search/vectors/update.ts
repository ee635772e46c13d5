import { readFileSync } from "node:fs";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { LoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import type { Progress } from "../../base/progress.ts";
import type { Database } from "../../base/sqlite.ts";
import { IN_LIST } from "../../base/sqlite.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { connectionOf } from "../../graph/connection.ts";
import type { FileRole } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath, maskedText } from "../../graph/source.ts";
import type { Embedder } from "../../models/embed/embedder.ts";
import { openEmbedder } from "../../models/embed/open.ts";
import { FIRST_LINE, LAST_LINE, PASSAGE_COLUMNS, type SegmentFile } from "../layout.ts";
import { Lines } from "../passages.ts";
import { fileTitle } from "../prepare.ts";
import { readContents } from "../segments.ts";
import { VectorCache } from "./cache.ts";
import { openVectorStore } from "./open.ts";
import { readVectorState, reportTrouble } from "./state.ts";
import type { Space, VectorStore } from "./store.ts";

/** The others are seldom asked for by meaning, and they are the bulk of most repositories. */
const EMBEDDED_ROLES: readonly FileRole[] = ["own", "example"];
const PASSAGES_PER_BATCH = { local: 2000, remote: 64 };

interface DueFile extends SegmentFile {
  /** Rows as in layout.ts. */
  rows: Uint32Array;
}

type Embed = (texts: readonly string[]) => Promise<Float32Array[]>;

/**
 * Brings the vectors in step with the published index. Trouble with the embedder or the store becomes a note.
 * Once `signal` is aborted it stops after the batch in hand, and the next call goes on from there.
 */
export async function updateVectors(reading: Reading, progress: Progress, signal?: AbortSignal): Promise<void> {
  let cache: VectorCache | undefined;
  try {
    const embedder = await openEmbedder(reading.home, reading.settings, { progress });
    if (!embedder) return;
    const db = connectionOf(reading.catalog);
    const space = { model: embedder.name, dimensions: await embedder.dimensions() };
    const store = await openVectorStore(reading, space);
    const due = dueFiles(db, await resume(db, store, space));
    await removeOutdated(db, store);
    cache = embedder.isRemote ? new VectorCache(reading.home, space) : undefined;
    const embed = checkedEmbed(embedder, space, cache);
    let done = 0;
    for (const batch of batchesOf(due, PASSAGES_PER_BATCH[embedder.isRemote ? "remote" : "local"])) {
      if (signal?.aborted) return;
      if (embedder.isRemote || batch.length < due.length) progress("embedding", done, due.length);
      done += await embedFiles(reading.catalog, store, batch, embed);
      await letOthersRun();
    }
    await store.publish();
    if (done < due.length) return;
    const [last = 0] = db.column<number>("SELECT coalesce(max(id), 0) FROM segments");
    db.run("UPDATE vector_state SET segment = ?1 WHERE segment != ?1", last);
  } catch (error) {
    if (!(error instanceof LoregateError)) throw error;
    reportTrouble(reading, `${error.message} Search uses keywords alone. ${error.hint}`);
  } finally {
    cache?.close();
  }
}

/** Gives the last segment that is done. Another store or space starts from nothing. */
async function resume(db: Database, store: VectorStore, { model, dimensions }: Space): Promise<number> {
  const state = readVectorState(db);
  const isSame = state?.store === store.identity && state.model === model && state.dimensions === dimensions;
  if (isSame && (await store.isIntact())) return state.segment;
  db.transaction(() => db.exec("DELETE FROM vector_state; DELETE FROM embedded_files; DELETE FROM vectors"));
  await store.clear();
  db.run("INSERT INTO vector_state VALUES (?, ?, ?, 0)", store.identity, model, dimensions);
  return 0;
}

async function removeOutdated(db: Database, store: VectorStore): Promise<void> {
  const paths = db.column<string>("SELECT path FROM embedded_files WHERE file_id IS NULL");
  if (paths.length === 0) return;
  await store.remove(paths);
  db.run("DELETE FROM embedded_files WHERE file_id IS NULL");
}

function dueFiles(db: Database, doneSegment: number): DueFile[] {
  const segments = db.all<{ id: number; removed: string }>(
    "SELECT id, removed FROM segments WHERE id > ?",
    doneSegment,
  );
  return segments.flatMap(({ id, removed }) => {
    const { files, passages } = readContents(db, id);
    const ids = JSON.stringify(files.map((file) => file.id));
    const embedded = db.column<number>(`SELECT file_id FROM embedded_files WHERE file_id ${IN_LIST}`, ids);
    const needless = new Set(embedded.concat(JSON.parse(removed)));
    let end = 0;
    return files.flatMap((file) => {
      const start = end;
      end += file.passages * PASSAGE_COLUMNS;
      const isDue = !needless.has(file.id) && EMBEDDED_ROLES.includes(file.role);
      return isDue ? { ...file, rows: passages.subarray(start, end) } : [];
    });
  });
}

function* batchesOf(files: readonly DueFile[], passages: number): Generator<DueFile[]> {
  for (let start = 0, end = 0; start < files.length; start = end) {
    for (let size = 0; end < files.length && size < passages; end++) size += (files[end] as DueFile).passages;
    yield files.slice(start, end);
  }
}

function checkedEmbed(embedder: Embedder, { dimensions }: Space, cache: VectorCache | undefined): Embed {
  return async (texts) => {
    const vectors = await (cache ? cache.embed(embedder, texts) : embedder.embedDocuments(texts));
    const odd = vectors.find(({ length }) => length !== dimensions);
    if (!odd) return vectors;
    const message = `The embedder answered with ${odd.length} dimensions after ${dimensions}.`;
    throw new LoregateError("backend_unavailable", message, "Check the model, then run `loregate index`.");
  };
}

/** Gives how many it embedded: a file that has changed since it was indexed waits for the next update. */
async function embedFiles(catalog: Catalog, store: VectorStore, batch: DueFile[], embed: Embed): Promise<number> {
  catalog.filesById(batch.map(({ id }) => id));
  const files = batch.flatMap((file) => {
    const indexed = catalog.fileById(file.id);
    const bytes = bytesOf(catalog, file.path);
    if (!bytes || contentHash(bytes) !== indexed?.hash) return [];
    return { ...file, hash: indexed.hash, texts: textsOf(file, maskedText(indexed, bytes, true)) };
  });
  const vectors = await embed(files.flatMap(({ texts }) => texts));
  await store.put(
    files.map(({ path, hash, source, texts }) => ({ path, hash, source, vectors: vectors.splice(0, texts.length) })),
  );
  const rows = files.map(({ path, id }) => [path, id]);
  connectionOf(catalog).transaction(() =>
    connectionOf(catalog).insertRows("INSERT OR REPLACE INTO embedded_files", rows),
  );
  return files.length;
}

function bytesOf(catalog: Catalog, path: string): Buffer | undefined {
  const repo = catalog.repoOf(path);
  try {
    return repo && readFileSync(diskPath(repo, path));
  } catch {
    return undefined;
  }
}

function textsOf({ path, passages, rows }: DueFile, text: string): string[] {
  const lines = new Lines(text);
  const title = fileTitle(path);
  return Array.from({ length: passages }, (_, passage) => {
    const row = passage * PASSAGE_COLUMNS;
    return [title, lines.slice(rows[row + FIRST_LINE] as number, rows[row + LAST_LINE])].join("\n");
  });
}
