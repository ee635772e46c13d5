import { distinct } from "../../base/collections.ts";
import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { searchPassages } from "../../search/search.ts";
import { decisionsFor, decisionsNamed } from "../../wiki/decisions/find.ts";
import { holdsOnlyFacts } from "../../wiki/shelves/find.ts";
import { decisionItem, passageItem } from "../background.ts";
import { lineHistoryItems, type QuotedLines } from "../history.ts";
import type { Item, Request } from "../plan.ts";
import type { Excerpt } from "./excerpts.ts";
import type { Asked } from "./spot.ts";

interface Found {
  asked: Asked;
  best?: Excerpt;
  /** Whether the code matches only weakly. */
  isWeak: boolean;
}

const ASKS_WHY = /\b(why|reasons?|rationale|(was|were|we) (it )?decided|history|since when)\b/i;
const ASKS_HOW_TO = /\bhow (do|can|should) (i|we|you|one)\b|\bhow to\b/i;
const MAX_DECISIONS = 2;
/** The commits of the other quoted lines are mostly about something else. */
const TRACED_LINES = 8;

/** What people wrote about the quoted code: records and commits, and documents where code cannot be the answer. */
export async function backgroundOf(reading: Reading, { text, terms }: Request, found: Found): Promise<Item[]> {
  const { asked, best, isWeak } = found;
  const asksWhy = ASKS_WHY.test(text);
  const asksHowTo = ASKS_HOW_TO.test(text);
  const needsDocuments = asksHowTo || isWeak;
  const [changes, written] = await Promise.all([
    best && asked.shape === "decision" ? lineHistoryItems(reading, decidingLines(best), 0.4, asksWhy) : [],
    asksWhy || needsDocuments
      ? searchPassages(reading, text, {
          terms,
          sources: ["docs", "wiki", "decisions"],
          limit: 3,
          whole: Number(needsDocuments),
        })
      : [],
  ]);
  const repo = best && !isWeak ? repoNameOf(best.file.path) : undefined;
  const near = written.filter(({ file }) => !repo || file.path.split("/").includes(repo));
  const bearing = best ? decisionsFor(reading, { symbols: [], paths: [best.file.path] }) : [];
  const matching = near.flatMap(({ file }) => (file.source === "decisions" ? decisionsNamed(reading, file.path) : []));
  const naming = bearing.filter((decision) => decision.bearing === "named");
  const decisions = distinct([...matching, ...naming], ({ id }) => id).slice(0, MAX_DECISIONS);
  return [
    ...decisions.map((decision) => {
      const item = decisionItem(reading, decision, asksWhy ? 1 : 0.5);
      // Words alone may have found it by chance, and it may name the file for another matter. It is then only summed up.
      const isSure = [matching, naming].every((list) => list.some(({ id }) => id === decision.id));
      return isSure ? item : { ...item, forms: () => item.forms().slice(0, 1) };
    }),
    ...near
      // A page of facts would only list the code that is quoted already.
      .filter(({ file }) => file.source === "docs" || (file.source === "wiki" && !holdsOnlyFacts(reading, file.path)))
      .slice(0, asksHowTo ? 2 : 1)
      .map((passage, index) => passageItem(reading, passage, 0.8 / (index + 1))),
    ...changes,
  ];
}

function decidingLines({ file, lines }: Excerpt): QuotedLines {
  const likeliest = lines.toSorted((a, b) => b.chance - a.chance).slice(0, TRACED_LINES);
  return { file, lines: likeliest.map(({ number }) => number).sort((a, b) => a - b) };
}
