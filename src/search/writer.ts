import type { Database } from "../base/sqlite.ts";
import { withRoom } from "../base/word-table.ts";
import { PASSAGE_COLUMNS, type SegmentFile } from "./layout.ts";
import { blockRange, decodeList, encodeBlocks, forEachList } from "./postings.ts";
import type { PreparedFile } from "./prepare.ts";
import { readContents } from "./segments.ts";

/** In postings. It bounds the writer's memory (16 bytes each) and the longest merge. */
const FULL_SEGMENT = 2 ** 20;
/** So many segments of one order of size become one. */
const MERGE_FACTOR = 6;
const SMALLEST_TIER = 4096;

interface SegmentRow {
  id: number;
  size: number;
  removedSize: number;
  removed: string;
}

/** Changes the keyword index, inside the caller's transaction. */
export class SearchWriter {
  #files: SegmentFile[] = [];
  /** The number of postings of each file that waits to be written. */
  readonly #sizes = new Map<number, number>();
  #passages = new Uint32Array(1024);
  #passageCount = 0;
  #pairs = new Uint32Array(1024);
  #pairsLength = 0;
  readonly #removed = new Map<number, { ids: number[]; size: number }>();

  constructor(private readonly db: Database) {}

  add(fileId: number, { path, source, role, passages, postings }: PreparedFile): void {
    if (passages.length === 0) return;
    if (this.#pairsLength + postings.length > FULL_SEGMENT * 2) this.#flush();
    const pairs = this.#roomFor(postings.length);
    const offset = this.#passageCount << 8;
    for (let at = 0, to = this.#pairsLength; at < postings.length; at += 2, to += 2) {
      pairs[to] = postings[at] as number;
      pairs[to + 1] = (postings[at + 1] as number) + offset;
    }
    this.#pairsLength += postings.length;
    const file = { id: fileId, path, source, role, passages: passages.length / PASSAGE_COLUMNS };
    this.#addFile(file, passages, postings.length / 2);
  }

  remove(fileId: number): void {
    if (this.#sizes.has(fileId)) this.#flush();
    const row = this.db.get<{ segment: number; size: number }>(
      "SELECT segment, size FROM searched_files WHERE file_id = ?",
      fileId,
    );
    if (!row) return;
    this.db.run("DELETE FROM searched_files WHERE file_id = ?", fileId);
    this.db.run("UPDATE embedded_files SET file_id = NULL WHERE file_id = ?", fileId);
    const removed = this.#removed.get(row.segment) ?? { ids: [], size: 0 };
    removed.ids.push(fileId);
    removed.size += row.size;
    this.#removed.set(row.segment, removed);
  }

  finish(): void {
    this.#flush();
    for (const [segment, { ids, size }] of this.#removed) {
      const [before = "[]"] = this.db.column<string>("SELECT removed FROM segments WHERE id = ?", segment);
      const removed = JSON.stringify((JSON.parse(before) as number[]).concat(ids));
      this.db.run(
        "UPDATE segments SET removed = ?, removed_size = removed_size + ? WHERE id = ?",
        removed,
        size,
        segment,
      );
    }
    this.#removed.clear();
    for (let due = this.#dueForMerging(); due.length > 0; due = this.#dueForMerging()) {
      for (const segment of due) this.#absorb(segment);
      this.#flush();
    }
  }

  /** Segments that are mostly removed files, or else the small ones of which too many are alike in size. */
  #dueForMerging(): SegmentRow[] {
    const segments = this.db.all<SegmentRow>("SELECT id, size, removed_size AS removedSize, removed FROM segments");
    const hollow = segments.filter(({ size, removedSize }) => removedSize * 2 >= size);
    if (hollow.length > 0) return hollow;
    const small = segments.filter(({ size }) => size < FULL_SEGMENT / 4);
    const tierOf = ({ size }: SegmentRow) =>
      Math.ceil(Math.log(Math.max(1, size / SMALLEST_TIER)) / Math.log(MERGE_FACTOR));
    const tiers = small.map((segment) => small.filter((other) => tierOf(other) === tierOf(segment)));
    return tiers.find((tier) => tier.length >= MERGE_FACTOR) ?? [];
  }

  /** Moves what is left of a segment into the next one to be written. */
  #absorb({ id, size, removedSize, removed }: SegmentRow): void {
    if (removedSize < size) {
      if (this.#pairsLength / 2 + size - removedSize > FULL_SEGMENT) this.#flush();
      this.#absorbPostings(id, size - removedSize, this.#absorbFiles(id, new Set(JSON.parse(removed) as number[])));
    }
    this.db.run("DELETE FROM postings WHERE id >= ? AND id < ?", ...blockRange(id));
    this.db.run("DELETE FROM segment_contents WHERE id = ?", id);
    this.db.run("DELETE FROM segments WHERE id = ?", id);
  }

  /** Gives each passage's new number, or -1. */
  #absorbFiles(segment: number, removed: ReadonlySet<number>): Int32Array {
    const { files, passages } = readContents(this.db, segment);
    const sizes = this.db.all<{ id: number; size: number }>(
      "SELECT file_id AS id, size FROM searched_files WHERE file_id IN (SELECT value FROM json_each(?))",
      JSON.stringify(files.map(({ id }) => id)),
    );
    const sizeOf = new Map(sizes.map(({ id, size }) => [id, size]));
    const renumbered = new Int32Array(passages.length / PASSAGE_COLUMNS).fill(-1);
    let first = 0;
    for (const file of files) {
      if (!removed.has(file.id)) {
        for (let index = 0; index < file.passages; index++) renumbered[first + index] = this.#passageCount + index;
        const rows = passages.subarray(first * PASSAGE_COLUMNS, (first + file.passages) * PASSAGE_COLUMNS);
        this.#addFile(file, rows, sizeOf.get(file.id) ?? 0);
      }
      first += file.passages;
    }
    return renumbered;
  }

