import type { JsonObject } from "../../../base/json.ts";
import { UpstreamError } from "../adapter.ts";
import { RPC_CODES, type RpcError } from "../client-side.ts";

/** Of a server's words in an error. */
export const MOST_CHARS = 4000;
/** One piece of input with this many messages that answer nothing is a flood. */
export const FLOOD_MESSAGES = 32;

/** How long the reader of a flood rests, which leaves most of the time to other upstreams. */
export function restMsAfter(messages: number, strayLines = 0): number {
  return messages + strayLines < FLOOD_MESSAGES ? 0 : Math.min(250, messages / 4 + strayLines / 100);
}

export type HeaderValues = Readonly<Record<string, string>>;

export interface SendOptions {
  /** Ends the request's own stream, where it has one. */
  signal?: AbortSignal;
  headers?: HeaderValues;
  /** That stream has ended, with or without the answer. */
  onEnd?(): void;
}

/** A way to a native server. */
export interface Link {
  /** `during` is the id of the request on whose own stream it came. */
  onMessage: (message: JsonObject, during?: number) => void;
  onClose: () => void;
  /** Why it broke, once it has. */
  readonly failure: UpstreamError | undefined;
  /** Its process is gone, though its last output may not have been read yet. */
  readonly hasExited?: boolean;
  /** Each request has a stream of its own. */
  readonly hasStreams?: boolean;
  start?(): Promise<void>;
  setProtocolVersion?(version: string): void;
  setCredentials?(headers: HeaderValues): void;
  /** Rejects with a `LoregateError`. */
  send(message: JsonObject, options?: SendOptions): Promise<void>;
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

export function serversOwnError({ code, message, data }: Partial<Record<keyof RpcError, unknown>>): UpstreamError {
  const details = { status: Number(code) || RPC_CODES.internal, httpStatus: 400, data, isRpcError: true };
  const words = String(message ?? "").slice(0, MOST_CHARS);
  return new UpstreamError("upstream_error", words, "This is the server's own error.", details);
}

export function notMcp(reason: string): UpstreamError {
  const hint = "Check the address or command, and look at the server's log.";
  return new UpstreamError("upstream_error", `The server's answer is not valid MCP. ${reason}`, hint);
}
