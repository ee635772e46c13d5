import type { Catalog } from "../graph/catalog.ts";
import { connectionOf } from "../graph/connection.ts";
import type { FileSource } from "../graph/model.ts";
import { type Bm25, rarity, saturation } from "./bm25.ts";
import { Corpus, type CorpusFile, type PostingList } from "./corpus.ts";
import { COUNT_MASK, IN_FILE_NAME, IN_FOLDER, IN_NAME } from "./layout.ts";
import { ALTERNATIVE_SHARE, type Concept } from "./query.ts";

export interface SearchFilter {
  /** A repository, folder or file. */
  scope?: string | readonly string[];
  sources?: readonly FileSource[];
}

export interface Tuning {
  passage: Bm25;
  file: Bm25;
  /** Below 1, a rare word counts less far above a common one. */
  rarityPower: number;
}

/** Every word of a question is meant, and its subject is often one of the project's commonest words. */
export const QUESTION: Tuning = { passage: { k1: 1.2, b: 0.5 }, file: { k1: 4, b: 0.5 }, rarityPower: 0.6 };
/** Most words of a report are incidental, and the rare ones tell. */
export const REPORT: Tuning = { passage: { k1: 1.2, b: 0.5 }, file: { k1: 2, b: 0.6 }, rarityPower: 1 };
const NAMES_BM25: Bm25 = { k1: 1.5, b: 0.3 };

/** How well some concepts match each passage and file. Files outside the filter count for nothing, not even for rarity. */
export class Matches {
  readonly corpus: Corpus;
  /** By passage: BM25; the worth of the concepts that it holds; of those in the names that it defines. */
  readonly text: Float32Array;
  readonly covered: Float32Array;
  readonly name: Float32Array;
  /** By file: BM25 of its text and of its definitions' names; the worth of the concepts in its name and in its path. */
  readonly fileText: Float32Array;
  readonly fileNames: Float32Array;
  readonly title: Float32Array;
  /** By file: the worth of the best concept in its text. */
  readonly rarest: Float32Array;
  readonly path: Float32Array;
  /** Weight times rarity, for each concept that was found. */
  readonly worth = new Map<string, number>();
  /** The passages that hold each such concept. */
  readonly holders = new Map<string, readonly number[]>();

  readonly #included: Uint8Array;
  #files = 0;
  #passages = 0;
  #length = 0;
  #best: Float32Array | undefined;
  /** For the concept in hand. */
  readonly #counts: Float32Array;
  readonly #named: Float32Array;
  readonly #fileCounts: Float32Array;
  readonly #fileNamed: Float32Array;

  constructor(
    catalog: Catalog,
    { scope, sources }: SearchFilter,
    readonly concepts: readonly Concept[],
    private readonly tuning = REPORT,
  ) {
    this.corpus = Corpus.of(catalog);
    const byPassage = () => new Float32Array(this.corpus.fileOf.length);
    const byFile = () => new Float32Array(this.corpus.files.length);
    this.text = byPassage();
    this.covered = byPassage();
    this.name = byPassage();
    this.#counts = byPassage();
    this.#named = byPassage();
    this.fileText = byFile();
    this.fileNames = byFile();
    this.title = byFile();
    this.rarest = byFile();
    this.path = byFile();
    this.#fileCounts = byFile();
    this.#fileNamed = byFile();
    this.#included = new Uint8Array(this.corpus.files.length);

    const places = [scope ?? []].flat();
    const folders = places.map((place) => `${place}/`);
    for (const { path, source, index, passages, length } of this.corpus.files) {
      const isInScope =
        scope === undefined || folders.some((folder) => path.startsWith(folder)) || places.includes(path);
      if (!isInScope || (sources && !sources.includes(source)) || !catalog.isVisible(path)) continue;
      this.#included[index] = 1;
      this.#files++;
      this.#passages += passages;
      this.#length += length;
    }
    const lists = this.corpus.postings(
      connectionOf(catalog),
      concepts.flatMap(({ term, alternatives }) => [term, ...alternatives]),
    );
    for (const concept of concepts) this.#add(concept, lists);
  }

  includes(file: CorpusFile | undefined): file is CorpusFile {
    return file !== undefined && this.#included[file.index] === 1;
  }

