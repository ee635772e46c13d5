import type { JsonObject } from "../../../base/json.ts";
import type { RequestContext, ToolResult } from "../adapter.ts";

/** What a server says of itself in the handshake. */
export interface Greeting {
  capabilities: JsonObject;
  serverInfo: JsonObject;
  instructions?: unknown;
}

/** The protocol's side of a session. Its failures are `LoregateError`s. */
export interface Client {
  onNotification: (method: string) => void;
  readonly isClosed: boolean;
  connect(context: RequestContext): Promise<Greeting>;
  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject>;
  /** `listed` is the tool as the server listed it. */
  callTool(name: string, args: JsonObject, context: RequestContext, listed?: JsonObject): Promise<ToolResult>;
  /** For a protocol that announces changes only to those who ask. */
  listenForChanges?(): void;
}
