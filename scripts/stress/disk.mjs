// Runs commands and a server on a disk that is full or nearly so, then on a cache that is damaged at random places.
// A command must work or say why not, nothing that a user stored may be lost, and the next run must mend the rest.
//   node scripts/stress/disk.mjs [--damages 20] [--seed 1]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder, until } from "../bench/support/measure.mjs";
import { loregate, run, serve } from "./support/command.mjs";
import { fault, finish } from "./support/faults.mjs";
import { connectOver } from "./support/mcp.mjs";
import { enterOwnNamespace } from "./support/namespace.mjs";
import { StoredHome } from "./support/stored-home.mjs";
import { Project, randomFrom } from "./support/workspace.mjs";

enterOwnNamespace();
const { values: options } = parseArgs({
  options: { damages: { type: "string", default: "20" }, seed: { type: "string", default: "1" } },
});
const DISK_MB = 32;
const FREE_KB = [0, 32, 72, 160, 400];
const random = randomFrom(options.seed);
const scratch = scratchFolder();
const disk = path.join(scratch, "disk");
mkdirSync(disk);
execFileSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_MB}m`, "tmpfs", disk]);
process.prependListener("exit", () => execFileSync("umount", ["--lazy", disk]));

const project = new Project(path.join(scratch, "shop"), 2);
const other = new Project(path.join(scratch, "other"), 1);
const home = path.join(disk, "home");
const stored = await StoredHome.make(home, project);
const filler = path.join(disk, "filler");
const makeRoom = () => rmSync(filler, { force: true });

function fillDisk(freeKb) {
  assert.throws(() => appendFileSync(filler, Buffer.alloc(DISK_MB * 1024 ** 2)), { code: "ENOSPC" });
  truncateSync(filler, statSync(filler).size - freeKb * 1024);
}

const COMMANDS = [
  () => ["index"],
  () => ["wiki", "write"],
  () => ["wiki", "verify"],
  () => (stored.repos.length > 1 ? ["repo", "remove", "other"] : ["index", other.root]),
  () => ["call", "graph_get_symbol", '{"target":"settle"}'],
  () => stored.addApi(stored.newText()),
  () => ["token", "create", stored.newText(), "--kind", "agent"],
  () => ["mcp", "call", "notes", "get0", "{}"],
];
const outcomes = { worked: 0, "named the disk": 0 };
for (const freeKb of FREE_KB) {
  for (const command of COMMANDS) {
    project.rewrite(random.pick(project.files));
    fillDisk(freeKb);
    const args = command();
    const { status, signal, stdout, stderr } = await run(home, ...args);
    if (status === 0) outcomes.worked++;
    else if (status === 1 && /free space/.test(stdout + stderr)) outcomes["named the disk"]++;
    else fault(`${args.slice(0, 2).join(" ")} with ${freeKb} KB free`, `${status ?? signal}: ${stderr}${stdout}`);
    stored.check(args.join(" "));
  }
}
makeRoom();
console.log("Commands on a full disk:", outcomes);

const server = await serve(home);
const client = await connectOver("HTTP 2026", server.url);
let lastAnswer;
async function symbol(target) {
  lastAnswer = (await client.callTool({ name: "graph_get_symbol", arguments: { target } })).structuredContent;
  return lastAnswer;
}
const shows = async (target) => {
  const { symbols, meta } = await symbol(target);
  return symbols?.length === 1 && meta.index === "ready";
};
const mustHold = (what, holds) =>
  until(holds).catch((error) => fault(what, `${JSON.stringify(lastAnswer)} ${server.log()} ${error}`));

const first = project.rewrite(project.files[0]);
await mustHold("a server mends what the full disk left", () => shows(first));
fillDisk(0);
const unsaved = project.files.map((file) => project.rewrite(file)).at(-1);
await mustHold("a server on a full disk shows an edit or says that it is behind", async () => {
  fillDisk(0);
  const { meta, symbols } = await symbol(unsaved);
  return symbols?.length === 1 || (meta.index === "degraded" && /behind/.test(meta.notes));
});
if ((await symbol("shop/core/money.py#settle")).symbols?.length !== 1)
  fault("a server on a full disk", "it no longer answers");
makeRoom();
await mustHold("a server catches up once there is room", () => shows(unsaved));
await client.close();
await server.stop();
stored.check("serving on a full disk");

const DAMAGES = [
  (bytes) => bytes.subarray(0, random() * bytes.length),
  (bytes) => Buffer.alloc(bytes.length, "garbage"),
  (bytes) => {
    const at = Math.floor((random() * bytes.length) / 4096) * 4096;
    return bytes.fill(random.pick([0, 0xff, "garbage"]), at, Math.min(bytes.length, at + 4096));
  },
];
const QUESTIONS = [
  ["context_pack", { intent: "task", target: "settle rounds a payment wrongly" }, "core/money.py"],
  ["graph_impact", { target: "shop/core/money.py#settle" }, "unit0_step0"],
];
const mended = { "by index": 0, "by doctor, then index": 0 };

/** False when an answer says that the index is damaged. */
async function answersAreWhole() {
  for (const [tool, args, expected] of QUESTIONS) {
    const answer = await loregate(home, "call", tool, JSON.stringify(args));
    if (/damaged/.test(answer)) return false;
    assert(answer.includes(expected), `${tool} gave ${answer}`);
  }
  return true;
}

for (let round = 0; round < options.damages; round++) {
  const files = readdirSync(path.join(home, "cache"), { recursive: true })
    .map((name) => path.join(home, "cache", name))
    .filter((file) => statSync(file).isFile() && statSync(file).size > 0);
  for (const file of files) writeFileSync(file, DAMAGES[Math.min(2, round % 6)](readFileSync(file)));
  try {
    project.rewrite(project.files[1]);
    await loregate(home, "index");
    const isWhole = await answersAreWhole();
    const isSound = /sound/.test((await run(home, "doctor")).stdout);
    if (!isWhole || !isSound) await loregate(home, "index");
    assert(isWhole || (await answersAreWhole()), "the index stays damaged");
    mended[isWhole && isSound ? "by index" : "by doctor, then index"]++;
  } catch (error) {
    fault(`damage ${round}`, error);
    await loregate(home, "index", "--rebuild");
  }
  stored.check("damage to the cache");
}
console.log("Damaged caches that were mended:", mended);
finish();
