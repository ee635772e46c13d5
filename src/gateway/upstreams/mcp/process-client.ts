import type { JSONRPCMessage, Progress } from "@modelcontextprotocol/client";
import { VERSION } from "../../../base/installation.ts";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { objectOf, textOf } from "../../../base/json-values.ts";
import type { RequestContext, ToolResult } from "../adapter.ts";
import type { Client, Greeting } from "./client.ts";
import { brokeOff, type Link, notMcp, serversOwnError } from "./link.ts";

const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "loregate", version: VERSION } };
const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };

interface Waiting {
  resolve(result: JsonObject): void;
  reject(error: unknown): void;
  onProgress: RequestContext["onProgress"];
}

/**
 * The client of a process that speaks a protocol of 2024 or 2025, as most do. The SDK's takes longer to load than
 * the rest of `mcp call`, and checks each message at a greater cost than the whole guard's.
 */
export class ProcessClient implements Client {
  onNotification: Client["onNotification"] = () => {};
  isClosed = false;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;

  constructor(private readonly link: Link) {
    link.transport.onmessage = (message) => this.#receive(message);
    link.transport.onclose = () => {
      this.isClosed = true;
      for (const { reject } of this.#waiting.values()) reject(this.#closed());
    };
  }

  async connect(context: RequestContext): Promise<Greeting> {
    const { capabilities, serverInfo, instructions } = await this.request("initialize", HELLO, context);
    this.#send({ method: "notifications/initialized" });
    return { capabilities: objectOf(capabilities), serverInfo: objectOf(serverInfo), instructions };
  }

  request(method: string, params: JsonObject, { signal, onProgress, trace }: RequestContext): Promise<JsonObject> {
    const id = ++this.#lastId;
    const cancel = () => {
      this.#send({ method: "notifications/cancelled", params: { requestId: id } });
      this.#waiting.get(id)?.reject(signal.reason);
    };
    return new Promise<JsonObject>((resolve, reject) => {
      signal.throwIfAborted();
      if (this.isClosed || this.link.failure) throw this.#closed();
      this.#waiting.set(id, { resolve, reject, onProgress });
      signal.addEventListener("abort", cancel);
      this.#send({ id, method, params: { _meta: onProgress ? { progressToken: id, ...trace } : trace, ...params } });
    }).finally(() => {
      this.#waiting.delete(id);
      signal.removeEventListener("abort", cancel);
    });
  }

  async callTool(name: string, args: JsonObject, context: RequestContext): Promise<ToolResult> {
    const result = await this.request("tools/call", { name, arguments: args }, context);
    const { content, isError = false } = result;
    if (Array.isArray(content) && content.every(isText) && typeof isError === "boolean") return result as ToolResult;
    const { specTypeSchemas } = await import("@modelcontextprotocol/client");
    const checked = specTypeSchemas.CallToolResult["~standard"].validate(result);
    if (checked.issues) throw notMcp(`It is no tool's result: ${checked.issues[0]?.message}.`);
    return checked.value;
  }

  #closed() {
    return this.link.failure ?? brokeOff("The connection to the server was closed.");
  }

  #send(message: JsonObject): void {
    // A link that has failed closes, which ends all that waits.
    this.link.transport.send({ jsonrpc: "2.0", ...message } as JSONRPCMessage).catch(() => {});
  }

  #receive({ id, method, params, result, error }: JsonObject): void {
    if (typeof method !== "string") {
      const waiting = this.#waiting.get(Number(id));
      if (isJsonObject(error)) waiting?.reject(serversOwnError(Number(error.code), textOf(error.message)));
      else if (isJsonObject(result)) waiting?.resolve(result);
      else waiting?.reject(notMcp("It has neither a result nor an error."));
    } else if (id !== undefined) this.#send(method === "ping" ? { id, result: {} } : { id, error: METHOD_NOT_FOUND });
    else if (method !== "notifications/progress") this.onNotification(method);
    else {
      const { progressToken, ...news } = objectOf(params);
      if (typeof news.progress === "number") this.#waiting.get(Number(progressToken))?.onProgress?.(news as Progress);
    }
  }
}

const isText = (block: unknown) => isJsonObject(block) && block.type === "text" && typeof block.text === "string";
