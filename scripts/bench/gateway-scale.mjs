// 800 servers with 5,000 tools: how soon `serve` answers, how long a search takes, and its memory.
// The tools are GitHub's operations, dealt out again and again. node scripts/bench/gateway-scale.mjs [SERVERS] [TOOLS]
import { writeFileSync } from "node:fs";
import path from "node:path";
import { tsImport } from "tsx/esm/api";
import { CLIENTS } from "./gateway/clients.mjs";
import { githubDescription } from "./gateway/github.mjs";
import { serve } from "./gateway/processes.mjs";
import { cpuMs, median, memoryMb, percentile, printTable, scratchFolder, timed } from "./support/measure.mjs";

const [servers = 800, tools = 5000] = process.argv.slice(2).map(Number);
const QUERIES = [
  "list the open issues of a repository",
  "who has starred this project?",
  "create a release and upload its files",
  "remove Bob from the design team",
  "cancel workflow run 42",
  "rotate the secret of a webhook",
  "which runners does the organization have",
  "merge my PR",
];

const home = scratchFolder();
writeFileSync(
  path.join(home, "loregate.yaml"),
  JSON.stringify({ embedder: { provider: "none" }, policy: { default: { write: ["agent"] } } }),
);
const { fillRegistry } = await tsImport("./gateway/fill-registry.mjs", import.meta.url);
await fillRegistry(home, githubDescription(), servers, tools);

const startedAt = performance.now();
const { url, pid } = await serve(home);
const call = await CLIENTS["Streamable HTTP, 2025"](`${url}/omni/mcp`, {});
let id = 0;
const ask = async (name, input) => JSON.parse((await call(++id, { name, arguments: input })).result.content[0].text);
const { total } = await ask("discover_tools", {});
if (total !== tools) throw new Error(`${total} tools are served.`);
const [readyMs, readyCpuMs] = [performance.now() - startedAt, cpuMs(pid)];

async function search(query) {
  if ((await ask("discover_tools", { query })).tools.length === 0) throw new Error(`Nothing for ${query}`);
}
const firstMs = await timed(() => search(QUERIES[0]));
const firstCpuMs = cpuMs(pid) - readyCpuMs;
const times = [];
for (let round = 0; round < 25; round++) for (const query of QUERIES) times.push(await timed(() => search(query)));
const searchCpuMs = (cpuMs(pid) - readyCpuMs - firstCpuMs) / times.length;

console.log(`${servers} servers, ${tools} tools, through Omni over HTTP, with no embedder.\n`);
printTable(
  ["measure", "time", "CPU"],
  [
    ["from the start to a list of all tools", `${Math.round(readyMs)} ms`, `${readyCpuMs} ms`],
    ["the first search, which builds the index", `${Math.round(firstMs)} ms`, `${firstCpuMs} ms`],
    [
      "a search, median and 95th percentile",
      `${median(times).toFixed(1)} ms, ${percentile(times, 0.95).toFixed(1)} ms`,
      `${searchCpuMs.toFixed(1)} ms`,
    ],
  ],
);
console.log(`Memory afterwards: ${Math.round(memoryMb(pid))} MB`);
process.exit();
