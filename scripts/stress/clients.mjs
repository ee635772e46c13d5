// Many clients call over every transport while files and the registry change. It fails on any error or wrong answer,
// and when memory, descriptors or processes grow.
//   node scripts/stress/clients.mjs [--minutes 10] [--clients 100] [--pause 3] [--seed 1]
// A client rests for --pause seconds between calls, on average.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import * as measure from "../bench/support/measure.mjs";
import { loregate, serve } from "./support/command.mjs";
import { fault, finish } from "./support/faults.mjs";
import { connectOver, connectOverStdio, NETWORK_CLIENTS } from "./support/mcp.mjs";
import { describeApi, Project, randomFrom, save, saveSettings, startApi } from "./support/workspace.mjs";

const number = (value) => ({ type: "string", default: String(value) });
const { values: options } = parseArgs({
  options: { minutes: number(10), clients: number(100), pause: number(3), seed: number(1) },
});
const CALLS_PER_CONNECTION = 20;
/** How much more the last quarter of the run may hold than the second. */
const FLAT = 1.15;
const STDIO_ENDPOINTS = ["", "", "omni", "notes"];
const ENDPOINTS = ["", "", "", "omni", "notes", "native", "omni"];

const scratch = measure.scratchFolder();
const project = new Project(path.join(scratch, "shop"), 20);
const home = saveSettings(path.join(scratch, "home"), { repos: [project.root] });
const registry = (...args) => loregate(home, "registry", ...args);
const api = await startApi();
const addApi = (name) =>
  registry("add", name, "--openapi", save(scratch, `${name}.json`, describeApi(["echo", "spare"])), "--base-url", api);

