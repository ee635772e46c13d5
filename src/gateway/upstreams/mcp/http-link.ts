import { setTimeout as sleep } from "node:timers/promises";
import {
  type JSONRPCMessage,
  type RequestId,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { createParser } from "eventsource-parser";
import { markLongNumbers, parseMarked } from "../../../base/json.ts";
import type { UpstreamError } from "../adapter.ts";
import { brokeOff, type Link, replyTooLarge, restMsAfter, STREAM_ENDED } from "./link.ts";

const WAIT_FOR_GOODBYE_MS = 500;
const RECONNECTION = {
  initialReconnectionDelay: 200,
  maxReconnectionDelay: 5000,
  reconnectionDelayGrowFactor: 2,
  maxRetries: 2,
};

/** The SDK's HTTP transports, which follow no redirect to another origin, with a limit on replies and exact integers. */
export class HttpLink implements Link {
  readonly transport: Transport;
  failure: UpstreamError | undefined;
  #hasMarkedNumbers = false;
  #closing: Promise<void> | undefined;

  constructor(
    url: URL,
    kind: "http" | "sse",
    headers: Readonly<Record<string, string>>,
    private readonly maxMessageBytes: number,
  ) {
    const options = { requestInit: { headers }, fetch: this.#fetch, redirectPolicy: "same-origin" } as const;
    if (kind === "sse") {
      this.transport = new SSEClientTransport(url, options);
      // Left alone, the event source would reconnect to a session that was never initialised.
      this.transport.onerror = (error) =>
        error instanceof SseError && this.#fail(brokeOff(`The server's event stream failed: ${error.message}`));
    } else {
      this.transport = new StreamableHTTPClientTransport(url, { ...options, reconnectionOptions: RECONNECTION });
      failWhenStreamEnds(this.transport);
    }
  }

  exact<Result>(result: Result): Result {
    return this.#hasMarkedNumbers ? (parseMarked(JSON.stringify(result)) as Result) : result;
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      const { transport } = this;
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
    if (!response.body) return response;
    const isEvents = response.headers.get("content-type")?.startsWith("text/event-stream");
    const body = isEvents ? this.#events(response.body) : await this.#whole(response.body);
    return new Response(body, response);
  };

  async #whole(body: ReadableStream<Uint8Array>): Promise<string> {
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
      bytes += chunk.length;
      if (bytes > this.maxMessageBytes) throw replyTooLarge(this.maxMessageBytes);
      chunks.push(chunk);
    }
    return this.#marked(Buffer.concat(chunks).toString());
  }

  #events(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const decoder = new TextDecoder();
    const frames: string[] = [];
    let bytes = 0;
    const parser = createParser({
      onRetry: (ms) => frames.push(`retry: ${ms}\n`),
      onComment: () => frames.push(":\n"),
      onEvent: ({ id, event, data }) => {
        const lines = `data: ${this.#marked(data).replaceAll("\n", "\ndata: ")}`;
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

  /** The SDK parses replies itself. */
  #marked(text: string): string {
    const marked = /^\s*[[{]/.test(text) ? markLongNumbers(text) : text;
    this.#hasMarkedNumbers ||= marked !== text;
    return marked;
  }
}

/** The SDK would let a request whose stream has ended wait for its time-out. */
function failWhenStreamEnds(transport: Transport): void {
  const unanswered = new Set<RequestId | undefined>();
  // The SDK calls a listener that it finds in place before its own.
  transport.onmessage = (message) => void ("method" in message || unanswered.delete(message.id));
  const send = transport.send.bind(transport);
  transport.send = async (message: JSONRPCMessage, options) => {
    if ("method" in message && message.method === "notifications/cancelled")
      unanswered.delete(message.params?.requestId as RequestId);
    if (
      !("method" in message && "id" in message) ||
      options?.onRequestStreamEnd ||
      message.method === "server/discover"
    )
      return send(message, options);
    const { id } = message;
    const onRequestStreamEnd = () => {
      if (unanswered.has(id))
        transport.onmessage?.({ jsonrpc: "2.0", id, error: { code: STREAM_ENDED, message: "no answer" } });
    };
    unanswered.add(id);
    options?.requestSignal?.addEventListener("abort", () => unanswered.delete(id));
    await send(message, { ...options, onRequestStreamEnd }).catch((error) => {
      unanswered.delete(id);
      throw error;
    });
  };
}