  get totalWorth(): number {
    return [...this.worth.values()].reduce((sum, worth) => sum + worth, 0);
  }

  /** By file: the BM25 of its best passage. */
  bestPassages(): Float32Array {
    if (this.#best) return this.#best;
    const { files, fileOf } = this.corpus;
    const best = new Float32Array(files.length);
    this.#best = best;
    for (let passage = 0; passage < fileOf.length; passage++) {
      const score = this.text[passage] as number;
      const file = fileOf[passage] as number;
      if (score > 0 && score > (best[file] as number)) best[file] = score;
    }
    return best;
  }

  #add({ term, alternatives, weight }: Concept, lists: ReadonlyMap<string, PostingList[]>): void {
    const found: Found = { passages: [], titles: new Map(), paths: new Map() };
    for (const form of [term, ...alternatives]) {
      for (const list of lists.get(form) ?? []) this.#collect(list, form === term ? 1 : ALTERNATIVE_SHARE, found);
    }
    if (found.passages.length === 0 && found.paths.size === 0) return;
    const worth = weight * rarity(found.passages.length, this.#passages) ** this.tuning.rarityPower;
    this.worth.set(term, worth);
    this.holders.set(term, found.passages);
    this.#scoreFiles(this.#scorePassages(found.passages, worth), weight, worth);
    for (const [file, share] of found.titles) addTo(this.title, file, worth * share);
    for (const [file, share] of found.paths) addTo(this.path, file, worth * share);
  }

  #collect({ offset, postings }: PostingList, share: number, { passages, titles, paths }: Found): void {
    const { fileOf } = this.corpus;
    for (let index = 0; index < postings.length; index++) {
      const posting = postings[index] as number;
      const passage = offset + (posting >>> 8);
      const file = fileOf[passage] as number;
      if (file < 0 || this.#included[file] === 0) continue;
      if ((posting & COUNT_MASK) !== 0) {
        if (this.#counts[passage] === 0) passages.push(passage);
        addTo(this.#counts, passage, share * (posting & COUNT_MASK));
        if (posting & IN_NAME && this.#named[passage] === 0) this.#named[passage] = share;
      }
      if (posting & IN_FILE_NAME && !titles.has(file)) titles.set(file, share);
      if (posting & IN_FOLDER && !paths.has(file)) paths.set(file, share);
    }
  }

  /** Gives the files of these passages. */
  #scorePassages(passages: readonly number[], worth: number): number[] {
    const files: number[] = [];
    const average = this.#length / this.#passages;
    for (const passage of passages) {
      const count = this.#counts[passage] as number;
      const named = this.#named[passage] as number;
      const file = this.corpus.fileOf[passage] as number;
      addTo(this.text, passage, worth * saturation(count, this.corpus.length(passage) / average, this.tuning.passage));
      addTo(this.covered, passage, worth * Math.min(1, count));
      addTo(this.name, passage, worth * named);
      if (this.#fileCounts[file] === 0) files.push(file);
      addTo(this.#fileCounts, file, count);
      addTo(this.#fileNamed, file, named);
      this.#counts[passage] = 0;
      this.#named[passage] = 0;
    }
    return files;
  }

  #scoreFiles(files: readonly number[], weight: number, worth: number): void {
    const fileWorth = weight * rarity(files.length, this.#files) ** this.tuning.rarityPower;
    const average = this.#length / this.#files;
    for (const file of files) {
      const length = (this.corpus.files[file] as CorpusFile).length / average;
      addTo(this.fileText, file, fileWorth * saturation(this.#fileCounts[file] as number, length, this.tuning.file));
      addTo(this.fileNames, file, worth * saturation(this.#fileNamed[file] as number, length, NAMES_BM25));
      this.rarest[file] = Math.max(this.rarest[file] as number, worth);
      this.#fileCounts[file] = 0;
      this.#fileNamed[file] = 0;
    }
  }
}

/** Where one concept occurs. */
interface Found {
  passages: number[];
  titles: Map<number, number>;
  paths: Map<number, number>;
}

function addTo(totals: Float32Array, index: number, amount: number): void {
  totals[index] = (totals[index] as number) + amount;
}
