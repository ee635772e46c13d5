import { breathe, mapBreathing } from "../base/breathe.ts";
import { compareText, repoNameOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import type { CorpusFile } from "./corpus.ts";
import { definingPassages } from "./definitions.ts";
import { withGuesses } from "./guessed-terms.ts";
import { IS_PREAMBLE, IS_TEST } from "./layout.ts";
import { Matches, QUESTION, type SearchFilter } from "./matches.ts";
import { nameShares, titleShares } from "./names.ts";
import { passagesQuoting } from "./phrase.ts";
import { type Concept, conceptsOf, unknownWords } from "./query.ts";
import { relative, type Scored, type Signals, scaled, scored, spread } from "./signals.ts";
import { currency, isSuperseded, roleWeights } from "./standing.ts";
import { type Concentration, concentration, usedBy } from "./support.ts";
import { highestOf, topIndexes } from "./top.ts";
import { nearestPassages } from "./vectors/nearest.ts";
import { VAGUE_STEMS } from "./vocabulary.ts";

export interface Ranked extends Scored {
  file: CorpusFile;
  passage: number;
  first: number;
  last: number;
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
  /** The share of the query that even the best passage lacks. */
  unmatched: number;
  text(passage: number): number;
  fileText(file: number): number;
  titleShare(file: CorpusFile): number;
  defining: ReadonlyMap<number, number>;
  quoting: ReadonlyMap<number, number>;
  nearness: ReadonlyMap<number, number>;
  used: ReadonlyMap<number, number>;
  nameShares: ReadonlyMap<number, number>;
  spans: ReadonlyMap<CorpusFile, Concentration>;
}

/** docs/search.md says what each of them earns. */
export const SIGNALS: Signals<Candidate> = {
  passageText: { weight: 0.8, measure: ({ passage, of }) => of.text(passage) },
  coverage: { weight: 0.3, measure: ({ passage, of }) => (of.matches.covered[passage] ?? 0) / of.totalWorth },
  wholeName: { weight: 0.6, measure: ({ passage, of }) => of.nameShares.get(passage) ?? 0 },
  definition: { weight: 1.5, measure: ({ passage, of }) => of.defining.get(passage) ?? 0 },
  phrase: { weight: 2.5, measure: ({ passage, of }) => of.quoting.get(passage) ?? 0 },
  fileText: { weight: 0.8, measure: ({ file, of }) => of.fileText(file.index) },
  goodPassages: { weight: 0.8, measure: ({ file, of }) => of.spans.get(file)?.mass ?? 0 },
  density: { weight: 0.5, measure: ({ file, of }) => of.spans.get(file)?.density ?? 0 },
  wholeTitle: { weight: 0.45, measure: ({ file, of }) => of.titleShare(file) },
  path: { weight: 0.7, measure: ({ file, of }) => (of.matches.path[file.index] ?? 0) / of.totalWorth },
  usedByHits: { weight: 0.5, measure: ({ file, of }) => of.used.get(file.id) ?? 0 },
  // Vectors count as far as words fail.
  vector: { weight: 0.3, measure: ({ passage, of }) => of.unmatched * (of.nearness.get(passage) ?? 0) },
};

/** What multiplies a score. `sameFile` does so once more for each better passage of the file. */
const FACTORS = { preamble: 0.9, sameFile: 0.6, superseded: 0.8, wikiPage: 0.8, otherProject: 0.97 };

const MIN_FILES = 40;
const VAGUE_SHARE = 0.5;
/** With no word in common, a passage has to be this near to be an answer. */
const NEAR_ENOUGH = 0.6;

/** The best passages, with some to spare beyond `limit`. None, when the query matches nothing. */
export async function rankPassages(
  reading: Reading,
  query: string,
  filter: SearchFilter,
  limit: number,
  terms: readonly string[] = [],
): Promise<{ ranked: Ranked[]; concepts: Concept[] }> {
  const written = conceptsOf(query).map((concept) =>
    VAGUE_STEMS.has(concept.term) ? { ...concept, weight: concept.weight * VAGUE_SHARE } : concept,
  );
  const concepts = withGuesses(reading.catalog, written, terms);
  const matches = new Matches(reading.catalog, filter, concepts, QUESTION);
  const { corpus } = matches;
  await breathe();
  const nearest = await nearestPassages(reading, matches, query, filter);
  const { unknown, isAll } = unknownWords([query, ...terms].join(" "), matches.worth);
  if (isAll)
    for (const [passage, cosine] of nearest) if (cosine < NEAR_ENOUGH || unknown.length < 2) nearest.delete(passage);
  if (isAll && nearest.size === 0) return { ranked: [], concepts };

  const roles = roleWeights(query);
  const standing = (file: CorpusFile) => ({
    role: roles[file.role],
    outdated: currency(file),
    superseded: isSuperseded(corpus, file, query) ? FACTORS.superseded : 1,
    wikiPage: file.source === "wiki" ? FACTORS.wikiPage : 1,
    otherProject: repoNameOf(file.path) === reading.project ? 1 : FACTORS.otherProject,
  });
  const of: Evidence = {
    matches,
    totalWorth: matches.totalWorth || 1,
    unmatched: 1 - highestOf(matches.covered) / (matches.totalWorth || 1),
    text: relative(matches.text),
    fileText: relative(matches.fileText),
    titleShare: titleShares(query, concepts),
    defining: definingPassages(reading, matches, query),
    quoting: passagesQuoting(reading, matches, query),
    nearness: spread(nearest),
    used: new Map(),
    nameShares: new Map(),
    spans: new Map(),
  };
  await breathe();
  const shortlist = shortlisted(of, (file) => Object.values(standing(file)).reduce((a, b) => a * b), limit);
  of.spans = new Map([...shortlist.keys()].map((file) => [file, concentration(file, of.text)]));
  of.nameShares = nameShares(reading.catalog, matches, [...shortlist.values()].flat());
  of.used = usedBy(reading.catalog, matches, shortlist, of.text);

  const byRank = (a: Ranked, b: Ranked) =>
    b.score - a.score || compareText(a.file.path, b.file.path) || a.first - b.first;
  const ranked = await mapBreathing([...shortlist], ([file, passages]) => {
    const ofFile = standing(file);
    const hits = passages.map((passage): Ranked => {
      const preamble = corpus.has(passage, IS_PREAMBLE) ? FACTORS.preamble : 1;
      const inlineTest = corpus.has(passage, IS_TEST) && file.role !== "test" ? roles.test : 1;
      const { score, explain } = scaled(scored({ file, passage, of }, SIGNALS), { preamble, inlineTest, ...ofFile });
      return { file, passage, first: corpus.firstLine(passage), last: corpus.lastLine(passage), score, explain };
    });
    return hits.sort(byRank).map((hit, better) => scaled(hit, { sameFile: FACTORS.sameFile ** better }));
  });
  return { ranked: ranked.flat().sort(byRank), concepts };
}

/** The files that may rank by a rough measure, each with its passages that may. */
function shortlisted(of: Evidence, standing: (file: CorpusFile) => number, limit: number): Map<CorpusFile, number[]> {
  const { corpus, text, title } = of.matches;
  const bestPassage = relative(of.matches.bestPassages());
  const rough = title.map((worth, file) => bestPassage(file) + of.fileText(file) + worth / of.totalWorth);
  const count = Math.max(MIN_FILES, limit * 2);
  const weighed = new Float32Array(rough.length);
  for (const index of topIndexes(rough, count * 8)) {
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
  for (const passage of [...of.defining.keys(), ...of.quoting.keys(), ...of.nearness.keys()]) {
    const passages = shortlist.get(corpus.fileAt(passage)) ?? [];
    if (!passages.includes(passage)) shortlist.set(corpus.fileAt(passage), [...passages, passage]);
  }
  return shortlist;
}
