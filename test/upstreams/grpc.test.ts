import { execFileSync } from "node:child_process";
import http from "node:http";
import http2 from "node:http2";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parseJson } from "../../src/base/json.ts";
import { describeWith } from "../support/optional.ts";
import { tempFolder } from "../support/workspace.ts";
import { failureOf, hasPeers, listening, peerFile, served, startPeer } from "./support.ts";

const definition = peerFile("mirror.proto");
const EVERYTHING = {
  i32: -2147483648,
  u32: 4294967295,
  s32: -1,
  f32: 4294967295,
  sf32: -5,
  i64: "-9223372036854775808",
  u64: "18446744073709551615",
  s64: "-9007199254740993",
  f64: "18446744073709551614",
  sf64: "-3",
  single: 0.1,
  doubles: [1e-300, "NaN", "-Infinity"],
  flag: true,
  displayName: "é한😀\0",
  blob: "AP/+",
  color: "RED",
  number: 0,
  maybe: 0,
  colors: { "-9007199254740993": "RED", 0: "COLOR_UNSPECIFIED" },
  named: { "": { text: "" }, constructor: { flag: true } },
  answers: { true: "yes", false: "no" },
  children: [{ children: [{ color: 42, single: 2.7 }] }, {}],
  at: "1969-12-31T23:59:59.000000001Z",
  took: "-1.500s",
  extra: { list: [1.5, null, "a", { deep: false }] },
  anything: [
    { "@type": "type.googleapis.com/demo.Legacy", id: 1 },
    { "@type": "type.googleapis.com/google.protobuf.Duration", value: "2s" },
  ],
  mask: "displayName,legacy.id",
  boxed: "0",
  value: null,
  other: "x",
  legacy: { id: 0, size: 7, loose: [1, 2], part: { label: "p" } },
  modern: { explicit: 0, loose: [3, 4], inner: { explicit: 5 } },
};

describeWith(".ci/install/python-peers.sh", hasPeers, "grpcio", () => {
  const folder = tempFolder();
  let ports: Record<string, number>;
  beforeAll(async () => {
    const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
    execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"], {
      cwd: folder,
      stdio: "pipe",
    });
    ports = await startPeer("grpc_server.py", folder);
  });
  const mirror = (source = { definition }, limits = {}) =>
    served({ kind: "grpc", address: `127.0.0.1:${ports.plain}`, ...source }, limits);

  describe.each([
    ["its files", { definition }],
    ["reflection", {}],
  ])("from %s", (_, source) => {
    test("every type means the same on both sides", async () => {
      const { call } = await mirror(source);
      expect(JSON.parse(await call("Mirror_Show", EVERYTHING))).toEqual(EVERYTHING);
      expect(await call("Mirror_Echo", EVERYTHING)).toEqual(EVERYTHING);
      const otherForms = parseJson(
        '{"i64":9007199254740993,"display_name":"a","color":1,"at":"2030-01-01T09:00:00+09:00"}',
      );
      expect(await call("Mirror_Echo", otherForms)).toEqual({
        i64: "9007199254740993",
        displayName: "a",
        color: "RED",
        at: "2030-01-01T00:00:00Z",
      });
    });

    test("access is read from the options, and a client stream is listed with its reason", async () => {
      const { view, tool } = await mirror(source);
      expect([tool("Mirror_Echo").access, tool("Mirror_Show").access]).toEqual(["read", "write"]);
      expect(view.skipped).toEqual([{ operation: "demo.Mirror/Upload", reason: expect.stringContaining("stream") }]);
    });
  });

  test("reflection v1 gives the same tools as v1alpha", async () => {
    const newer = await mirror({ address: `127.0.0.1:${ports.v1}` });
    expect(newer.view.tools).toEqual((await mirror({})).view.tools);
    expect(await newer.call("Mirror_Echo", { flag: true })).toEqual({ flag: true });
  });

  test("a server stream is collected with progress, up to the limit", async () => {
    const { call, result } = await mirror({ definition }, { reply_bytes: 2000 });
    const seen = [];
    expect(await call("Mirror_Count", { i32: 2 }, { onProgress: ({ progress }) => seen.push(progress) })).toEqual([
      { number: 0 },
      { number: 1 },
    ]);
    expect(seen).toEqual([1, 2]);
    const [collected, note] = (await result("Mirror_Count", { i32: 1e9 })).content;
    const { length } = JSON.parse(collected.text);
    expect(JSON.parse(collected.text)).toEqual(Array.from({ length }, (_, number) => ({ number })));
    expect(note.text).toMatch(new RegExp(`first ${length} messages.*limits.reply_bytes`));
    expect(await failureOf(call("Mirror_Echo", { text: "a".repeat(3000) }))).toMatchObject({ code: "limit_exceeded" });
  });

  test("metadata, the deadline, cancellation and status codes cross over", async () => {
    const { call } = await mirror({ definition, headers: { "X-Team": "red" } }, { reply_seconds: 500 });
    expect(await call("Mirror_Inspect")).toMatchObject({ "x-team": "red", seconds: expect.closeTo(500, -2) });
    const error = await failureOf(call("Mirror_Fail", { value: "NOT_FOUND" }));
    expect(error).toMatchObject({ code: "upstream_error", status: "NOT_FOUND", message: "NOT_FOUND: as asked: é" });

    const controller = new AbortController();
    const ended = failureOf(call("Mirror_Wait", {}, { signal: controller.signal }));
    await expect.poll(() => call("Mirror_Inspect")).toMatchObject({ waiting: 1 });
    controller.abort();
    expect(await ended).toMatchObject({ code: "cancelled" });
    await expect.poll(() => call("Mirror_Inspect")).toMatchObject({ waiting: 0 });
  });

  test("TLS needs a certificate that is trusted", async () => {
    const source = { definition, address: `localhost:${ports.tls}`, tls: true };
    const trusting = await mirror({ ...source, caFile: path.join(folder, "cert.pem") });
    expect(await trusting.call("Mirror_Echo", { flag: true })).toEqual({ flag: true });
    expect((await failureOf((await mirror(source)).call("Mirror_Show"))).code).toBe("upstream_unavailable");
  });
});

