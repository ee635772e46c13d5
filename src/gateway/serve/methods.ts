// Which requests a conversation answers, and what they must hold.
import type { RequestId, ServerCapabilities } from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { LOG_LEVELS, RESERVED, STATELESS_VERSION } from "../upstreams/client-side.ts";
import { type Service, wrongParams } from "./requests.ts";

const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

interface Method {
  /** Whether a service with these capabilities has it. By default all do. */
  needs?(capabilities: ServerCapabilities): unknown;
  only?: "stateful" | "stateless";
  /** The parameter that says what it is about, which the stateless protocol repeats in a header. */
  subject?: string;
}

const prompts: Method["needs"] = ({ prompts }) => prompts;
const subscribe: Method["needs"] = ({ resources }) => resources?.subscribe;
const tasks: Method["needs"] = ({ extensions }) => extensions;

const METHODS = new Map<unknown, Method>([
  ["tools/call", { subject: "name" }],
  ["resources/list", {}],
  ["resources/templates/list", {}],
  ["resources/read", { subject: "uri" }],
  ["resources/subscribe", { needs: subscribe, only: "stateful", subject: "uri" }],
  ["resources/unsubscribe", { needs: subscribe, only: "stateful", subject: "uri" }],
  ["prompts/list", { needs: prompts }],
  ["prompts/get", { needs: prompts, subject: "name" }],
  ["completion/complete", { needs: ({ completions }) => completions }],
  ["logging/setLevel", { needs: ({ logging }) => logging, only: "stateful" }],
  ["subscriptions/listen", { only: "stateless" }],
  ["tasks/get", { needs: tasks, subject: "taskId" }],
  ["tasks/cancel", { needs: tasks, subject: "taskId" }],
  ["tasks/update", { needs: tasks, only: "stateless", subject: "taskId" }],
  ["tasks/result", { needs: tasks, only: "stateful", subject: "taskId" }],
  ["tasks/list", { needs: tasks, only: "stateful" }],
]);

/** Those that a server may answer with a question. */
export const MAY_ASK = new Set(["tools/call", "resources/read", "prompts/get"]);
export const CACHEABLE = new Set(["resources/list", "resources/templates/list", "resources/read", "prompts/list"]);

export type Request = JsonObject & { id: RequestId; method: string; params?: JsonObject };

const isId = (value: unknown) => typeof value === "string" || Number.isSafeInteger(value);

/** A request that the service has, in a version that is known. The SDK's server refuses the others. */
export function isServed(service: Service, message: unknown): message is Request {
  if (!isJsonObject(message) || message.jsonrpc !== "2.0" || !isId(message.id)) return false;
  const { params = {} } = message;
  const method = METHODS.get(message.method);
  if (!method || !isJsonObject(params)) return false;
  const meta = params._meta ?? {};
  if (!isJsonObject(meta) || !isId(meta.progressToken ?? 0)) return false;
  const version = meta[`${RESERVED}protocolVersion`];
  const isStateless = version === STATELESS_VERSION && isJsonObject(meta[`${RESERVED}clientCapabilities`]);
  if (version !== undefined && !isStateless) return false;
  if (method.only && (method.only === "stateless") !== isStateless) return false;
  return !method.needs || Boolean(method.needs(service.capabilities()));
}

export function subjectOf({ method, params }: Request): unknown {
  const key = METHODS.get(method)?.subject;
  return key && params?.[key];
}

/** As much as the gateway relies on. The rest is for the upstream to judge. */
export function checkParams(method: string, params: JsonObject, requestedLevel: unknown): void {
  const subject = METHODS.get(method)?.subject;
  if (subject && typeof params[subject] !== "string") throw wrongParams(`${method} needs ${subject}, a string.`);
  for (const key of ["arguments", "inputResponses"]) {
    if (params[key] !== undefined && !isJsonObject(params[key])) throw wrongParams(`${key} must be an object.`);
  }
  if (typeof (params.requestState ?? "") !== "string") throw wrongParams("requestState must be a string.");
  const level = method === "logging/setLevel" ? String(params.level) : requestedLevel;
  if (level !== undefined && !LOG_LEVELS.includes(level as string))
    throw wrongParams(`The log level must be one of ${LOG_LEVELS.join(", ")}.`);
}

export function traceOf(meta: JsonObject): Record<string, string> | undefined {
  if (!TRACE_KEYS.some((key) => key in meta)) return undefined;
  const trace = TRACE_KEYS.flatMap((key) => {
    const value = meta[key];
    return typeof value === "string" && /^[ -~]{1,8192}$/.test(value) ? [[key, value]] : [];
  });
  return Object.fromEntries(trace);
}
