import { compareText, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import type { CorpusFile } from "../../search/corpus.ts";
import { withGuesses } from "../../search/guessed-terms.ts";
import { churnOf } from "../../search/history/commits.ts";
import { Matches } from "../../search/matches.ts";
import { titleShares } from "../../search/names.ts";
import { byRarityInProse, type Concept, conceptsOf, unknownWords } from "../../search/query.ts";
import { relative, type Signals, scoreOf, spread } from "../../search/signals.ts";
import { currency, roleWeights } from "../../search/standing.ts";
import { topIndexes } from "../../search/top.ts";
import { nearestPassages } from "../../search/vectors/nearest.ts";
import type { Clues } from "./clues.ts";
import { type Lead, type LeadKind, leadsFrom } from "./leads.ts";
import { conceptsOfReport } from "./report.ts";
import { folderShares, matchingTests, usedByBest } from "./surroundings.ts";

/** A file that may have to change. */
export interface Suspect {
  file: CorpusFile;
  score: number;
  leads: Lead[];
}

/** How the code matches a report's whole text, and its title. */
export interface Wording {
  matches: Matches;
  byTitle: Matches;
}

interface Candidate {
  file: CorpusFile;
  leads: Lead[];
  of: Evidence;
}

/** Measures by a file's index. */
type Measure = (file: number) => number;
type Evidence = Record<
  "passage" | "names" | "title" | "fileName" | "path" | "nearness" | "churn" | "used" | "folder" | "tested",
  Measure
>;

/** Several weak leads add up, but never beyond 1. */
const led = (kind: LeadKind) => (candidate: Candidate) =>
  1 - candidate.leads.reduce((doubt, lead) => (lead.kind === kind ? doubt * (1 - lead.strength) : doubt), 1);

/** docs/search.md says what each of them earns. */
const TASK_SIGNALS: Signals<Candidate> = {
  bestPassage: { weight: 0.4, measure: ({ file, of }) => of.passage(file.index) },
  definedNames: { weight: 0.5, measure: ({ file, of }) => of.names(file.index) },
  title: { weight: 0.4, measure: ({ file, of }) => of.title(file.index) },
  fileName: { weight: 0.25, measure: ({ file, of }) => of.fileName(file.index) },
  path: { weight: 0.6, measure: ({ file, of }) => of.path(file.index) },
  stackTrace: { weight: 0.5, measure: led("frame") },
  namedFile: { weight: 0.45, measure: led("path") },
  namedSymbol: { weight: 0.2, measure: led("name") },
  quotedMessage: { weight: 0.3, measure: led("message") },
  callee: { weight: 0.6, measure: led("callee") },
  oftenChanged: { weight: 0.2, measure: ({ file, of }) => of.churn(file.index) },
  usedByHits: { weight: 0.35, measure: ({ file, of }) => of.used(file.index) },
  sameFolder: { weight: 0.3, measure: ({ file, of }) => of.folder(file.index) },
  matchingTest: { weight: 0.3, measure: ({ file, of }) => of.tested(file.index) },
  vector: { weight: 0.1, measure: ({ file, of }) => of.nearness(file.index) },
};

const SHORTLIST = 60;
const SHORT_CHARS = 300;
/** What is left of the score of a file that holds only the common words of a short report. */
const OFF_SUBJECT = 0.1;
const IN_FOCUS = 2;
const CODE = { sources: ["code"] } as const;

/** The files that a report is most likely about, best first. `focus` is a folder or file that the caller suspects. */
export async function locate(
  reading: Reading,
  clues: Clues,
  terms: readonly string[],
  focus?: string,
): Promise<Wording & { suspects: Suspect[] }> {
  const { catalog } = reading;
  // In a line or two no word is repeated, so only its rarity tells the subject from the rest.
  const isShort = clues.text.length < SHORT_CHARS;
  const weighedWords = (some: Concept[]) =>
    withGuesses(catalog, isShort ? byRarityInProse(some, clues.text) : some, terms);
  const concepts = weighedWords(conceptsOfReport(clues));
  const matches = new Matches(catalog, CODE, concepts);
  const byTitle = new Matches(catalog, CODE, weighedWords(conceptsOf(clues.title)));
  const { corpus } = matches;
  const leads = await leadsFrom(reading, matches, clues);
  if (leads.length === 0 && unknownWords([clues.text, ...terms].join(" "), matches.worth).isAll)
    return { suspects: [], matches, byTitle };

  const roles = { ...roleWeights(""), ...(isShort && roleWeights(clues.title)) };
  const standing = (file: CorpusFile) =>
    roles[file.role] *
    currency(file) *
    (focus && isUnder(focus, file.path) ? IN_FOCUS : 1) *
    (repoNameOf(file.path) === reading.project ? 1.05 : 1);
  const bestOfFiles = (scores: Iterable<[passage: number, score: number]>) => {
    const best = new Float32Array(corpus.files.length);
    for (const [passage, score] of scores) {
      const file = corpus.fileOf[passage] as number;
      if (score > (best[file] as number)) best[file] = score;
    }
    return best;
  };
  const weighed = (scores: Float32Array) =>
    relative(scores.map((score, index) => score && score * roles[(corpus.files[index] as CorpusFile).role]));
  const text = weighed(matches.fileText);
  const passage = weighed(matches.bestPassages());
  const title = weighed(byTitle.fileText);
  const rough = Float32Array.from(corpus.files, (file) => {
    const score = text(file.index) + passage(file.index) + title(file.index);
    return score && score * standing(file);
  });
  const candidates = new Map(
    topIndexes(rough, SHORTLIST).map((index): [CorpusFile, Lead[]] => [corpus.files[index] as CorpusFile, []]),
  );
  for (const lead of leads) {
    const file = corpus.file(lead.file.path);
    if (matches.includes(file)) candidates.set(file, [...(candidates.get(file) ?? []), lead]);
  }

  const files = [...candidates.keys()];
  const likeliest = files.toSorted(
    (a, b) => (rough[b.index] as number) - (rough[a.index] as number) || compareText(a.path, b.path),
  );
  const repos = [...new Set(likeliest.slice(0, 5).map(({ path }) => catalog.repoOf(path)))];
  const fileAt = (index: number) => corpus.files[index] as CorpusFile;
  const nameShare = titleShares("", concepts);
  const used = usedByBest(catalog, matches);
  const folderShare = folderShares(likeliest, (file) => (rough[file.index] as number) / 3);
  const testShare = matchingTests(matches);
  const of: Evidence = {
    passage,
    title,
    names: weighed(matches.fileNames),
    fileName: (index) => nameShare(fileAt(index)),
    used: (index) => used.get(fileAt(index).id) ?? 0,
    folder: (index) => folderShare(fileAt(index)),
    tested: (index) => testShare(fileAt(index)),
    path: weighed(matches.path),
    nearness: relative(bestOfFiles(spread(await nearestPassages(reading, matches, clues.text.slice(0, 1000), CODE)))),
    churn: await churnOf(reading, corpus, repos),
  };
  const rarest = relative(matches.rarest);
  const suspects = [...candidates].map(([file, found]) => {
    found.sort((a, b) => b.strength - a.strength || (a.line ?? 0) - (b.line ?? 0) || compareText(a.reason, b.reason));
    const onSubject = isShort && found.length === 0 ? OFF_SUBJECT + (1 - OFF_SUBJECT) * rarest(file.index) ** 2 : 1;
    const score = scoreOf({ file, leads: found, of }, TASK_SIGNALS) * standing(file) * onSubject;
    return { file, leads: found, score };
  });
  return {
    suspects: suspects.sort((a, b) => b.score - a.score || compareText(a.file.path, b.file.path)),
    matches,
    byTitle,
  };
}
