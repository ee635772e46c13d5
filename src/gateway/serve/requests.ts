import type { ServerContext } from "@modelcontextprotocol/server";
import { asLoregateError } from "../../base/errors.ts";
import type { CallRequest } from "../guard/call.ts";
import { type ToolResult, textResult } from "../upstreams/adapter.ts";

const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

/** What passes from a client's request to the upstream: cancellation, progress and the trace. */
export function passedThrough({ mcpReq }: ServerContext): Pick<CallRequest, "signal" | "onProgress" | "trace"> {
  const meta: Record<string, unknown> = mcpReq._meta ?? {};
  const progressToken = mcpReq._meta?.progressToken;
  const trace = TRACE_KEYS.flatMap((key) => {
    const value = meta[key];
    return typeof value === "string" && /^[ -~]{1,8192}$/.test(value) ? [[key, value]] : [];
  });
  return {
    signal: mcpReq.signal,
    trace: trace.length > 0 ? Object.fromEntries(trace) : undefined,
    onProgress:
      progressToken === undefined
        ? undefined
        : ({ progress, total, message }) => {
            const params = { progressToken, progress, total, message };
            // A client that is gone needs no news.
            mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
          },
  };
}

/** A tool error rather than a protocol error, so that the model sees the cause and the next step. */
export function errorResult(thrown: unknown): ToolResult {
  return { ...textResult(JSON.stringify({ error: asLoregateError(thrown) })), isError: true };
}
