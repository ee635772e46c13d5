import path from "node:path";
import type { Catalog } from "../../graph/catalog.ts";
import type { CorpusFile } from "../../search/corpus.ts";
import type { Matches } from "../../search/matches.ts";
import { fileTitle } from "../../search/prepare.ts";
import { relative } from "../../search/signals.ts";
import { usedBy } from "../../search/support.ts";
import { topIndexes } from "../../search/top.ts";

// A report describes a symptom, so the fault often lies beside the code that matches its words.

type Share = (file: CorpusFile) => number;

const LEADING_FILES = 10;
const LEADING_TESTS = 20;
const TEST_AFFIX = /^(?:unit)?test_|^_|[._-](?:tests?|spec)$|Tests?$/g;

/** How much the best passages use each file, by file id. */
export function usedByBest(catalog: Catalog, matches: Matches): Map<number, number> {
  const leading = topIndexes(matches.bestPassages(), LEADING_FILES).map((index): [CorpusFile, number[]] => {
    const file = matches.corpus.files[index] as CorpusFile;
    const scores = matches.text.subarray(file.firstPassage, file.firstPassage + file.passages);
    return [file, topIndexes(scores, 2).map((offset) => file.firstPassage + offset)];
  });
  return usedBy(catalog, matches, new Map(leading), relative(matches.text));
}

/** How much of the likeliest files' score lies in a file's folder. */
export function folderShares(likeliest: readonly CorpusFile[], share: Share): Share {
  const folderOf = (file: CorpusFile) => path.posix.dirname(file.path).replace(/\/(tests?|__tests__)$/, "");
  const totals = new Map<string, number>();
  for (const file of likeliest.slice(0, LEADING_FILES)) {
    totals.set(folderOf(file), (totals.get(folderOf(file)) ?? 0) + share(file) ** 2);
  }
  return (file) => {
    const total = totals.get(folderOf(file)) ?? 0;
    return total / (total + 2);
  };
}

/** How well the test that is named after a file matches. Tests call code in the way that a report does. */
export function matchingTests({ corpus, fileText }: Matches): Share {
  const share = relative(fileText);
  const scores = fileText.map((score, index) => (corpus.files[index]?.role === "test" ? score : 0));
  const subjectOf = (file: CorpusFile) => fileTitle(file.path).replace(TEST_AFFIX, "");
  const tests = topIndexes(scores, LEADING_TESTS).map((index) => {
    const file = corpus.files[index] as CorpusFile;
    return { subject: subjectOf(file), path: file.path, score: share(index) ** 2 };
  });
  return (file) => {
    if (file.role === "test") return 0;
    const subject = subjectOf(file);
    const folder = `/${file.path.split("/").at(-2)}/`;
    const named = tests.filter((test) => test.subject === subject);
    return Math.max(0, ...named.map((test) => test.score * (test.path.includes(folder) ? 1 : 0.5)));
  };
}
