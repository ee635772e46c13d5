// JSON-RPC with a native server. The SDK's client takes longer to load than the rest of `mcp call`, checks each message
// at a greater cost than the whole guard's, and does not say which call a server's question belongs to.
import type { Progress } from "@modelcontextprotocol/server";
import { messageOf } from "../../../base/errors.ts";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";
import type { RequestContext } from "../adapter.ts";
import { type Message, NoAnswer, RESERVED, RPC_CODES } from "../client-side.ts";
import { brokeOff, type HeaderValues, type Link, notMcp, SessionRefused, serversOwnError } from "./link.ts";

/** A server that asks without end gets no more of a client's attention, nor of the memory. */
const MOST_OPEN_QUESTIONS = 256;

export interface Request {
  method: string;
  params: JsonObject;
  meta?: JsonObject;
  headers?: HeaderValues;
  /** Of `subscriptions/listen`: what the server has agreed to send. */
  onAcknowledged?(agreed: JsonObject): void;
}

/** Takes what a server sends of its own accord. `during` is the call that it belongs to, where the link shows that. */
export interface Listener {
  onRequest(request: Message, withdrawn: AbortSignal, during?: RequestContext): Promise<unknown>;
  onNotification(news: Message, during?: RequestContext): void;
  onClose?(): void;
}

interface Waiting {
  resolve(result: JsonObject): void;
  reject(error: unknown): void;
  request: Request;
  context: RequestContext;
}

export class Rpc {
  isClosed = false;
  /** Then a request with a stream of its own is cancelled by ending that. */
  isStateless = false;
  readonly #waiting = new Map<number, Waiting>();
  readonly #asked = new Map<unknown, AbortController>();
  #lastId = 0;

  constructor(
    private readonly link: Link,
    private readonly listener: Listener,
  ) {
    link.onMessage = (message, during) => this.#receive(message, during);
    link.onClose = () => {
      this.isClosed = true;
      for (const { reject } of this.#waiting.values()) reject(this.#closed());
      for (const question of this.#asked.values()) question.abort();
      listener.onClose?.();
    };
  }

  request(request: Request, context: RequestContext): Promise<JsonObject> {
    const { method, params, meta, headers } = request;
    const { signal, trace, deadline } = context;
    const id = ++this.#lastId;
    const cancel = () => {
      if (!(this.isStateless && this.link.hasStreams)) void this.notify("notifications/cancelled", { requestId: id });
      this.#waiting.get(id)?.reject(signal.reason);
    };
    return new Promise<JsonObject>((resolve, reject) => {
      signal.throwIfAborted();
      if (this.isClosed || this.link.failure) throw this.#closed();
      this.#waiting.set(id, { resolve, reject, request, context });
      signal.addEventListener("abort", cancel);
      // Progress is asked for whether or not the caller wants it, since it extends the deadline.
      const _meta = deadline ? { progressToken: id, ...trace, ...meta } : meta;
      const onEnd = () => reject(brokeOff("The server closed the connection before it answered."));
      const message = { jsonrpc: "2.0", id, method, params: { _meta, ...params } };
      this.link.send(message, { signal, headers, onEnd }).catch((error) => {
        this.isClosed ||= error instanceof SessionRefused;
        reject(error);
      });
    }).finally(() => {
      this.#waiting.delete(id);
      signal.removeEventListener("abort", cancel);
    });
  }

  notify(method: string, params?: JsonObject): Promise<void> {
    return this.#send({ method, params });
  }

  #closed() {
    return this.link.failure ?? brokeOff("The connection to the server was closed.");
  }

  /** A link that has failed closes, which ends all that waits. */
  #send(message: JsonObject): Promise<void> {
    return this.link.send({ jsonrpc: "2.0", ...message }).catch(() => {});
  }

  #receive({ id, method, params, result, error }: JsonObject, during = 0): void {
    if (typeof method === "string") {
      const message = { method, ...(isJsonObject(params) && { params }) };
      const context = this.#waiting.get(during)?.context;
      try {
        if (id === undefined) this.#hear(message, context);
        else void this.#answer(id, message, context);
      } catch {
        // News that cannot be masked or delivered is lost, and must not take the link's reader with it.
      }
      return;
    }
    const waiting = this.#waiting.get(Number(id));
    if (isJsonObject(error)) waiting?.reject(serversOwnError(error));
    else if (isJsonObject(result)) waiting?.resolve(result);
    else waiting?.reject(notMcp("It has neither a result nor an error."));
  }

  #hear(news: Message, during: RequestContext | undefined): void {
    const { method, params = {} } = news;
    if (method === "notifications/progress") {
      const { progressToken, ...progress } = params;
      const context = typeof progress.progress === "number" && this.#waiting.get(Number(progressToken))?.context;
      if (!context) return;
      context.deadline?.extend();
      context.onProgress?.(progress as Progress);
    } else if (method === "notifications/subscriptions/acknowledged") {
      const id = objectOf(params._meta)[`${RESERVED}subscriptionId`];
      this.#waiting.get(Number(id))?.request.onAcknowledged?.(objectOf(params.notifications));
    } else if (method === "notifications/cancelled") this.#asked.get(params.requestId)?.abort();
    else this.listener.onNotification(news, during);
  }

  async #answer(id: unknown, request: Message, during: RequestContext | undefined): Promise<void> {
    if (request.method === "ping") return this.#send({ id, result: {} });
    const withdrawal = new AbortController();
    this.#asked.set(id, withdrawal);
    let answer: JsonObject;
    try {
      if (this.#asked.size > MOST_OPEN_QUESTIONS) throw new Error("Too many requests wait for an answer.");
      answer = { result: await this.listener.onRequest(request, withdrawal.signal, during) };
    } catch (thrown) {
      const error =
        thrown instanceof NoAnswer ? thrown.error : { code: RPC_CODES.internal, message: messageOf(thrown) };
      answer = { error };
    }
    this.#asked.delete(id);
    if (!withdrawal.signal.aborted) await this.#send({ id, ...answer });
  }
}
