// The embedded graph and Neo4j side by side, on generated Python code. Run .ci/install/neo4j.sh first.
// usage: node scripts/bench/backends.mjs [EDGES...]
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startNeo4j } from "../backends/neo4j.mjs";
import {
  connectStdio,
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

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
const [FUNCTIONS, CALLS, IMPORTS, SAMPLES] = [40, 6, 10, 100];
const EDGES_PER_FILE = FUNCTIONS * CALLS + IMPORTS;
const scratch = scratchFolder();
const range = (length) => Array.from({ length }, (_, index) => index);

let seed = 1;
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** Each function calls six others at random, so about 250 are within three steps of any one. */
function makeRepository(folder, files) {
  mkdirSync(folder);
  for (const file of range(files)) {
    const imported = range(IMPORTS).map(() => below(files));
    const call = () => `    m${imported[below(IMPORTS)]}.f${below(FUNCTIONS)}()\n`;
    const functions = range(FUNCTIONS).map((index) => `def f${index}():\n${range(CALLS).map(call).join("")}`);
    writeFileSync(
      path.join(folder, `m${file}.py`),
      [...imported.map((to) => `import m${to}`), ...functions].join("\n"),
    );
  }
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Start"]]) {
    execFileSync("git", args, { cwd: folder, stdio: "ignore", maxBuffer: Infinity });
  }
}

async function serve(home, repo, files, hasArrived) {
  const server = await connectStdio({ ...loregateCommand(home, "stdio"), cwd: repo });
  await sleep(3000);
  const times = [];
  let degraded = 0;
  for (const sample of range(SAMPLES)) {
    const target = `code/m${(sample * 7) % files}.py#f${sample % FUNCTIONS}`;
    const ask = async () => {
      const { meta, counts, affected } = JSON.parse(await server.call("graph_impact", { target, depth: 3 }));
      if (!counts && !affected) throw new Error(`No answer for ${target}`);
      if (meta.index !== "ready") degraded++;
    };
    times.push(await timed(ask));
  }
  const memory = memoryMb(server.pid);
  const edits = [];
  for (const edit of range(5)) {
    const name = `added${Date.now()}`;
    appendFileSync(path.join(repo, `m${edit}.py`), `\ndef ${name}():\n    f1()\n`);
    const callers = () => server.call("graph_neighbors", { target: `code/m${edit}.py#f1` });
    edits.push(await timed(() => until(async () => (await callers()).includes(name) && (await hasArrived(name)))));
    await sleep(1000);
  }
  await server.close();
  return [
    `${median(times).toFixed(0)} / ${percentile(times, 0.95).toFixed(0)} ms`,
    degraded,
    `${Math.round(median(edits))} ms`,
    `${Math.round(memory)} MB`,
  ];
}

const neo4j = await startNeo4j(path.join(scratch, "neo4j"));
const isInNeo4j = async (name) =>
  (await neo4j.query(`MATCH (n:Loregate {name: '${name}'})-[:CALLS]->() RETURN 1`)).length > 0;
const rows = [];
for (const size of sizes) {
  const [home, repo] = ["home", "code"].map((name) => path.join(scratch, String(size), name));
  const files = Math.round(size / EDGES_PER_FILE);
  mkdirSync(home, { recursive: true });
  makeRepository(repo, files);
  // The second run finds the index made, so its time is that of loading Neo4j.
  for (const graph of [{ backend: "embedded" }, neo4j.settings]) {
    const settings = { repos: [repo], embedder: { provider: "none" }, graph };
    writeFileSync(path.join(home, "loregate.yaml"), JSON.stringify(settings));
    const { ms, peakMb } = await timeCommand(loregateCommand(home, "index"));
    const served = await serve(home, repo, files, graph.backend === "neo4j" ? isInNeo4j : () => true);
    const rate = Math.round((files * EDGES_PER_FILE) / ms) * 1000;
    rows.push([
      size.toLocaleString("en"),
      graph.backend,
      rate.toLocaleString("en"),
      `${Math.round(peakMb)} MB`,
      ...served,
    ]);
  }
}
await neo4j.stop();
printTable(
  ["edges", "store", "edges a second", "peak memory", "impact, median / 95th", "degraded", "an edit", "serving"],
  rows,
);
