import type { Tier } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { moduleTree } from "../modules.ts";
import { WORKSPACE } from "../pages/find.ts";
import { type Page, readPage } from "../pages/read.ts";

export interface ClaimCounts {
  /** The pages that hold prose. */
  pages: number;
  tiers: Record<Tier, number>;
  /** Both are among the claims of the tier "none". */
  lapsed: number;
  contradicted: number;
}

/** The pages that a model, a person or another tool wrote. */
export function prosePages(reading: Reading): Page[] {
  return [...[...moduleTree(reading).ids].sort(), WORKSPACE]
    .flatMap((moduleId) => readPage(reading, moduleId) ?? [])
    .filter(({ lines }) => lines.some(({ basis }) => basis === "prose"));
}

export function countClaims(reading: Reading): ClaimCounts {
  const pages = prosePages(reading);
  const counts = { pages: pages.length, tiers: { none: 0, local: 0, haiku: 0, sonnet: 0 }, lapsed: 0, contradicted: 0 };
  for (const { tier, state } of pages.flatMap((page) => page.claimsIn())) {
    counts.tiers[tier]++;
    if (state === "lapsed") counts.lapsed++;
    if (state === "contradicted" || state === "failed") counts.contradicted++;
  }
  return counts;
}
