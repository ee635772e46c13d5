import {
  type JSONRPCMessage,
  type Progress,
  ProtocolError,
  specTypeSchemas,
  type Transport,
} from "@modelcontextprotocol/client";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { objectOf, textOf } from "../../../idl/schema.ts";
import type { RequestContext, ToolResult } from "../adapter.ts";
import { brokeOff, type Link } from "./link.ts";

/** Far above the ids that the SDK gives its own requests on the same link. */
const FIRST_ID = 1_000_000_000;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  onProgress: RequestContext["onProgress"];
}

/**
 * Tool calls to a process of the 2025 protocols, beside the SDK's client, which keeps the rest of the connection.
 * It checks each message several times over, which costs more than the whole guard.
 */
export class DirectCalls {
  readonly #transport: Transport;
  readonly #waiting = new Map<unknown, Waiting>();
  #nextId = FIRST_ID;

  constructor(link: Link) {
    const { transport } = link;
    const { onmessage, onclose } = transport;
    this.#transport = transport;
    transport.onmessage = (message, extra) => this.#take(message) || onmessage?.(message, extra);
    transport.onclose = () => {
      for (const { reject } of this.#waiting.values()) reject(link.failure ?? brokeOff("The connection was closed."));
      onclose?.();
    };
  }

  async call(params: JsonObject, { signal, onProgress, trace }: RequestContext): Promise<ToolResult> {
    signal.throwIfAborted();
    const id = this.#nextId++;
    const _meta = onProgress ? { ...trace, progressToken: id } : trace;
    try {
      return asToolResult(
        await new Promise((resolve, reject) => {
          const send = (message: JSONRPCMessage) => this.#transport.send(message).catch(reject);
          this.#waiting.set(id, { resolve, reject, onProgress });
          signal.addEventListener("abort", () => {
            if (this.#waiting.has(id))
              send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
            reject(signal.reason);
          });
          send({ jsonrpc: "2.0", id, method: "tools/call", params: { _meta, ...params } });
        }),
      );
    } finally {
      this.#waiting.delete(id);
    }
  }

  /** Whether the message was about one of these calls. */
  #take(message: JSONRPCMessage): boolean {
    if ("method" in message) {
      const { progressToken, ...progress } = objectOf(message.params);
      const waiting = message.method === "notifications/progress" ? this.#waiting.get(progressToken) : undefined;
      if (typeof progress.progress === "number") waiting?.onProgress?.(progress as Progress);
      return waiting !== undefined;
    }
    const waiting = this.#waiting.get(Number(message.id));
    const { error, result } = message as JsonObject;
    if (isJsonObject(error)) waiting?.reject(new ProtocolError(Number(error.code), textOf(error.message)));
    else waiting?.resolve(result);
    return waiting !== undefined;
  }
}

function asToolResult(result: unknown): ToolResult {
  const isText = (block: unknown) => isJsonObject(block) && block.type === "text" && typeof block.text === "string";
  const { content, isError = false } = objectOf(result);
  if (Array.isArray(content) && content.every(isText) && typeof isError === "boolean") return result as ToolResult;
  const checked = specTypeSchemas.CallToolResult["~standard"].validate(result);
  if (checked.issues) throw new Error(`Its result is no tool's result: ${checked.issues[0]?.message}.`);
  return checked.value;
}
