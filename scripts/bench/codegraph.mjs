// loregate against CodeGraph, interleaved, on copies of the given repositories.
// usage: node scripts/bench/codegraph.mjs [--runs 3] --model FOLDER [REPOSITORY...]
// With no repository, it compares the installed sizes.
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
    reset: () =>
      ["cache", "wiki-output"].map((name) => rmSync(path.join(home, name), { recursive: true, force: true })),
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

/** Each row's name, the loregate that it is of, and its figure. */
const ROWS = [
  ["first index, no embedder, ms", "plain", "index"],
  ["first index, ms", "vectors", "index"],
  ["index with nothing changed, ms", "vectors", "unchanged"],
  ["a first edit, until an answer shows it, ms", "vectors", "firstEdit"],
  ["each further edit, ms", "vectors", "edit"],
  ["a stdio server's start to its first answer, ms", "vectors", "start"],
  ["memory while serving, no embedder, MB", "plain", "serving"],
  ["memory while serving, MB", "vectors", "serving"],
  ["memory for 30 s after an edit, MB", "vectors", "editing"],
  ["peak memory while indexing, MB", "vectors", "peak"],
];

const rounded = (figure) => Math.round(figure).toLocaleString("en");
const cell = (mine, theirs) => `${rounded(mine)} / ${rounded(theirs)}, **${(theirs / mine).toFixed(1)}×**`;

async function columnOf(repo) {
  const products = {
    peer: codegraph(copyOf(repo, "peer")),
    plain: loregate(copyOf(repo, "plain"), { provider: "none" }),
    vectors: loregate(copyOf(repo, "vectors"), { provider: "static", model: path.resolve(options.model) }),
  };
  const runs = { peer: [], plain: [], vectors: [] };
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [name, product] of Object.entries(products)) runs[name].push(await measure(product));
  }
  const figureOf = (name, key) => median(runs[name].map((figures) => figures[key]));
  return ROWS.map(([, ours, key]) => cell(figureOf(ours, key), figureOf("peer", key)));
}

const peerMb = installedMb(peerFolder, "@colbymchenry/codegraph@1.6.1");
if (repositories.length === 0) {
  const pack = ["pack", "--silent", "--ignore-scripts", "--pack-destination", scratch];
  const tarball = execFileSync("npm", pack, { cwd: PROJECT, encoding: "utf8" }).trim().split("\n").at(-1);
  const ourMb = installedMb(path.join(scratch, "installed"), path.join(scratch, tarball));
  console.log(`installed size, MB: ${cell(ourMb, peerMb)}`);
} else {
  // With this set, Node 20 reads all certificates at every start: a cost of the machine, and of neither product.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const columns = [];
  for (const repo of repositories) columns.push(await columnOf(path.resolve(repo)));
  printTable(
    ["work", ...repositories.map((repo) => path.basename(repo))],
    ROWS.map(([work], index) => [work, ...columns.map((column) => column[index])]),
  );
}
