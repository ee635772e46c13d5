import { Client, credentials, Metadata, type ServiceError, status } from "@grpc/grpc-js";
import { type RequestContext, UpstreamError } from "../adapter.ts";
import { replyTooLarge, unreachable } from "../failures.ts";
import type { Source } from "../source.ts";
import { targetOf, trustedCertificates } from "../target.ts";

/** By gRPC status code. */
const HTTP_STATUSES = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];

export interface GrpcCall extends RequestContext {
  path: string;
  request: Uint8Array;
  serverStream: boolean;
  /** Called with the count of messages after each one. */
  onMessage?(count: number): void;
}

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** One upstream's HTTP/2 connection. It carries bytes and knows no message types. */
export class Channel {
  #current: { client: Client; replyBytes: number } | undefined;

  constructor(private readonly source: Source) {}

  /** The reply's messages. */
  call(call: GrpcCall): Promise<Buffer[]> {
    const { path, request, limits, signal } = call;
    signal.throwIfAborted();
    const client = this.#client(limits.reply_bytes);
    const metadata = new Metadata();
    for (const [name, value] of Object.entries({ ...call.trace, ...call.headers })) {
      metadata.set(name, /-bin$/i.test(name) ? Buffer.from(value, "base64") : value);
    }
    const options = { deadline: Date.now() + limits.reply_seconds * 1000 };

    return new Promise((resolve, reject) => {
      const cancel = () => running.cancel();
      const finish = (error: ServiceError | null, messages: Buffer[]) => {
        signal.removeEventListener("abort", cancel);
        if (!error) return resolve(messages);
        // A channel that failed would refuse every call until its back-off ends, though the service may be back.
        if (error.code === status.UNAVAILABLE && this.#current?.client === client) this.close();
        reject(this.#failure(error, limits.reply_bytes, messages.length));
      };
      const unary = () =>
        client.makeUnaryRequest(path, asBuffer, asBuffer, request, metadata, options, (error, reply) =>
          finish(error, reply ? [reply] : []),
        );
      const streamed = () => {
        const messages: Buffer[] = [];
        let size = 0;
        const stream = client.makeServerStreamRequest(path, asBuffer, asBuffer, request, metadata, options);
        stream.on("data", (message: Buffer) => {
          // Each message costs something, so that a flood of empty ones ends too.
          size += message.length + 64;
          if (size <= limits.reply_bytes) return call.onMessage?.(messages.push(message));
          reject(replyTooLarge(limits.reply_bytes));
          stream.cancel();
        });
        return stream
          .on("error", (error: ServiceError) => finish(error, messages))
          .on("end", () => finish(null, messages));
      };
      const running = call.serverStream ? streamed() : unary();
      signal.addEventListener("abort", cancel);
    });
  }

  /** Calls that are under way still finish. */
  close(): void {
    this.#current?.client.close();
    this.#current = undefined;
  }

  #client(replyBytes: number): Client {
    if (this.#current?.replyBytes === replyBytes) return this.#current.client;
    this.close();
    const { authority, tls } = targetOf(this.source);
    const security = tls ? credentials.createSsl(trustedCertificates(this.source)) : credentials.createInsecure();
    const client = new Client(`dns:${authority}`, security, {
      "grpc.max_receive_message_length": replyBytes,
      "grpc.enable_retries": 0,
      "grpc.enable_channelz": 0,
      "grpc.enable_http_proxy": 0,
      "grpc.service_config_disable_resolution": 1,
      "grpc.use_local_subchannel_pool": 1,
      "grpc-node.max_session_memory": Math.ceil(replyBytes / 2 ** 20) + 64,
    });
    this.#current = { client, replyBytes };
    return client;
  }

  #failure({ code, details }: ServiceError, replyBytes: number, received: number): Error {
    if (code === status.RESOURCE_EXHAUSTED && /^Received message (larger|that decompresses)/.test(details)) {
      return replyTooLarge(replyBytes);
    }
    const name = status[code] ?? String(code);
    const message = `${name}${received > 0 ? `, after ${received} messages` : ""}: ${details.slice(0, 2000)}`;
    const where = { status: name, httpStatus: HTTP_STATUSES[code] ?? 500 };
    if (code === status.UNAVAILABLE) {
      const { message: text, hint } = unreachable(targetOf(this.source).authority, message);
      return new UpstreamError("upstream_unavailable", text, hint, where);
    }
    const hint =
      where.httpStatus < 500 ? "Check the arguments against the message." : "A write may or may not have been made.";
    return new UpstreamError(
      code === status.DEADLINE_EXCEEDED ? "upstream_timeout" : "upstream_error",
      message,
      hint,
      where,
    );
  }
}
