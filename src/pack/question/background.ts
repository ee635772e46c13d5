import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { searchPassages } from "../../search/search.ts";
import { decisionsFor, decisionsNamed } from "../../wiki/decisions/find.ts";
import { holdsOnlyFacts } from "../../wiki/shelves/find.ts";
import { decisionItem, passageItem } from "../background.ts";
import { lineHistoryItems } from "../history.ts";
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

/** What people wrote about the quoted code: records and commits, and documents where code cannot be the answer. */
export async function backgroundOf(reading: Reading, { text, terms }: Request, found: Found): Promise<Item[]> {
  const { asked, best, isWeak } = found;
  const asksWhy = ASKS_WHY.test(text);
  const asksForProse = asksWhy || ASKS_HOW_TO.test(text);
  const lines = best?.lines.map(({ number }) => number) ?? [];
  const [changes, written] = await Promise.all([
    best && asked.shape === "decision" ? lineHistoryItems(reading, { file: best.file, lines }, 0.4, asksWhy) : [],
    asksForProse || isWeak
      ? searchPassages(reading, text, { terms, sources: ["docs", "wiki", "decisions"], limit: 3, whole: 1 })
      : [],
  ]);
  const repo = best && !isWeak ? repoNameOf(best.file.path) : undefined;
  const near = written.filter(({ file }) => !repo || file.path.split("/").includes(repo));
  const bearing = best ? decisionsFor(reading, { symbols: [], paths: [best.file.path] }) : [];
  const decisions = [
    ...near.flatMap(({ file }) => (file.source === "decisions" ? decisionsNamed(reading, file.path) : [])),
    ...bearing.filter((decision) => asksWhy || decision.bearing === "named"),
  ];
  return [
    ...[...new Map(decisions.map((decision) => [decision.id, decision])).values()]
      .slice(0, MAX_DECISIONS)
      .map((decision) => {
        const item = decisionItem(reading, decision, asksWhy ? 1 : 0.5);
        // Words alone may have found it by chance, so it is only summed up.
        return bearing.some(({ id }) => id === decision.id) ? item : { ...item, forms: () => item.forms().slice(0, 1) };
      }),
    ...near
      // A page of facts would only list the code that is quoted already.
      .filter(({ file }) => file.source === "docs" || (file.source === "wiki" && !holdsOnlyFacts(reading, file.path)))
      .slice(0, asksForProse ? 2 : 1)
      .map((passage, index) => passageItem(reading, passage, 0.8 / (index + 1))),
    ...changes,
  ];
}
