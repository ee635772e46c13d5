// Ten times the input may cost twelve times the time, memory and disk, and no call may keep a server from answering
// others for more than 100 ms. Ends with 1 where that does not hold.
// usage: node scripts/bench/growth.mjs [PART_OF_AN_INPUT'S_NAME...]
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { INPUTS } from "./growth/inputs.mjs";
import { connectStdio, loregateCommand, peakMb, printTable, scratchFolder, timeCommand } from "./support/measure.mjs";

const MOST_GROWTH = 12;
const LONGEST_SILENCE_MS = 100;
// It would add the same to every start, and so hide growth.
delete process.env.NODE_EXTRA_CA_CERTS;
const wanted = process.argv.slice(2);

const output = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8" });

/** The CPU time of a process's main thread, and that of the children of this one that have ended. */
const threadMs = (pid) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
function childrenMs() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

function makeRepository(repo, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(repo, name)), { recursive: true });
    writeFileSync(path.join(repo, name), text);
  }
  output(repo, "git", "init", "--quiet");
  output(repo, "git", "add", "--all");
  output(repo, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "--quiet", "-m", "All");
}

/** Pings during a call. Gives the call's CPU time, and the most of it that passed between two answers. */
async function watchCall(server, [tool, input]) {
  const started = threadMs(server.pid);
  let answer;
  const call = server.call(tool, input).then((text) => {
    answer = JSON.parse(text);
  });
  let silence = 0;
  for (let last = started; !answer; await Promise.race([call, sleep(5)])) {
    await server.ping();
    silence = Math.max(silence, threadMs(server.pid) - last);
    last = threadMs(server.pid);
  }
  if (answer.error) throw new Error(`${tool}: ${answer.error.message}`);
  return { tool, silence, ms: threadMs(server.pid) - started };
}

async function measure({ files, prepare, whileServing, calls }, count) {
  const scratch = scratchFolder();
  const [repo, home] = ["app", "home"].map((name) => path.join(scratch, name));
  makeRepository(repo, files(count));
  mkdirSync(home);
  writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }");
  const before = childrenMs();
  const index = await timeCommand(loregateCommand(home, "index", repo));
  const cwd = prepare?.(repo, count) ?? repo;
  if (prepare) await timeCommand({ ...loregateCommand(home, "call", "wiki_list_modules"), cwd });
  const indexMs = childrenMs() - before;

  const server = await connectStdio({ ...loregateCommand(home, "stdio"), cwd });
  await server.call("graph_get_symbol", { target: Object.keys(files(10))[0] });
  await whileServing?.(repo, count, server);
  const watched = [];
  for (const call of calls) watched.push(await watchCall(server, call));
  const servingMb = peakMb(server.pid);
  await server.close();
  const costs = {
    "indexing, CPU ms": indexMs,
    "indexing, MB": index.peakMb,
    "calls, CPU ms": watched.reduce((sum, { ms }) => sum + ms, 0),
    "serving, MB": servingMb,
    "home, KB": Number.parseInt(output(home, "du", "-sk"), 10),
  };
  return { costs, deafest: watched.toSorted((a, b) => b.silence - a.silence)[0] };
}

let heading;
const rows = [];
const marked = (text, holds) => {
  if (!holds) process.exitCode = 1;
  return holds ? text : `**${text}**`;
};
for (const [name, input] of Object.entries(INPUTS)) {
  if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
  const [small, large] = [await measure(input, input.size / 10), await measure(input, input.size)];
  const cells = Object.entries(large.costs).map(([cost, figure]) => {
    const growth = figure / small.costs[cost];
    return marked(`${Math.round(figure)}, ${growth.toFixed(1)}×`, growth <= MOST_GROWTH);
  });
  const { tool, silence } = large.deafest;
  heading = ["input", ...Object.keys(large.costs), "longest silence, CPU ms"];
  rows.push([
    `${input.size} ${name}`,
    ...cells,
    marked(`${Math.round(silence)}, ${tool}`, silence <= LONGEST_SILENCE_MS),
  ]);
  console.error(rows.at(-1).join(" | "));
}
printTable(heading, rows);
