// A server's task is followed to its end inside the call that made it, so its result passes the guard as any other.
import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../../../base/json.ts";
import { objectOf, textOf } from "../../../base/json-values.ts";
import { type RequestContext, UpstreamError } from "../adapter.ts";
import { type Questions, TASK_STATUS } from "../client-side.ts";
import { askClient } from "./ask.ts";
import { serversOwnError } from "./link.ts";
import type { Session } from "./session.ts";

const POLL_MS = { least: 50, usual: 1000 };
const TIME_TO_CANCEL_MS = 5000;

export async function followTask(session: Session, task: JsonObject, context: RequestContext): Promise<JsonObject> {
  const send: Send = (method, more, signal = context.signal) =>
    session.request({ method, params: { taskId: task.taskId, ...more } }, { ...context, signal }, true);
  const cancel = () => void send("tasks/cancel", {}, AbortSignal.timeout(TIME_TO_CANCEL_MS)).catch(() => {});
  const done = new AbortController();
  context.signal.addEventListener("abort", cancel);
  try {
    const states = statesOf(task, send, context, AbortSignal.any([context.signal, done.signal]));
    if (session.generation === "stateless") return await outcomeOf(states, send, context);
    // In 2025 one request waits for the result, and the task's questions come while it does.
    void drain(states).catch(() => {});
    return await send("tasks/result");
  } catch (error) {
    if (!(error instanceof UpstreamError) && !context.signal.aborted) cancel();
    throw error;
  } finally {
    done.abort();
    context.signal.removeEventListener("abort", cancel);
  }
}

type Send = (method: string, more?: JsonObject, signal?: AbortSignal) => Promise<JsonObject>;

/** Each state is a sign of life, and news for the client. */
async function* statesOf(first: JsonObject, send: Send, context: RequestContext, until: AbortSignal) {
  for (let task = first, polls = 0; ; task = await send("tasks/get", {}, until)) {
    const pollMs = Number(task.pollIntervalMs ?? task.pollInterval) || POLL_MS.usual;
    const message = textOf(task.statusMessage) || undefined;
    context.deadline?.extend();
    context.client?.tell({
      method: TASK_STATUS,
      params: { statusMessage: message, pollMs, ttlMs: task.ttlMs ?? task.ttl },
    });
    if (!context.client?.task) context.onProgress?.({ progress: polls++, message });
    // The first state holds neither questions nor a result.
    if (task !== first) yield task;
    const waitMs = Math.max(POLL_MS.least, Math.min(pollMs, context.limits.reply_seconds * 500));
    if (task.status === "working" || task !== first) await sleep(waitMs, undefined, { signal: until });
  }
}

async function drain(states: AsyncIterable<JsonObject>): Promise<void> {
  for await (const { status } of states) if (status !== "working" && status !== "input_required") return;
}

async function outcomeOf(states: AsyncIterable<JsonObject>, send: Send, context: RequestContext): Promise<JsonObject> {
  const answered = new Set<string>();
  for await (const { status, result, error, inputRequests } of states) {
    if (status === "completed") return objectOf(result);
    if (status === "failed") throw serversOwnError(objectOf(error));
    if (status === "cancelled") break;
    const fresh = Object.entries(objectOf(inputRequests)).filter(([key]) => !answered.has(key));
    for (const [key] of fresh) answered.add(key);
    if (fresh.length > 0)
      await send("tasks/update", { inputResponses: await askClient(context, Object.fromEntries(fresh) as Questions) });
  }
  throw new UpstreamError("upstream_error", "The server cancelled the task.", "Look at the server's log.");
}
