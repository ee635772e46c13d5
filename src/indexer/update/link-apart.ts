// Shares the linking of many files among threads. No result depends on the order of linking, or on who does it.
import { MessageChannel } from "node:worker_threads";
import { best } from "../../base/collections.ts";
import type { FileToLink, LinkedRows } from "./link-rows.ts";
import type { FactsSource } from "./parsed-facts.ts";
import type { Known, Thread } from "./thread.ts";

type Batch = readonly FileToLink[];

interface Work {
  source: FactsSource;
  known: Known;
  write(rows: LinkedRows): void;
}

/** Returns the batches that are left, since their thread failed. */
export async function linkApart(threads: readonly Thread[], batches: readonly Batch[], work: Work): Promise<Batch[]> {
  // Neighbours use the same files, which each thread has to parse for itself. So each takes one stretch of the paths,
  // and then the far end of the longest that is left.
  const length = Math.ceil(batches.length / threads.length);
  const stretches = threads.map((_, index) => batches.slice(index * length, (index + 1) * length));
  const take = (own: Batch[]) => own.shift() ?? best(stretches, (stretch) => stretch.length)[0]?.pop();
  const failed: Batch[] = [];

  const keepBusy = async (thread: Thread, own: Batch[]) => {
    for (let files = take(own); files; files = take(own)) {
      const rows = await thread.run({ kind: "link", files }).catch(() => undefined);
      if (!rows) return void failed.push(files);
      work.write(rows);
    }
  };
  await Promise.all(
    threads.map(async (thread, index) => {
      const { port1: port, port2: questions } = new MessageChannel();
      const answered = new Int32Array(new SharedArrayBuffer(4));
      const answering = new Promise<never>((_, reject) => {
        port.on("message", ([method, argument]: [keyof FactsSource, string]) => {
          try {
            port.postMessage(work.source[method](argument));
            Atomics.add(answered, 0, 1);
            Atomics.notify(answered, 0);
          } catch (error) {
            reject(error);
          }
        });
      });
      const linking = { ...work.known, questions, answered };
      // If this fails, so do the batches.
      thread.run({ kind: "begin linking", linking }, [questions]).catch(() => {});
      const own = stretches[index] as Batch[];
      // With a second batch waiting, a thread goes on while the rows of the first are written.
      const linked = Promise.all([keepBusy(thread, own), keepBusy(thread, own)]);
      await Promise.race([linked, answering]).finally(() => port.close());
    }),
  );
  return [...failed, ...stretches.flat()];
}
