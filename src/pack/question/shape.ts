import { wordsOf } from "../../base/words.ts";
import { termsOfWord } from "../../search/terms.ts";
import { STOP_WORDS } from "../../search/vocabulary.ts";

/** What a question asks for: the hops of an action, the places of a thing to copy, or the lines that decide something. */
export type Shape = "flow" | "like" | "decision";

const ADDING = /\b(add|create|new|another|support|introduce|implement|let|give|extend|write|make)\b/i;
const COMPARISON =
  /\b(?:(?<!would )like|the (?:same )?way|similar(?:ly)? to|(?:just|same) as|modell?ed on|analogous to)\b/i;
const JOURNEY = new RegExp(
  [
    String.raw`\b(trace|follow|walk (me )?through|flow|end[- ]to[- ]end|what happens|life ?cycle|journey)\b`,
    String.raw`\b((pass|go|travel)e?s? through|(what|which) steps)\b`,
    String.raw`\b(how|where)\b.*\b(from\b.+\b(to|into|until)|reach(es)?|ends? up|(gets?|turns?|makes? it) (in)?to|comes? from)\b`,
  ].join("|"),
  "i",
);

/** These point to X without naming it. */
const POINTING = /^(existing|already|current|ones?|two|three|others|added)$/i;

export function shapeOf(question: string): Shape {
  if (ADDING.test(question) && COMPARISON.test(question)) return "like";
  return JOURNEY.test(question) ? "flow" : "decision";
}

/** The terms of X in "add another like X", or where X has no name, those of what is to be added. */
export function modelTermsOf(question: string): Set<string> {
  const parts = question.split(COMPARISON);
  const [named = ""] = (parts.at(-1) ?? "").split(/[:;,]|[.?]\s/);
  const [added = ""] = (parts[0]?.split(ADDING).at(-1) ?? "").split(/[:;,]|\b(?:that|which)\b/);
  const termsIn = (clause: string) =>
    wordsOf(clause).flatMap((word) =>
      STOP_WORDS.has(word.toLowerCase()) || POINTING.test(word) ? [] : termsOfWord(word),
    );
  return new Set([named, added].map(termsIn).find((terms) => terms.length > 0));
}
