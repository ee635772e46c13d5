// The failures that OpenAPI, gRPC and Thrift upstreams have in common.
import { LoregateError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { UpstreamError } from "./adapter.ts";

export function wrongArgument(path: string, problem: string): LoregateError {
  const hint = "Nothing was sent. Correct the arguments by the tool's schema and call again.";
  return new LoregateError("invalid_arguments", `Wrong arguments. ${path || "arguments"}: ${problem}.`, hint);
}

export function pathTo(parent: string, key: string | number): string {
  return parent ? `${parent}.${key}` : String(key);
}

export function noAddress(flag: string): LoregateError {
  const hint = `Its owner sets one with \`loregate registry edit NAME ${flag}\`.`;
  return new UpstreamError("upstream_unavailable", "The server has no address to call.", hint);
}

export function unreachable(address: string, cause: unknown): LoregateError {
  if (cause instanceof LoregateError) return cause;
  const hint = "Check that the service is running at that address. A write may or may not have been made.";
  const reason = messageOf(cause) || systemCodeOf(cause);
  return new UpstreamError("upstream_unavailable", `No answer from ${address}: ${reason}`, hint, { cause });
}

export function replyTooLarge(limit: number, setting = "reply_bytes"): LoregateError {
  const hint = `Ask for less, or raise \`limits.${setting}\` in the settings.`;
  return new LoregateError("limit_exceeded", `The upstream's reply is larger than ${limit} bytes.`, hint);
}

export function unreadableReply(reason: string): UpstreamError {
  const hint = "Check that the registered definition, protocol and transport are the service's own.";
  return new UpstreamError("upstream_error", `The upstream's reply cannot be read: ${reason}.`, hint);
}

/** A `Retry-After` header holds seconds or a date. */
export function retryAfterSecondsOf(header: string | null | undefined): number | undefined {
  const wait = header ?? "";
  const seconds = /^\d+$/.test(wait) ? Number(wait) : Math.ceil((Date.parse(wait) - Date.now()) / 1000);
  return seconds >= 0 ? seconds : undefined;
}

/** Refuses what `Buffer.from` would silently turn into other bytes. */
export function bytesOfBase64(text: string, path: string, advice = ""): Buffer {
  const digits = text.replace(/\r?\n/g, "").replace(/={1,2}$/, "");
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) throw wrongArgument(path, `is not base64${advice}`);
  return Buffer.from(digits, "base64");
}
