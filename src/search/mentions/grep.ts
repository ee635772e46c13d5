// `git grep -nwF` over the index: the postings name the files that may hold a text, and those alone are read.

import { toText } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import { wordsOf } from "../../base/words.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { connectionOf } from "../../graph/connection.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath, readInside, sourceRange } from "../../graph/source.ts";
import { Corpus, type CorpusFile } from "../corpus.ts";
import { COUNT_MASK } from "../layout.ts";
import { termsOfWord } from "../terms.ts";

export interface Occurrence {
  spelling: string;
  offset: number;
  line: number;
}

/** Whole words, or a global pattern. */
type Wanted = readonly string[] | RegExp;

export interface Spelt {
  file: IndexedFile;
  text: string;
  /** In the order of the text. */
  occurrences: Occurrence[];
  /** Whether the index has this very text, so that its line numbers hold. */
  isCurrent: boolean;
}

/** The files, hidden ones too, that have all the words of one of the spellings. */
export function candidatesFor(catalog: Catalog, spellings: readonly string[]): CorpusFile[] {
  const corpus = Corpus.of(catalog);
  const wanted = spellings.map((spelling) => wordsOf(spelling).flatMap((word) => termsOfWord(word).slice(0, 1)));
  const holders = new Map<string, Set<number>>();
  for (const [term, lists] of corpus.postings(connectionOf(catalog), wanted.flat())) {
    const files = new Set<number>();
    for (const { offset, postings } of lists) {
      for (const posting of postings)
        if (posting & COUNT_MASK) files.add(corpus.fileOf[offset + (posting >>> 8)] as number);
    }
    holders.set(term, files);
  }
  const found = wanted.flatMap(([first, ...others]) =>
    [...(first === undefined ? corpus.files.keys() : (holders.get(first) ?? []))].filter((file) =>
      others.every((term) => holders.get(term)?.has(file)),
    ),
  );
  return [...new Set(found)].flatMap((index) => corpus.files[index] ?? []);
}

/** One file at a time, so that a common word does not bring all of their text into memory. */
export function* grep(reading: Reading, spellings: Wanted, files: readonly IndexedFile[]): Generator<Spelt> {
  const { catalog, screen, caveats } = reading;
  for (const file of files) {
    const repo = catalog.repoOf(file.path);
    if (!repo || screen?.conceals(file)) continue;
    const bytes = readInside(repo.root, diskPath(repo, file.path));
    if (!bytes) caveats.note(`The index is behind: ${file.path} can no longer be read.`);
    let text = bytes ? toText(bytes) : "";
    let occurrences = occurrencesIn(text, spellings);
    if (!bytes || occurrences.length === 0) continue;
    const isCurrent = contentHash(bytes) === file.hash;
    // A search must not confirm a guess at a secret, or at what a page says of a hidden repository.
    if (!isCurrent || file.masked || (screen && file.source === "wiki")) {
      text = sourceRange(reading, file, 1, Infinity).join("\n");
      occurrences = occurrencesIn(text, spellings);
    }
    if (occurrences.length > 0) yield { file, text, occurrences, isCurrent };
  }
}

const IN_WORD = /\w/;

/** An end of a spelling that is a letter, digit or underscore must not touch another. */
export function occurrencesIn(text: string, spellings: Wanted): Occurrence[] {
  const found: Occurrence[] = [];
  const joins = (a = "", b = "") => IN_WORD.test(a) && IN_WORD.test(b);
  if (spellings instanceof RegExp)
    for (const { 0: spelling, index } of text.matchAll(spellings)) found.push({ spelling, offset: index, line: 0 });
  for (const spelling of spellings instanceof RegExp ? [] : spellings) {
    for (let offset = text.indexOf(spelling); offset >= 0 && spelling; offset = text.indexOf(spelling, offset + 1)) {
      const end = offset + spelling.length;
      if (!joins(text[offset - 1], text[offset]) && !joins(text[end - 1], text[end]))
        found.push({ spelling, offset, line: 0 });
    }
  }
  found.sort((a, b) => a.offset - b.offset);
  let line = 1;
  let lineEnd = found.length > 0 ? text.indexOf("\n") : -1;
  for (const occurrence of found) {
    for (; lineEnd >= 0 && lineEnd < occurrence.offset; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    occurrence.line = line;
  }
  return found;
}
