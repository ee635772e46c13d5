// A worker thread that reads and links. worker.ts is its other end.
import { type MessagePort, type TransferListItem, Worker } from "node:worker_threads";
import { builtFile } from "../../base/installation.ts";
import type { Analysis, AnalysisJob } from "./analyse.ts";
import type { FileToLink, LinkedRows } from "./link-rows.ts";

/** What linking asks for most. A question has to wait for the thread that writes, and on a busy machine for long. */
export interface Known {
  /** The id of every file, by its path. */
  ids: ReadonlyMap<string, number>;
  json: ReadonlyMap<string, SharedArrayBuffer>;
  /** All keys and their paths, as JSON. */
  listings: string;
}

export interface Linking extends Known {
  /** For all else the thread posts a question for the `FactsSource`, and sleeps until `answered` says that the answer is there. */
  questions: MessagePort;
  answered: Int32Array;
}

export type Task =
  | { kind: "analyse"; jobs: AnalysisJob[] }
  | { kind: "begin linking"; linking: Linking }
  | { kind: "link"; files: readonly FileToLink[] };

interface Results {
  analyse: Analysis[];
  "begin linking": undefined;
  link: LinkedRows;
}

export class Thread {
  #worker: Worker | undefined;
  readonly #waiting: { resolve(result: never): void; reject(error: unknown): void }[] = [];

  /** `loading` counts the threads of the first start that have not loaded the program yet. */
  constructor(private readonly loading?: Int32Array) {}

  get backlog(): number {
    return this.#waiting.length;
  }

  /** Tasks are answered in their order. One that fails ends the worker, and the next starts a new one. */
  run<Kind extends Task["kind"]>(task: Task & { kind: Kind }, moved?: TransferListItem[]): Promise<Results[Kind]> {
    this.start().postMessage(task, moved);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  start(): Worker {
    this.#worker ??= new Worker(builtFile("analysis-worker.js"), { workerData: this.loading })
      .on("message", (result) => this.#waiting.shift()?.resolve(result as never))
      .on("error", (error) => {
        this.#worker = undefined;
        for (const { reject } of this.#waiting.splice(0)) reject(error);
      });
    return this.#worker;
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
  }
}
