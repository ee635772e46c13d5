import { parentPort, workerData } from "node:worker_threads";
import { type Analysis, type AnalysisJob, analyse } from "./analyse.ts";
import { optimiseLightly } from "./compiler-tuning.ts";

const stillLoading: Int32Array | undefined = workerData;
if (stillLoading && Atomics.sub(stillLoading, 0, 1) === 1) optimiseLightly();

let turn = Promise.resolve();

// Batches are answered in the order in which they came.
parentPort?.on("message", (jobs: AnalysisJob[]) => {
  turn = turn.then(async () => {
    const results: Analysis[] = [];
    for (const job of jobs) results.push(await analyse(job));
    parentPort?.postMessage(results);
  });
});
