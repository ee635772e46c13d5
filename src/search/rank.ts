import { partsOf, wordsOf } from "../base/words.ts";
import { compareText, repoNameOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import type { CorpusFile } from "./corpus.ts";
import { definingPassages } from "./definitions.ts";
import { IS_PREAMBLE, IS_TEST } from "./layout.ts";
import { Matches, type SearchFilter } from "./matches.ts";
import { passagesQuoting } from "./phrase.ts";
import { fileTitle } from "./prepare.ts";
import { type Concept, conceptsOf, unknownWords } from "./query.ts";
import { relative, type Signals, scoreOf, spread } from "./signals.ts";
import { centrality, currency, roleWeights } from "./standing.ts";
import { stemOf } from "./terms.ts";
import { topIndexes } from "./top.ts";
import { nearestPassages } from "./vectors/nearest.ts";

export interface Ranked {
  file: CorpusFile;
  passage: number;
  first: number;
  last: number;
  score: number;
}

/** A passage, with all that is known of the query. */
interface Candidate {
  file: CorpusFile;
  passage: number;
  of: Evidence;
}

interface Evidence {
  matches: Matches;
  totalWorth: number;
  text(passage: number): number;
  fileText(file: number): number;
  fileNames(file: number): number;
  titleShare(file: CorpusFile): number;
  defining: ReadonlyMap<number, number>;
  quoting: ReadonlySet<number>;
  nearness: ReadonlyMap<number, number>;
  central: ReadonlyMap<number, number>;
}

/** docs/search.md says what each of them earns. */
export const SIGNALS: Signals<Candidate> = {
  passageText: { weight: 1, measure: ({ passage, of }) => of.text(passage) },
  coverage: { weight: 0.3, measure: ({ passage, of }) => (of.matches.covered[passage] ?? 0) / of.totalWorth },
  definedNames: { weight: 0.4, measure: ({ passage, of }) => (of.matches.name[passage] ?? 0) / of.totalWorth },
  definition: { weight: 1.5, measure: ({ passage, of }) => of.defining.get(passage) ?? 0 },
  phrase: { weight: 1.5, measure: ({ passage, of }) => Number(of.quoting.has(passage)) },
  fileText: { weight: 0.8, measure: ({ file, of }) => of.fileText(file.index) },
  fileNames: { weight: 0.4, measure: ({ file, of }) => of.fileNames(file.index) },
  fileTitle: { weight: 0.8, measure: ({ file, of }) => (of.matches.title[file.index] ?? 0) / of.totalWorth },
  wholeTitle: { weight: 0.3, measure: ({ file, of }) => of.titleShare(file) },
  path: { weight: 0.3, measure: ({ file, of }) => (of.matches.path[file.index] ?? 0) / of.totalWorth },
  centrality: { weight: 0.3, measure: ({ file, of }) => of.central.get(file.id) ?? 0 },
  vector: { weight: 0.4, measure: ({ passage, of }) => of.nearness.get(passage) ?? 0 },
};

/** What multiplies a score. `sameFile` does so once more for each better passage of the file. */
export const FACTORS = { preamble: 0.9, sameFile: 0.6, wikiPage: 0.8, otherProject: 0.97 };

const MIN_FILES = 40;
/** With no word in common, a passage has to be this near to be an answer. */
const NEAR_ENOUGH = 0.6;

/** The best passages, with some to spare beyond `limit`. None, when the query matches nothing. */
export async function rankPassages(
  reading: Reading,
  query: string,
  filter: SearchFilter,
  limit: number,
): Promise<{ ranked: Ranked[]; concepts: Concept[] }> {
  const concepts = conceptsOf(query);
  const matches = new Matches(reading.catalog, filter, concepts);
  const { corpus } = matches;
  const nearest = await nearestPassages(reading, matches, query, filter);
  const { unknown, isAll } = unknownWords(query, matches.worth);
  if (isAll)
    for (const [passage, cosine] of nearest) if (cosine < NEAR_ENOUGH || unknown.length < 2) nearest.delete(passage);
  if (isAll && nearest.size === 0) return { ranked: [], concepts };

  const roles = roleWeights(query);
  const standing = (file: CorpusFile) =>
    roles[file.role] *
    currency(file) *
    (file.source === "wiki" ? FACTORS.wikiPage : 1) *
    (repoNameOf(file.path) === reading.project ? 1 : FACTORS.otherProject);
  const of: Evidence = {
    matches,
    totalWorth: matches.totalWorth || 1,
    text: relative(matches.text),
    fileText: relative(matches.fileText),
    fileNames: relative(matches.fileNames),
    titleShare: titleShares(concepts),
    defining: definingPassages(reading, matches, query),
    quoting: passagesQuoting(reading, matches, query),
    nearness: spread(nearest),
    central: new Map(),
  };
  const shortlist = shortlisted(of, standing, limit);
  of.central = centrality(reading.catalog, corpus, [...shortlist.keys()]);

  const byRank = (a: Ranked, b: Ranked) =>
    b.score - a.score || compareText(a.file.path, b.file.path) || a.first - b.first;
  const ranked = [...shortlist].flatMap(([file, passages]) => {
    const weight = standing(file);
    const scored = passages.map((passage): Ranked => {
      const preamble = corpus.has(passage, IS_PREAMBLE) ? FACTORS.preamble : 1;
      const test = corpus.has(passage, IS_TEST) && file.role !== "test" ? roles.test : 1;
      const score = scoreOf({ file, passage, of }, SIGNALS) * weight * preamble * test;
      return { file, passage, first: corpus.firstLine(passage), last: corpus.lastLine(passage), score };
    });
    return scored.sort(byRank).map((hit, better) => ({ ...hit, score: hit.score * FACTORS.sameFile ** better }));
  });
  return { ranked: ranked.sort(byRank), concepts };
}

/** The files that may rank by a rough measure, each with its passages that may. */
function shortlisted(of: Evidence, standing: (file: CorpusFile) => number, limit: number): Map<CorpusFile, number[]> {
  const { corpus, text, title } = of.matches;
  const bestPassage = relative(of.matches.bestPassages());
  const rough = title.map((worth, file) => bestPassage(file) + of.fileText(file) + worth / of.totalWorth);
  const count = Math.max(MIN_FILES, limit * 2);
  const weighed = new Float32Array(rough.length);
  for (const index of topIndexes(rough, count * 20)) {
    weighed[index] = (rough[index] as number) * standing(corpus.files[index] as CorpusFile);
  }

  const shortlist = new Map<CorpusFile, number[]>();
  for (const index of topIndexes(weighed, count)) {
    const file = corpus.files[index] as CorpusFile;
    const best = topIndexes(text.subarray(file.firstPassage, file.firstPassage + file.passages), limit);
    shortlist.set(
      file,
      (best.length > 0 ? best : [0]).map((offset) => file.firstPassage + offset),
    );
  }
  for (const passage of [...of.defining.keys(), ...of.quoting, ...of.nearness.keys()]) {
    const passages = shortlist.get(corpus.fileAt(passage)) ?? [];
    if (!passages.includes(passage)) shortlist.set(corpus.fileAt(passage), [...passages, passage]);
  }
  return shortlist;
}

/** The share of a file's title that the query says: all of `JsonReader` for "json reader", half for "reader". */
function titleShares(concepts: readonly Concept[]): (file: CorpusFile) => number {
  const said = new Set(concepts.flatMap(({ term, alternatives }) => [term, ...alternatives]));
  const shares = new Map<CorpusFile, number>();
  return (file) => {
    let share = shares.get(file);
    if (share === undefined) {
      const parts = wordsOf(fileTitle(file.path)).flatMap(partsOf).map(stemOf);
      share = (parts.filter((part) => said.has(part)).length / (parts.length || 1)) ** 2;
      shares.set(file, share);
    }
    return share;
  };
}
