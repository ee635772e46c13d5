// The whole process of `loregate mcp call` and of `mcporter call`, to the same upstream.
// node scripts/bench/gateway-command.mjs [ROUNDS]. mcporter needs Node 24, which .ci/install/mcp-peers.sh fetches.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { peerFile, registerUpstream, serve, UPSTREAM } from "./gateway/processes.mjs";
import { loregateCommand, median, PROJECT, printTable, scratchFolder } from "./support/measure.mjs";

const PEER_VERSION = "0.12.3";
const [rounds = 15] = process.argv.slice(2).map(Number);
const node =
  Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : path.join(PROJECT, ".cache/node24/bin/node");

// The build makes V8's code cache for the Node that runs it, as installing under this one would have.
execFileSync(node, ["-e", 'import("./scripts/code-cache.mjs").then((script) => script.makeCodeCache())'], {
  cwd: PROJECT,
});

const [home, folder] = [scratchFolder(), scratchFolder()];
registerUpstream(home);
const { url } = await serve(home);
const config = path.join(folder, "mcporter.json");
writeFileSync(
  config,
  JSON.stringify({ imports: [], mcpServers: { shop: UPSTREAM, served: { baseUrl: `${url}/shop/mcp` } } }),
);
const mcporter = (server) => [
  peerFile("mcporter", PEER_VERSION, "dist/cli.js"),
  "--config",
  config,
  "call",
  `${server}.get_order`,
  "id=7",
];
const ours = loregateCommand(home, "mcp", "call", "shop", "get_order", '{"id":7}').args;

/** Of all children that have ended. */
function childrenCpuMs() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

function measure(args) {
  const [startedAt, cpuBefore] = [performance.now(), childrenCpuMs()];
  const output = execFileSync(node, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
    encoding: "utf8",
  });
  if (!output.includes("SKU-4000")) throw new Error(output);
  return { ms: performance.now() - startedAt, cpuMs: childrenCpuMs() - cpuBefore };
}

const cases = [
  { title: "starts a stdio server", commands: [mcporter("shop"), ours], runs: [[], []] },
  { title: "calls a running `serve`", commands: [mcporter("served"), [...ours, "--url", url]], runs: [[], []] },
];
// The first round warms up.
for (let round = 0; round <= rounds; round++) {
  for (const { commands, runs } of cases) for (const [at, args] of commands.entries()) runs[at].push(measure(args));
}

console.log(`Medians of ${rounds} interleaved runs, both on Node ${execFileSync(node, ["--version"])}`);
printTable(
  ["the command", `mcporter ${PEER_VERSION}`, "loregate", "against the peer", "CPU, mcporter", "CPU, loregate"],
  cases.map(({ title, runs }) => {
    const [ms, cpu] = ["ms", "cpuMs"].map((name) =>
      runs.map((own) => Math.round(median(own.slice(1).map((run) => run[name])))),
    );
    return [title, `${ms[0]} ms`, `${ms[1]} ms`, `${(ms[1] / ms[0]).toFixed(2)}×`, `${cpu[0]} ms`, `${cpu[1]} ms`];
  }),
);
process.exit();
