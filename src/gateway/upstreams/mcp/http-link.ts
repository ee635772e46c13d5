import { setTimeout as sleep } from "node:timers/promises";
import {
  type JSONRPCMessage,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { createParser } from "eventsource-parser";
import { isJsonObject, type JsonObject, jsonIn, markLongNumbers, parseMarked } from "../../../base/json.ts";
import type { UpstreamError } from "../adapter.ts";
import { asFailure, refusalOf } from "./failures.ts";
import { brokeOff, type HeaderValues, type Link, replyTooLarge, restMsAfter, type SendOptions } from "./link.ts";

const WAIT_FOR_GOODBYE_MS = 500;
const RECONNECTION = {
  initialReconnectionDelay: 200,
  maxReconnectionDelay: 5000,
  reconnectionDelayGrowFactor: 2,
  maxRetries: 2,
};
/** How `Rpc` begins a request. */
const REQUEST_START = /^\{"jsonrpc":"2\.0","id":(\d+),"method"/;

/** The SDK's HTTP transports, which follow no redirect to another origin, with a limit on replies and exact integers. */
export class HttpLink implements Link {
  onMessage: Link["onMessage"] = () => {};
  onClose = () => {};
  failure: UpstreamError | undefined;
  readonly hasStreams: boolean;
  readonly #transport: Transport;
  /** The transport reads this for each request. */
  readonly #requestInit: { headers?: HeaderValues } = {};
  readonly #login: HeaderValues;
  #hasMarkedNumbers = false;
  #closing: Promise<void> | undefined;

  constructor(
    address: string,
    kind: "http" | "sse",
    headers: HeaderValues,
    private readonly maxMessageBytes: number,
  ) {
    // fetch refuses a URL with a password in it.
    const url = new URL(address);
    const login = Buffer.from(`${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`);
    this.#login = url.username ? { authorization: `Basic ${login.toString("base64")}` } : {};
    Object.assign(url, { username: "", password: "" });
    this.setCredentials(headers);
    this.hasStreams = kind === "http";
    const options = { requestInit: this.#requestInit, fetch: this.#fetch, redirectPolicy: "same-origin" } as const;
    this.#transport = this.hasStreams
      ? new StreamableHTTPClientTransport(url, { ...options, reconnectionOptions: RECONNECTION })
      : new SSEClientTransport(url, options);
    this.#transport.onmessage = (message) =>
      this.onMessage((this.#hasMarkedNumbers ? parseMarked(JSON.stringify(message)) : message) as JsonObject);
    this.#transport.onclose = () => this.onClose();
    // Left alone, the event source would reconnect to a session that was never initialised.
    this.#transport.onerror = (error) =>
      error instanceof SseError && this.#fail(brokeOff(`The server's event stream failed: ${error.message}`));
  }

  start(): Promise<void> {
    return this.#transport.start().catch((thrown) => {
      throw this.failure?.httpStatus ? this.failure : asFailure(thrown);
    });
  }

  setProtocolVersion(version: string): void {
    this.#transport.setProtocolVersion?.(version);
  }

  setCredentials(headers: HeaderValues): void {
    this.#requestInit.headers = { ...this.#login, ...headers };
  }

  async send(message: JsonObject, { signal, headers, onEnd }: SendOptions = {}): Promise<void> {
    const options = { requestSignal: signal, headers, onRequestStreamEnd: onEnd };
    await this.#transport.send(message as JSONRPCMessage, options).catch((thrown) => {
      throw this.failure ?? asFailure(thrown);
    });
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      const transport = this.#transport;
      if (transport instanceof StreamableHTTPClientTransport && !this.failure) {
        await Promise.race([
          transport.terminateSession().catch(() => {}),
          sleep(WAIT_FOR_GOODBYE_MS, undefined, { ref: false }),
        ]);
      }
      await transport.close();
    })();
    return this.#closing;
  }

  #fail(failure: UpstreamError): void {
    this.failure ??= failure;
    // After the SDK has reported the error in its own way, which names the HTTP status.
    queueMicrotask(() => void this.close());
  }

  readonly #fetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    const isPost = init?.method === "POST";
    // The SDK's own errors lose the headers. A server with streams may refuse the one that belongs to no request.
    if (response.status >= 400 && (isPost || !this.hasStreams)) {
      const text = response.body ? await this.#whole(response.body) : "";
      const refusal = refusalOf(response, text, this.#transport.sessionId !== undefined);
      if (!isPost) this.failure ??= refusal;
      throw refusal;
    }
    if (!response.body) return response;
    if (!response.headers.get("content-type")?.startsWith("text/event-stream"))
      return new Response(this.#marked(await this.#whole(response.body)), response);
    const [, id] = (isPost && REQUEST_START.exec(String(init.body))) || [];
    return new Response(this.#events(response.body, id === undefined ? undefined : Number(id)), response);
  };

  async #whole(body: ReadableStream<Uint8Array>): Promise<string> {
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
      bytes += chunk.length;
      if (bytes > this.maxMessageBytes) throw replyTooLarge(this.maxMessageBytes);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }

  #events(body: ReadableStream<Uint8Array>, requestId: number | undefined): ReadableStream<Uint8Array> {
    const decoder = new TextDecoder();
    const frames: string[] = [];
    let bytes = 0;
    const parser = createParser({
      onRetry: (ms) => frames.push(`retry: ${ms}\n`),
      onComment: () => frames.push(":\n"),
      onEvent: ({ id, event, data }) => {
        const left = requestId !== undefined && this.#takeRelated(data, requestId) ? "" : this.#marked(data);
        const lines = `data: ${left.replaceAll("\n", "\ndata: ")}`;
        frames.push(`${id === undefined ? "" : `id: ${id}\n`}${event ? `event: ${event}\n` : ""}${lines}\n\n`);
      },
    });
    const transform = async (chunk: Uint8Array, output: TransformStreamDefaultController<Uint8Array>) => {
      bytes += chunk.length;
      if (bytes > this.maxMessageBytes) return this.#fail(replyTooLarge(this.maxMessageBytes));
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (frames.length === 0) return;
      bytes = 0;
      const restMs = restMsAfter(frames.length);
      output.enqueue(Buffer.from(frames.splice(0).join("")));
      if (restMs > 0) await sleep(restMs);
    };
    return body.pipeThrough(new TransformStream({ transform }));
  }

  /** Hands on a server's request or notification past the SDK, which does not say on whose stream it came. */
  #takeRelated(data: string, requestId: number): boolean {
    const message = data.includes('"method"') && jsonIn(data);
    if (!isJsonObject(message) || typeof message.method !== "string") return false;
    this.onMessage(message, requestId);
    return true;
  }

  /** The SDK parses replies itself. */
  #marked(text: string): string {
    const marked = /^\s*[[{]/.test(text) ? markLongNumbers(text) : text;
    this.#hasMarkedNumbers ||= marked !== text;
    return marked;
  }
}
