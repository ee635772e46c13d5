// The other end of thread.ts.
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { groupBy } from "../../base/collections.ts";
import { type Analysis, analyse } from "./analyse.ts";
import { optimiseLightly } from "./compiler-tuning.ts";
import { RowLinker } from "./link-rows.ts";
import type { FactsSource } from "./parsed-facts.ts";
import type { Linking, Task } from "./thread.ts";

const stillLoading: Int32Array | undefined = workerData;
if (stillLoading && Atomics.sub(stillLoading, 0, 1) === 1) optimiseLightly();

let linker: RowLinker | undefined;

function linkerFor({ ids, json, listings, questions, answered }: Linking): RowLinker {
  const ask = (method: keyof FactsSource, argument: string) => {
    const before = Atomics.load(answered, 0);
    questions.postMessage([method, argument]);
    while (Atomics.load(answered, 0) === before) Atomics.wait(answered, 0, before);
    return receiveMessageOnPort(questions)?.message;
  };
  const listed = groupBy(JSON.parse(listings) as [key: string, path: string][], ([key]) => key);
  const source: FactsSource = {
    json(path) {
      const bytes = json.get(path);
      if (bytes) return Buffer.from(bytes).toString();
      return ids.has(path) ? ask("json", path) : undefined;
    },
    listed: (key) => (listed.get(key) ?? []).map(([, path]) => path).sort(),
    defining: (name) => ask("defining", name),
  };
  return new RowLinker(source, (path) => ids.get(path));
}

async function perform(task: Task): Promise<unknown> {
  if (task.kind === "link") return (linker as RowLinker).link(task.files);
  if (task.kind === "begin linking") {
    linker = linkerFor(task.linking);
    return undefined;
  }
  const results: Analysis[] = [];
  for (const job of task.jobs) results.push(await analyse(job));
  return results;
}

let turn = Promise.resolve();
parentPort?.on("message", (task: Task) => {
  turn = turn.then(async () => parentPort?.postMessage(await perform(task)));
});
