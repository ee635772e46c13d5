// When a call has to be held: its client takes questions only as answers, or takes a task for one.
import { holderOf, LOCAL_CALLER } from "../../base/caller.ts";
import type { JsonObject } from "../../base/json.ts";
import { type ClientSide, InputRequired, NoAnswer, RPC_CODES, TASK_STATUS } from "../upstreams/client-side.ts";
import { checkCapabilities } from "./asking.ts";
import type { HeldCall, Snapshot } from "./held-call.ts";
import { type HeldCalls, isHeldId } from "./held-calls.ts";
import { type Incoming, RpcFailure, rpcErrorOf, wrongParams } from "./requests.ts";
import { createdTask } from "./tasks.ts";

export interface Holding {
  calls: HeldCalls;
  owner: string;
  /** Questions go to the client as the answer to its request, which it then makes again. */
  inRounds: boolean;
  /** Aborts the request's signal. */
  abort(): void;
}

export function ownerOf(endpoint: string, { viewer }: Pick<Incoming, "viewer">): string {
  return `${endpoint} ${viewer.readOnly ? "read" : "any"} ${holderOf(viewer.caller)}`;
}

/** Answers with what `work` gives, unless a question or a task comes first. */
export function answerOrHold(
  incoming: Incoming,
  holding: Holding,
  work: (incoming: Incoming) => Promise<JsonObject>,
): Promise<JsonObject> {
  const { client } = incoming;
  if (isHeldId(client.retry?.requestState)) return nextRound(incoming, holding, client.retry.requestState);
  return new Promise((resolve, reject) => {
    let held: HeldCall | undefined;
    let hasEnded = false;
    const hold = () => {
      if (held) return held;
      const call = holding.calls.hold(holding.owner, holding.abort);
      // Over stdio nobody else could come for it.
      if (incoming.viewer.caller === LOCAL_CALLER)
        client.session?.once("end", () => call.cancel("The client is gone."));
      queueMicrotask(() => nextRound(incoming, holding, call.snapshot.id).then(resolve, reject));
      held = call;
      return call;
    };
    const listener = () => (held && holding.inRounds ? held.listener : incoming);
    const ask: ClientSide["ask"] = async (questions, signal, resumption) => {
      if (!holding.inRounds && (!held || hasEnded)) return client.ask(questions, signal);
      checkCapabilities(questions, client);
      if (hasEnded)
        throw new NoAnswer({ code: RPC_CODES.internal, message: "The client can be asked only during a call." });
      // A stateless server keeps nothing while it waits, so the gateway need not either.
      if (resumption && !held) throw new InputRequired(questions, resumption);
      return hold().ask(questions, signal);
    };
    const tell: ClientSide["tell"] = (news) => {
      if (news.method !== TASK_STATUS) listener()?.client.tell(news);
      else if (client.task) hold().report(news.params);
    };
    const onProgress: Incoming["onProgress"] = (progress) => listener()?.onProgress?.(progress);
    // In 2025 it is the client who decides that a call is a task.
    if (client.task && !client.isStateless) hold().report({ ttlMs: client.task.ttl });
    work({ ...incoming, onProgress: incoming.onProgress && onProgress, client: { ...client, ask, tell } })
      .then(
        (result) => (held ? held.end({ result }) : resolve(result)),
        (error) => {
          if (held) held.end({ error: rpcErrorOf(error) });
          else if (error instanceof InputRequired && error.resumption)
            resolve(roundOf(error.questions, error.resumption));
          else reject(error);
        },
      )
      .finally(() => {
        hasEnded = true;
      });
  });
}

/** Gives a held call the client's answers, and waits until it has something for the client. */
async function nextRound(incoming: Incoming, { calls, owner }: Holding, id: string): Promise<JsonObject> {
  const { client, signal } = incoming;
  const here = calls.find(owner, id);
  const cancel = () => void calls.visit({ id, owner, cancels: true }).catch(() => {});
  if (here) here.listener = incoming;
  signal.addEventListener("abort", cancel);
  try {
    const answers = client.retry?.requestState === id ? client.retry.inputResponses : undefined;
    for (
      let state = await calls.visit({ id, owner, answers });
      ;
      state = await calls.visit({ id, owner, waits: true })
    ) {
      if (!state) throw wrongParams("The call that this requestState belongs to has ended. Make it anew.");
      const answer = answerOf(state, client);
      if (answer) return answer;
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    if (here?.listener === incoming) here.listener = undefined;
  }
}

function answerOf(state: Snapshot, client: ClientSide): JsonObject | undefined {
  const { id, outcome, questions } = state;
  if (state.isTask) return createdTask(state, client.isStateless);
  if (outcome && "error" in outcome) throw new RpcFailure(outcome.error);
  if (outcome) return outcome.result;
  return Object.keys(questions).length > 0 ? roundOf(questions, { requestState: id }) : undefined;
}

function roundOf(inputRequests: JsonObject, resumption: { requestState?: string }): JsonObject {
  return { resultType: "input_required", inputRequests, ...resumption };
}
