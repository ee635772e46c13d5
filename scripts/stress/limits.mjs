// Tries each limit at its value, which must work, and just past it, which must be a refusal that names the setting.
//   node scripts/stress/limits.mjs [--only WORD] [--memory-mb 2048] [--cpu-seconds 60]
// A process that passes either cap is killed, and that is a fault.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { cpuMs, memoryMb, PROJECT, printTable, scratchFolder, until } from "../bench/support/measure.mjs";
import { loregate, outcomeOf, serve, start } from "./support/command.mjs";
import { fault, finish } from "./support/faults.mjs";
import { callMessage, postCall } from "./support/mcp.mjs";
import { describeApi, Project, save, saveSettings, startApi } from "./support/workspace.mjs";

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    "memory-mb": { type: "string", default: "2048" },
    "cpu-seconds": { type: "string", default: "60" },
  },
});
const MB = 1024 * 1024;
const WAIT_AT_MOST_MS = 600_000;
const scratch = scratchFolder();
let homes = 0;
const newHome = (settings) => saveSettings(path.join(scratch, `home${homes++}`), settings);

/** Exactly `size` characters: as many items as fit between the two ends, then spaces. */
function filled(size, item, { head = "", between = "", tail = "" } = {}) {
  const items = [];
  for (let left = size - head.length - tail.length; ; ) {
    const next = item(items.length);
    left -= next.length + between.length;
    if (left < 0) return (head + items.join(between)).padEnd(size - tail.length) + tail;
    items.push(next);
  }
}

const row = (id) => JSON.stringify({ id, status: "paid", email: `person${id}@example.org`, note: `Order ${id}` });
const rows = (size) => filled(size, row, { head: "[", between: ",", tail: "]" });
const held = [];
const api = await startApi(async (name, note) => {
  if (name === "large") return rows(Number(note));
  if (name === "slow") await sleep(Number(note) * 1000);
  if (name === "held") await new Promise((release) => held.push(release));
  return '{"note":"answered"}';
});
const project = new Project(path.join(scratch, "shop"), 2);
const home = newHome({ repos: [project.root] });
await loregate(home, "index");
const definition = save(scratch, "api.json", describeApi(["large", "slow", "held"]));
await loregate(home, "registry", "add", "notes", "--openapi", definition, "--base-url", api);
const tools = [{ name: "take", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }];
const scriptFolder = path.dirname(save(scratch, "native/script.json", JSON.stringify({ tools })));
const scriptedServer = path.join(PROJECT, "test/gateway/fixtures/scripted-server.mjs");
await loregate(home, "registry", "add", "native", "--", process.execPath, scriptedServer, scriptFolder);
for (const name of ["notes", "native"]) await loregate(home, "registry", "enable", name, "--all");

let cost;

/** Waits for work of a process, which is held to the caps meanwhile. */
async function capped(child, work) {
  const [cpuBefore, since] = [cpuMs(child.pid), Date.now()];
  const sample = () => {
    cost.mb = Math.max(cost.mb, memoryMb(child.pid));
    cost.seconds = Math.max(cost.seconds, (cpuMs(child.pid) - cpuBefore) / 1000);
    const isOver = cost.mb > options["memory-mb"] || cost.seconds > options["cpu-seconds"];
    if (isOver || Date.now() - since > WAIT_AT_MOST_MS) child.kill("SIGKILL");
  };
  const sampler = setInterval(sample, 25);
  try {
    return await work;
  } finally {
    clearInterval(sampler);
    sample();
  }
}

async function command(folder, ...args) {
  const child = start(folder, args);
  const { stdout, stderr } = await capped(child, outcomeOf(child));
  return stdout + stderr;
}

/** A server for each try, so that the memory is that try's. It must still answer afterwards. */
async function served(work) {
  const server = await serve(home);
  try {
    const text = await capped(server.child, work(server.url));
    assert.match(await postCall(`${server.url}/mcp`, "wiki_list_modules", {}), /shop/);
    return text;
  } finally {
    await server.stop();
  }
}

const call = (route, name, args) => served((url) => postCall(url + route, name, args));

const sourceFile = (ending, define) => async (size) => {
  const file = save(scratch, `repo${homes}/large.${ending}`, filled(size, define));
  const folder = newHome({ repos: [path.dirname(file)] });
  await command(folder, "index");
  return (await loregate(folder, "status")) + (await loregate(folder, "call", "graph_get_symbol", '{"target":"f9"}'));
};

const words = (size) => filled(size, (count) => `settle payment${count} unit${count}_step1 `).replace(/ $/, "x");

function request(size, chunked) {
  const [head, tail] = callMessage("take", { rows: ["ROWS"], last: "arrived", _fields: ["arguments.last"] }).split(
    '"ROWS"',
  );
  const body = filled(size, row, { head, between: ",", tail });
  return served((url) => postCall(`${url}/native/mcp`, "", {}, chunked ? new Blob([body]).stream() : body));
}