  #absorbPostings(segment: number, size: number, renumbered: Int32Array): void {
    const pairs = this.#roomFor(size * 2);
    const blocks = this.db.column<ArrayBuffer>(
      "SELECT block FROM postings WHERE id >= ? AND id < ?",
      ...blockRange(segment),
    );
    for (const block of blocks) {
      const bytes = new Uint8Array(block);
      forEachList(block, (term, start, end) => {
        for (const posting of decodeList(bytes, start, end)) {
          const passage = renumbered[posting >>> 8] as number;
          if (passage < 0) continue;
          pairs[this.#pairsLength++] = term;
          pairs[this.#pairsLength++] = (passage << 8) | (posting & 255);
        }
      });
    }
  }

  #roomFor(length: number): Uint32Array {
    this.#pairs = withRoom(this.#pairs, this.#pairsLength + length);
    return this.#pairs;
  }

  #addFile(file: SegmentFile, passages: Uint32Array, size: number): void {
    this.#passages = withRoom(this.#passages, this.#passageCount * PASSAGE_COLUMNS + passages.length);
    this.#passages.set(passages, this.#passageCount * PASSAGE_COLUMNS);
    this.#passageCount += file.passages;
    this.#files.push(file);
    this.#sizes.set(file.id, size);
  }

  #flush(): void {
    if (this.#files.length === 0) return;
    const { db } = this;
    const { lastId: id } = db.run("INSERT INTO segments VALUES (NULL, ?, 0, '[]')", this.#pairsLength / 2);
    const passages = Buffer.from(this.#passages.buffer, 0, this.#passageCount * PASSAGE_COLUMNS * 4);
    db.run("INSERT INTO segment_contents VALUES (?, ?, ?)", id, JSON.stringify(this.#files), passages);
    db.insertRows("INSERT INTO postings", [...encodeBlocks(id, this.#pairs.subarray(0, this.#pairsLength))]);
    db.insertRows(
      "INSERT OR REPLACE INTO searched_files",
      [...this.#sizes].map(([fileId, size]) => [fileId, id, size]),
    );
    this.#files = [];
    this.#sizes.clear();
    this.#passageCount = 0;
    this.#pairsLength = 0;
  }
}
