import os from "node:os";
import { messageOf } from "../../base/errors.ts";
import type { Analysis, AnalysisJob } from "./analyse.ts";
import { optimiseLightly } from "./compiler-tuning.ts";
import { Thread } from "./thread.ts";

export type Outcome = Analysis | { failure: string };

/** A thread has to load and warm up its parsers, which pays only from about this much source. */
const BYTES_PER_THREAD = 1_200_000;
const SMALL_UPDATE_BYTES = 100_000;
const MAX_THREADS = 8;

/** Analyses batches of files: in worker threads when there is enough to do, and otherwise here. */
export class Analysers {
  readonly threads: Thread[];

  constructor(totalBytes: number) {
    const useful = Math.min(Math.floor(totalBytes / BYTES_PER_THREAD), os.availableParallelism(), MAX_THREADS);
    // One thread would only leave this one waiting.
    const count = useful > 1 ? useful : 0;
    if (count === 0 && totalBytes > SMALL_UPDATE_BYTES) optimiseLightly();
    const loading = new Int32Array(new SharedArrayBuffer(4)).fill(count);
    this.threads = Array.from({ length: count }, () => new Thread(loading));
    for (const thread of this.threads) thread.start();
  }

  /** How many batches keep every thread busy. */
  get capacity(): number {
    return Math.max(1, this.threads.length * 4);
  }

  /** A file that breaks its analysis costs only itself. */
  async analyse(jobs: AnalysisJob[]): Promise<Outcome[]> {
    const [thread] = this.threads.toSorted((a, b) => a.backlog - b.backlog);
    const outcomes: Outcome[] = [];
    if (!thread) {
      const { analyse } = await import("./analyse.ts");
      for (const job of jobs) outcomes.push(await analyse(job).catch(asFailure));
      return outcomes;
    }
    return thread.run({ kind: "analyse", jobs }).catch(() => analyseApart(jobs));
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }
}

/** One by one, in a thread that ends with them, so that no parser stays in this process. */
export async function analyseApart(jobs: readonly AnalysisJob[]): Promise<Outcome[]> {
  const alone = new Thread();
  const outcomes: Outcome[] = [];
  for (const job of jobs)
    outcomes.push(...(await alone.run({ kind: "analyse", jobs: [job] }).catch((error) => [asFailure(error)])));
  await alone.close();
  return outcomes;
}

function asFailure(error: unknown): Outcome {
  return { failure: `could not be analysed: ${messageOf(error)}` };
}
