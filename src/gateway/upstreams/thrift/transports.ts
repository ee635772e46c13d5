import { replyTooLarge, unreadableReply } from "../failures.ts";
import { HttpClient, httpFailure, lowerCased } from "../http/client.ts";
import type { Source } from "../source.ts";
import { targetOf } from "../target.ts";
import { ByteWriter, CutShort } from "./bytes.ts";
import { type Exchange, readingReply, type Transport } from "./exchange.ts";
import { type Connection, SocketPool } from "./sockets.ts";

/** Below this size, trying to decode a reply after every chunk costs nothing to speak of. */
const SMALL_REPLY = 32 * 1024;

export function socketTransport(source: Source, isFramed: boolean): Transport {
  const pool = new SocketPool(source, targetOf(source));
  return {
    send: (exchange) =>
      pool.use(exchange.signal, async (connection) => {
        await connection.send(isFramed ? new ByteWriter().counted(4, exchange.request).finish() : exchange.request);
        if (exchange.oneway) return undefined;
        return isFramed ? framedReply(connection, exchange) : unframedReply(connection, exchange);
      }),
    close: () => pool.close(),
  };
}

async function framedReply<Reply>(connection: Connection, { limits, decode }: Exchange<Reply>): Promise<Reply> {
  const size = (await connection.read(4)).readInt32BE();
  if (size < 0) throw unreadableReply("it has no frame, so the server's transport may be buffered");
  if (size > limits.reply_bytes) throw replyTooLarge(limits.reply_bytes);
  const bytes = await connection.read(size);
  return readingReply(() => decode(bytes));
}

/** Only decoding shows where such a reply ends. A long one is tried again when it has doubled or stopped growing. */
async function unframedReply<Reply>(connection: Connection, { limits, decode }: Exchange<Reply>): Promise<Reply> {
  const { inbox } = connection;
  let tried = { size: 0, ms: 0 };
  for (;;) {
    while (inbox.size === tried.size) await connection.more();
    for (let size = 0; size < inbox.size && inbox.size < tried.size * 2 && inbox.size > SMALL_REPLY; ) {
      size = inbox.size;
      await connection.more(1 + tried.ms);
    }
    if (inbox.size > limits.reply_bytes) throw replyTooLarge(limits.reply_bytes);
    const startedAt = performance.now();
    const bytes = inbox.peek(inbox.size) ?? Buffer.alloc(0);
    const complete = readingReply(() => {
      try {
        return { reply: decode(bytes) };
      } catch (error) {
        if (!(error instanceof CutShort)) throw error;
        return undefined;
      }
    });
    if (complete) {
      inbox.take(bytes.length);
      return complete.reply;
    }
    tried = { size: bytes.length, ms: performance.now() - startedAt };
  }
}

export function httpTransport(source: Source): Transport {
  const { tls, authority, path } = targetOf(source);
  const url = new URL(`${tls ? "https" : "http"}://${authority}/${path}`);
  const client = new HttpClient(source);
  const type = "application/x-thrift";
  return {
    async send({ request, oneway, decode, headers: own, trace, limits, signal }) {
      const headers = lowerCased({ accept: type, "content-type": type }, trace, own);
      const limit = { bytes: limits.reply_bytes };
      const reply = await client.send({
        method: "POST",
        url,
        headers,
        body: request,
        signal,
        limit,
        repeatable: false,
      });
      if (reply.status >= 300) throw httpFailure(reply, url);
      return oneway ? undefined : readingReply(() => decode(reply.body));
    },
    close: () => client.close(),
  };
}
