// Calls a second through loregate and through mcp-hub, which has no guard, to the same upstream.
// node scripts/bench/gateway-calls.mjs [CALLS_PER_ROUND] [ROUNDS]
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { CLIENTS, dropIdleConnections } from "./gateway/clients.mjs";
import { loregate, peerFile, registerUpstream, serve, start, UPSTREAM } from "./gateway/processes.mjs";
import { cpuMs, median, printTable, scratchFolder, until } from "./support/measure.mjs";

const PEER_VERSION = "4.2.1";
const CONCURRENT_CLIENTS = 16;
const [calls = 4000, rounds = 5] = process.argv.slice(2).map(Number);

async function startLoregate(name, policy) {
  const home = scratchFolder();
  writeFileSync(path.join(home, "loregate.yaml"), JSON.stringify({ embedder: { provider: "none" }, policy }));
  registerUpstream(home);
  const token = policy && loregate(home, "token", "create", "bench", "--kind", "agent").trim();
  return {
    name,
    ...(await serve(home)),
    headers: token ? { authorization: `Bearer ${token}` } : {},
    expected: "[redacted:email:",
  };
}

async function startPeer() {
  const folder = scratchFolder();
  const config = path.join(folder, "servers.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { shop: UPSTREAM } }));
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const program = peerFile("mcp-hub", PEER_VERSION, "dist/cli.js");
  const args = [
    "--import",
    new URL("gateway/loopback-only.mjs", import.meta.url).href,
    program,
    "--port",
    `${port}`,
    "--config",
    config,
  ];
  const child = start(
    { command: process.execPath, args },
    { cwd: folder, env: { PATH: process.env.PATH, HOME: folder }, stdio: "ignore" },
  );
  const url = `http://127.0.0.1:${port}`;
  const health = () =>
    fetch(`${url}/api/health`).then(
      (response) => response.json(),
      () => ({}),
    );
  await until(async () => (await health()).state === "ready");
  return { name: `mcp-hub ${PEER_VERSION}`, pid: child.pid, url, headers: {}, expected: "ann@example.org" };
}

async function contestant(gateway, route, transport, tool) {
  const connect = () => CLIENTS[transport](gateway.url + route, gateway.headers);
  const clients = await Promise.all(Array.from({ length: CONCURRENT_CLIENTS }, connect));
  return { gateway, transport, tool, clients, runs: [] };
}

let lastId = 0;
async function measure({ gateway, tool, clients }) {
  const [endId, startedAt, cpuBefore] = [lastId + calls, performance.now(), cpuMs(gateway.pid)];
  const keepCalling = async (call) => {
    while (lastId < endId) {
      const id = ++lastId;
      const answer = await call(id, { name: tool, arguments: { id, note: "Leave it at the door" } });
      const text = answer.result?.content[0].text ?? "";
      if (!text.startsWith(`{"id":${id},`) || !text.includes(gateway.expected)) throw new Error(JSON.stringify(answer));
    }
  };
  await Promise.all(clients.map(keepCalling));
  dropIdleConnections();
  return {
    perSecond: (calls * 1000) / (performance.now() - startedAt),
    cpuUs: ((cpuMs(gateway.pid) - cpuBefore) * 1000) / calls,
  };
}

const peer = await startPeer();
const plain = await startLoregate("loregate, defaults");
const guarded = await startLoregate("loregate, whole guard", {
  servers: { shop: { write: ["agent:bench"], rate: "100000000/hour" } },
});
const contestants = [
  await contestant(peer, "/mcp", "HTTP+SSE", "shop__get_order"),
  await contestant(plain, "/shop/sse", "HTTP+SSE", "get_order"),
  await contestant(plain, "/shop/mcp", "Streamable HTTP, 2025", "get_order"),
  await contestant(plain, "/shop/mcp", "Streamable HTTP, 2026", "get_order"),
  await contestant(guarded, "/shop/sse", "HTTP+SSE", "get_order"),
  await contestant(guarded, "/shop/mcp", "Streamable HTTP, 2025", "get_order"),
  await contestant(guarded, "/shop/mcp", "Streamable HTTP, 2025", "ship_order"),
];
dropIdleConnections();
// The first round warms up.
for (let round = 0; round <= rounds; round++) for (const one of contestants) one.runs.push(await measure(one));

const figure = ({ runs }, name) => median(runs.slice(1).map((run) => run[name]));
console.log(
  `${CONCURRENT_CLIENTS} clients; medians of ${rounds} interleaved rounds of ${calls} calls. CPU includes the upstream.`,
);
console.log("By default loregate checks the policy and the arguments, masks the reply and writes the audit log.");
console.log("The whole guard adds a token and a rate limit. The peer serves MCP over HTTP+SSE only.\n");
printTable(
  ["gateway", "transport", "call", "calls a second", "against the peer", "CPU for a call"],
  contestants.map((one) => [
    one.gateway.name,
    one.transport,
    one.tool.endsWith("get_order") ? "read" : "write",
    Math.round(figure(one, "perSecond")),
    `${(figure(one, "perSecond") / figure(contestants[0], "perSecond")).toFixed(2)}×`,
    `${Math.round(figure(one, "cpuUs"))} µs`,
  ]),
);
process.exit();
