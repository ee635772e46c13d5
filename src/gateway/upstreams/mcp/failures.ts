import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, SseError } from "@modelcontextprotocol/client";
import { LoregateError, messageOf, systemCodeOf } from "../../../base/errors.ts";
import { UpstreamError } from "../adapter.ts";
import { brokeOff, type Link, MOST_CHARS, notMcp, STREAM_ENDED, serversOwnError } from "./link.ts";

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** What the SDK threw, as an error with a next step. */
export function asFailure(thrown: unknown, link: Link): LoregateError {
  const causes = causesOf(thrown);
  const known = causes.find((cause) => cause instanceof LoregateError);
  if (known) return known;
  const message = messageOf(thrown).slice(0, MOST_CHARS);
  const status = causes.map(httpStatusOf).find(Boolean);
  if (status) {
    const hint =
      status === 401 || status === 403
        ? "Check the server's credentials: `loregate registry edit` sets a header, and `loregate registry login` signs in."
        : "Check that the address is the server's MCP endpoint, and look at the server's log.";
    return new UpstreamError("upstream_error", `The server answered with HTTP status ${status}. ${message}`, hint, {
      status,
    });
  }
  if (thrown instanceof ProtocolError) {
    if (thrown.code === STREAM_ENDED) return brokeOff("The server closed the connection before it answered.");
    return serversOwnError(thrown.code, message);
  }
  if (link.failure) return link.failure;
  if (thrown instanceof SdkError && thrown.code === SdkErrorCode.RequestTimeout) {
    return new UpstreamError(
      "upstream_timeout",
      "The server did not answer in time.",
      "`limits.reply_seconds` in the settings allows more time.",
    );
  }
  const code = causes.map(systemCodeOf).at(-1) ?? "";
  if (NEVER_CONNECTED.test(code)) {
    return new UpstreamError(
      "upstream_unavailable",
      `Cannot reach the server: ${messageOf(causes.at(-1)) || code}.`,
      "Check that it is running, and its address. Nothing was sent.",
    );
  }
  // fetch reports any failure of the network as a TypeError with a cause.
  const isNetwork = causes.some((cause) => cause instanceof TypeError && cause.cause);
  if (isNetwork || (thrown instanceof SdkError && thrown.code === SdkErrorCode.ConnectionClosed)) {
    return brokeOff(`The connection to the server failed: ${messageOf(causes.at(-1)).slice(0, MOST_CHARS)}.`);
  }
  return notMcp(message);
}

/** A server that has restarted refuses the old session before it looks at the request, which can then be sent anew. */
export function isSessionRefused(thrown: unknown, link: Link): boolean {
  if (!(thrown instanceof SdkHttpError) || link.transport.sessionId === undefined) return false;
  return thrown.status === 404 || (thrown.status === 400 && /session|not initialized/i.test(thrown.message));
}

function httpStatusOf(error: unknown): number | undefined {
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
