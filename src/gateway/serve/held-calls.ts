import { randomUUID } from "node:crypto";
import { parseJson } from "../../base/json.ts";
import { type Replicas, replicasOf } from "../../base/replicas.ts";
import type { Gateway } from "../gateway.ts";
import type { Answers, RpcError } from "../upstreams/client-side.ts";
import { HeldCall, type Snapshot } from "./held-call.ts";

const TOPIC = "held calls";
const ID = /^loregate\.([^.]*)\.[\w-]{36}$/;
const LONGEST_WAIT_MS = 10_000;
const CHECK_REPLICA_EVERY_MS = 1000;
const MOST_PER_OWNER = 1000;

/** What a client does with a held call. */
export interface Visit {
  id: string;
  /** The caller and the endpoint, who alone may reach it. */
  owner: string;
  answers?: Answers;
  refusal?: { keys: string[]; error: RpcError };
  cancels?: boolean;
  /** For a while, until the call needs its client. */
  waits?: boolean;
}

type Relayed = { to: string; ticket: string } & ({ from: string; visit: Visit } | { snapshot?: Snapshot });

const ofGateway = new WeakMap<Gateway, HeldCalls>();

export function heldCallsOf(gateway: Gateway): HeldCalls {
  const calls = ofGateway.get(gateway) ?? new HeldCalls(gateway);
  ofGateway.set(gateway, calls);
  return calls;
}

export function isHeldId(id: unknown): id is string {
  return typeof id === "string" && ID.test(id);
}

/** The held calls of this process. An id names the replica that holds its call, so any other can reach it. */
export class HeldCalls {
  readonly #byOwner = new Map<string, Map<string, HeldCall>>();
  readonly #replicas: Replicas | undefined;
  readonly #tickets = new Map<string, (snapshot: Snapshot | undefined) => void>();

  constructor(private readonly gateway: Gateway) {
    this.#replicas = replicasOf(gateway.home);
    this.#replicas?.subscribe(TOPIC, (text) => this.#hear(parseJson(text) as Relayed).catch(() => {}));
  }

  hold(owner: string, abort: () => void): HeldCall {
    const id = `loregate.${this.#replicas?.id ?? ""}.${randomUUID()}`;
    const patienceMs = this.gateway.settings.current.limits.question_seconds * 1000;
    const onEnded = ({ snapshot }: HeldCall) =>
      setTimeout(() => this.#drop(owner, id), snapshot.isTask ? snapshot.ttlMs : patienceMs).unref();
    const call = new HeldCall(id, abort, patienceMs, onEnded);
    const own = this.#byOwner.get(owner) ?? new Map<string, HeldCall>();
    const oldest = own.size < MOST_PER_OWNER ? undefined : this.all(owner).find(({ outcome }) => outcome);
    if (oldest) own.delete(oldest.id);
    this.#byOwner.set(owner, own.set(id, call));
    return call;
  }

  /** If it is held here. */
  find(owner: string, id: string): HeldCall | undefined {
    return this.#byOwner.get(owner)?.get(id);
  }

  all(owner: string): Snapshot[] {
    return [...(this.#byOwner.get(owner)?.values() ?? [])].map(({ snapshot }) => snapshot);
  }

  /** Undefined if there is no such call, or its replica is gone. */
  async visit(visit: Visit): Promise<Snapshot | undefined> {
    const { id, owner, answers, refusal } = visit;
    const [, holder] = ID.exec(id) ?? [];
    if (holder && this.#replicas && holder !== this.#replicas.id)
      return this.#visitThere(this.#replicas, holder, visit);
    const call = this.find(owner, id);
    if (!call) return undefined;
    if (answers) call.answer(answers);
    if (refusal) call.refuse(refusal.keys, refusal.error);
    if (visit.cancels) call.cancel("The call was cancelled.");
    if (visit.waits && !call.needsClient) await call.change(LONGEST_WAIT_MS);
    const { snapshot } = call;
    if (snapshot.outcome && !snapshot.isTask) this.#drop(owner, id);
    return snapshot;
  }

  #drop(owner: string, id: string): void {
    const own = this.#byOwner.get(owner);
    if (own?.delete(id) && own.size === 0) this.#byOwner.delete(owner);
  }

  async #visitThere(replicas: Replicas, to: string, visit: Visit): Promise<Snapshot | undefined> {
    const ticket = randomUUID();
    const giveUpAt = performance.now() + 3 * LONGEST_WAIT_MS;
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        this.#tickets.set(ticket, resolve);
        const check = (isAlive: boolean) => (isAlive && performance.now() < giveUpAt) || resolve(undefined);
        timer = setInterval(() => replicas.isAlive(to).then(check, reject), CHECK_REPLICA_EVERY_MS);
        replicas.publish(TOPIC, JSON.stringify({ to, ticket, from: replicas.id, visit })).catch(reject);
      });
    } finally {
      clearInterval(timer);
      this.#tickets.delete(ticket);
    }
  }

  async #hear(relayed: Relayed): Promise<void> {
    const { to, ticket } = relayed;
    if (to !== this.#replicas?.id) return;
    if (!("visit" in relayed)) return this.#tickets.get(ticket)?.(relayed.snapshot);
    const snapshot = await this.visit(relayed.visit);
    await this.#replicas.publish(TOPIC, JSON.stringify({ to: relayed.from, ticket, snapshot }));
  }
}
