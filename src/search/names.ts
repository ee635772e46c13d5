import { partsOf, wordsOf } from "../base/words.ts";
import type { Catalog } from "../graph/catalog.ts";
import { nodeId } from "../graph/model.ts";
import type { CorpusFile } from "./corpus.ts";
import type { Matches } from "./matches.ts";
import { fileTitle } from "./prepare.ts";
import type { Concept } from "./query.ts";
import { stemOf } from "./terms.ts";
import { STOP_WORDS } from "./vocabulary.ts";

const stemsOf = (name: string) => wordsOf(name).flatMap(partsOf).map(stemOf);

/** The share of a file's title that the query says: all of `JsonReader` for "json reader", a quarter for "reader". */
export function titleShares(query: string, concepts: readonly Concept[]): (file: CorpusFile) => number {
  const said = new Set(concepts.flatMap(({ term, alternatives }) => [term, ...alternatives]).concat(acronymsIn(query)));
  const shares = new Map<CorpusFile, number>();
  return (file) => {
    let share = shares.get(file);
    if (share === undefined) {
      const parts = stemsOf(fileTitle(file.path));
      share = (parts.filter((part) => said.has(part)).length / (parts.length || 1)) ** 2;
      shares.set(file, share);
    }
    return share;
  };
}

/** "server-sent events" may be written sse. */
function acronymsIn(query: string): string[] {
  const initials = wordsOf(query.toLowerCase()).map((word) => (STOP_WORDS.has(word) ? " " : word[0]));
  return initials
    .flatMap((_, at) => [3, 4].map((length) => initials.slice(at, at + length).join("")))
    .filter(({ length }) => length > 2);
}

/** For passages that start a definition: how nearly its name and the query say the same, from 0 to 1. */
export function nameShares(catalog: Catalog, matches: Matches, passages: readonly number[]): Map<number, number> {
  const { corpus, worth, totalWorth } = matches;
  const named = passages.filter((passage) => (matches.name[passage] as number) > 0);
  const ids = named.map((passage) => nodeId(corpus.fileAt(passage).id, corpus.ownerKey(passage)));
  const names = catalog.namesOf(ids);
  return new Map(
    named.map((passage, index) => {
      const parts = [...new Set(stemsOf(names.get(ids[index] as number) ?? ""))];
      const said = parts.flatMap((part) => worth.get(part) ?? []);
      const shareOfQuery = said.reduce((sum, one) => sum + one, 0) / (totalWorth || 1);
      return [passage, (said.length / (parts.length || 1)) ** 2 * shareOfQuery];
    }),
  );
}
