import path from "node:path";
import { hash32 } from "../base/hash.ts";
import { WordTable, withRoom } from "../base/word-table.ts";
import type { FileRole, FileSource } from "../graph/model.ts";
import { type Definition, FILE_KEY } from "../languages/facts.ts";
import {
  COUNT_MASK,
  IN_FILE_NAME,
  IN_FOLDER,
  IN_NAME,
  IS_PREAMBLE,
  IS_TEST,
  PASSAGE_COLUMNS,
  STANDS_FOR_FOLDER,
} from "./layout.ts";
import { Lines, type Span, splitCode, splitProse } from "./passages.ts";
import { termsOf } from "./terms.ts";

export interface FileToPrepare {
  path: string;
  text: string;
  source: FileSource;
  role: FileRole;
  definitions: readonly Definition[];
}

/** What the keyword index keeps of one file. Each array owns its buffer, so it can be transferred. */
export interface PreparedFile {
  path: string;
  source: FileSource;
  role: FileRole;
  /** Rows as in layout.ts. */
  passages: Uint32Array<ArrayBuffer>;
  /** Pairs of a term's hash and its posting. */
  postings: Uint32Array<ArrayBuffer>;
}

const TEST_MODULE = /^tests?(\.|::|$)/;
const RECENT_SLOTS = 2 ** 14;

/** The postings of one file, with one for each term of a passage. */
class PostingList {
  readonly #words = new WordTable((word) => termsOf(word).map(hash32));
  /** A hash table from each term of the current passage to its place in `#pairs`. */
  #recent = new Int32Array(RECENT_SLOTS).fill(-1);
  #pairs = new Uint32Array(2 ** 16);
  #size = 0;
  #passageStart = 0;
  #passage = 0;
  #used: number[] = [];

  startPassage(passage: number): void {
    for (const slot of this.#used) this.#recent[slot] = -1;
    this.#used.length = 0;
    this.#passage = passage;
    this.#passageStart = this.#size;
  }

  /** Counts the terms of a text or, with `mark`, marks them. Gives their number. */
  add(text: string, mark = 0, start = 0, end = text.length): number {
    const count = this.#words.read(text, start, end);
    this.#pairs = withRoom(this.#pairs, this.#size + count * 2);
    while ((this.#size - this.#passageStart) / 2 + count > this.#recent.length / 2) this.#widen();
    const terms = this.#words.numbers;
    const pairs = this.#pairs;
    for (let index = 0; index < count; index++) {
      const at = this.#placeOf(terms[index] as number) + 1;
      const posting = pairs[at] as number;
      if (mark !== 0) pairs[at] = posting | mark;
      else if ((posting & COUNT_MASK) !== COUNT_MASK) pairs[at] = posting + 1;
    }
    return count;
  }

  take(): Uint32Array<ArrayBuffer> {
    const pairs = this.#pairs.slice(0, this.#size);
    this.#size = 0;
    return pairs;
  }

  #placeOf(term: number): number {
    const recent = this.#recent;
    const mask = recent.length - 1;
    for (let slot = (term >>> 7) & mask; ; slot = (slot + 1) & mask) {
      const at = recent[slot] as number;
      if (at >= 0 && this.#pairs[at] === term) return at;
      if (at >= 0) continue;
      this.#used.push(slot);
      recent[slot] = this.#size;
      this.#pairs[this.#size++] = term;
      this.#pairs[this.#size++] = this.#passage << 8;
      return this.#size - 2;
    }
  }

  #widen(): void {
    const held = this.#pairs.slice(this.#passageStart, this.#size);
    this.#recent = new Int32Array(this.#recent.length * 2).fill(-1);
    this.#used.length = 0;
    this.#size = this.#passageStart;
    for (let at = 0; at < held.length; at += 2)
      this.#pairs[this.#placeOf(held[at] as number) + 1] = held[at + 1] as number;
  }
}

let shared: PostingList | undefined;

/** Splits a file into passages and counts their terms. The result depends on the argument alone. */
export function prepareFile({ path: filePath, text, source, role, definitions }: FileToPrepare): PreparedFile {
  shared ??= new PostingList();
  const list = shared;
  const lines = new Lines(text);
  const spans = source === "code" ? splitCode(lines, definitions) : splitProse(lines);
  const byLine = definitions.toSorted((a, b) => a.line - b.line);
  const firstDefined = byLine[0]?.firstLine ?? 0;
  const passages = new Uint32Array(spans.length * PASSAGE_COLUMNS);
  let named = 0;
  spans.forEach((span, index) => {
    list.startPassage(index);
    if (index === 0) addPath(list, filePath);
    const length = list.add(text, 0, lines.start(span.first), lines.end(span.last));
    for (; named < byLine.length && (byLine[named] as Definition).line <= span.last; named++) {
      list.add((byLine[named] as Definition).name, IN_NAME);
    }
    if (span.owner) list.add(contextOf(span.owner, span));
    else if (source !== "code") list.add(headingOf(lines, span), IN_NAME);
    const traits = (span.last < firstDefined ? IS_PREAMBLE : 0) | (isInlineTest(filePath, span) ? IS_TEST : 0);
    const row = [span.first, span.last, span.owner?.key ?? FILE_KEY, (Math.min(length, 0xffff) << 8) | traits];
    passages.set(row, index * PASSAGE_COLUMNS);
  });
  return { path: filePath, source, role, passages, postings: list.take() };
}

/** The word that a file goes by: its name without the extension, or its folder's. */
export function fileTitle(filePath: string): string {
  const { dir, name } = path.posix.parse(filePath);
  return STANDS_FOR_FOLDER.test(name) && dir.includes("/") ? path.posix.basename(dir) : name;
}

function addPath(list: PostingList, filePath: string): void {
  list.add(fileTitle(filePath), IN_FILE_NAME);
  list.add(filePath, IN_FOLDER);
}

/** A method is also about its class, and a later piece of a function about that function. */
function contextOf({ name, qualifiedName, line }: Definition, { first, last }: Span): string {
  return line >= first && line <= last ? qualifiedName.slice(0, -name.length) : qualifiedName;
}

function headingOf(lines: Lines, { first, last }: Span): string {
  const isUnderlined = last > first && /^[=\-~^]{3}/.test(lines.slice(first + 1));
  return isUnderlined || lines.slice(first).startsWith("#") ? lines.slice(first) : "";
}

/** Rust keeps tests in the file that they test. */
function isInlineTest(filePath: string, { owner }: Span): boolean {
  return owner !== undefined && filePath.endsWith(".rs") && TEST_MODULE.test(owner.qualifiedName);
}
