// loregate against CodeGraph, interleaved, on copies of the given repositories.
// usage: node scripts/bench/codegraph.mjs [--runs 3] [--model HUB_NAME_OR_FOLDER] REPOSITORY...
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { appendFunction, fileToEdit } from "./support/edits.mjs";
import {
  connectStdio,
  loregateCommand,
  median,
  memoryMb,
  PROJECT,
  printTable,
  scratchFolder,
  timeCommand,
  timed,
  until,
} from "./support/measure.mjs";

const { values: options, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, model: { type: "string" } },
});
const scratch = scratchFolder();
const peerFolder = path.join(PROJECT, ".cache/codegraph");
const EDITS = 4;
const QUERIES = ["request", "handle error", "cookie", "route", "response headers"];

function codegraph(repo) {
  // The platform's own launcher, and one process with no daemon: its fastest and smallest way to run.
  const command = path.join(peerFolder, `node_modules/@colbymchenry/codegraph-linux-${process.arch}/bin/codegraph`);
  const env = {
    HOME: scratch,
    DO_NOT_TRACK: "1",
    CODEGRAPH_TELEMETRY: "0",
    CODEGRAPH_NO_UPDATE_CHECK: "1",
    CODEGRAPH_NO_DAEMON: "1",
    CODEGRAPH_MCP_TOOLS: "search,explore",
  };
  const run = (...args) => ({ command, args, cwd: repo, env });
  return {
    repo,
    reset: () => rmSync(path.join(repo, ".codegraph"), { recursive: true, force: true }),
    index: run("init", "."),
    update: run("sync", "."),
    serve: run("serve", "--mcp"),
    find: (server, name) => server.call("codegraph_search", { query: name }),
    search: (server, query) => server.call("codegraph_explore", { query }),
  };
}

function loregate(repo, embedder) {
  const home = `${repo}-home-${embedder.provider}`;
  mkdirSync(home);
  writeFileSync(path.join(home, "loregate.yaml"), JSON.stringify({ embedder }));
  return {
    repo,
    // The downloaded model stays.
    reset: () =>
      ["cache/v2", "wiki-output"].map((name) => rmSync(path.join(home, name), { recursive: true, force: true })),
    index: loregateCommand(home, "index", repo),
    update: loregateCommand(home, "index"),
    serve: { ...loregateCommand(home, "stdio"), cwd: repo },
    find: (server, name) => server.call("graph_get_symbol", { target: name }),
    search: (server, query) => server.call("rag_search", { query }),
  };
}

async function measure(product) {
  product.reset();
  const first = await timeCommand(product.index);
  if (/keyword/i.test(first.errors)) throw new Error(`The embedder did not run: ${first.errors}`);
  const unchanged = await timeCommand(product.update);

  let server;
  const start = await timed(async () => {
    server = await connectStdio(product.serve);
    await product.find(server, "Request");
  });
  for (const query of QUERIES) await product.search(server, query);
  await sleep(2000);
  const serving = memoryMb(server.pid);
  const edits = [];
  for (let count = 0; count < EDITS; count++) {
    const { name, parameter } = appendFunction(fileToEdit(product.repo));
    edits.push(await timed(() => until(async () => (await product.find(server, name)).includes(parameter))));
    await sleep(1000);
  }
  const [firstEdit, edit] = [edits[0], median(edits.slice(1))];
  const editing = memoryMb(server.pid);
  await server.close();
  return { index: first.ms, peak: first.peakMb, unchanged: unchanged.ms, start, serving, firstEdit, edit, editing };
}

function copyOf(repo, owner) {
  const copy = path.join(scratch, owner, path.basename(repo));
  cpSync(repo, copy, { recursive: true, verbatimSymlinks: true });
  // A copy's files have new times, which git would otherwise check anew on every run.
  execFileSync("git", ["status"], { cwd: copy });
  return copy;
}

function installedMb(prefix, specifier) {
  if (!existsSync(path.join(prefix, "node_modules"))) execFileSync("npm", ["install", "--prefix", prefix, specifier]);
  return Number.parseInt(execFileSync("du", ["-sm", path.join(prefix, "node_modules/")], { encoding: "utf8" }), 10);
}

const peerMb = installedMb(peerFolder, "@colbymchenry/codegraph@1.6.1");
const rows = [];
for (const repo of repositories.map((folder) => path.resolve(folder))) {
  const products = {
    peer: codegraph(copyOf(repo, "peer")),
    plain: loregate(copyOf(repo, "plain"), { provider: "none" }),
    vectors: loregate(copyOf(repo, "vectors"), { provider: "static", model: options.model }),
  };
  await timeCommand(products.vectors.index);
  const runs = { peer: [], plain: [], vectors: [] };
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [name, product] of Object.entries(products)) runs[name].push(await measure(product));
  }
  const row = (work, ours, key, unit) => {
    const [mine, theirs] = [ours, "peer"].map((name) => median(runs[name].map((figures) => figures[key])));
    const cells = [mine, theirs].map((figure) => `${Math.round(figure)} ${unit}`);
    rows.push([work, path.basename(repo), ...cells, `${(theirs / mine).toFixed(1)}×`]);
  };
  row("first index, no embedder", "plain", "index", "ms");
  row("first index, with vectors", "vectors", "index", "ms");
  row("index with nothing changed", "vectors", "unchanged", "ms");
  row("a first edit, until an answer shows it", "vectors", "firstEdit", "ms");
  row("each further edit", "vectors", "edit", "ms");
  row("start to first answer", "vectors", "start", "ms");
  row("memory while serving, no embedder", "plain", "serving", "MB");
  row("memory while serving, with vectors", "vectors", "serving", "MB");
  row("memory just after an edit", "vectors", "editing", "MB");
  row("peak memory while indexing", "vectors", "peak", "MB");
}

const packed = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", scratch], {
  cwd: PROJECT,
});
const ourMb = installedMb(
  path.join(scratch, "installed"),
  path.join(scratch, String(packed).trim().split("\n").at(-1)),
);
const works = [...new Set(rows.map(([work]) => work))];
printTable(
  ["work", "on", "loregate", "CodeGraph", "CodeGraph ÷ loregate"],
  [
    ...works.flatMap((work) => rows.filter((row) => row[0] === work)),
    ["installed size", "", `${ourMb} MB`, `${peerMb} MB`, `${(peerMb / ourMb).toFixed(1)}×`],
  ],
);
