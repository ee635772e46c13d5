/** Every measure lies in [0, 1], so weights can be compared by eye. */
export interface Signal<Candidate> {
  weight: number;
  measure(candidate: Candidate): number;
}

export type Signals<Candidate> = Record<string, Signal<Candidate>>;

export function scoreOf<Candidate>(candidate: Candidate, signals: Signals<Candidate>): number {
  let total = 0;
  for (const name in signals) {
    const { weight, measure } = signals[name] as Signal<Candidate>;
    if (weight !== 0) total += weight * measure(candidate);
  }
  return total;
}

/** Reads scores as shares of the highest. */
export function relative(scores: Float32Array): (index: number) => number {
  let highest = Number.MIN_VALUE;
  for (let index = 0; index < scores.length; index++) {
    if ((scores[index] as number) > highest) highest = scores[index] as number;
  }
  return (index) => (scores[index] as number) / highest;
}

/** Spreads cosines, which lie close together, from 0 for the farthest to 1 for the nearest. */
export function spread(similarities: ReadonlyMap<number, number>): Map<number, number> {
  const [low, high] = [Math.min(...similarities.values()), Math.max(...similarities.values())];
  return new Map(
    [...similarities].map(([passage, cosine]) => [passage, high > low ? (cosine - low) / (high - low) : 1]),
  );
}
