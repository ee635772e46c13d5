import { asLoregateError } from "../../base/errors.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import type { CallRequest } from "../guard/call.ts";
import { type ToolResult, textResult } from "../upstreams/adapter.ts";

export const STATELESS_VERSION = "2026-07-28";
const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

export type ToolCall = { name: string; arguments?: JsonObject; _meta?: JsonObject };

/** The client's side of one request. */
export interface Asker {
  _meta?: JsonObject;
  signal: AbortSignal;
  notify(news: { method: string; params: JsonObject }): Promise<void>;
}

/** A failure is a result too, so it never rejects. */
export type CallTool = (call: ToolCall, asker: Asker) => Promise<ToolResult>;

/** What passes from a client's request to the upstream: cancellation, progress and the trace. */
export function passedThrough(asker: Asker): Pick<CallRequest, "signal" | "onProgress" | "trace"> {
  const { signal, _meta: meta } = asker;
  if (!meta) return { signal };
  const { progressToken } = meta;
  const trace = TRACE_KEYS.flatMap((key) => {
    const value = meta[key];
    return typeof value === "string" && /^[ -~]{1,8192}$/.test(value) ? [[key, value]] : [];
  });
  return {
    signal,
    trace: trace.length > 0 ? Object.fromEntries(trace) : undefined,
    onProgress:
      progressToken === undefined
        ? undefined
        : ({ progress, total, message }) => {
            const params = { progressToken, progress, total, message };
            // A client that is gone needs no news.
            asker.notify({ method: "notifications/progress", params }).catch(() => {});
          },
  };
}

/** A tool error rather than a protocol error, so that the model sees the cause and the next step. */
export function errorResult(thrown: unknown): ToolResult {
  return { ...textResult(JSON.stringify({ error: asLoregateError(thrown) })), isError: true };
}

/** A result as it goes out in a version of the protocol, whether the SDK's server answers the call or the fast path. */
export function finished(result: ToolResult, protocolVersion = ""): ToolResult {
  const { content, structuredContent: value } = result;
  if (value === undefined || isJsonObject(value)) return result;
  // Not every client reads structured content that is no object, and before 2026 none may be sent any.
  const asText = content.some(({ type }) => type === "text") ? [] : textResult(JSON.stringify(value)).content;
  const structuredContent = protocolVersion >= STATELESS_VERSION ? value : { result: value };
  return { ...result, content: [...content, ...asText], structuredContent };
}
