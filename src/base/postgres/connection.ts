import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import type { Worker } from "node:worker_threads";
import { LoregateError } from "../errors.ts";
import { builtFile } from "../installation.ts";
import type { StateSettings } from "../settings/stores.ts";
import { expandVariables } from "../settings/variables.ts";
import type { Driver } from "./driver.ts";
import type { Address, Answer, Failure, News, Outcome, Query, Request, WorkerSetup } from "./messages.ts";

/** The thread answers sooner, unless it has died. */
const LONGEST_BLOCK_MS = 130_000;

interface Events {
  notification: [channel: string, payload: string];
  reachable: [];
}

/** How PostgreSQL lists the connections of a process. */
export const applicationNameOf = (id: string) => `loregate ${id}`;

/** A process's way to PostgreSQL. The driver runs in a thread, so a caller can await an answer or block for it. */
export class Connection extends EventEmitter<Events> {
  readonly id = randomBytes(6).toString("hex");
  /** Such as "PostgreSQL at db:5432/loregate". */
  readonly name: string;
  readonly address: Address;
  /** Why the server cannot be reached, while it cannot. */
  outage: LoregateError | undefined;
  readonly #worker: Worker;
  /** Loaded here, so that an embedded home starts without it. */
  readonly #threads = process.getBuiltinModule("node:worker_threads");
  readonly #channel = new this.#threads.MessageChannel();
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #hastyDriver: Driver | undefined;
  #lastId = 0;
  #wasReached = false;

  constructor({ url = "", password, timeout_ms }: StateSettings) {
    super();
    const parsed = new URL(url);
    if (password !== undefined) parsed.searchParams.set("password", expandVariables(password, "state.password"));
    this.address = { url: parsed.href, timeoutMs: timeout_ms, applicationName: applicationNameOf(this.id) };
    this.name = `PostgreSQL at ${parsed.host}${parsed.pathname}`;
    const workerData: WorkerSetup = {
      address: this.address,
      port: this.#channel.port2,
      answered: this.#answered,
    };
    const options = { workerData, transferList: [workerData.port], execArgv: [] };
    this.#worker = new this.#threads.Worker(builtFile("assets/postgres-worker.cjs"), options);
    this.#worker.on("message", (news: News) => this.#hear(news)).unref();
    this.setMaxListeners(0);
  }

  async query<Row>(query: Query): Promise<Row[]> {
    if (query.isHasty) return this.#queryFromHere(query);
    const id = this.#send(query, false);
    this.#worker.ref();
    return this.#rowsOf(await new Promise<Answer>((resolve) => this.#waiting.set(id, resolve)));
  }

  /** Holds up the whole process for a round trip, as a write to SQLite does for the disk. */
  queryNow<Row>(query: Query): Row[] {
    const id = this.#send(query, true);
    for (;;) {
      const seen = Atomics.load(this.#answered, 0);
      const answer: Answer | undefined = this.#threads.receiveMessageOnPort(this.#channel.port1)?.message;
      if (answer?.id === id) return this.#rowsOf(answer);
      if (!answer && Atomics.wait(this.#answered, 0, seen, LONGEST_BLOCK_MS) === "timed-out") {
        throw this.#errorOf({ code: "", message: "no answer came" });
      }
    }
  }

  newSessionId(): number {
    return ++this.#lastId;
  }

  close(): void {
    void this.#worker.terminate();
    this.#hastyDriver?.giveUp({ code: "", message: "the connection was closed" });
  }

  /** Every call makes such a query, and waking the thread and being woken would double its time. */
  async #queryFromHere<Row>(query: Query): Promise<Row[]> {
    if (this.outage) throw this.outage;
    if (!this.#hastyDriver) {
      const bundle: { Driver: typeof Driver } = createRequire(import.meta.url)(builtFile("assets/postgres-driver.cjs"));
      this.#hastyDriver = new bundle.Driver(this.address);
    }
    return this.#rowsOf(await this.#hastyDriver.run(query));
  }

  #send(query: Query, blocks: boolean): number {
    const id = ++this.#lastId;
    this.#worker.postMessage({ ...query, id, blocks } satisfies Request);
    return id;
  }

  #hear(news: News): void {
    if (news.kind === "answer") {
      this.#waiting.get(news.answer.id)?.(news.answer);
      this.#waiting.delete(news.answer.id);
      if (this.#waiting.size === 0) this.#worker.unref();
    } else if (news.kind === "notification") {
      this.emit("notification", news.channel, news.payload);
    } else if (news.kind === "reachable") {
      if (this.outage) console.error(`${this.name} is back.`);
      this.outage = undefined;
      this.#wasReached = true;
      this.emit("reachable");
    } else {
      const isNew = this.#wasReached && !this.outage;
      this.outage = this.#errorOf(news.failure);
      this.#hastyDriver?.giveUp(news.failure);
      if (isNew) console.error(`${this.outage.message} Reads go on, and writes are refused.`);
    }
  }

  #rowsOf<Row>({ rows, failure }: Outcome): Row[] {
    if (failure) throw this.#errorOf(failure);
    return rows as Row[];
  }

  #errorOf(failure: Failure): LoregateError {
    const [fault, hint] = diagnose(failure);
    return new LoregateError("backend_unavailable", `${this.name} ${fault}.`, hint);
  }
}

/** The end of a sentence that begins with the server's name, and the next step. */
function diagnose({ code, message }: Failure): [fault: string, hint: string] {
  if (code.startsWith("28") || message.startsWith("SASL")) {
    return [`refuses the sign-in (${message})`, "Correct the user and the password in state.url or state.password."];
  }
  if (code === "3D000") return ["has no such database", "Create it with `createdb`, or correct state.url."];
  if (code === "42501") return [`refuses this user (${message})`, "Make the user the owner of the database."];
  if (code === "55P03") return ["is busy with another process's change", "Try again in a moment."];
  const hint = "Check that the server runs, and that state.url names it.";
  if (/^[0-46-9]/.test(code) || /^5[^7]/.test(code)) return [`reports: ${message}`, "Look at the server's log."];
  return [`cannot be reached (${message})`, hint];
}
