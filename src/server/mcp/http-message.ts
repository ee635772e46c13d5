import { isJsonContentType } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { isJsonObject } from "../../base/json.ts";
import type { Limits } from "../../base/settings/limits.ts";
import { readJson } from "../http/body.ts";
import type { RequestContext } from "../http/context.ts";

const TRACE_HEADERS = ["traceparent", "tracestate", "baggage"] as const;

/** A POST's body. Trace context in its headers moves to `_meta`, where MCP carries it on every transport. */
export async function readMessage(c: RequestContext, limits: Limits): Promise<unknown> {
  const { headers } = c.env.incoming;
  if (!isJsonContentType(headers["content-type"])) {
    throw new LoregateError("wrong_media_type", "The request is not JSON.", "Send Content-Type: application/json.");
  }
  const body = await readJson(c, limits);
  const trace = traceOf(c);
  if (trace && isJsonObject(body) && isJsonObject(body.params)) {
    const meta = body.params._meta ?? {};
    if (isJsonObject(meta) && !meta.traceparent) body.params._meta = { ...meta, ...trace };
  }
  return body;
}

export function traceOf(c: RequestContext): Record<string, string> | undefined {
  const { headers } = c.env.incoming;
  if (!headers.traceparent) return undefined;
  return Object.fromEntries(TRACE_HEADERS.filter((name) => headers[name]).map((name) => [name, String(headers[name])]));
}