async function answering(answer, limits = {}) {
  const streams = [];
  const server = http2.createServer().on("stream", (stream, headers) => {
    streams.push(headers[":path"]);
    stream.on("error", () => {}).resume();
    stream.respond({ "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
    answer(stream, headers[":path"]);
  });
  const address = await listening(server);
  return { address, streams, open: () => served({ kind: "grpc", definition, address }, limits) };
}

test("a wrong argument is refused with its path, before anything is sent", async () => {
  const { open, streams } = await answering((stream) => stream.end());
  const { call } = await open();
  for (const [args, where] of [
    [{ children: [{ i64: "9223372036854775808" }] }, "children.0.i64"],
    [{ named: { a: { at: "yesterday" } } }, "named.a.at"],
    [{ displayNme: "a" }, "displayNme"],
    [{ color: "PINK" }, "color"],
    [{ blob: "!" }, "blob"],
    [{ u64: -1 }, "u64"],
    [{ legacy: {} }, "legacy"],
    [{ anything: [{ "@type": "a/Gone" }] }, "anything.0.@type"],
    [{ text: "a", number: 1 }, "choice"],
  ]) {
    expect(await failureOf(call("Mirror_Echo", args))).toMatchObject({
      code: "invalid_arguments",
      message: expect.stringContaining(where),
    });
  }
  expect(streams).toEqual([]);
});

test.each([
  ["no message", [], "Mirror_Show"],
  ["a cut message", [0, 0, 0, 0, 9, 10], "Mirror_Show"],
  ["a stream whose last message is cut", [0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 10], "Mirror_Count"],
  ["two messages for one", Array(10).fill(0), "Mirror_Show"],
  ["false compression", [1, 0, 0, 0, 1, 0], "Mirror_Show"],
  ["a message of nonsense", [0, 0, 0, 0, 2, 10, 99], "Mirror_Show"],
  ["a false length", [0, 127, 255, 255, 255, 1], "Mirror_Show"],
])("%s is a tool error", async (_, bytes, tool) => {
  const { call } = await (await answering((stream) => stream.end(Buffer.from(bytes)))).open();
  expect((await failureOf(call(tool))).code).toMatch(/^(upstream_error|limit_exceeded)$/);
});

test("a stream that never ends gives what came in time, and says so", async () => {
  const { result } = await (await answering((stream) => stream.write(Buffer.alloc(10)), { reply_seconds: 5 })).open();
  const [collected, note] = (await result("Mirror_Count")).content;
  expect([collected.text, note.text]).toEqual(["[{},{}]", expect.stringContaining("limits.reply_seconds")]);
});

test("a connection is used again, and replaced when it breaks, without repeating the call", async () => {
  const sessions = new Set();
  const { open, streams } = await answering((stream) => {
    sessions.add(stream.session);
    if (streams.length === 3) stream.session.destroy();
    else stream.end(Buffer.alloc(5));
  });
  const { call } = await open();
  expect([await call("Mirror_Show"), await call("Mirror_Show"), sessions.size]).toEqual(["", "", 1]);
  expect(await failureOf(call("Mirror_Show"))).toMatchObject({ code: "upstream_unavailable" });
  expect([await call("Mirror_Show"), sessions.size, streams.length]).toEqual(["", 2, 4]);
});

test.each([
  [
    "a proxy's error page",
    () => http2.createServer((_, response) => response.writeHead(403).end("<html>")),
    /PERMISSION_DENIED.*HTTP 403/,
  ],
  ["an HTTP/1 server", () => http.createServer(), /No answer from/],
])("%s is a tool error", async (_, makeServer, message) => {
  const { call } = await served({ kind: "grpc", definition, address: await listening(makeServer()) });
  expect((await failureOf(call("Mirror_Show"))).message).toMatch(message);
});

test("a server that never answers times out", async () => {
  const { call } = await (await answering(() => {}, { reply_seconds: 1 })).open();
  expect(await failureOf(call("Mirror_Show"))).toMatchObject({ code: "upstream_timeout" });
});
