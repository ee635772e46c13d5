import type { JSONRPCMessage, RequestId, Transport } from "@modelcontextprotocol/server";
import { isJsonObject } from "../../base/json.ts";
import type { CallTool, ToolCall } from "../../gateway/serve/requests.ts";
import { cancelledBy } from "./messages.ts";

const isId = (value: unknown) => typeof value === "string" || Number.isSafeInteger(value);

/** A tool call with nothing in it for the SDK to refuse or to act on. */
export function isPlainCall(message: unknown): message is JSONRPCMessage & { id: RequestId; params: ToolCall } {
  if (!isJsonObject(message) || message.method !== "tools/call" || !isJsonObject(message.params)) return false;
  const { name, arguments: args = {}, _meta = {}, ...rest } = message.params;
  return (
    message.jsonrpc === "2.0" &&
    isId(message.id) &&
    typeof name === "string" &&
    isJsonObject(args) &&
    isJsonObject(_meta) &&
    isId(_meta.progressToken ?? 0) &&
    Object.keys(rest).length === 0
  );
}

/**
 * Takes plain tool calls off a connected transport, and leaves all other messages to the SDK's server. That one checks
 * each message and each result several times over, which costs more than the whole guard.
 */
export function answerCallsDirectly(transport: Transport, callTool: CallTool): void {
  const { onmessage, onclose } = transport;
  const running = new Map<RequestId, AbortController>();

  async function answer(id: RequestId, call: ToolCall): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    const result = await callTool(call, {
      _meta: call._meta,
      signal: controller.signal,
      notify: (news) => transport.send({ jsonrpc: "2.0", ...news }, { relatedRequestId: id }),
    });
    running.delete(id);
    if (!controller.signal.aborted) await transport.send({ jsonrpc: "2.0", id, result });
  }

  transport.onmessage = (message, extra) => {
    // A client that is gone needs no answer.
    if (isPlainCall(message)) return void answer(message.id, message.params).catch(() => {});
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) running.get(cancelled)?.abort();
    onmessage?.(message, extra);
  };
  transport.onclose = () => {
    for (const controller of running.values()) controller.abort();
    onclose?.();
  };
}
