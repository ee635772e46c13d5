import { UpstreamError } from "../adapter.ts";
import { replyTooLarge, unreadableReply } from "../failures.ts";
import type { Source } from "../source.ts";
import { targetOf } from "../target.ts";
import { ByteWriter } from "./bytes.ts";
import { readingReply, type Transport } from "./exchange.ts";
import { type Connection, SocketPool } from "./sockets.ts";
import {
  callFrames,
  FRAME,
  frame,
  frameHeader,
  HEADER_BYTES,
  initFrame,
  ReplyAssembler,
  readErrorFrame,
  writePairs,
} from "./tchannel-frames.ts";

/** TChannel's error codes, each with the nearest HTTP status. */
const ERRORS: Record<number, [status: string, httpStatus: number]> = {
  1: ["TIMEOUT", 504],
  2: ["CANCELLED", 499],
  3: ["BUSY", 429],
  4: ["DECLINED", 503],
  5: ["UNEXPECTED_ERROR", 500],
  6: ["BAD_REQUEST", 400],
  7: ["NETWORK_ERROR", 502],
  8: ["UNHEALTHY", 503],
};

/** The target's path is the name that the server is routed by. Headers go as the call's application headers. */
export function tchannelTransport(source: Source): Transport {
  const target = targetOf(source);
  const pool = new SocketPool(source, target);
  return {
    send: ({ service, method, request, decode, headers, trace, limits, signal }) =>
      pool.use(signal, async (connection) => {
        const nextFrame = frameReader(connection, limits.reply_bytes);
        if (connection.uses === 0) {
          await connection.send(initFrame());
          if ((await nextFrame()).type !== FRAME.initReply)
            throw unreadableReply("it does not answer TChannel's handshake");
        }
        const id = connection.uses + 2;
        const args = [
          Buffer.from(`${service}::${method}`),
          writePairs(new ByteWriter(), 2, { ...trace, ...headers }).finish(),
          request,
        ];
        await connection.send(callFrames(id, target.path || service, limits.reply_seconds * 1000, args));
        const assembler = new ReplyAssembler();
        for (;;) {
          const received = await nextFrame();
          if (received.id !== id) throw unreadableReply("it answers another call");
          const body = readingReply(() => assembler.add(received.type, received.payload))?.[2];
          if (body) return readingReply(() => decode(body));
        }
      }),
    close: () => pool.close(),
  };
}

/** Gives one frame after another. It answers pings, and throws for an error frame. */
function frameReader(connection: Connection, maxBytes: number) {
  let bytes = 0;
  return async () => {
    for (;;) {
      const header = await connection.read(HEADER_BYTES);
      const { type, id, payloadBytes } = readingReply(() => frameHeader(header));
      bytes += HEADER_BYTES + payloadBytes;
      if (bytes > maxBytes) throw replyTooLarge(maxBytes);
      const payload = await connection.read(payloadBytes);
      if (type === FRAME.error) throw failureOf(readingReply(() => readErrorFrame(payload)));
      if (type !== FRAME.ping) return { type, id, payload };
      await connection.send(frame(FRAME.pong, id));
    }
  };
}

function failureOf({ code, message }: { code: number; message: string }): UpstreamError {
  const [status, httpStatus] = ERRORS[code] ?? ["PROTOCOL_ERROR", 502];
  const hint =
    status === "BAD_REQUEST"
      ? "Check the definition, and the name that the service is routed by: the target is HOST:PORT/NAME."
      : "A write may or may not have been made.";
  return new UpstreamError("upstream_error", `${status}: ${message.slice(0, 2000)}`, hint, { status, httpStatus });
}
