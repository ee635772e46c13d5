import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { Matches } from "../../search/matches.ts";
import { conceptsOf, withEnglishWords } from "../../search/query.ts";
import { topIndexes } from "../../search/top.ts";
import type { Citation } from "../claims/parse.ts";

/** The passages of code that match a claim best: some from its page's module, and some from all of the repository. */
export async function searchFor({ catalog }: Reading, claim: string, [folder]: readonly string[]): Promise<Citation[]> {
  const concepts = conceptsOf(withEnglishWords(claim));
  return [...new Set([folder, folder && repoNameOf(folder)])].flatMap((scope) => {
    const { corpus, text } = new Matches(catalog, { scope, sources: ["code"] }, concepts);
    return topIndexes(text, 30)
      .filter((passage) => corpus.fileAt(passage).role !== "test")
      .slice(0, 3)
      .map((passage) => ({
        path: corpus.fileAt(passage).path,
        first: corpus.firstLine(passage),
        last: corpus.lastLine(passage),
      }));
  });
}
