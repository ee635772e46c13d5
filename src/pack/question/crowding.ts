// An idiom that twenty functions share would fill the answer, and crowd out the question's other parts.
import type { Matches } from "../../search/matches.ts";
import type { Spot } from "./spot.ts";

const CROWD = 20;
/** A spot adds nothing to one that holds this share of its words' worth. */
const SAME_SHARE = 0.9;

/** Sets for each spot, from 0 to 1, how many of those before it hold the question's words that it holds. */
export function markCrowding(ranked: readonly Spot[], { holders, worth }: Matches): void {
  const termsOf = new Map(ranked.map(({ passage }): [number, Set<string>] => [passage, new Set()]));
  for (const [term, passages] of holders) for (const passage of passages) termsOf.get(passage)?.add(term);
  const earlier: Set<string>[] = [];
  for (const spot of ranked) {
    const own = termsOf.get(spot.passage) as Set<string>;
    const worthIn = (terms: Set<string>) => {
      let sum = 0;
      for (const term of own) if (terms.has(term)) sum += worth.get(term) ?? 0;
      return sum;
    };
    const enough = SAME_SHARE * worthIn(own);
    const rivals = earlier.filter((terms) => worthIn(terms) >= enough).length;
    spot.crowding = Math.min(1, Math.log1p(rivals) / Math.log(CROWD));
    if (earlier.length < 3 * CROWD) earlier.push(own);
  }
}
