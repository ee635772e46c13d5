import type { Tier } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import type { Claim } from "./claims/standing.ts";
import { moduleTree } from "./modules.ts";
import { readPage } from "./pages/read.ts";
import { WORKSPACE } from "./shelves/find.ts";

export interface ClaimCounts {
  /** The pages that hold prose. */
  pages: number;
  tiers: Record<Tier, number>;
  /** Both are among the claims of the tier "none". */
  lapsed: number;
  contradicted: number;
}

export function countClaims(reading: Reading): ClaimCounts {
  const byPage = [...moduleTree(reading).ids, WORKSPACE]
    .map((moduleId) => readPage(reading, moduleId)?.claimsIn() ?? [])
    .filter(({ length }) => length > 0);
  return { pages: byPage.length, ...tally(byPage.flat()) };
}

export function tally(claims: readonly Claim[]): Omit<ClaimCounts, "pages"> {
  const counts = { tiers: { none: 0, local: 0, haiku: 0, sonnet: 0 }, lapsed: 0, contradicted: 0 };
  for (const { tier, state } of claims) {
    counts.tiers[tier]++;
    if (state === "lapsed") counts.lapsed++;
    if (state === "contradicted" || state === "failed") counts.contradicted++;
  }
  return counts;
}
