import type { Transport } from "@modelcontextprotocol/client";
import { UpstreamError } from "../adapter.ts";

/** Of a server's words in an error. */
export const MOST_CHARS = 4000;
/** One piece of input with this many messages that answer nothing is a flood. */
export const FLOOD_MESSAGES = 32;

/** How long the reader of a flood rests, which leaves most of the time to other upstreams. */
export function restMsAfter(messages: number, strayLines = 0): number {
  return messages + strayLines < FLOOD_MESSAGES ? 0 : Math.min(250, messages / 4 + strayLines / 100);
}
/** The code of the answer that stands in for one that never came. */
export const STREAM_ENDED = -32099;

/** A way to a native server. */
export interface Link {
  readonly transport: Transport;
  /** Why it broke, once it has. */
  readonly failure: UpstreamError | undefined;
  /** Its process is gone, though its last output may not have been read yet. */
  readonly hasExited?: boolean;
  /** Where the SDK parses the replies: a result with its long numbers as the server wrote them. */
  exact?<Result>(result: Result): Result;
  close(): Promise<void>;
}

/** The request never reached a handler, so it may be sent on a new session. */
export class SessionRefused extends UpstreamError {}

export function replyTooLarge(bytes: number): UpstreamError {
  const hint = "Ask for less, or raise `limits.reply_bytes` in the settings. A write may have been made.";
  return new UpstreamError("limit_exceeded", `The server sent a message of more than ${bytes} bytes.`, hint);
}

export function brokeOff(reason: string): UpstreamError {
  const hint = "A write may or may not have been made, and is not sent again. The next call connects anew.";
  return new UpstreamError("upstream_unavailable", reason, hint);
}

export function serversOwnError(status: number, message: string): UpstreamError {
  const hint = "This is the server's own error.";
  return new UpstreamError("upstream_error", message.slice(0, MOST_CHARS), hint, { status, httpStatus: 400 });
}

export function notMcp(reason: string): UpstreamError {
  const hint = "Check the address or command, and look at the server's log.";
  return new UpstreamError("upstream_error", `The server's answer is not valid MCP. ${reason}`, hint);
}
