import { STOP_WORDS } from "../../search/vocabulary.ts";
import type { ToolIndex } from "./tool-index.ts";

const ACRONYM = /\b([A-Z]{2})s?\b/g;
const MOST_ACRONYMS = 5;
const FEWEST_TITLES = 4;
/** People shorten only what they say often. */
const LEAST_SHARE_OF_TITLES = 0.015;

/** Writes out an acronym, where a phrase with its initials is one of the main subjects of a server. */
export function withAcronymsSpelled(query: string, indexes: readonly ToolIndex[]): string {
  let seen = 0;
  return query.replace(ACRONYM, (acronym, letters: string) => {
    const initials = letters.toLowerCase();
    if (++seen > MOST_ACRONYMS || STOP_WORDS.has(initials)) return acronym;
    let best = { phrase: acronym, titles: FEWEST_TITLES - 1 };
    for (const { phrases, cards, postings } of indexes) {
      // It is a word of its own to this server, as "IP" or "ID" may be.
      const uses = (postings.get(initials)?.length ?? 0) / 2;
      for (const [phrase, titles] of phrases.get(initials) ?? []) {
        if (titles > Math.max(best.titles, uses, cards.length * LEAST_SHARE_OF_TITLES)) best = { phrase, titles };
      }
    }
    return best.phrase;
  });
}
