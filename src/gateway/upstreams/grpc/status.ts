import type { IncomingHttpHeaders } from "node:http2";
import { unescape as percentDecoded } from "node:querystring";
import { UpstreamError } from "../adapter.ts";
import { unreachable } from "../failures.ts";

/** By gRPC's status code: its name and the nearest HTTP status. */
const STATUSES = Object.entries({
  OK: 200,
  CANCELLED: 499,
  UNKNOWN: 500,
  INVALID_ARGUMENT: 400,
  DEADLINE_EXCEEDED: 504,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  PERMISSION_DENIED: 403,
  RESOURCE_EXHAUSTED: 429,
  FAILED_PRECONDITION: 400,
  ABORTED: 409,
  OUT_OF_RANGE: 400,
  UNIMPLEMENTED: 501,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  DATA_LOSS: 500,
  UNAUTHENTICATED: 401,
});

/** The gRPC status that stands for a proxy's answer in plain HTTP. */
const BY_HTTP_STATUS: Record<number, number> = {
  400: 13,
  401: 16,
  403: 7,
  404: 12,
  429: 14,
  502: 14,
  503: 14,
  504: 14,
};

export function trailersForHttp(status: number): IncomingHttpHeaders {
  const code = BY_HTTP_STATUS[status] ?? 2;
  return { "grpc-status": String(code), "grpc-message": `it answers HTTP ${status}, and not in gRPC` };
}

/** The failure that a call's trailers report, if any, after this many messages. */
export function failureOf(trailers: IncomingHttpHeaders, authority: string, received: number): Error | undefined {
  const [status, httpStatus] = STATUSES[Number(trailers["grpc-status"])] ?? ["UNKNOWN", 500];
  if (status === "OK") return undefined;
  const details = percentDecoded(String(trailers["grpc-message"] ?? "")).slice(0, 2000);
  const message = `${status}${received > 0 ? `, after ${received} messages` : ""}: ${details}`;
  if (status === "UNAVAILABLE") {
    const { message: text, hint } = unreachable(authority, message);
    return new UpstreamError("upstream_unavailable", text, hint, { status, httpStatus });
  }
  const hint = httpStatus < 500 ? "Check the arguments against the message." : "A write may or may not have been made.";
  const code = status === "DEADLINE_EXCEEDED" ? "upstream_timeout" : "upstream_error";
  return new UpstreamError(code, message, hint, { status, httpStatus });
}
