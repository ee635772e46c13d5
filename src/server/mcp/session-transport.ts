import type { ServerResponse } from "node:http";
import type { JSONRPCMessage, RequestId, Transport, TransportSendOptions } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { startEvents, writeEvent } from "./event-stream.ts";
import { answeredBy, cancelledBy, isRequest } from "./messages.ts";

/** One POST and the answers that it waits for. */
interface Exchange {
  readonly response: ServerResponse;
  readonly isBatch: boolean;
  unanswered: number;
}

/**
 * Streamable HTTP of the 2025 protocols. An answer is plain JSON unless progress comes before it. The SDK's transport
 * has to choose one form for all answers, and its event streams cost more than the rest of a gateway call together.
 */
export class SessionTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #exchanges = new Map<RequestId, Exchange>();
  #notifications: ServerResponse | undefined;

  constructor(readonly sessionId?: string) {}

  get isInUse(): boolean {
    return this.#exchanges.size > 0 || this.#notifications?.closed === false;
  }

  async start(): Promise<void> {}

  post(body: JSONRPCMessage | JSONRPCMessage[], response: ServerResponse): void {
    const messages = Array.isArray(body) ? body : [body];
    const ids = messages.filter(isRequest).map(({ id }) => id);
    if (new Set(ids).size < ids.length || ids.some((id) => this.#exchanges.has(id))) {
      throw new LoregateError("invalid_arguments", "A request with this id is under way.", "Give each its own id.");
    }
    if (this.sessionId) response.setHeader("Mcp-Session-Id", this.sessionId);
    const exchange = { response, isBatch: Array.isArray(body), unanswered: ids.length };
    for (const id of ids) this.#exchanges.set(id, exchange);
    if (ids.length === 0) response.writeHead(202).end();
    for (const message of messages) {
      this.onmessage?.(message);
      const cancelled = cancelledBy(message);
      if (cancelled !== undefined) this.#settle(cancelled);
    }
  }

  /** The stream for what belongs to no request. A client that reconnects replaces the one that it lost. */
  listen(response: ServerResponse): void {
    this.#notifications?.end();
    this.#notifications = response;
    startEvents(response);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const answered = answeredBy(message);
    if (answered !== undefined) return this.#settle(answered, message);
    const related = options?.relatedRequestId;
    const response = related === undefined ? this.#notifications : this.#exchanges.get(related)?.response;
    if (!response) return;
    if (!response.headersSent) startEvents(response);
    writeEvent(response, message);
  }

  async close(): Promise<void> {
    for (const id of this.#exchanges.keys()) this.#settle(id);
    this.#notifications?.end();
    this.#notifications = undefined;
    this.onclose?.();
  }

  #settle(id: RequestId, answer?: JSONRPCMessage): void {
    const exchange = this.#exchanges.get(id);
    if (!exchange) return;
    this.#exchanges.delete(id);
    const { response } = exchange;
    if (answer && !exchange.isBatch && !response.headersSent) {
      response.setHeader("Content-Type", "application/json").end(JSON.stringify(answer));
      return;
    }
    if (!response.headersSent) startEvents(response);
    if (answer) writeEvent(response, answer);
    if (--exchange.unanswered === 0) response.end();
  }
}
