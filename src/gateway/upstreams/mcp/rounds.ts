// One call from its request to its last result, through the questions and the task that a server may answer with.
import { setTimeout as sleep } from "node:timers/promises";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { listOf, objectOf } from "../../../base/json-values.ts";
import { type RequestContext, UpstreamError } from "../adapter.ts";
import { type Questions, RESERVED, RPC_CODES, TASKS_EXTENSION } from "../client-side.ts";
import { askClient } from "./ask.ts";
import { notMcp } from "./link.ts";
import type { Session } from "./session.ts";
import { followTask } from "./tasks.ts";

const MOST_ROUNDS = 100;
/** For a server that asks nothing, and only wants to be called again. */
const PAUSE_MS = 250;

export async function completeRequest(
  session: Session,
  method: string,
  params: JsonObject,
  context: RequestContext,
): Promise<JsonObject> {
  const isStateless = session.generation === "stateless";
  let retry = isStateless ? context.client?.retry : undefined;
  let takesTask = method === "tools/call" && context.client?.task !== undefined;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    let result: JsonObject;
    try {
      result = await session.request({ method, params: retry ? { ...params, ...retry } : params }, context, takesTask);
    } catch (error) {
      // The gateway waits for a task on behalf of a client that knows none.
      if (isStateless && !takesTask && demandsTasks(error)) takesTask = true;
      else if (!(await visitPages(error, context))) throw error;
      continue;
    }
    const task = result.resultType === "task" ? result : params.task && result.task;
    if (isJsonObject(task)) return withoutProtocolFields(await followTask(session, task, context));
    if (result.resultType !== "input_required") return withoutProtocolFields(result);
    const questions = objectOf(result.inputRequests) as Questions;
    const resumption = typeof result.requestState === "string" ? { requestState: result.requestState } : {};
    if (Object.keys(questions).length > 0) {
      retry = { inputResponses: await askClient(context, questions, { resumption }), ...resumption };
    } else retry = await sleep(PAUSE_MS * Math.min(round, 4), resumption);
  }
  throw notMcp(`It still asks for more after ${MOST_ROUNDS} rounds.`);
}

function demandsTasks(error: unknown): boolean {
  if (!(error instanceof UpstreamError) || error.status !== RPC_CODES.missingCapability) return false;
  return TASKS_EXTENSION in objectOf(objectOf(objectOf(error.data).requiredCapabilities).extensions);
}

/** In 2025 an error may name pages that the user has to visit first. Only a client of 2025 knows that error. */
async function visitPages(error: unknown, context: RequestContext): Promise<boolean> {
  const { client } = context;
  if (!(error instanceof UpstreamError) || error.status !== RPC_CODES.urlRequired) return false;
  if (!client || (client.session && !client.isStateless) || !objectOf(client.capabilities.elicitation).url)
    return false;
  const pages = listOf(objectOf(error.data).elicitations).filter(isJsonObject);
  if (pages.length === 0) return false;
  const questions = Object.fromEntries(
    pages.map((params, n) => [`page${n}`, { method: "elicitation/create", params }]),
  );
  const answers = await askClient(context, questions);
  return Object.keys(questions).every((key) => objectOf(answers[key]).action === "accept");
}

/** What the protocol says of the upstream itself is not true of the gateway. */
function withoutProtocolFields(result: JsonObject): JsonObject {
  if (!("_meta" in result || "resultType" in result)) return result;
  const { _meta, resultType: _type, ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
  const own = Object.entries(objectOf(_meta)).filter(([key]) => !key.startsWith(RESERVED));
  return own.length > 0 ? { ...rest, _meta: Object.fromEntries(own) } : rest;
}
