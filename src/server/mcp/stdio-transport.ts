import type { Readable, Writable } from "node:stream";
import { type JSONRPCMessage, parseJSONRPCMessage, type RequestId, type Transport } from "@modelcontextprotocol/server";
import { asLoregateError } from "../../base/errors.ts";
import { toText } from "../../base/files.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { parseRequestJson, requestTooLarge } from "../request-json.ts";
import { answeredBy, cancelledBy, isRequest, notJsonRpc, refusal } from "./messages.ts";

const NEWLINE = 0x0a;
const EDGE_BYTES = 200;

/**
 * A message a line. Unlike the SDK's transport it keeps integers exact, answers a bad line and goes on,
 * and closes only once its input has ended and every request has its answer.
 */
export class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly closed: Promise<void>;
  #resolveClosed = () => {};
  readonly #unanswered = new Set<RequestId>();
  /** The requests that were sent to the client. */
  readonly #questions = new Set<RequestId>();
  #line: Buffer[] = [];
  #lineBytes = 0;
  #ended = false;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    private readonly settings: LiveSettings,
  ) {
    this.closed = new Promise((resolve) => {
      this.#resolveClosed = resolve;
    });
  }

  async start(): Promise<void> {
    const end = () => {
      this.#endLine();
      this.#ended = true;
      for (const id of this.#questions) this.#leaveUnanswered(id);
      this.#closeIfDone();
    };
    this.input.on("data", (chunk: Buffer) => this.#read(chunk));
    this.input.once("end", end).once("error", end);
    this.output.on("drain", () => this.input.resume());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (isRequest(message) && this.#ended) return this.#leaveUnanswered(message.id);
    if (isRequest(message)) this.#questions.add(message.id);
    this.#write(message);
    const id = answeredBy(message);
    if (id !== undefined && this.#unanswered.delete(id)) this.#closeIfDone();
  }

  async close(): Promise<void> {
    this.onclose?.();
    this.output.write("", () => this.#resolveClosed());
  }

  /** A call whose question can get no answer any more must not keep the process. */
  #leaveUnanswered(id: RequestId): void {
    this.onmessage?.({ jsonrpc: "2.0", id, error: { code: -32603, message: "The client has closed its end." } });
  }

  #closeIfDone(): void {
    if (this.#ended && this.#unanswered.size === 0) void this.close();
  }

  #write(message: unknown): void {
    // A client that does not read is not read from, so that answers cannot pile up.
    if (!this.output.write(`${JSON.stringify(message)}\n`)) this.input.pause();
  }

  #read(chunk: Buffer): void {
    const { request_bytes } = this.settings.current.limits;
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.#line.push(chunk.subarray(start, end));
      this.#lineBytes += end - start;
      if (this.#lineBytes > request_bytes) this.#line.splice(1, this.#line.length - 3);
      if (newline >= 0) this.#endLine();
      start = end + 1;
    }
  }

  #endLine(): void {
    const { limits } = this.settings.current;
    const isTooLarge = this.#lineBytes > limits.request_bytes;
    const text = toText(Buffer.concat(this.#line));
    const tail = toText(Buffer.concat(this.#line.slice(-2)).subarray(-EDGE_BYTES));
    this.#line = [];
    this.#lineBytes = 0;
    if (text.trim() === "") return;
    try {
      if (isTooLarge) throw requestTooLarge(limits);
      this.#receive(parseRequestJson(text, limits));
    } catch (error) {
      this.#write(refusal(asLoregateError(error), idAtEdge(text.slice(0, EDGE_BYTES), tail)));
    }
  }

  #receive(json: unknown): void {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(json);
    } catch {
      throw notJsonRpc();
    }
    // A subscription has no answer for as long as it lasts.
    if (isRequest(message) && message.method !== "subscriptions/listen") this.#unanswered.add(message.id);
    this.#questions.delete(answeredBy(message) ?? "");
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) this.#unanswered.delete(cancelled);
    this.onmessage?.(message);
  }
}

/** The id of a request that cannot be parsed, so that its client need not wait. Clients write it before or after `params`. */
function idAtEdge(head: string, tail: string): RequestId | null {
  const [, id] =
    /^\s*\{[^{[]*"id"\s*:\s*(\d{1,15}|"[\w-]*")\s*[,}]/.exec(head) ??
    /"id"\s*:\s*(\d{1,15}|"[\w-]*")[^}\]]*\}\s*$/.exec(tail) ??
    [];
  if (id === undefined) return null;
  return id.startsWith('"') ? id.slice(1, -1) : Number(id);
}
