// Kills commands with SIGKILL while they index, answer in a worktree, keep notes, write and verify the wiki, and change
// the registry. After each kill, all that was stored before must be there; now and then, the index and the worktree must
// answer as clean ones do.
//   node scripts/stress/kills.mjs [--kills 200] [--seed 1]
// A command is killed after a random share of the writes that it makes, so the load on the machine does not matter.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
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
const COMPARE_EVERY = 47;
const random = randomFrom(options.seed);
const scratch = scratchFolder();
const project = new Project(path.join(scratch, "shop"), 4);
const passing = new Project(path.join(scratch, "passing"), 1);
const home = path.join(scratch, "home");
const stored = await StoredHome.make(home, project);

let worktree = project.worktree(path.join(scratch, "branch", "shop"));

const inWorktree = () => {
  for (let count = 0; count < 4; count++) worktree.rewrite(random.pick(project.files));
  return ["call", "graph_impact", JSON.stringify({ target: path.join(worktree.root, "core/money.py") })];
};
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
  "answering in a worktree": [
    inWorktree,
    () => edited(inWorktree())(),
    () => {
      worktree.remove();
      worktree = project.worktree(worktree.root);
      return inWorktree();
    },
  ],
  "keeping notes": [
    () => ["note", "add", stored.newText(), "--about", "shop#settle"],
    // The same text about changed lines renews the note, in its file.
    edited(["note", "add", "Steps run in order", "--about", "shop/part0/unit0.py"]),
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
  const command = args.slice(0, ["registry", "note", "call"].includes(args[0]) ? 2 : 3).join(" ");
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

async function compareWithClean() {
  await loregate(home, "index");
  for (const { root } of [project, worktree]) {
    // A copy of the files alone, so that it is no worktree.
    const copy = path.join(scratchFolder(), "shop");
    cpSync(root, copy, { recursive: true, filter: (file) => path.basename(file) !== ".git" });
    const clean = saveSettings(scratchFolder(), { repos: [copy] });
    await loregate(clean, "index");
    for (const [tool, target, depth] of [
      ["graph_get_symbol", "part1"],
      ["graph_impact", "core/money.py", 10],
      ["graph_neighbors", "core/rates.ts#convert", 10],
    ]) {
      const ask = async (folder, top) => {
        const args = { target: path.join(top, target), depth, max_tokens: 50_000 };
        return JSON.parse(await loregate(folder, "call", tool, JSON.stringify(args)));
      };
      const [ours, theirs] = [await ask(home, root), await ask(clean, copy)];
      const code = ({ meta, decisions, ...lists }) => ({ ...lists, index: meta.index });
      try {
        assert.deepEqual(code(ours), code(theirs));
      } catch (error) {
        fault(`${tool} in ${root}`, error);
      }
    }
  }
}

const counts = Object.fromEntries(Object.keys(WORK).map((kind) => [kind, { killed: 0, finished: 0 }]));
for (let kills = 0; kills < options.kills; ) {
  const kind = Object.keys(WORK)[kills % Object.keys(WORK).length];
  const args = await random.pick(WORK[kind])();
  const wasKilled = await runAndKill(args);
  counts[kind][wasKilled ? "killed" : "finished"]++;
  kills += Number(wasKilled);
  stored.check(args.join(" "));
  if (wasKilled && kills % COMPARE_EVERY === 0) await compareWithClean();
}

await loregate(home, "wiki", "write");
const { claims, problems } = await report(home, "wiki", "verify", "shop/part0", "shop/part1");
if (claims.none + problems.length > 0 || claims.local === 0) fault("the wiki", JSON.stringify({ claims, problems }));
for (const version of [2, 1]) await loregate(home, "registry", "rollback", "notes", String(version), "--yes");
const litter = readdirSync(home, { recursive: true }).filter((name) => /^(?!cache).*\.tmp$/.test(name));

await compareWithClean();

printTable(
  ["while", "killed", "ran to its end"],
  Object.entries(counts).map(([kind, { killed, finished }]) => [kind, killed, finished]),
);
console.log(`${stored.kept.size} stored items were checked. Drafts left behind: ${litter.length}.`);
finish();
