// TChannel's frames, version 2: https://tchannel.readthedocs.io/en/latest/protocol/
import { randomBytes } from "node:crypto";
import { crc32 } from "node:zlib";
import { ByteReader, ByteWriter } from "./bytes.ts";

export const FRAME = {
  initRequest: 1,
  initReply: 2,
  call: 3,
  reply: 4,
  callMore: 0x13,
  replyMore: 0x14,
  ping: 0xd0,
  pong: 0xd1,
  error: 0xff,
};
export const HEADER_BYTES = 16;
const MAX_PAYLOAD = 0xffff - HEADER_BYTES;
const MORE_FRAGMENTS = 1;
const TRACING_BYTES = 25;
const CHECKSUM = { none: 0, crc32: 1, crc32c: 3 };

export function frame(type: number, id: number, payload: Uint8Array = Buffer.alloc(0)): Buffer {
  const output = new ByteWriter()
    .uint(2, HEADER_BYTES + payload.length)
    .uint(1, type)
    .uint(1, 0)
    .uint(4, id);
  return output.bytes(Buffer.alloc(8)).bytes(payload).finish();
}

export function frameHeader(bytes: Buffer): { payloadBytes: number; type: number; id: number } {
  const header = {
    payloadBytes: bytes.readUInt16BE(0) - HEADER_BYTES,
    type: bytes.readUInt8(2),
    id: bytes.readUInt32BE(4),
  };
  if (header.payloadBytes < 0 || !Object.values(FRAME).includes(header.type))
    throw new Error("it is no TChannel frame");
  return header;
}

/** Their count, then each key and value after its length. All three numbers take `size` bytes. */
export function writePairs(output: ByteWriter, size: number, pairs: Readonly<Record<string, string>>): ByteWriter {
  output.uint(size, Object.keys(pairs).length);
  for (const [key, value] of Object.entries(pairs)) output.counted(size, key).counted(size, value);
  return output;
}

export function initFrame(): Buffer {
  const about = { host_port: "0.0.0.0:0", process_name: "loregate", tchannel_language: "node" };
  return frame(FRAME.initRequest, 1, writePairs(new ByteWriter().uint(2, 2), 2, about).finish());
}

/** A call's frames. An argument ends where another begins in the same frame, so one that fills its frame goes on empty. */
export function callFrames(id: number, service: string, ttlMs: number, args: readonly Buffer[]): Buffer {
  const span = randomBytes(8);
  const head = new ByteWriter()
    .uint(4, Math.min(ttlMs, 2 ** 32 - 1))
    .bytes(span)
    .bytes(Buffer.alloc(8))
    .bytes(span)
    .uint(1, 0);
  // "re: n" asks relays never to send the call again.
  writePairs(head.counted(1, service), 1, { as: "thrift", cn: "loregate", re: "n" });

  const frames: Buffer[] = [];
  let body = head.uint(1, CHECKSUM.none);
  const room = () => MAX_PAYLOAD - 1 - body.finish().length - 2;
  const flush = (flags: number) => {
    const payload = Buffer.concat([Buffer.of(flags), body.finish()]);
    frames.push(frame(frames.length === 0 ? FRAME.call : FRAME.callMore, id, payload));
    body = new ByteWriter().uint(1, CHECKSUM.none);
  };
  for (const [index, argument] of args.entries()) {
    for (let rest = argument; ; flush(MORE_FRAGMENTS)) {
      const chunk = rest.subarray(0, room());
      body.counted(2, chunk);
      rest = rest.subarray(chunk.length);
      if (rest.length === 0 && (room() > 0 || index === args.length - 1)) break;
    }
  }
  flush(0);
  return Buffer.concat(frames);
}

export function readErrorFrame(payload: Buffer): { code: number; message: string } {
  const input = new ByteReader(payload);
  const code = input.uint(1);
  input.skip(TRACING_BYTES);
  return { code, message: String(input.counted(2)) };
}

/** Puts a reply's three arguments together from its frames. */
export class ReplyAssembler {
  readonly #args: Buffer[][] = [[]];
  #started = false;
  #checksum = 0;

  /** The arguments, once the last frame is in. */
  add(type: number, payload: Buffer): Buffer[] | undefined {
    if (type !== (this.#started ? FRAME.replyMore : FRAME.reply)) throw new Error("its frames are out of order");
    const input = new ByteReader(payload);
    const flags = input.uint(1);
    if (!this.#started) {
      input.skip(1 + TRACING_BYTES);
      for (let texts = input.uint(1) * 2; texts > 0; texts--) input.counted(1);
    }
    this.#started = true;
    const checksumType = input.uint(1);
    const expected = checksumType === CHECKSUM.none ? undefined : input.uint(4);
    const update = { [CHECKSUM.crc32]: crc32, [CHECKSUM.crc32c]: crc32c }[checksumType];
    for (let isFirst = true; input.left > 0; isFirst = false) {
      if (!isFirst && this.#args.push([]) > 3) throw new Error("it has more than three arguments");
      const chunk = input.counted(2);
      this.#args.at(-1)?.push(chunk);
      if (update && chunk.length > 0) this.#checksum = update(chunk, this.#checksum);
    }
    if (update && this.#checksum !== expected) throw new Error("its checksum is wrong");
    if (flags & MORE_FRAGMENTS) return undefined;
    if (this.#args.length < 3) throw new Error("it has fewer than three arguments");
    return this.#args.map((chunks) => Buffer.concat(chunks));
  }
}

const CASTAGNOLI = Uint32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? (value >>> 1) ^ 0x82f63b78 : value >>> 1;
  return value;
});

function crc32c(bytes: Buffer, previous: number): number {
  let value = ~previous;
  for (const byte of bytes) value = (CASTAGNOLI[(value ^ byte) & 0xff] ?? 0) ^ (value >>> 8);
  return ~value >>> 0;
}
