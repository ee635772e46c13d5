import { hash32 } from "../base/hash.ts";
import type { Database } from "../base/sqlite.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { Catalog } from "../graph/catalog.ts";
import { connectionOf } from "../graph/connection.ts";
import { FIRST_LINE, LAST_LINE, LENGTH_AND_TRAITS, OWNER, PASSAGE_COLUMNS, type SegmentFile } from "./layout.ts";
import { blockId, decodeList, forEachList } from "./postings.ts";
import { readContents, type SegmentContents } from "./segments.ts";

export interface CorpusFile extends SegmentFile {
  /** Its place in `Corpus.files`. */
  index: number;
  firstPassage: number;
  /** In terms. */
  length: number;
}

interface Segment {
  id: number;
  size: number;
  contents: SegmentContents;
  firstPassage: number;
}

/** A term's postings in one segment, whose passages are numbered from `offset` in the corpus. */
export interface PostingList {
  offset: number;
  postings: Uint32Array;
}

let latest: Corpus | undefined;

/**
 * The files and passages of one generation of the index, hidden ones included, numbered across segments.
 * The numbers depend on the order of past updates, so they never break a tie.
 */
export class Corpus {
  readonly files: CorpusFile[] = [];
  /** For each passage, its file's index; -1 once that file is removed. */
  readonly fileOf: Int32Array;
  readonly #rows: Uint32Array;
  readonly #segments: Segment[] = [];
  #byPath: Map<string, CorpusFile> | undefined;
  #byId: Map<number, CorpusFile> | undefined;

  static of(catalog: Catalog): Corpus {
    const { identity, generation } = catalog;
    if (latest?.identity !== identity) latest = undefined;
    if (latest?.generation !== generation) latest = new Corpus(connectionOf(catalog), identity, generation, latest);
    return latest;
  }

  private constructor(
    db: Database,
    readonly identity: string,
    readonly generation: number,
    before?: Corpus,
  ) {
    const rows = db.all<{ id: number; size: number; removed: string }>("SELECT id, size, removed FROM segments");
    const known = before ? before.#segments : [];
    let passages = 0;
    for (const { id, size } of rows) {
      const contents = known.find((segment) => segment.id === id)?.contents ?? readContents(db, id);
      this.#segments.push({ id, size, contents, firstPassage: passages });
      passages += contents.passages.length / PASSAGE_COLUMNS;
    }
    this.fileOf = new Int32Array(passages).fill(-1);
    this.#rows = new Uint32Array(passages * PASSAGE_COLUMNS);
    for (const [index, segment] of this.#segments.entries())
      this.#add(segment, new Set(JSON.parse(rows[index]?.removed ?? "[]")));
  }

  file(path: string): CorpusFile | undefined {
    this.#byPath ??= new Map(this.files.map((file) => [file.path, file]));
    return this.#byPath.get(path);
  }

  fileById(id: number): CorpusFile | undefined {
    this.#byId ??= new Map(this.files.map((file) => [file.id, file]));
    return this.#byId.get(id);
  }

  fileAt(passage: number): CorpusFile {
    return this.files[this.fileOf[passage] as number] as CorpusFile;
  }

  firstLine(passage: number): number {
    return this.#rows[passage * PASSAGE_COLUMNS + FIRST_LINE] as number;
  }

  lastLine(passage: number): number {
    return this.#rows[passage * PASSAGE_COLUMNS + LAST_LINE] as number;
  }

  ownerKey(passage: number): number {
    return this.#rows[passage * PASSAGE_COLUMNS + OWNER] as number;
  }

  length(passage: number): number {
    return (this.#rows[passage * PASSAGE_COLUMNS + LENGTH_AND_TRAITS] as number) >>> 8;
  }

  has(passage: number, trait: number): boolean {
    return ((this.#rows[passage * PASSAGE_COLUMNS + LENGTH_AND_TRAITS] as number) & trait) !== 0;
  }

  /** The passage that holds a line, or else the next one, or else the file's last. */
  passageAt(file: CorpusFile, line: number): number {
    let passage = file.firstPassage;
    while (passage < file.firstPassage + file.passages - 1 && this.lastLine(passage) < line) passage++;
    return passage;
  }

  /** With one query, however many terms and segments there are. */
  postings(db: Database, terms: readonly string[]): Map<string, PostingList[]> {
    const hashes = new Map(terms.map((term): [number, PostingList[]] => [hash32(term), []]));
    const offsets = new Map<number, number>();
    for (const { id, size, firstPassage } of this.#segments) {
      for (const hash of hashes.keys()) offsets.set(blockId(id, size, hash), firstPassage);
    }
    const sql = `SELECT id, block FROM postings WHERE id ${IN_LIST}`;
    for (const { id, block } of db.all<{ id: number; block: ArrayBuffer }>(sql, JSON.stringify([...offsets.keys()]))) {
      forEachList(block, (hash, start, end) => {
        hashes
          .get(hash)
          ?.push({ offset: offsets.get(id) ?? 0, postings: decodeList(new Uint8Array(block), start, end) });
      });
    }
    return new Map(terms.map((term) => [term, hashes.get(hash32(term)) ?? []]));
  }

  #add({ contents, firstPassage }: Segment, removed: ReadonlySet<number>): void {
    this.#rows.set(contents.passages, firstPassage * PASSAGE_COLUMNS);
    let next = firstPassage;
    for (const { id, path, source, role, passages } of contents.files) {
      const first = next;
      next += passages;
      if (removed.has(id)) continue;
      let length = 0;
      for (let passage = first; passage < next; passage++) length += this.length(passage);
      this.fileOf.fill(this.files.length, first, next);
      this.files.push({ id, path, source, role, passages, index: this.files.length, firstPassage: first, length });
    }
  }
}
