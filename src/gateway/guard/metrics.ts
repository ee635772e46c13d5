export const LATENCY_BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, Infinity];

export interface Series {
  readonly server: string;
  readonly tool: string;
  readonly outcomes: Map<string, number>;
  /** For each bucket, the calls that took no longer. */
  readonly buckets: number[];
  seconds: number;
}

export function newSeries(server: string, tool: string): Series {
  return { server, tool, outcomes: new Map(), buckets: LATENCY_BUCKETS_SECONDS.map(() => 0), seconds: 0 };
}

/** This process's calls since it started. */
export class CallMetrics {
  readonly #series = new Map<string, Series>();

  observe(server: string, tool: string, outcome: string, ms: number): void {
    const key = `${server}/${tool}`;
    const series = this.#series.get(key) ?? newSeries(server, tool);
    this.#series.set(key, series);
    series.outcomes.set(outcome, (series.outcomes.get(outcome) ?? 0) + 1);
    series.seconds += ms / 1000;
    LATENCY_BUCKETS_SECONDS.forEach((bound, index) => {
      if (ms <= bound * 1000) series.buckets[index] = (series.buckets[index] ?? 0) + 1;
    });
  }

  all(): Series[] {
    return [...this.#series.values()];
  }
}
