import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { mapValues } from "../../base/json-values.ts";
import {
  type Answers,
  type Message,
  NoAnswer,
  type Questions,
  RPC_CODES,
  type RpcError,
} from "../upstreams/client-side.ts";
import type { Incoming } from "./requests.ts";

const USUAL_POLL_MS = 500;
const USUAL_TTL_MS = 3_600_000;
const LONGEST_TTL_MS = 86_400_000;

/** A held call as a client may see it. Plain data, since it may go to another replica. */
export interface Snapshot {
  id: string;
  isTask: boolean;
  questions: Questions;
  outcome?: { result: JsonObject } | { error: RpcError; isCancelled?: true };
  statusMessage?: string;
  pollMs: number;
  ttlMs: number;
  createdAt: string;
  lastUpdatedAt: string;
}

interface Open {
  question: Message;
  resolve(answer: unknown): void;
  reject(error: NoAnswer): void;
}

/** A call that goes on after its request was answered: with its server's questions, or with a task. */
export class HeldCall {
  /** The request that waits for it just now, and so gets its news. */
  listener: Incoming | undefined;
  readonly #state: Omit<Snapshot, "questions">;
  readonly #open = new Map<string, Open>();
  readonly #usedKeys = new Set<string>();
  readonly #waiting = new Set<() => void>();

  constructor(
    id: string,
    private readonly abort: () => void,
    private readonly patienceMs: number,
    private readonly onEnded: (call: HeldCall) => void,
  ) {
    const now = new Date().toISOString();
    this.#state = { id, isTask: false, pollMs: USUAL_POLL_MS, ttlMs: USUAL_TTL_MS, createdAt: now, lastUpdatedAt: now };
  }

  get snapshot(): Snapshot {
    return { ...this.#state, questions: mapValues(Object.fromEntries(this.#open), ({ question }) => question) };
  }

  get needsClient(): boolean {
    return this.#open.size > 0 || this.#state.outcome !== undefined;
  }

  /** Makes it a task, and takes what the server says of its own. */
  report(status: JsonObject = { statusMessage: this.#state.statusMessage }): void {
    const { statusMessage, pollMs, ttlMs } = status;
    const state = this.#state;
    const isNews = !state.isTask || statusMessage !== state.statusMessage;
    state.isTask = true;
    state.statusMessage = typeof statusMessage === "string" ? statusMessage : undefined;
    if (Number(pollMs) > 0) state.pollMs = Math.ceil(Number(pollMs));
    if (Number(ttlMs) > 0) state.ttlMs = Math.min(Math.ceil(Number(ttlMs)), LONGEST_TTL_MS);
    if (isNews) this.#changed();
  }

  async ask(questions: Questions, signal: AbortSignal): Promise<Answers> {
    const keys: string[] = [];
    const answers = Object.entries(questions).map(([given, question]) => {
      // A key means one question for as long as the call lasts.
      const key = this.#usedKeys.has(given) ? `${given}${this.#usedKeys.size + 1}` : given;
      this.#usedKeys.add(key);
      keys.push(key);
      return new Promise((resolve, reject) => this.#open.set(key, { question, resolve, reject })).then(
        (answer) => [given, answer] as const,
      );
    });
    const withdraw = () => this.refuse(keys, { code: RPC_CODES.internal, message: "The question was withdrawn." });
    const timer = setTimeout(() => this.cancel("No answer came within `limits.question_seconds`."), this.patienceMs);
    signal.addEventListener("abort", withdraw);
    this.#changed();
    try {
      return Object.fromEntries(await Promise.all(answers));
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", withdraw);
    }
  }

  /** What answers no open question is passed over. */
  answer(answers: Answers): void {
    for (const [key, answer] of Object.entries(answers)) if (isJsonObject(answer)) this.#take(key)?.resolve(answer);
  }

  refuse(keys: readonly string[], error: RpcError): void {
    for (const key of keys) this.#take(key)?.reject(new NoAnswer(error));
  }

  cancel(message: string): void {
    if (this.#state.outcome) return;
    this.abort();
    this.end({ error: { code: RPC_CODES.internal, message }, isCancelled: true });
  }

  end(outcome: NonNullable<Snapshot["outcome"]>): void {
    if (this.#state.outcome) return;
    this.#state.outcome = outcome;
    this.refuse([...this.#open.keys()], { code: RPC_CODES.internal, message: "The call has ended." });
    this.#changed();
    this.onEnded(this);
  }

  /** Resolves with its next change, or after `limitMs`. */
  change(limitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, limitMs).unref();
      this.#waiting.add(wake);
    });
  }

  #take(key: string): Open | undefined {
    const open = this.#open.get(key);
    this.#open.delete(key);
    return open;
  }

  #changed(): void {
    this.#state.lastUpdatedAt = new Date().toISOString();
    for (const wake of this.#waiting) wake();
  }
}
