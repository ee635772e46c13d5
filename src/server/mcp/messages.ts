import type { JSONRPCMessage, JSONRPCRequest, RequestId } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

/** These look at a message whose shape has been checked, which the SDK's own guards would check again. */
export const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest => "method" in message && "id" in message;

export function answeredBy(message: JSONRPCMessage): RequestId | undefined {
  return "method" in message ? undefined : message.id;
}

/** A cancelled request gets no answer, so whoever waits for one has to watch for this. */
export function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  if (!("method" in message) || message.method !== "notifications/cancelled") return undefined;
  return message.params?.requestId as RequestId | undefined;
}

export function notJsonRpc(): LoregateError {
  const hint = 'Send an object such as {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}.';
  return new LoregateError("invalid_arguments", "The request is not a JSON-RPC message.", hint);
}

/** The answer to input that never became a request. */
export function refusal(error: LoregateError, id: RequestId | null = null) {
  const code = error.code === "invalid_json" ? PARSE_ERROR : INVALID_REQUEST;
  return { jsonrpc: "2.0", id, error: { code, message: `${error.message} ${error.hint}`, data: error.toJSON() } };
}
