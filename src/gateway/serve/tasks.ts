// Held calls as tasks: those of 2025, and the extension of 2026.
import type { JsonObject } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import { RELATED_TASK, RPC_CODES, TASKS_EXTENSION } from "../upstreams/client-side.ts";
import type { Snapshot } from "./held-call.ts";
import type { HeldCalls, Visit } from "./held-calls.ts";
import { type Incoming, RpcFailure, rpcErrorOf, wrongParams } from "./requests.ts";

export function createdTask(state: Snapshot, isStateless: boolean): JsonObject {
  // A client learns of the end by asking, so a task begins as working even if it is over already.
  const task = { ...taskOf(state, isStateless), status: "working" };
  return isStateless ? { resultType: "task", ...task } : { task };
}

export async function answerAboutTask(incoming: Incoming, calls: HeldCalls, owner: string): Promise<JsonObject> {
  const { method, params, client } = incoming;
  const { isStateless } = client;
  if (isStateless && !client.task) {
    const data = { requiredCapabilities: { extensions: { [TASKS_EXTENSION]: {} } } };
    throw new RpcFailure({ code: RPC_CODES.missingCapability, message: "The client does not declare tasks.", data });
  }
  if (method === "tasks/list")
    return { tasks: calls.all(owner).flatMap((state) => (state.isTask ? taskOf(state, false) : [])) };
  const visit = async (more: Partial<Visit> = {}) => {
    const state = await calls.visit({ id: String(params.taskId), owner, ...more });
    if (!state?.isTask) throw wrongParams("There is no such task. It may have expired, or ended with its gateway.");
    return state;
  };
  if (method === "tasks/result") return resultOf(incoming, visit);
  if (method === "tasks/update") return visit({ answers: client.retry?.inputResponses }).then(() => ({}));
  const state = await visit();
  if (method === "tasks/get") return { ...taskOf(state, isStateless), ...(isStateless && detailsOf(state)) };
  if (state.outcome && !isStateless) throw wrongParams("The task has ended already.");
  const cancelled = await visit({ cancels: true });
  return isStateless ? {} : taskOf(cancelled, false);
}

/** In 2025 a task's questions come while its client waits for the result. */
async function resultOf({ client, signal }: Incoming, visit: (more: Partial<Visit>) => Promise<Snapshot>) {
  for (let given: Partial<Visit> = {}; ; signal.throwIfAborted()) {
    const { id, outcome, questions } = await visit({ ...given, waits: true });
    const withTask = (value: JsonObject = {}) => ({
      ...value,
      _meta: { ...objectOf(value._meta), [RELATED_TASK]: { taskId: id } },
    });
    if (outcome && "error" in outcome) throw new RpcFailure(outcome.error);
    if (outcome) return withTask(outcome.result);
    const [key, question] = Object.entries(questions)[0] ?? [];
    given = {};
    if (key === undefined || !question) continue;
    given = await client.ask({ [key]: { ...question, params: withTask(question.params) } }, signal).then(
      (answers) => ({ answers }),
      (error) => ({ refusal: { keys: [key], error: rpcErrorOf(error) } }),
    );
  }
}

function taskOf(state: Snapshot, isStateless: boolean): JsonObject {
  const { id: taskId, outcome, createdAt, lastUpdatedAt, ttlMs, pollMs } = state;
  const statusMessage = outcome && "error" in outcome ? outcome.error.message : state.statusMessage;
  const times = isStateless ? { ttlMs, pollIntervalMs: pollMs } : { ttl: ttlMs, pollInterval: pollMs };
  return { taskId, status: statusOf(state, isStateless), statusMessage, createdAt, lastUpdatedAt, ...times };
}

function statusOf({ outcome, questions }: Snapshot, isStateless: boolean): string {
  if (!outcome) return Object.keys(questions).length > 0 ? "input_required" : "working";
  if ("error" in outcome) return outcome.isCancelled ? "cancelled" : "failed";
  return outcome.result.isError && !isStateless ? "failed" : "completed";
}

function detailsOf({ outcome, questions }: Snapshot): JsonObject {
  if (!outcome) return Object.keys(questions).length > 0 ? { inputRequests: questions } : {};
  if ("result" in outcome) return { result: { ...outcome.result, resultType: "complete" } };
  return outcome.isCancelled ? {} : { error: outcome.error };
}
