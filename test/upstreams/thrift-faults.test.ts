import net from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LoregateError } from "../../src/base/errors.ts";
import { limitSettings } from "../../src/base/settings/limits.ts";
import { adapter } from "../../src/gateway/upstreams/thrift/adapter.ts";
import { FUZZ_MEMORY_MB, peakMemoryMb } from "../idl/support.ts";
import { definitionOf, failureOf, listening, peerFile, served } from "./support.ts";

const definition = peerFile("mirror.thrift");
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const framed = (bytes) => Buffer.concat([hex(bytes.length.toString(16).padStart(8, "0")), bytes]);
/** The binary protocol's reply "pong" to the call of `ping` with this sequence number. */
const pong = (sequence = 1) => hex(`80010002 00000004 70696e67 0000000${sequence} 0b0000 00000004 706f6e67 00`);

async function answering(answer, source = {}, limits = {}) {
  const seen = { connections: 0, requests: [] };
  const server = net.createServer((socket) => {
    seen.connections++;
    socket.on("data", (bytes) => answer(socket, seen.requests.push(bytes)));
  });
  return {
    seen,
    ...(await served({ kind: "thrift", definition, address: await listening(server), ...source }, limits)),
  };
}

test("a wrong argument is refused with its path, before anything is sent", async () => {
  const { call, seen } = await answering(() => {});
  for (const [value, where] of [
    [{ tiny: 128 }, "value.tiny"],
    [{ series: { a: ["9223372036854775808"] } }, "value.series.a.0"],
    [{ colors: { one: "RED" } }, "value.colors.one"],
    [{ color: "PINK" }, "value.color"],
    [{ choice: { text: "a", point: { x: 1, y: 1 } } }, "value.choice"],
    [{ tree: { name: "a", children: [{}] } }, "value.tree.children.0"],
  ]) {
    expect(await failureOf(call("Mirror_echo", { value }))).toMatchObject({
      code: "invalid_arguments",
      message: expect.stringContaining(where),
    });
  }
  expect(seen.connections).toBe(0);
});

test("a connection is used again, and replaced when it breaks, without repeating the call", async () => {
  const { call, seen } = await answering((socket, count) =>
    count === 3 ? socket.destroy() : socket.write(framed(pong(count))),
  );
  expect([await call("Mirror_show"), await call("Mirror_show"), seen.connections]).toEqual(["pong", "pong", 1]);
  expect(await failureOf(call("Mirror_show"))).toMatchObject({ code: "upstream_unavailable" });
  expect([await call("Mirror_show"), seen.connections, seen.requests.length]).toEqual(["pong", 2, 4]);
});

test("a uuid and a map with struct keys have their wire form", async () => {
  const idl = "struct K { 1: i8 n }\nservice S { map<K, uuid> f(1: map<K, uuid> a) }";
  const map = "0c10 00000001 030001 05 00 00112233445566778899aabbccddeeff 00";
  const reply = framed(hex(`80010002 00000001 66 00000001 0d0000 ${map}`));
  const { call, seen } = await answering((socket) => socket.write(reply), {
    definition: definitionOf({ "a.thrift": idl }),
  });
  const a = [{ key: { n: 5 }, value: "00112233-4455-6677-8899-aabbccddeeff" }];
  expect(await call("S_f", { a })).toEqual(a);
  expect(seen.requests[0]).toEqual(framed(hex(`80010001 00000001 66 00000001 0d0001 ${map}`)));
});

test.each([
  ["a cut reply", "framed", framed(pong()).subarray(0, 20), "upstream_unavailable"],
  ["a cut reply", "buffered", pong().subarray(0, 20), "upstream_unavailable"],
  ["a reply without a frame", "framed", pong(), "upstream_error"],
  ["the reply to another call", "framed", framed(pong(9)), "upstream_error"],
  ["a huge frame", "framed", hex("7fffffff"), "limit_exceeded"],
  [
    "a flood",
    "buffered",
    Buffer.concat([pong().subarray(0, 19), hex("00ffffff"), Buffer.alloc(200_000)]),
    "limit_exceeded",
  ],
  [
    "endless nesting",
    "buffered",
    Buffer.concat([pong().subarray(0, 16), hex("0c0009".repeat(20_000))]),
    "upstream_error",
  ],
  ["an HTTP server", "tchannel", Buffer.from("HTTP/1.1 400 Bad Request\r\n\r\n"), "upstream_error"],
])("%s over %s is a tool error", async (_, transport, bytes, code) => {
  const { call } = await answering((socket) => socket.end(bytes), { transport }, { reply_bytes: 100_000 });
  expect(await failureOf(call("Mirror_show"))).toMatchObject({ code });
});

test("a server that never answers times out", async () => {
  const { call } = await answering(() => {}, {}, { reply_seconds: 1 });
  expect(await failureOf(call("Mirror_show"))).toMatchObject({ code: "upstream_timeout" });
});

const tchannelFrame = (type, id, payload) =>
  hex(
    `${(16 + hex(payload).length).toString(16).padStart(4, "0")} ${type}00 0000000${id} ${"00".repeat(8)} ${payload}`,
  );
const FRAGMENTED_PONG = Buffer.concat([
  tchannelFrame("02", 1, "0002 0000"),
  tchannelFrame("04", 2, `01 00 ${"00".repeat(25)} 00 00 0000 0002 0000 0003 0b0000`),
  tchannelFrame("14", 2, "00 00 0009 00000004 706f6e67 00"),
]);

test.each([
  ["tchannel", "binary", FRAGMENTED_PONG],
  ["framed", "binary", framed(pong())],
  ["buffered", "compact", hex("82 41 01 04 70696e67 08 00 04 706f6e67 00")],
])("mangled replies over %s (%s) give a result or a tool error", async (transport, protocol, sound) => {
  let reply = sound;
  const server = net.createServer((socket) => socket.once("data", () => socket.end(reply)));
  const source = { kind: "thrift", definition, transport, protocol, address: await listening(server) };
  const context = {
    headers: {},
    limits: limitSettings.parse({ reply_bytes: 100_000 }),
    signal: new AbortController().signal,
  };
  const tool = (await adapter.read(source, context)).operations.find(({ name }) => name === "Mirror_ping");
  // Past the guard, whose circuit breaker would soon answer in the server's place.
  const outcome = async () => {
    const upstream = adapter.connect(source);
    return upstream
      .call({ ...context, tool, arguments: {} })
      .then(
        ({ content }) => content[0].text,
        (error) => error,
      )
      .finally(() => upstream.close());
  };
  expect(await outcome()).toBe('"pong"');

  const edit = fc.tuple(fc.nat(sound.length), fc.nat(2), fc.uint8Array({ maxLength: 2 }));
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
    reply = Buffer.from(edits.reduce((all, [at, count, bytes]) => all.toSpliced(at, count, ...bytes), [...sound]));
    const result = await outcome();
    if (typeof result === "string") expect(JSON.parse(result)).toBeTypeOf("string");
    else expect(result).toBeInstanceOf(LoregateError);
  });
  await fc.assert(property, { seed: 9, numRuns: 400 });
  expect(peakMemoryMb()).toBeLessThan(FUZZ_MEMORY_MB);
});
