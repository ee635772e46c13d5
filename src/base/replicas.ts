import type { Home } from "./home.ts";
import { applicationNameOf } from "./postgres/connection.ts";
import { CHANNELS } from "./postgres/messages.ts";
import type { SharedState } from "./postgres/shared-state.ts";
import { sharedStateOf } from "./state.ts";

/** A notification holds less than 8000 bytes. */
const PART_CHARACTERS = 7800;

const known = new WeakMap<SharedState, Replicas>();

/** Undefined where the state is embedded, and so there are none. */
export function replicasOf(home: Home): Replicas | undefined {
  const state = sharedStateOf(home);
  if (state && !known.has(state)) known.set(state, new Replicas(state));
  return state && known.get(state);
}

/** The processes that share one state, and messages between them. */
export class Replicas {
  /** This process's. */
  readonly id: string;
  readonly #listeners = new Set<{ topic: string; listener(text: string): void }>();
  /** The parts of one message arrive together, since they are one transaction. */
  #parts: string[] = [];
  #lastSent: Promise<unknown> = Promise.resolve();

  constructor(private readonly state: SharedState) {
    this.id = state.connection.id;
    state.connection.on("notification", (channel, payload) => channel === CHANNELS.messages && this.#hear(payload));
  }

  /** To all other processes that are connected now, in order. It is not stored. */
  async publish(topic: string, text: string): Promise<void> {
    const whole = Buffer.from(`${topic}\n${text}`).toString("base64");
    const count = Math.ceil(whole.length / PART_CHARACTERS);
    const parts = Array.from({ length: count }, (_, index) =>
      [this.id, index, count, whole.slice(index * PART_CHARACTERS, (index + 1) * PART_CHARACTERS)].join(" "),
    );
    const sql = `SELECT count(pg_notify('${CHANNELS.messages}', part)) FROM unnest($1::text[]) part`;
    const send = () => this.state.connection.query({ sql, values: [parts], isHasty: true });
    this.#lastSent = this.#lastSent.then(send, send);
    await this.#lastSent;
  }

  /** Returns the function that ends the calls. */
  subscribe(topic: string, listener: (text: string) => void): () => void {
    const entry = { topic, listener };
    this.#listeners.add(entry);
    return () => this.#listeners.delete(entry);
  }

  async isAlive(id: string): Promise<boolean> {
    const sql = "SELECT 1 FROM pg_stat_activity WHERE application_name = $1 LIMIT 1";
    return (await this.state.connection.query({ sql, values: [applicationNameOf(id)] })).length > 0;
  }

  #hear(payload: string): void {
    const [sender, index, count, part = ""] = payload.split(" ");
    if (sender === this.id) return;
    if (index === "0") this.#parts = [];
    if (this.#parts.push(part) !== Number(count)) return;
    const message = Buffer.from(this.#parts.splice(0).join(""), "base64").toString();
    for (const { topic, listener } of [...this.#listeners]) {
      if (message.startsWith(`${topic}\n`)) listener(message.slice(topic.length + 1));
    }
  }
}