const echoTool = { name: "echo", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
const scriptFolder = path.dirname(save(scratch, "native/script.json", JSON.stringify({ tools: [echoTool] })));
const scriptedServer = path.join(measure.PROJECT, "test/gateway/fixtures/scripted-server.mjs");
await loregate(home, "index");
await addApi("notes");
await registry("add", "native", "--", process.execPath, scriptedServer, scriptFolder);
for (const name of ["notes", "native"]) await registry("enable", name, "--all");
const token = (await loregate(home, "token", "create", "stress", "--kind", "agent")).trim();
const server = await serve(home);

/** For each endpoint: a tool, its arguments, and what the answer must hold whatever is being changed. */
function callsTo(endpoint, note) {
  const echo = (name) => ["invoke_tool", { server: name, tool: "echo", arguments: { note } }, note];
  if (endpoint === "omni") {
    return [
      echo("notes"),
      echo("native"),
      ["discover_server", { query: "echo a note" }, "notes"],
      ["discover_tools", { query: "echo a note" }, "echo"],
      ["get_tool_schema", { server: "notes", tool: "echo" }, "note"],
    ];
  }
  if (endpoint !== "") return [["echo", { note }, note]];
  return [
    ["wiki_list_modules", { parent: "shop" }, "shop/core"],
    ["wiki_get_module", { module_id: "shop/core", depth: "full" }, "settle"],
    ["wiki_get_decisions", { target: "settle" }, '"decisions":[]'],
    ["graph_get_symbol", { target: "settle" }, "Settles a payment"],
    ["graph_neighbors", { target: "settle" }, "_step0"],
    ["graph_impact", { target: "settle" }, "_step0"],
    ["rag_search", { query: `settle a payment ${note}` }, "core/money.py"],
    ["context_pack", { intent: "explain", target: "settle" }, "core/money.py"],
    ["context_pack", { intent: "task", target: "settle rounds a payment wrongly" }, "core/money.py"],
  ];
}

const stdioClients = await Promise.all(
  STDIO_ENDPOINTS.map((endpoint) => connectOverStdio(home, ...(endpoint ? ["--server", endpoint] : []))),
);
const endsAt = Date.now() + options.minutes * 60_000;
const counts = {};

/** Repeats a step until the time is over, with a random rest before each. */
async function repeat(name, seconds, step, seed = name) {
  const random = randomFrom(`${options.seed} ${seed}`);
  counts[name] ??= { done: 0, failed: 0, ms: [] };
  while (await sleep(random() * seconds * 2000).then(() => Date.now() < endsAt)) {
    try {
      counts[name].ms.push(await measure.timed(() => step(random)));
      counts[name].done++;
    } catch (error) {
      counts[name].failed++;
      fault(name, error);
    }
  }
}

async function callOnce(client, endpoint, random) {
  const [name, args, expected] = random.pick(callsTo(endpoint, `n${random().toString(36).slice(2)}`));
  const { isError, content } = await client.callTool({ name, arguments: args });
  const { text } = content[0];
  assert(!isError && text.includes(expected) && !text.includes('"degraded"'), `${name} gave ${text}`);
}

async function networkClient(index) {
  const transports = Object.keys(NETWORK_CLIENTS);
  const [transport, endpoint] = [transports[index % transports.length], ENDPOINTS[index % ENDPOINTS.length]];
  let client;
  const step = async (random) => {
    client ??= await connectOver(transport, [server.url, endpoint].filter(Boolean).join("/"), index % 2 && token);
    await callOnce(client, endpoint, random);
    if (random() > 1 / CALLS_PER_CONNECTION) return;
    // Like most clients, it does not end its session.
    await client.close();
    client = undefined;
  };
  await repeat(transport, options.pause, step, index);
  await client?.close();
}

let registryChanges = 0;
function changeRegistry() {
  const steps = [
    () => addApi("passing"),
    () => registry("enable", "passing", "--all"),
    () => registry("disable", "notes", "spare"),
    () => registry("edit", "notes", "echo", "--description", `Echoes a note, take ${registryChanges}.`),
    () => save(scratch, "notes.json", describeApi(["echo", "spare"], `Echoes a note, take ${registryChanges}`)),
    () => registry("crawl", "notes", "--files").then(() => registry("approve", "notes")),
    () => registry("enable", "notes", "spare"),
    () => registry("remove", "passing"),
  ];
  return steps[registryChanges++ % steps.length]();
}

const servers = [server.child.pid, ...stdioClients.map(({ transport }) => transport.pid)];
const total = (read) => servers.reduce((sum, pid) => sum + read(pid), 0);
const GAUGES = {
  "memory of serve and its children, MB": () => measure.memoryMb(server.child.pid),
  "memory of all servers, MB": () => total(measure.memoryMb),
  descriptors: () => total(measure.descriptors),
  processes: () => total((pid) => measure.processTree(pid).length),
};
const samples = [];
const sampler = setInterval(() => samples.push(Object.values(GAUGES).map((read) => read())), 1000);
const cpuBefore = total(measure.cpuMs);

await Promise.all([
  ...stdioClients.map((client, index) =>
    repeat("stdio", options.pause, (random) => callOnce(client, STDIO_ENDPOINTS[index], random), `stdio ${index}`),
  ),
  ...Array.from({ length: options.clients - stdioClients.length }, (_, index) => networkClient(index)),
  repeat("changes to files", 2, (random) => project.change(random)),
  repeat("changes to the registry", 5, changeRegistry),
]);
clearInterval(sampler);
const cores = (total(measure.cpuMs) - cpuBefore) / (options.minutes * 60_000);

const target = project.rewrite(project.files[0]);
for (const client of [await connectOver("HTTP 2026", server.url), stdioClients[0]]) {
  const ask = () => client.callTool({ name: "graph_get_symbol", arguments: { target } });
  await measure
    .until(async () => (await ask()).structuredContent.symbols.length === 1)
    .catch(() => fault("the last edit", "it never showed"));
}

const started = servers.flatMap(measure.processTree);
await Promise.all(stdioClients.map((client) => client.close()));
if ((await server.stop()) !== 0 || server.log().match(/error|fail|warning/i)) fault("serve", server.log());
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
await measure.until(() => !started.some(isRunning), 10_000).catch(() => fault("the end", "a process was left"));

measure.printTable(
  ["", "done", "failed", "median ms"],
  Object.entries(counts).map(([name, { done, failed, ms }]) => [name, done, failed, measure.median(ms)?.toFixed(0)]),
);
const rows = Object.keys(GAUGES).map((name, gauge) => {
  const quarters = [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4);
    return Math.round(measure.median(part.map((sample) => sample[gauge])));
  });
  if (quarters[3] > quarters[1] * FLAT) fault(name, `grew from ${quarters[1]} to ${quarters[3]}`);
  return [name, ...quarters];
});
measure.printTable(["median in each quarter", 1, 2, 3, 4], rows);
console.log(`The servers used ${cores.toFixed(2)} of a core.`);
finish();
