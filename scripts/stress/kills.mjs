// Kills commands with SIGKILL while they index, write and verify the wiki, and change the registry. After each kill,
// all that was stored before must be there; at the end, the index must answer as a clean one does.
//   node scripts/stress/kills.mjs [--kills 200] [--seed 1]
// A command is killed after a random share of the writes that it makes, so the load on the machine does not matter.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { printTable, scratchFolder } from "../bench/support/measure.mjs";
import { loregate, outcomeOf, report, start } from "./support/command.mjs";
import { fault, finish } from "./support/faults.mjs";
import { StoredHome } from "./support/stored-home.mjs";
import { Project, randomFrom, saveSettings } from "./support/workspace.mjs";

const { values: options } = parseArgs({
  options: { kills: { type: "string", default: "200" }, seed: { type: "string", default: "1" } },
});
const random = randomFrom(options.seed);
const scratch = scratchFolder();
const project = new Project(path.join(scratch, "shop"), 4);
const passing = new Project(path.join(scratch, "passing"), 1);
const home = path.join(scratch, "home");
const stored = await StoredHome.make(home, project);

const edited = (args) => () => {
  for (let count = 0; count < 4; count++) project.rewrite(random.pick(project.files));
  if (random() < 0.2) project.commit();
  return args;
};
/** Each prepares some work, and gives the command that does it. */
const WORK = {
  indexing: [
    edited(["index"]),
    edited(["index", "--rebuild"]),
    () => {
      rmSync(path.join(home, "cache"), { recursive: true, force: true });
      return ["index", project.root];
    },
    () => (stored.repos.length > 1 ? ["repo", "remove", "passing"] : ["index", passing.root]),
  ],
  "writing and verifying": [edited(["wiki", "write", "shop"]), edited(["wiki", "verify", "shop"])],
  "changing the registry": [
    () => (stored.servers.includes("passing") ? ["registry", "remove", "passing"] : stored.addApi("passing")),
    () => ["registry", "edit", "notes", "get0", "--description", stored.newText()],
    () => ["registry", "rollback", "notes", "2", "--yes"],
    () => stored.describe("notes") && ["registry", "crawl", "notes", "--files"],
    async () => {
      stored.describe("notes");
      await loregate(home, "registry", "crawl", "notes", "--files");
      return ["registry", "approve", "notes"];
    },
  ],
};

/** How many writes each command made when it last ran to its end. */
const writesOf = new Map();

async function runAndKill(args) {
  const command = args.slice(0, args[0] === "registry" ? 2 : 3).join(" ");
  // One in five runs to its end, which shows that the command works after the kills before it.
  const killAt = random() * 1.25 * (writesOf.get(command) ?? Infinity);
  const child = start(home, args);
  let writes = 0;
  const watching = setInterval(() => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    writes = Number(/syscw: (\d+)/.exec(readFileSync(`/proc/${child.pid}/io`, "utf8"))[1]);
    if (writes > killAt) child.kill("SIGKILL");
  }, 1);
  const { status, signal, stderr } = await outcomeOf(child);
  clearInterval(watching);
  if (signal === "SIGKILL") return true;
  writesOf.set(command, writes);
  if (status !== 0) fault(command, stderr);
  return false;
}

const counts = Object.fromEntries(Object.keys(WORK).map((kind) => [kind, { killed: 0, finished: 0 }]));
for (let kills = 0; kills < options.kills; ) {
  const kind = Object.keys(WORK)[kills % Object.keys(WORK).length];
  const args = await random.pick(WORK[kind])();
  const wasKilled = await runAndKill(args);
  counts[kind][wasKilled ? "killed" : "finished"]++;
  kills += Number(wasKilled);
  stored.check(args.join(" "));
}

await loregate(home, "wiki", "write");
const { claims, problems } = await report(home, "wiki", "verify", "shop/part0", "shop/part1");
if (claims.none + problems.length > 0 || claims.local === 0) fault("the wiki", JSON.stringify({ claims, problems }));
for (const version of [2, 1]) await loregate(home, "registry", "rollback", "notes", String(version), "--yes");
const litter = readdirSync(home, { recursive: true }).filter((name) => /^(?!cache).*\.tmp$/.test(name));

const clean = saveSettings(path.join(scratch, "clean"), { repos: [project.root] });
await loregate(clean, "index");
for (const [tool, args] of [
  ["graph_get_symbol", { target: "shop/part1" }],
  ["graph_impact", { target: "shop/core/money.py", depth: 10 }],
  ["graph_neighbors", { target: "shop/core/rates.ts#convert", depth: 10 }],
]) {
  const ask = (folder) => loregate(folder, "call", tool, JSON.stringify({ ...args, max_tokens: 50_000 }));
  const [ours, theirs] = [JSON.parse(await ask(home)), JSON.parse(await ask(clean))];
  const code = ({ meta, decisions, ...lists }) => JSON.stringify(lists);
  if (code(ours) !== code(theirs) || ours.meta.index !== "ready") fault(tool, "it differs from a clean index");
}

printTable(
  ["while", "killed", "ran to its end"],
  Object.entries(counts).map(([kind, { killed, finished }]) => [kind, killed, finished]),
);
console.log(`${stored.kept.size} stored items were checked. Drafts left behind: ${litter.length}.`);
finish();
