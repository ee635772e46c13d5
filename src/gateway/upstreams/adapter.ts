import type { CallToolResult, Progress } from "@modelcontextprotocol/server";
import type { ErrorCode } from "../../base/error-codes.ts";
import { LoregateError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Limits } from "../../base/settings/limits.ts";
import type { Api, Operation } from "../../idl/operation.ts";
import type { ClientSide } from "./client-side.ts";
import type { OpenConnections } from "./open-connections.ts";
import type { Source } from "./source.ts";

/** A JSON reply is one text block that holds the JSON. */
export type ToolResult = CallToolResult;

/** What a native server has beside tools. */
export type Feature = "resources" | "prompts" | "completions";

/** What a source describes now. The registry knows a tool by its `operation`, and keeps the name it first had. */
export interface Reading<Binding = unknown> extends Api<Binding> {
  /** The address that the description itself names. It is used, and reviewed, when the source has none. */
  address?: string;
  features?: Feature[];
}

/** The time that a call has left. */
export interface Deadline {
  /** The upstream has given a sign of life, so its time begins anew. */
  extend(): void;
  /** The wait is not the upstream's, until the function that this returns is called. */
  pause(): () => void;
  stop(error: LoregateError): void;
}

export interface RequestContext {
  /** Credentials, with every `${VAR}` filled in. */
  headers: Readonly<Record<string, string>>;
  limits: Limits;
  /** Aborts when the caller cancels, and after `limits.reply_seconds`. */
  signal: AbortSignal;
  /** W3C trace context (`traceparent`, `tracestate`, `baggage`), to pass on. */
  trace?: Readonly<Record<string, string>>;
  onProgress?: (progress: Progress) => void;
  deadline?: Deadline;
  /** As `holderOf` names the caller. */
  callerId?: string;
  client?: ClientSide;
  /** Takes what a process writes to standard error. */
  log?: (text: string) => void;
}

export interface UpstreamCall<Binding = unknown> extends RequestContext {
  tool: Operation<Binding>;
  /** Valid by the tool's schema, and without `_fields`. A long integer is an `ExactNumber`. */
  arguments: JsonObject;
}

/** One server's connections. The gateway makes it on first use, and closes it when it is idle or its source changes. */
export interface Upstream<Binding = unknown> {
  /** Throws an `UpstreamError` on failure. A request that may have arrived is never sent again. */
  call(call: UpstreamCall<Binding>): Promise<ToolResult>;
  /** A native server's requests other than tool calls, such as `resources/read`. */
  request?(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject>;
  close(): void | Promise<void>;
}

/** The tools that one connection to a native server has, held against those that were approved. */
export interface Listing {
  /** `inOtherGeneration`: not in the protocol's generation that the registry reads the server in. */
  take(reading: Reading, inOtherGeneration: boolean): void;
  /** Whether the connection has the tool as it was approved. */
  holds(tool: Operation): boolean;
  /** Why it does not. */
  refusal(tool: Operation): Promise<LoregateError>;
  /** Something has been approved since that this connection lacks. */
  readonly isOutdated: boolean;
}

export type Opener = Pick<RequestContext, "callerId" | "headers">;

/** What an upstream that describes itself needs of the gateway. */
export interface UpstreamEvents {
  readonly connections: OpenConnections;
  /** For the connection that this call opens. */
  newListing(opener: Opener): Listing;
  /** Its resources or prompts are others now. */
  onListsChanged(): void;
}

/** One protocol. Sources arrive with `${VAR}` filled in, and in `connect` with the address that is in force. */
export interface Adapter<Binding = unknown> {
  read(source: Source, context: RequestContext): Promise<Reading<Binding>>;
  /** Opens nothing yet: the first call does. */
  connect(source: Source, events: UpstreamEvents): Upstream<Binding>;
}

interface FailureDetails extends ErrorOptions {
  /** The upstream's own status: 404, or "NOT_FOUND". */
  status?: number | string;
  /** The nearest HTTP status, for a protocol that has others. */
  httpStatus?: number;
  retryAfterSeconds?: number;
  /** The `WWW-Authenticate` header of a refusal. */
  challenge?: string;
  /** What a native server's error holds beside its message. */
  data?: unknown;
  /** `status`, the message and `data` are those of a native server's JSON-RPC error. */
  isRpcError?: boolean;
}

/** `upstream_error` when the upstream answered with a failure, `upstream_unavailable` when it did not answer. */
export class UpstreamError extends LoregateError {
  readonly status: number | string | undefined;
  readonly httpStatus: number | undefined;
  readonly retryAfterSeconds: number | undefined;
  readonly challenge: string | undefined;
  readonly data: unknown;
  readonly isRpcError: boolean;

  constructor(code: ErrorCode, message: string, hint: string, details: FailureDetails = {}) {
    super(code, message, hint, details);
    this.status = details.status;
    this.httpStatus = details.httpStatus ?? (typeof details.status === "number" ? details.status : undefined);
    this.retryAfterSeconds = details.retryAfterSeconds;
    this.challenge = details.challenge;
    this.data = details.data;
    this.isRpcError = details.isRpcError ?? false;
  }

  override toJSON() {
    return { ...super.toJSON(), status: this.status, retry_after_seconds: this.retryAfterSeconds, data: this.data };
  }
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}
