import type { Matches } from "../../search/matches.ts";
import { unknownWords } from "../../search/query.ts";
import type { Request } from "../plan.ts";
import type { Spot } from "./spot.ts";

const LEADING_SPOTS = 5;
/**
 * Below this share of the question's worth in any leading passage, the words met there by chance. Good guesses meet in
 * one passage more than a question's own words do. docs/search.md has the rates of alarms.
 */
const WEAK_SHARE = { withTerms: 0.24, without: 0.17 };

/** Why the answer may be beside the point, if it may. */
export function doubtAbout({ text, terms }: Request, matches: Matches, spots: readonly Spot[]): string | undefined {
  if (spots.length === 0) return "Nothing in the index matches this text.";
  const covered = Math.max(...spots.slice(0, LEADING_SPOTS).map(({ passage }) => matches.covered[passage] ?? 0));
  // A word that the code lacks altogether is as rare as any.
  const lacking = unknownWords(text, matches.worth).unknown.length * Math.max(0, ...matches.worth.values());
  const least = terms.length > 0 ? WEAK_SHARE.withTerms : WEAK_SHARE.without;
  if (covered >= least * (matches.totalWorth + lacking)) return undefined;
  const advice = terms.length > 0 ? "Try other `terms`" : "Send `terms`, the names that the code may use";
  return `The matches are weak: no passage holds much of the question, so the answer may lie elsewhere. ${advice}.`;
}
