// What the gateway adds to a gRPC and a Thrift call, with the whole guard on. Direct calls and the gateway's take turns.
// The direct clients send ready-made bytes and decode nothing; the gateway's time includes its MCP client.
// usage: bash .ci/install/python-peers.sh && node scripts/bench/rpc.mjs [--calls 3000]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { credentials, Client as GrpcClient } from "@grpc/grpc-js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  connectStdio,
  cpuMs,
  loregateCommand,
  median,
  PROJECT,
  percentile,
  printTable,
  scratchFolder,
  timed,
} from "./support/measure.mjs";

const CALLS = Number(parseArgs({ options: { calls: { type: "string", default: "3000" } } }).values.calls);
const peerFile = (name) => path.join(PROJECT, "test/upstreams/peers", name);
const installed = (name) => path.join(PROJECT, ".cache/python-peers", name);
const home = scratchFolder();

/** Starts a process for as long as this one runs, and gives the first line that it prints. */
async function start({ command, args }) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  process.prependListener("exit", () => child.kill("SIGKILL"));
  return (await once(createInterface(child.stdout), "line"))[0];
}
const startPeer = async (script, ...args) =>
  JSON.parse(await start({ command: installed("bin/python"), args: ["-B", peerFile(script), ...args] }));

function register(name, ...flags) {
  for (const words of [
    ["add", name, ...flags],
    ["enable", name, "--all"],
  ]) {
    const { command, args } = loregateCommand(home, "registry", ...words);
    execFileSync(command, args);
  }
}

async function grpcCase() {
  const target = `127.0.0.1:${(await startPeer("grpc_server.py", scratchFolder())).plain}`;
  register("grpc", "--proto", peerFile("mirror.proto"), "--target", target);
  const client = new GrpcClient(target, credentials.createInsecure());
  const [request, same] = [Buffer.from("7204706f6e67", "hex"), (bytes) => bytes];
  const direct = () =>
    new Promise((resolve, reject) => {
      client.makeUnaryRequest("/demo.Mirror/Echo", same, same, request, (error, reply) =>
        error ? reject(error) : resolve(reply),
      );
    });
  return { server: "grpc", tool: "Mirror_Echo", input: { displayName: "pong" }, direct };
}

async function thriftCase() {
  const port = (await startPeer("thrift_server.py", installed("thrift/bin/thrift"), scratchFolder()))["framed binary"];
  register("thrift", "--thrift", peerFile("mirror.thrift"), "--target", `127.0.0.1:${port}`);
  const socket = net.connect(port, "127.0.0.1").setNoDelay();
  const request = Buffer.from("00000011800100010000000470696e670000000100", "hex");
  const direct = async () => {
    socket.write(request);
    return (await once(socket, "data"))[0];
  };
  return { server: "thrift", tool: "Mirror_ping", input: {}, direct };
}

/** An MCP session on plain node:http, since `fetch` alone costs about as much as all that is measured. */
async function connectHttp(url) {
  const transport = new StreamableHTTPClientTransport(new URL(url));
  await new Client({ name: "loregate-bench", version: "1.0.0" }).connect(transport);
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": transport.protocolVersion,
    ...(transport.sessionId && { "mcp-session-id": transport.sessionId }),
  };
  let id = 100;
  return async (name, input) => {
    const message = { jsonrpc: "2.0", id: id++, method: "tools/call", params: { name, arguments: input } };
    const [response] = await once(
      http.request(url, { method: "POST", headers }).end(JSON.stringify(message)),
      "response",
    );
    return Buffer.concat(await response.toArray());
  };
}

writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }\nserve: { crawl_minutes: 0 }\n");
const cases = [await grpcCase(), await thriftCase()];
const [origin] = /http:\/\/[\d.:]+/.exec(await start(loregateCommand(home, "serve", "--port", "0")));
const rows = [];
for (const { server, tool, input, direct } of cases) {
  const stdio = await connectStdio(loregateCommand(home, "stdio", "--server", server));
  const overHttp = await connectHttp(`${origin}/${server}/mcp`);
  const ways = Object.entries({ direct, stdio: () => stdio.call(tool, input), HTTP: () => overHttp(tool, input) });
  const samples = ways.map(() => []);
  let cpuBefore;
  for (let round = -Math.ceil(CALLS / 3); round < CALLS; round++) {
    if (round === 0) cpuBefore = cpuMs(stdio.pid);
    for (const [index, [way, call]] of ways.entries()) {
      let reply;
      const ms = await timed(async () => (reply = await call()));
      if (!reply.includes("pong")) throw new Error(`${server}, ${way}: ${reply}`);
      if (round >= 0) samples[index].push(ms);
    }
  }
  for (const [index, all] of samples.entries()) {
    const figures = [median(all), percentile(all, 0.99), median(all) - median(samples[0])];
    rows.push([server, ways[index][0], ...figures.map((ms) => ms.toFixed(2))]);
  }
  console.log(
    `${server}: ${((cpuMs(stdio.pid) - cpuBefore) / CALLS).toFixed(2)} ms of the stdio gateway's CPU a call\n`,
  );
  await stdio.close();
}
printTable(["upstream", "called", "median ms", "p99 ms", "added at the median, ms"], rows);
process.exit();
