// What every MCP server of the gateway has in common.
import type { ServerCapabilities, Tool } from "@modelcontextprotocol/server";
import { asLoregateError, LoregateError } from "../../base/errors.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import type { CallRequest, Viewer } from "../guard/call.ts";
import { type ToolResult, textResult, UpstreamError } from "../upstreams/adapter.ts";
import { type ClientSide, InputRequired, NoAnswer, RPC_CODES, type RpcError } from "../upstreams/client-side.ts";

/** A client's request. */
export interface Incoming extends Pick<CallRequest, "trace" | "onProgress"> {
  viewer: Viewer;
  method: string;
  params: JsonObject;
  signal: AbortSignal;
  client: ClientSide;
}

/** Omni, a toolset or a registered server. */
export interface Service {
  /** The name that it gives in the handshake. */
  readonly title: string;
  capabilities(): ServerCapabilities;
  instructions(viewer: Viewer): string | undefined;
  tools(viewer: Viewer): Tool[];
  /** Any other request that its capabilities promise. */
  answer(incoming: Incoming): Promise<JsonObject>;
  /** The registered server that a request goes to, if any. */
  upstreamOf(method: string, params: JsonObject): string | undefined;
  /** Calls back whenever its lists may have changed, until the function that it returns is called. */
  onChange(listener: () => void): () => void;
}

export function callOf(incoming: Incoming, serverName: string, toolName: string, args: JsonObject): CallRequest {
  const { viewer, signal, trace, onProgress, client } = incoming;
  const { caller, readOnly } = viewer;
  return { caller, readOnly, serverName, toolName, arguments: args, signal, trace, onProgress, client };
}

/** An error that goes to the client as it is. */
export class RpcFailure extends Error {
  constructor(readonly error: RpcError) {
    super(error.message);
  }
}

export function wrongParams(message: string): RpcFailure {
  return new RpcFailure({ code: RPC_CODES.invalidParams, message });
}

/** A tool error rather than a protocol error, so that the model sees the cause and the next step. */
export function errorResult(thrown: unknown): ToolResult {
  if (isForClient(thrown)) throw thrown;
  return { ...textResult(JSON.stringify({ error: asLoregateError(thrown) })), isError: true };
}

/** What the client's program has to act on, and no model can. */
function isForClient(thrown: unknown): boolean {
  if (thrown instanceof InputRequired) return thrown.resumption !== undefined;
  const code = thrown instanceof NoAnswer ? thrown.error.code : thrown instanceof UpstreamError && thrown.status;
  return code === RPC_CODES.missingCapability || code === RPC_CODES.urlRequired;
}

/** A native server's own error stays as it was. */
export function rpcErrorOf(thrown: unknown, uri?: unknown): RpcError {
  if (thrown instanceof RpcFailure || thrown instanceof NoAnswer) return thrown.error;
  const error = asLoregateError(thrown);
  if (error instanceof UpstreamError && error.isRpcError)
    return { code: Number(error.status), message: error.message, data: error.data };
  const isCallersFault = error.code === "not_found" || error.code === "invalid_arguments";
  const code = isCallersFault ? RPC_CODES.invalidParams : RPC_CODES.internal;
  return { code, message: `${error.message} ${error.hint}`, data: { ...error.toJSON(), uri } };
}

export function noSuchResource(uri: string, hint = "Use the address that a result gave."): LoregateError {
  return new LoregateError("not_found", `There is no resource ${uri.slice(0, 200)}.`, hint);
}

/** A tool's result as it goes out in a generation of the protocol. */
export function finished(result: ToolResult, isStateless: boolean): ToolResult {
  const { content, structuredContent: value } = result;
  if (value === undefined || isJsonObject(value)) return result;
  // Not every client reads structured content that is no object, and before 2026 none may be sent any.
  const asText = content.some(({ type }) => type === "text") ? [] : textResult(JSON.stringify(value)).content;
  return { ...result, content: [...content, ...asText], structuredContent: isStateless ? value : { result: value } };
}
