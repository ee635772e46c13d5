import type { Catalog } from "../graph/catalog.ts";
import { filesUsedBy } from "../graph/dependencies.ts";
import { compareText, nodeId } from "../graph/model.ts";
import type { CorpusFile } from "./corpus.ts";
import type { Matches } from "./matches.ts";

/** A passage's score as a share of the best one's. */
type Share = (passage: number) => number;

/** Both run from 0 to 1. */
export interface Concentration {
  /** How many good passages a file has. */
  mass: number;
  /** How well its passages match on average. */
  density: number;
}

const LEADING_FILES = 8;
const LEADING_PASSAGES = 2;

/** Tells the file that is about a subject from one that mentions it. */
export function concentration({ firstPassage, passages }: CorpusFile, share: Share): Concentration {
  let sum = 0;
  let cubes = 0;
  for (let passage = firstPassage; passage < firstPassage + passages; passage++) {
    const score = share(passage);
    sum += score;
    cubes += score * score * score;
  }
  return { mass: cubes / (cubes + 2), density: sum / (passages + 3) };
}

/** How much the best passages of these files call or name the code of each other file, from 0 to 1, by file id. */
export function usedBy(
  catalog: Catalog,
  { corpus }: Matches,
  shortlist: ReadonlyMap<CorpusFile, readonly number[]>,
  share: Share,
): Map<number, number> {
  const leaders = [...shortlist]
    .filter(([{ role }]) => role === "own" || role === "test")
    .map(([file, passages]) => ({
      file,
      best: passages.toSorted((a, b) => share(b) - share(a) || a - b).slice(0, LEADING_PASSAGES),
    }))
    .sort((a, b) => share(b.best[0] ?? 0) - share(a.best[0] ?? 0) || compareText(a.file.path, b.file.path))
    .slice(0, LEADING_FILES);
  const votes = new Map(
    leaders.flatMap(({ file, best }) =>
      best.toReversed().map((passage) => [nodeId(file.id, corpus.ownerKey(passage)), share(passage) ** 2]),
    ),
  );
  const totals = new Map<number, number>();
  for (const [source, file] of filesUsedBy(catalog, [...votes.keys()]))
    totals.set(file, (totals.get(file) ?? 0) + (votes.get(source) ?? 0));
  return new Map([...totals].map(([file, total]) => [file, total / (total + 1.5)]));
}
