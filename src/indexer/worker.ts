import { parentPort } from "node:worker_threads";
import { type Analysis, type AnalysisJob, analyse } from "./analyse.ts";

let turn = Promise.resolve();

// Batches are answered in the order in which they came.
parentPort?.on("message", (jobs: AnalysisJob[]) => {
  turn = turn.then(async () => {
    const results: Analysis[] = [];
    for (const job of jobs) results.push(await analyse(job));
    parentPort?.postMessage(results);
  });
});
