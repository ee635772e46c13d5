import { setTimeout as sleep } from "node:timers/promises";
import { objectOf } from "../../../base/json-values.ts";
import type { RequestContext } from "../adapter.ts";
import {
  type ClientSession,
  InputRequired,
  type Message,
  NoAnswer,
  RELATED_TASK,
  RPC_CODES,
  TASK_STATUS,
} from "../client-side.ts";
import { askClient } from "./ask.ts";

const QUESTION = /^(elicitation\/create|sampling\/createMessage|roots\/list|tasks\/(get|result|list|cancel))$/;
/** Of several calls in flight, those that end within this time have not asked. */
const TIME_FOR_QUICK_CALLS_MS = 250;
const ROOTS = { method: "roots/list" };

/**
 * Those who use one connection, and which of them a server's question or log message is for. Over Streamable HTTP it
 * comes on its call's stream. Elsewhere nothing marks it, and it is never handed to a caller who may be the wrong one.
 */
export class Audience {
  readonly calls = new Set<RequestContext>();
  /** The calls that asked the server for a task. */
  readonly tasks = new WeakSet<RequestContext>();
  /** Each session's last call, through which it is reached between calls. */
  readonly #sessions = new Map<ClientSession, RequestContext>();
  readonly #callers = new Set<string | undefined>();
  /** Until when a server may still be working on a call that this caller gave up. */
  readonly #abandoned = new Map<string | undefined, number>();
  readonly #asking = new Set<RequestContext>();
  readonly #detach = new Map<ClientSession, () => void>();
  #latest: ClientSession | undefined;
  /** The roots that the server was given, and the sessions that are known to have the same. */
  #roots: { json: string; sessions: WeakSet<ClientSession> } | undefined;
  /** Settles when the server has the roots that it asked for. */
  rootsGiven: Promise<unknown> | undefined;

  constructor(
    /** Where it has not been told of roots, a server gets none: they would hold for all who share it. */
    private readonly givesRoots: boolean,
    private readonly onRootsChanged: () => void,
  ) {}

  enter(call: RequestContext): void {
    this.calls.add(call);
    this.#callers.add(call.callerId);
    const session = call.client?.session;
    if (!session) return;
    if (!this.#sessions.has(session)) this.#attach(session);
    this.#sessions.set(session, call);
    this.#latest = session;
  }

  leave(call: RequestContext): void {
    this.calls.delete(call);
    if (call.signal.aborted) this.#abandoned.set(call.callerId, performance.now() + call.limits.reply_seconds * 1000);
  }

  async ask({ method, params }: Message, withdrawn: AbortSignal, during?: RequestContext): Promise<unknown> {
    if (!QUESTION.test(method) || (method === ROOTS.method && !this.givesRoots))
      throw new NoAnswer({ code: RPC_CODES.methodNotFound, message: "Method not found" });
    const question = params?._meta ? { method, params: withoutTask(params) } : { method, params };
    const candidates = during ? [during] : this.#inFlight();
    // It may be any of them that waits for this answer.
    const resumes = candidates.map(({ deadline }) => deadline?.pause());
    try {
      const asking = this.#askAmong(candidates, question, withdrawn);
      if (method === ROOTS.method) this.rootsGiven = asking.catch(() => {});
      return await asking;
    } finally {
      for (const resume of resumes) resume?.();
    }
  }

  tell(news: Message, during?: RequestContext): void {
    const call = during ?? this.#inFlight().at(-1);
    for (const { client } of call ? [call] : this.#between()) client?.tell(news);
  }

  /** Set if the server works in roots that may not be this client's. It resolves to whether they are. */
  compareRoots(call: RequestContext): Promise<boolean> | undefined {
    const roots = this.#roots;
    const session = call.client?.session;
    if (!roots || !session || roots.sessions.has(session)) return undefined;
    return askClient(call, { question: ROOTS }).then(
      ({ question }) => JSON.stringify(question) === roots.json && Boolean(roots.sessions.add(session)),
      () => false,
    );
  }

  close(): void {
    for (const detach of this.#detach.values()) detach();
  }

  /** The newest that is not being asked already. A call that ends meanwhile was not the one, and the next is tried. */
  async #askAmong(candidates: RequestContext[], question: Message, withdrawn: AbortSignal): Promise<unknown> {
    if (candidates.length > 1) await sleep(TIME_FOR_QUICK_CALLS_MS);
    const left = candidates.filter((call) => this.calls.has(call) && call.client);
    const call =
      left.findLast((one) => !this.#asking.has(one)) ??
      left.at(-1) ??
      this.#between().find((last) => last.client?.session === this.#latest);
    if (!call) {
      const message =
        this.#callers.size > 1
          ? "Callers share this connection, and the gateway cannot tell whose call this belongs to. Register the server with --isolation caller."
          : "The client cannot be asked just now.";
      throw new NoAnswer({ code: RPC_CODES.methodNotFound, message });
    }
    this.#asking.add(call);
    // A task's first question can overtake the reply that makes the task.
    if (this.tasks.has(call)) call.client?.tell({ method: TASK_STATUS });
    try {
      const { question: answer } = await askClient(
        call,
        { question },
        { signal: AbortSignal.any([withdrawn, call.signal]) },
      );
      const session = call.client?.session;
      if (question.method === ROOTS.method)
        this.#roots = { json: JSON.stringify(answer), sessions: new WeakSet(session && [session]) };
      return answer;
    } catch (error) {
      if (error instanceof InputRequired) call.deadline?.stop(error);
      else if (left.length > 1 && !this.calls.has(call) && !withdrawn.aborted)
        return this.#askAmong(left, question, withdrawn);
      throw error;
    } finally {
      this.#asking.delete(call);
    }
  }

  /** None unless they are all one caller's. */
  #inFlight(): RequestContext[] {
    const calls = [...this.calls];
    const lately = [...this.#abandoned].flatMap(([caller, until]) => (until > performance.now() ? [caller] : []));
    return new Set([...calls.map(({ callerId }) => callerId), ...lately]).size > 1 ? [] : calls;
  }

  /** What comes outside any call may concern anyone who has used the connection. */
  #between(): RequestContext[] {
    const never = new AbortController().signal;
    return this.#callers.size > 1 ? [] : [...this.#sessions.values()].map((call) => ({ ...call, signal: never }));
  }

  #attach(session: ClientSession): void {
    const onRoots = () => {
      this.#latest = session;
      if (this.givesRoots) this.onRootsChanged();
    };
    const detach = () => {
      session.off("roots", onRoots).off("end", detach);
      this.#sessions.delete(session);
      this.#detach.delete(session);
    };
    session.on("roots", onRoots).on("end", detach);
    this.#detach.set(session, detach);
  }
}

/** The client knows a task by the gateway's id, if at all. */
function withoutTask({ _meta, ...params }: NonNullable<Message["params"]>) {
  const { [RELATED_TASK]: _task, ...meta } = objectOf(_meta);
  return Object.keys(meta).length > 0 ? { ...params, _meta: meta } : params;
}
