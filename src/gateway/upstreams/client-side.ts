// The client behind a call, as far as an MCP server can turn to it. The same for both generations of the protocol.
import type { EventEmitter } from "node:events";
import { LoregateError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";

export const STATELESS_VERSION = "2026-07-28";
/** Begins the keys of `_meta` that are the protocol's own. */
export const RESERVED = "io.modelcontextprotocol/";
export const TASKS_EXTENSION = `${RESERVED}tasks`;
export const RELATED_TASK = `${RESERVED}related-task`;
export const TASK_STATUS = "notifications/tasks/status";
export const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export const RPC_CODES = {
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  resourceNotFound: -32002,
  missingCapability: -32021,
  urlRequired: -32042,
} as const;

/** A request or a notification, without its id. */
export interface Message {
  method: string;
  params?: JsonObject;
}

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** Requests for elicitation, sampling or roots, and their results, under keys of the asker's choice. */
export type Questions = Record<string, Message>;
export type Answers = JsonObject;

/** A stateless server has ended the call, and goes on when it is made again with the answers and this. */
export interface Resumption {
  requestState?: string;
}

/** A client's lasting connection. `roots` is emitted when its roots have changed. */
export type ClientSession = EventEmitter<{ end: []; roots: [] }> & { readonly id: string };

export interface ClientSide {
  isStateless: boolean;
  capabilities: JsonObject;
  session?: ClientSession;
  logLevel?: string;
  /** Set where the client would take a task for an answer. */
  task?: JsonObject;
  /** What it brings to a call that it makes again. */
  retry?: Resumption & { inputResponses?: Answers };
  /** Of a subscription: what ends it, and whom to tell when the server drops it. */
  watch?: { until: AbortSignal; onLost(): void };
  /** Rejects with `NoAnswer` or `InputRequired`. This and `tell` may be used after the call has ended. */
  ask(questions: Questions, signal: AbortSignal, resumption?: Resumption): Promise<Answers>;
  tell(news: Message): void;
}

/** The same client, for a call that has to stay one call however many questions it brings. */
export function withoutResumption(client: ClientSide): ClientSide {
  return { ...client, retry: undefined, ask: (questions, signal) => client.ask(questions, signal) };
}

/** The client refused a question, or is gone. A server that waits for the answer gets `error`, and may go on. */
export class NoAnswer extends LoregateError {
  constructor(readonly error: RpcError) {
    const hint = "Use a client that can answer it. A write may have been begun.";
    super("input_required", `The server's question got no answer: ${error.message}`, hint);
  }
}

/** Ends a call with its questions. */
export class InputRequired extends LoregateError {
  constructor(
    readonly questions: Questions,
    readonly resumption?: Resumption,
    { message = "The server needs an answer to go on.", hint = "Call again with the answer." } = {},
  ) {
    super("input_required", message, hint);
  }

  override toJSON() {
    return { ...super.toJSON(), asked: Object.values(this.questions) };
  }
}
