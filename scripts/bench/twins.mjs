// The gateway's own MCP client, Thrift protocols and gRPC channel, each against the library that could replace it.
// node scripts/bench/twins.mjs
import { once } from "node:events";
import http2 from "node:http2";
import { createRequire } from "node:module";
import path from "node:path";
import { credentials, Client as GrpcClient } from "@grpc/grpc-js";
import { Client as McpClient } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { build } from "esbuild";
import { peerFile, UPSTREAM } from "./gateway/processes.mjs";
import { median, PROJECT, printTable, scratchFolder } from "./support/measure.mjs";

const ROUNDS = 5;
const AT_ONCE = 16;
const require = createRequire(import.meta.url);
const thriftFile = peerFile("thrift", "0.24.0", "lib/nodejs/lib/thrift/index.js");
const source = (file) => path.join(PROJECT, "src/gateway/upstreams", file);
const limits = { reply_bytes: 2 ** 26, reply_seconds: 60 };
const context = () => ({ limits, headers: {}, signal: new AbortController().signal });
const rows = [];

/** These files as the build would bundle them, and their size. */
async function bundled(...files) {
  const outfile = path.join(scratchFolder(), "bundle.cjs");
  const contents = `module.exports = {${files.map((file) => `...require(${JSON.stringify(file)})`)}}`;
  const options = { bundle: true, platform: "node", minifyWhitespace: true, metafile: true, logLevel: "error" };
  const define = { "import.meta.url": JSON.stringify(import.meta.url) };
  const { metafile } = await build({ ...options, define, stdin: { contents, resolveDir: PROJECT }, outfile });
  return { load: () => require(outfile), kb: Math.round(Object.values(metafile.outputs)[0].bytes / 1024) };
}

/** The median CPU time of one call of each, in microseconds. The first round warms up. */
async function cpuUs(calls, ...ways) {
  const samples = ways.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, call] of ways.entries()) {
      const before = process.cpuUsage();
      for (let made = 0; made < calls; made += AT_ONCE) await Promise.all(Array.from({ length: AT_ONCE }, call));
      const { user, system } = process.cpuUsage(before);
      if (round > 0) samples[index].push((user + system) / calls);
    }
  }
  return samples.map((all) => Math.round(median(all)));
}

const outcomeOf = (work) =>
  Promise.resolve()
    .then(work)
    .then(String, (error) => `error: ${(error.message || error.name).slice(0, 50)}`);

async function compareMcpClients() {
  const { Session, StdioLink } = (await bundled(source("mcp/session.ts"), source("mcp/stdio-link.ts"))).load();
  const own = new Session(
    new StdioLink({ program: UPSTREAM.command, args: UPSTREAM.args }, limits.reply_bytes),
    {},
    {},
  );
  const sdk = new McpClient({ name: "bench", version: "1" });
  await Promise.all([own.open("stateful", context()), sdk.connect(new StdioClientTransport(UPSTREAM))]);
  const request = { method: "tools/call", params: { name: "get_order", arguments: { id: 1 } } };
  const ways = [() => own.request(request, context()), () => sdk.request(request, context())];
  rows.push(["MCP", "CPU for a call, µs", ...(await cpuUs(3200, ...ways))]);
  await Promise.all([own.close(), sdk.close()]);
}

async function compareThriftProtocols() {
  const own = await bundled(...["binary", "compact", "bytes"].map((name) => source(`thrift/${name}.ts`)));
  const { binaryProtocol, compactProtocol, ByteReader, ByteWriter } = own.load();
  const { TBinaryProtocol, TCompactProtocol, TFramedTransport } = require(thriftFile);
  rows.push(["Thrift", "bundled, KB", own.kb, (await bundled(thriftFile)).kb]);
  for (const [name, protocol, Theirs] of [
    ["binary", binaryProtocol, TBinaryProtocol],
    ["compact", compactProtocol, TCompactProtocol],
  ]) {
    const ours = (values) => {
      const output = new ByteWriter();
      const writer = protocol.writer(output);
      for (const value of values) writer.integer(8, value);
      const reader = protocol.reader(new ByteReader(output.finish()));
      return values.map(() => reader.i64());
    };
    const { Int64 } = require(thriftFile);
    const theirs = (values) => {
      let framed;
      const writer = new Theirs(new TFramedTransport(undefined, (bytes) => (framed = bytes)));
      for (const value of values) writer.writeI64(new Int64(BigInt.asUintN(64, value).toString(16).padStart(16, "0")));
      writer.flush();
      const reader = new Theirs(new TFramedTransport(framed.subarray(4)));
      return values.map(() => reader.readI64()).map(({ buffer, offset }) => buffer.readBigInt64BE(offset));
    };
    const ids = Array.from({ length: 100 }, (_, index) => 9007199254740993n + BigInt(index));
    const edges = [2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n, -(2n ** 53n) - 1n, 2n ** 31n, -(2n ** 32n), -1n];
    const exact = (way) =>
      outcomeOf(() => `${way(edges).filter((value, at) => value === edges[at]).length} of ${edges.length}`);
    rows.push([
      "Thrift",
      `${name}: 100 i64 written and read, µs`,
      ...(await cpuUs(
        320,
        () => ours(ids),
        () => theirs(ids),
      )),
    ]);
    rows.push(["Thrift", `${name}: extreme i64 that stay exact`, await exact(ours), await exact(theirs)]);
    const output = new ByteWriter();
    for (const value of [true, false, true]) protocol.writer(output).bool(value);
    const [ourReader, theirReader] = [
      protocol.reader(new ByteReader(output.finish())),
      new Theirs(new TFramedTransport(output.finish())),
    ];
    const three = (read) => outcomeOf(() => [read(), read(), read()]);
    rows.push([
      "Thrift",
      `${name}: the list true,false,true`,
      await three(() => ourReader.bool()),
      await three(() => theirReader.readBool()),
    ]);
  }
}

async function compareGrpcChannels() {
  const own = await bundled(source("grpc/channel.ts"));
  const message = Buffer.from([0, 0, 0, 0, 2, 8, 1]);
  const server = http2.createServer().on("stream", (stream, headers) => {
    stream.on("error", () => {}).resume();
    stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
    stream.end(headers[":path"] === "/a/cut" ? Buffer.concat([message, message.subarray(0, -1)]) : message);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${server.address().port}`;
  const channel = new (own.load().Channel)({ kind: "grpc", address });
  const client = new GrpcClient(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
  const request = message.subarray(5);
  const same = (bytes) => bytes;
  const ours = async (method) => {
    const messages = [];
    await channel.call({ ...context(), path: method, request, onMessage: (one) => messages.push(one) });
    return messages;
  };
  const theirs = (method) => client.makeServerStreamRequest(method, same, same, request).toArray();
  const cut = (way) => outcomeOf(async () => `OK with ${(await way("/a/cut")).length} message`);
  rows.push(["gRPC", "bundled, KB", own.kb, (await bundled("@grpc/grpc-js")).kb]);
  rows.push([
    "gRPC",
    "CPU for a call, server included, µs",
    ...(await cpuUs(
      800,
      () => ours("/a/b"),
      () => theirs("/a/b"),
    )),
  ]);
  rows.push(["gRPC", "the second of two messages is cut", await cut(ours), await cut(theirs)]);
}

await compareMcpClients();
await compareThriftProtocols();
await compareGrpcChannels();
printTable(["", "measure", "ours", "the library"], rows);
process.exit();
