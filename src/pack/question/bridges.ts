// A question without guessed terms speaks of "cards" where the code has "tasks". Some texts hold both: a document, a
// test, a translation, a comment, a commit. They lead from the one vocabulary to the other.
import type { Repo } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceRange } from "../../graph/source.ts";
import type { CorpusFile } from "../../search/corpus.ts";
import { likenessOf, recentCommits } from "../../search/history/commits.ts";
import { Matches, type SearchFilter } from "../../search/matches.ts";
import type { Concept } from "../../search/query.ts";
import { relative } from "../../search/signals.ts";
import { termsOf } from "../../search/terms.ts";
import { topIndexes } from "../../search/top.ts";
import { STOP_WORDS } from "../../search/vocabulary.ts";

export interface Bridges {
  /** By passage: how it matches the words that stand beside the question's in the code itself, and in all other text. */
  byCode: Float32Array;
  byProse: Float32Array;
  /** By file: how well the best commit to it matches the question. */
  byCommits: Float32Array;
}

const READ_PASSAGES = 12;
const MAX_LINE_CHARS = 300;
const MIN_TERM_CHARS = 3;
/** So many words are looked up, and the most telling of them count. */
const TRIED_WORDS = 60;
const KEPT_WORDS = 15;

export async function bridgesFor(
  reading: Reading,
  concepts: readonly Concept[],
  filter: SearchFilter,
  repos: readonly Repo[],
): Promise<Bridges> {
  const { catalog } = reading;
  const written = new Matches(catalog, { ...filter, sources: ["code", "docs"] }, concepts);
  const isCode = ({ role, source }: CorpusFile) => role === "own" && source === "code";
  const through = (isRead: (file: CorpusFile) => boolean) => {
    const tried = wordsBeside(reading, written, isRead);
    const { worth, holders } = new Matches(catalog, filter, tried);
    // A word that one passage alone holds leads nowhere else.
    const leading = tried.filter(({ term }) => (holders.get(term)?.length ?? 0) > 1);
    leading.sort((a, b) => (worth.get(b.term) ?? 0) - (worth.get(a.term) ?? 0));
    return new Matches(catalog, filter, leading.slice(0, KEPT_WORDS)).text;
  };
  return {
    byCode: through(isCode),
    byProse: through((file) => !isCode(file)),
    byCommits: await commitMatches(reading, written, repos),
  };
}

/** The other words on the lines that hold the question's, in the passages that match best. */
function wordsBeside(reading: Reading, { text, worth, corpus }: Matches, isRead: (file: CorpusFile) => boolean) {
  const share = relative(text);
  const scores = text.map((score, passage) => (score && isRead(corpus.fileAt(passage)) ? score : 0));
  const weights = new Map<string, number>();
  for (const passage of topIndexes(scores, READ_PASSAGES)) {
    const file = reading.catalog.fileById(corpus.fileAt(passage).id);
    const best = new Map<string, number>();
    for (const line of file ? sourceRange(reading, file, corpus.firstLine(passage), corpus.lastLine(passage)) : []) {
      const terms = [...new Set(termsOf(line.slice(0, MAX_LINE_CHARS)))];
      const held = terms.reduce((sum, term) => sum + (worth.get(term) ?? 0), 0);
      for (const term of held > 0 ? terms : []) best.set(term, Math.max(held, best.get(term) ?? 0));
    }
    for (const [term, held] of best) weights.set(term, (weights.get(term) ?? 0) + held * share(passage) ** 2);
  }
  return [...weights]
    .filter(([term]) => !worth.has(term) && !STOP_WORDS.has(term) && term.length >= MIN_TERM_CHARS)
    .map(([term, weight]): Concept => ({ term, weight: Math.fround(weight), alternatives: [] }))
    .sort((a, b) => b.weight - a.weight || (a.term < b.term ? -1 : 1))
    .slice(0, TRIED_WORDS);
}

async function commitMatches(reading: Reading, { corpus, concepts }: Matches, repos: readonly Repo[]) {
  const scores = new Float32Array(corpus.files.length);
  for (const commits of await Promise.all(repos.map((repo) => recentCommits(reading, repo)))) {
    const likeness = likenessOf(commits, concepts);
    for (const [at, { paths }] of commits.entries()) {
      // A commit to many files says less of each.
      const score = (likeness[at] as number) ** 2 / paths.length ** 0.25;
      for (const file of score > 0 ? paths.flatMap((path) => corpus.file(path) ?? []) : [])
        if (file.role === "own") scores[file.index] = Math.max(score, scores[file.index] as number);
    }
  }
  return scores;
}
