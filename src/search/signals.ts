// The core of every ranking, of code and of tools: a table of named signals, whose weighed measures are summed.
import { highestOf } from "./top.ts";

/** Every measure lies in [0, 1], so weights can be compared by eye. */
export interface Signal<Candidate> {
  weight: number;
  measure(candidate: Candidate): number;
}

export type Signals<Candidate> = Record<string, Signal<Candidate>>;

/** What one signal or factor added to a score, or took from it. */
export interface Points {
  name: string;
  points: number;
}

/** A score that can say how it came about: the points sum to it. They are worked out only when asked for. */
export interface Scored {
  score: number;
  explain(): Points[];
}

/** Fills `explanation`, if one is given, with the terms of the sum. */
export function scoreOf<Candidate>(candidate: Candidate, signals: Signals<Candidate>, explanation?: Points[]): number {
  let total = 0;
  for (const name in signals) {
    const { weight, measure } = signals[name] as Signal<Candidate>;
    const points = weight === 0 ? 0 : weight * measure(candidate);
    explanation?.push({ name, points });
    total += points;
  }
  return total;
}

export function scored<Candidate>(candidate: Candidate, signals: Signals<Candidate>): Scored {
  const explain = (explanation: Points[] = []) => {
    scoreOf(candidate, signals, explanation);
    return explanation;
  };
  return { score: scoreOf(candidate, signals), explain };
}

/** Multiplies a score by each factor in turn. In the explanation, a factor has the points that it cost or gained. */
export function scaled<Hit extends Scored>(hit: Hit, factors: Record<string, number>): Hit {
  const apply = (explanation?: Points[]) => {
    let { score } = hit;
    for (const name in factors) {
      const next = score * (factors[name] as number);
      explanation?.push({ name, points: next - score });
      score = next;
    }
    return score;
  };
  const explain = (explanation = hit.explain()) => {
    apply(explanation);
    return explanation;
  };
  return { ...hit, score: apply(), explain };
}

/** Reads scores as shares of the highest. */
export function relative(scores: Float32Array): (index: number) => number {
  const highest = highestOf(scores) || 1;
  return (index) => (scores[index] as number) / highest;
}

/** Spreads cosines, which lie close together, from 0 for the farthest to 1 for the nearest. */
export function spread(similarities: ReadonlyMap<number, number>): Map<number, number> {
  const low = Math.min(...similarities.values());
  const high = Math.max(...similarities.values());
  return new Map(
    [...similarities].map(([passage, cosine]) => [passage, high > low ? (cosine - low) / (high - low) : 1]),
  );
}
