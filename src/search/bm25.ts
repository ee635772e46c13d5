export interface Bm25 {
  /** How slowly the repeats of a term stop counting. */
  k1: number;
  /** How much length counts against a text, from 0 to 1. */
  b: number;
}

/** The weight of a term that `matching` of `total` texts hold. */
export function rarity(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5));
}

/** From 0 towards 1, for a text whose length is `relativeLength` times the average. */
export function saturation(count: number, relativeLength: number, { k1, b }: Bm25): number {
  return count / (count + k1 * (1 - b + b * relativeLength));
}
