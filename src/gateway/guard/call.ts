import type { Progress } from "@modelcontextprotocol/server";
import type { Caller } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { ServedServer, ServedTool } from "../registry/served.ts";
import type { ToolResult } from "../upstreams/adapter.ts";
import type { ClientSide } from "../upstreams/client-side.ts";

/** Who looks at the gateway, and through which door. */
export interface Viewer {
  caller: Caller;
  /** `?access=read` or `--read-only`. */
  readOnly?: boolean;
}

/** A call as an entry point received it. */
export interface CallRequest extends Viewer {
  serverName: string;
  toolName: string;
  arguments: JsonObject;
  /** `_fields`, as the caller sent it. */
  fields?: unknown;
  /**
   * Set for a native server's other requests, such as `resources/read`. They pass as a reading tool whose name is
   * the method, with the parameters as `arguments` and the answer as the result's `structuredContent`.
   */
  method?: string;
  /** The client was given this very tool with its `_meta`, so it can ask its user where the server wants that. */
  clientSeesTool?: boolean;
  signal?: AbortSignal;
  trace?: Readonly<Record<string, string>>;
  onProgress?: (progress: Progress) => void;
  /** Whom a native server's questions and log messages go to. */
  client?: ClientSide;
}

/** A call that is allowed. */
export interface Call extends CallRequest {
  /** Puts the call on record now, and not only when it ends. */
  recordStart(): Promise<void>;
  server: ServedServer;
  tool: ServedTool;
  /** As they were when the call began. */
  settings: Settings;
  /** Credentials for the upstream. */
  headers: Readonly<Record<string, string>>;
}

/** A refusal or a failure is thrown, as a `LoregateError`. A native server's own `isError` result is returned. */
export type Handler<Input = Call> = (call: Input) => Promise<ToolResult>;
export type Middleware = (next: Handler) => Handler;

/** What the steps may know of the gateway. */
export interface GuardContext {
  home: Home;
  settings(): Settings;
  served(server: string): ServedServer | undefined;
  /** The enabled servers that this viewer may know of. */
  serverNames(viewer: Viewer): string[];
}
