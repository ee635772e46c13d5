// How cost grows with the code, and how a large home answers.
// usage: node scripts/bench/scale.mjs FOLDER_OF_REPOSITORIES SMALL_REPOSITORY
// The small repository must be one of them, and hold Python or TypeScript. It is copied, and the copy edited.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { appendFunction, fileToEdit } from "./support/edits.mjs";
import {
  connectStdio,
  cpuMs,
  loregateCommand,
  median,
  memoryMb,
  percentile,
  printTable,
  scratchFolder,
  timeCommand,
  timed,
  until,
} from "./support/measure.mjs";

const [folder, smallName] = [path.resolve(process.argv[2]), path.basename(process.argv[3])];
const scratch = scratchFolder();
const small = path.join(scratch, smallName);
cpSync(path.join(folder, smallName), small, { recursive: true });
const others = readdirSync(folder).flatMap((name) => (name === smallName ? [] : path.join(folder, name)));
const SAMPLES = 200;
const IDLE_MS = 5000;
/** Calls go on for this much of a rebuild. */
const REBUILD_MS = 15_000;

// With this set, Node 20 reads all certificates at every start.
delete process.env.NODE_EXTRA_CA_CERTS;

async function build(name, repositories) {
  const home = path.join(scratch, `home-${name}`);
  mkdirSync(home);
  writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }");
  const { ms, peakMb } = await timeCommand(loregateCommand(home, "index", ...repositories));
  const db = new Database(path.join(home, "cache/v2/index.db"));
  const { lines } = db.prepare("SELECT sum(lines) AS lines FROM files WHERE language IS NOT NULL").get();
  // Evenly spread, so that every run asks the same.
  const symbols = db
    .prepare(
      `SELECT path || ':' || line AS target, name FROM symbols JOIN files ON files.id = symbols.id >> 32
       WHERE role = 'own' AND kind IN ('function', 'method', 'class') ORDER BY path, line`,
    )
    .all();
  db.close();
  const sample = Array.from({ length: SAMPLES }, (_, index) => symbols[Math.floor((index * symbols.length) / SAMPLES)]);
  return { home, count: repositories.length, lines, ms, peakMb, sample };
}

const words = (name) => name.replace(/([a-z])([A-Z])|_/g, "$1 $2").toLowerCase();
const CALLS = {
  graph_get_symbol: ({ target }) => ({ target }),
  graph_neighbors: ({ target }) => ({ target }),
  graph_impact: ({ target }) => ({ target }),
  rag_search: ({ name }) => ({ query: `where do we ${words(name)}` }),
};

async function serve({ home, sample }) {
  const server = await connectStdio({ ...loregateCommand(home, "stdio"), cwd: home });
  await sleep(5000);
  const figures = {};
  for (const [tool, argumentsFor] of Object.entries(CALLS)) {
    const times = [];
    for (const symbol of sample) times.push(await timed(() => server.call(tool, argumentsFor(symbol))));
    figures[`${tool}, median / 95th percentile`] =
      `${median(times).toFixed(1)} / ${percentile(times, 0.95).toFixed(1)} ms`;
  }
  figures["memory while serving"] = `${Math.round(memoryMb(server.pid))} MB`;
  await sleep(IDLE_MS);
  const busy = cpuMs(server.pid);
  await sleep(IDLE_MS);
  figures["CPU while idle"] = `${((100 * (cpuMs(server.pid) - busy)) / IDLE_MS).toFixed(1)} %`;

  const edits = [];
  for (let edit = 0; edit < 5; edit++) {
    const { name, parameter } = appendFunction(fileToEdit(small));
    const target = `${fileToEdit(small)}#${name}`;
    edits.push(
      await timed(() => until(async () => (await server.call("graph_get_symbol", { target })).includes(parameter))),
    );
    await sleep(1500);
  }
  figures["an edit, until an answer shows it"] = `${Math.round(median(edits))} ms`;

  const times = [];
  const { command, args } = loregateCommand(home, "index", "--rebuild");
  const rebuild = spawn(command, args, { stdio: "ignore", timeout: REBUILD_MS, killSignal: "SIGKILL" });
  let isRebuilding = true;
  const ended = once(rebuild, "exit").then(() => {
    isRebuilding = false;
  });
  while (isRebuilding) {
    times.push(await timed(() => server.call("graph_neighbors", { target: sample[times.length % SAMPLES].target })));
    await sleep(50);
  }
  await ended;
  figures["graph_neighbors during a rebuild, median / 95th percentile"] =
    `${median(times).toFixed(1)} / ${percentile(times, 0.95).toFixed(1)} ms`;
  await server.close();
  return figures;
}

execFileSync("git", ["status"], { cwd: small });
// Every tenth repository, beside the small one, gives a home of about a tenth the size and a like mix of languages.
const homes = [
  await build("part", [small, ...others.filter((_, index) => index % 10 === 9)]),
  await build("all", [small, ...others]),
];
const columns = [];
for (const home of homes) {
  columns.push({
    "lines of code": home.lines.toLocaleString("en"),
    "first index": `${(home.ms / 1000).toFixed(1)} s`,
    "peak memory while indexing": `${Math.round(home.peakMb)} MB`,
    ...(await serve(home)),
  });
}
printTable(
  ["", ...homes.map(({ count }) => `${count} repositories`)],
  Object.keys(columns[0]).map((key) => [key, ...columns.map((column) => column[key])]),
);
