import type { ServerResponse } from "node:http";
import type { JSONRPCMessage, RequestId, Transport, TransportSendOptions } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { RPC_CODES } from "../../gateway/upstreams/client-side.ts";
import { startEvents, writeEvent } from "./event-stream.ts";
import { answeredBy, cancelledBy, isRequest } from "./messages.ts";

/** One POST and the answers that it waits for. */
interface Exchange {
  readonly response: ServerResponse;
  readonly isBatch: boolean;
  unanswered: number;
}

/**
 * Streamable HTTP of the 2025 protocols. An answer is plain JSON unless progress or a question comes before it. The SDK's transport
 * has to choose one form for all answers, and its event streams cost more than the rest of a gateway call together.
 */
export class SessionTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #exchanges = new Map<RequestId, Exchange>();
  #notifications: ServerResponse | undefined;

  constructor(
    readonly sessionId?: string,
    /** Takes what has no stream here to go on. */
    private readonly elsewhere?: (message: JSONRPCMessage, related?: RequestId) => void,
  ) {}

  get isInUse(): boolean {
    return this.#exchanges.size > 0 || this.#notifications?.closed === false;
  }

  async start(): Promise<void> {}

  waitsFor(id: RequestId): boolean {
    return this.#exchanges.has(id);
  }

  /** `forwarded` are those of the messages whose answers will come from elsewhere. */
  post(
    body: JSONRPCMessage | JSONRPCMessage[],
    response: ServerResponse,
    forwarded: readonly JSONRPCMessage[] = [],
  ): void {
    const messages = Array.isArray(body) ? body : [body];
    const ids = messages.filter(isRequest).map(({ id }) => id);
    if (new Set(ids).size < ids.length || ids.some((id) => this.#exchanges.has(id))) {
      throw new LoregateError("invalid_arguments", "A request with this id is under way.", "Give each its own id.");
    }
    if (this.sessionId) response.setHeader("Mcp-Session-Id", this.sessionId);
    const exchange = { response, isBatch: Array.isArray(body), unanswered: ids.length };
    for (const id of ids) this.#exchanges.set(id, exchange);
    if (ids.length === 0) response.writeHead(202).end();
    for (const message of messages) if (!forwarded.includes(message)) this.receive(message);
  }

  receive(message: JSONRPCMessage): void {
    this.onmessage?.(message);
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) this.#settle(cancelled);
  }

  /** The stream for what belongs to no request. A client that reconnects replaces the one that it lost. */
  listen(response: ServerResponse): void {
    this.#notifications?.end();
    this.#notifications = response;
    startEvents(response);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (this.deliver(message, options?.relatedRequestId)) return;
    if (this.elsewhere) this.elsewhere(message, options?.relatedRequestId);
    else if (isRequest(message)) throw new Error("The client has no stream open.");
  }

  /** False if its stream is not here. */
  deliver(message: JSONRPCMessage, related?: RequestId): boolean {
    const answered = answeredBy(message);
    if (answered !== undefined) return this.#settle(answered, message);
    const response = related === undefined ? this.#notifications : this.#exchanges.get(related)?.response;
    if (!response || response.closed) return false;
    if (!response.headersSent) startEvents(response);
    writeEvent(response, message);
    return true;
  }

  async close(): Promise<void> {
    for (const id of this.#exchanges.keys()) this.#settle(id);
    this.#notifications?.end();
    this.#notifications = undefined;
    this.onclose?.();
  }

  #settle(id: RequestId, answer?: JSONRPCMessage): boolean {
    const exchange = this.#exchanges.get(id);
    if (!exchange) return false;
    this.#exchanges.delete(id);
    const { response } = exchange;
    if (answer && !exchange.isBatch && !response.headersSent) {
      // The one failure that the stateless protocol wants shown in the status too.
      if (!this.sessionId && "error" in answer && answer.error.code === RPC_CODES.missingCapability)
        response.statusCode = 400;
      response.setHeader("Content-Type", "application/json").end(JSON.stringify(answer));
      return true;
    }
    if (!response.headersSent) startEvents(response);
    if (answer) writeEvent(response, answer);
    if (--exchange.unanswered === 0) response.end();
    return true;
  }
}
