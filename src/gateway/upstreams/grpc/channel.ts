// gRPC over Node's HTTP/2. @grpc/grpc-js drops a stream's last message without a word when that message is cut.
import http2 from "node:http2";
import { unzipSync } from "node:zlib";
import { systemCodeOf } from "../../../base/errors.ts";
import { VERSION } from "../../../base/installation.ts";
import { proxyFor } from "../../../base/network/proxy.ts";
import { tunnel } from "../../../base/network/tunnel.ts";
import type { RequestContext } from "../adapter.ts";
import { replyTooLarge, unreachable, unreadableReply } from "../failures.ts";
import { lowerCased } from "../http/client.ts";
import { Inbox } from "../inbox.ts";
import type { Source } from "../source.ts";
import { targetOf, trustedCertificates } from "../target.ts";
import { failureOf, trailersForHttp } from "./status.ts";

/** A flag for compression, and the length. */
const PREFIX_BYTES = 5;
/** Each message costs something, so that a flood of empty ones ends too. */
const MESSAGE_OVERHEAD_BYTES = 64;
const WINDOW_BYTES = 4 * 2 ** 20;
const MAX_TIMEOUT_MS = 99_999_999;

export interface GrpcCall extends RequestContext {
  path: string;
  request: Uint8Array;
  /** Called with each message of the reply as it arrives. */
  onMessage(message: Buffer): void;
}

/** One upstream's HTTP/2 connection. It carries bytes and knows no message types. */
export class Channel {
  #session: http2.ClientHttp2Session | undefined;
  #opening: Promise<http2.ClientHttp2Session> | undefined;

  constructor(private readonly source: Source) {}

  /** Resolves when the reply has ended with the status OK. */
  async call(call: GrpcCall): Promise<void> {
    const { limits, signal, request } = call;
    const { authority } = targetOf(this.source);
    const session = await this.#connected();
    signal.throwIfAborted();
    const stream = session.request({
      "user-agent": `loregate/${VERSION}`,
      ...lowerCased(call.trace, call.headers),
      ":method": "POST",
      ":path": call.path,
      "content-type": "application/grpc",
      te: "trailers",
      "grpc-accept-encoding": "gzip,deflate",
      "grpc-timeout": `${Math.min(Math.ceil(limits.reply_seconds * 1000), MAX_TIMEOUT_MS)}m`,
    });
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeUInt32BE(request.length, 1);
    stream.end(Buffer.concat([prefix, request]));

    return new Promise((resolve, reject) => {
      const reader = new MessageReader(limits.reply_bytes);
      let trailers: http2.IncomingHttpHeaders = {};
      let cause: unknown = "the reply was cut off";
      const stop = (error: unknown) => {
        reject(error);
        stream.close(http2.constants.NGHTTP2_CANCEL);
        stream.destroy();
      };
      const cancel = () => {
        stop(signal.reason);
        // A connection that a network dropped in silence shows only by calls that time out.
        if (signal.reason?.code === "upstream_timeout") session.close();
      };
      const finish = () => {
        signal.removeEventListener("abort", cancel);
        if (trailers["grpc-status"] === undefined) return stop(unreachable(authority, cause));
        const failure = failureOf(trailers, authority, reader.count);
        if (failure || reader.isInMessage) stop(failure ?? unreadableReply("it ends inside a message"));
        else resolve();
      };
      signal.addEventListener("abort", cancel);
      stream.on("response", (headers) => {
        const isGrpc = headers[":status"] === 200 && headers["content-type"]?.startsWith("application/grpc");
        trailers = isGrpc || "grpc-status" in headers ? headers : trailersForHttp(headers[":status"] ?? 0);
        if (!isGrpc) finish();
      });
      stream.on("data", (chunk: Buffer) => {
        try {
          for (const message of reader.read(chunk)) call.onMessage(message);
        } catch (error) {
          stop(error);
        }
      });
      stream.on("trailers", (headers) => (trailers = headers));
      stream.on("error", (error: Error) => (cause = explained(error)));
      stream.on("close", finish);
    });
  }

  /** Calls that are under way still finish. */
  close(): void {
    this.#opening?.then((session) => session.destroy()).catch(() => {});
    if (this.#session?.connecting) this.#session.destroy();
    else this.#session?.close();
  }

  async #connected(): Promise<http2.ClientHttp2Session> {
    if (this.#session && !this.#session.closed && !this.#session.destroyed) return this.#session;
    this.#opening ??= this.#open().finally(() => (this.#opening = undefined));
    return this.#opening;
  }

  async #open(): Promise<http2.ClientHttp2Session> {
    const { authority, tls } = targetOf(this.source);
    const url = new URL(`${tls ? "https" : "http"}://${authority}`);
    const ca = trustedCertificates(this.source);
    const proxy = proxyFor(url);
    const socket =
      proxy &&
      (await tunnel(proxy, url, { ca, ALPNProtocols: ["h2"] }).catch((error) => {
        throw unreachable(authority, error);
      }));
    const session = http2.connect(url, {
      ca,
      ...(socket && { createConnection: () => socket }),
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES },
      maxSessionMemory: 1024,
    });
    session.once("connect", () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
    // Its calls get the same error.
    this.#session = session.on("error", () => {});
    return session;
  }
}

function explained(error: Error): unknown {
  const isOtherProtocol = systemCodeOf(error) === "ERR_HTTP2_ERROR";
  return isOtherProtocol ? "it does not speak gRPC in this way; check the port, and --tls" : (error.cause ?? error);
}

/** Takes a reply's bytes apart into its messages. */
class MessageReader {
  count = 0;
  readonly #inbox = new Inbox();
  #bytes = 0;

  constructor(private readonly maxBytes: number) {}

  get isInMessage(): boolean {
    return this.#inbox.size > 0;
  }

  *read(chunk: Buffer): Generator<Buffer> {
    this.#inbox.add(chunk);
    for (let prefix = this.#inbox.peek(PREFIX_BYTES); prefix; prefix = this.#inbox.peek(PREFIX_BYTES)) {
      const length = prefix.readUInt32BE(1);
      const room = this.maxBytes - this.#bytes;
      if (length >= room) throw replyTooLarge(this.maxBytes);
      const content = this.#inbox.take(PREFIX_BYTES + length)?.subarray(PREFIX_BYTES);
      if (!content) return;
      const message = prefix[0] === 0 ? content : this.#decompressed(content, room);
      this.#bytes += message.length + MESSAGE_OVERHEAD_BYTES;
      this.count++;
      yield message;
    }
  }

  #decompressed(content: Buffer, maxOutputLength: number): Buffer {
    try {
      return unzipSync(content, { maxOutputLength });
    } catch (error) {
      if (systemCodeOf(error) === "ERR_BUFFER_TOO_LARGE") throw replyTooLarge(this.maxBytes);
      throw unreadableReply("a message is not valid gzip or deflate");
    }
  }
}
