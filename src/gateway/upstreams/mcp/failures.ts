// What goes wrong over HTTP, as errors with a next step.
import { SdkHttpError, SseError } from "@modelcontextprotocol/client";
import { LoregateError, messageOf, systemCodeOf } from "../../../base/errors.ts";
import { isJsonObject, jsonIn } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";
import { UpstreamError } from "../adapter.ts";
import { retryAfterSecondsOf } from "../failures.ts";
import { brokeOff, MOST_CHARS, notMcp, SessionRefused, serversOwnError } from "./link.ts";

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** What the SDK's transport threw. */
export function asFailure(thrown: unknown): LoregateError {
  const causes = causesOf(thrown);
  const known = causes.find((cause) => cause instanceof LoregateError);
  if (known) return known;
  const message = messageOf(thrown);
  const status = causes.map(redirectStatusOf).find(Boolean);
  if (status) return httpFailure(status, new Headers(), message);
  const code = causes.map(systemCodeOf).at(-1) ?? "";
  if (NEVER_CONNECTED.test(code)) {
    return new UpstreamError(
      "upstream_unavailable",
      `Cannot reach the server: ${messageOf(causes.at(-1)) || code}.`,
      "Check that it is running, and its address. Nothing was sent.",
    );
  }
  // fetch reports any failure of the network as a TypeError with a cause.
  if (causes.some((cause) => cause instanceof TypeError && cause.cause))
    return brokeOff(`The connection to the server failed: ${messageOf(causes.at(-1)).slice(0, MOST_CHARS)}.`);
  return notMcp(message.slice(0, MOST_CHARS));
}

/** A reply with a status of 400 or more. */
export function refusalOf({ status, headers }: Response, text: string, hasSession: boolean): UpstreamError {
  // A server that has restarted refuses the old session before it looks at the request, which can then be sent anew.
  if (hasSession && (status === 404 || (status === 400 && /session|not initialized/i.test(text)))) {
    const { message, hint } = httpFailure(status, headers, text);
    return new SessionRefused("upstream_unavailable", message, hint);
  }
  const { id, error } = objectOf(jsonIn(text));
  const isAnswer = (status === 400 || status === 404) && typeof id === "number" && isJsonObject(error);
  return isAnswer ? serversOwnError(error) : httpFailure(status, headers, text);
}

function httpFailure(status: number, headers: Headers, text: string): UpstreamError {
  const retryAfterSeconds = retryAfterSecondsOf(headers.get("retry-after"));
  let hint = "Check that the address is the server's MCP endpoint, and look at the server's log.";
  if (status === 401 || status === 403)
    hint =
      "Check the server's credentials: `loregate registry edit` sets a header, and `loregate registry login` signs in.";
  else if (status === 429 || retryAfterSeconds !== undefined) hint = "The server is busy. Call again later.";
  const message = `The server answered with HTTP status ${status}. ${text.slice(0, MOST_CHARS)}`.trim();
  const challenge = headers.get("www-authenticate") ?? undefined;
  const { data } = objectOf(objectOf(jsonIn(text)).error);
  return new UpstreamError("upstream_error", message, hint, { status, retryAfterSeconds, challenge, data });
}

/** The transports follow redirects themselves, and report one that they will not follow. */
function redirectStatusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof SseError) return error.code !== undefined && error.code >= 300 ? error.code : undefined;
  return Number(/^Error POSTing to endpoint \(HTTP (\d{3})\)/.exec(messageOf(error))?.[1]) || undefined;
}

function causesOf(error: unknown): unknown[] {
  const causes = [error];
  for (let last = error; last instanceof Error && last.cause && causes.length < 8; last = last.cause)
    causes.push(last.cause);
  return causes;
}