/** The message, its params and the arguments are the first three levels. */
const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth - 2)}"arrived"${"}".repeat(depth - 2)}`);

function operation(number) {
  const field = (index) => [`field${index}`, { type: "string", description: `Field ${index} of order ${number}.` }];
  const schema = { type: "object", properties: Object.fromEntries(Array.from({ length: 60 }, (_, i) => field(i))) };
  const post = { operationId: `op${number}`, requestBody: { content: { "application/json": { schema } } } };
  return JSON.stringify({ post });
}

const DESCRIPTIONS = {
  json: (size) =>
    filled(size, (number) => `"/r${number}":${operation(number)}`, {
      head: '{"openapi":"3.0.3","info":{"title":"Large","version":"1"},"paths":{',
      between: ",",
      tail: "}}",
    }),
  yaml: (size) =>
    filled(size, (number) => `  /r${number}: ${operation(number)}\n`, {
      head: 'openapi: 3.0.3\ninfo: { title: Large, version: "1" }\npaths:\n',
    }),
};

const description = (format, isRemote) => async (size) => {
  const file = save(scratch, `large.${format}`, DESCRIPTIONS[format](size));
  const source = isRemote ? `${await startApi(() => readFileSync(file))}/large.${format}` : file;
  return command(newHome(), "registry", "add", "large", "--openapi", source, "--base-url", api, "--json");
};

function inFlight(calls) {
  return served(async (url) => {
    let answered = 0;
    const answers = Array.from({ length: calls }, () =>
      postCall(`${url}/api/tools/notes/held`, "", {}, "{}").finally(() => answered++),
    );
    await until(() => held.length + answered === calls);
    for (const release of held.splice(0)) release();
    const texts = await Promise.all(answers);
    return texts.find((text) => !text.includes("answered")) ?? texts[0];
  });
}

/** The setting, what is tried, the sizes under and over, how to try one, and what shows that it worked. */
const at = (limit) => [limit, limit + 1];
const LIMITS = [
  ["file_bytes", "Python", at(2 * MB), sourceFile("py", (n) => `def f${n}(a):\n    return f${n + 1}(a)\n`), /def f9/],
  [
    "file_bytes",
    "TypeScript",
    at(2 * MB),
    sourceFile("ts", (n) => `export const f${n} = () => f${n + 1}();\n`),
    /const f9/,
  ],
  [
    "query_chars",
    "a search",
    at(32_000),
    (size) => call("/mcp", "rag_search", { query: words(size) }),
    /money\.py|unit/,
  ],
  ["query_chars", "one word", at(32_000), (size) => call("/mcp", "rag_search", { query: "語".repeat(size) }), /hits/],
  [
    "query_chars",
    "a task",
    at(32_000),
    (size) => call("/mcp", "context_pack", { intent: "task", target: words(size) }),
    /sections/,
  ],
  [
    "query_chars",
    "a search for tools",
    at(32_000),
    (size) => call("/omni/mcp", "discover_tools", { query: words(size) }),
    /tools/,
  ],
  ["request_bytes", "with its length", at(8 * MB), (size) => request(size, false), /arrived/],
  ["request_bytes", "in chunks", at(8 * MB), (size) => request(size, true), /arrived/],
  ["json_depth", "arguments", at(200), (depth) => call("/native/mcp", "take", nested(depth)), /arrived/],
  ["definition_bytes", "a JSON file", at(64 * MB), description("json"), /"op9"|"tools": ?\d{5}/],
  ["definition_bytes", "YAML from a URL", at(64 * MB), description("yaml", true), /"op9"|"tools": ?\d{5}/],
  [
    "reply_bytes",
    "JSON to be masked",
    at(64 * MB),
    (size) => call("/notes/mcp", "large", { note: `${size}` }),
    /r_[\da-f]{16}/,
  ],
  [
    "reply_seconds",
    "a slow reply",
    [58, 62],
    (seconds) => call("/notes/mcp", "slow", { note: `${seconds}` }),
    /answered/,
  ],
  ["calls_in_flight", "one upstream", at(64), inFlight, /answered/],
  [
    "graph_depth",
    "neighbours",
    at(20),
    (depth) => call("/mcp", "graph_neighbors", { target: "settle", depth }),
    /_step5/,
  ],
  ["graph_depth", "impact", at(20), (depth) => call("/mcp", "graph_impact", { target: "settle", depth }), /_step5/],
];

const table = [];
for (const [setting, what, sizes, attempt, worked] of LIMITS.filter(([name]) => name.includes(options.only))) {
  const cells = [];
  for (const size of sizes) {
    cost = { mb: 0, seconds: 0 };
    const text = await attempt(size).catch((error) => `no answer: ${error.message}`);
    const isRefused = text.includes(`limits.${setting}`);
    const holds = size === sizes[0] ? worked.test(text) && !isRefused : isRefused;
    if (!holds) fault(`${setting}, ${what}, ${size === sizes[0] ? "under" : "over"}`, text);
    cells.push(`${holds ? "" : "FAULT, "}${cost.seconds.toFixed(1)} s, ${cost.mb.toFixed(0)} MB`);
  }
  table.push([setting, what, ...cells]);
}
printTable(["limit", "tried with", "under: CPU, peak memory", "over: CPU, peak memory"], table);
finish();
