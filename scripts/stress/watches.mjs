// Three servers and `index` commands share a home while the system has too few watches to give. Every server must say
// so and show every edit, also after the one that follows the files is killed.
//   node scripts/stress/watches.mjs
import { writeFileSync } from "node:fs";
import path from "node:path";
import { processTree, scratchFolder, until } from "../bench/support/measure.mjs";
import { loregate } from "./support/command.mjs";
import { fault, finish } from "./support/faults.mjs";
import { connectOverStdio } from "./support/mcp.mjs";
import { enterOwnNamespace } from "./support/namespace.mjs";
import { Project, saveSettings } from "./support/workspace.mjs";

enterOwnNamespace();
const scratch = scratchFolder();
const project = new Project(path.join(scratch, "shop"), 6);
const home = saveSettings(path.join(scratch, "home"), { repos: [project.root] });

/** These limits are those of this namespace alone. */
function allow(watches, instances) {
  writeFileSync("/proc/sys/user/max_inotify_watches", String(watches));
  writeFileSync("/proc/sys/user/max_inotify_instances", String(instances));
}

async function mustShow(what, servers, target, saysSo) {
  for (const server of servers) {
    let answer;
    await until(async () => {
      answer = (await server.callTool({ name: "graph_get_symbol", arguments: { target } })).structuredContent;
      return answer.symbols.length === 1 && (!saysSo || /run out of watches/.test(answer.meta.notes));
    }).catch(() => fault(what, JSON.stringify(answer)));
  }
}

/** The limits, and whether the folders that exist at the start are already too many. */
const CASES = {
  "no watch at all": [0, 128, true],
  "watches for half of the folders": [5, 128, true],
  "no inotify instance": [1000, 0, true],
  "new folders use up the watches": [24, 128, false],
};
for (const [what, [watches, instances, isShort]] of Object.entries(CASES)) {
  allow(watches, instances);
  const first = await connectOverStdio(home);
  await mustShow(`${what}, at the start`, [first], project.rewrite(project.files[0]), isShort);
  const others = [await connectOverStdio(home), await connectOverStdio(home)];
  const folders = Array.from({ length: isShort ? 1 : 30 }, (_, number) => `new${number}/unit.py`);
  const added = folders.map((file) => project.rewrite(file)).at(-1);
  await Promise.all([loregate(home, "index"), mustShow(`${what}, new folders`, [first, ...others], added)]);
  await mustShow(`${what}, an edit there`, [first, ...others], project.rewrite(folders.at(-1)), true);
  if (others.some(({ transport }) => processTree(transport.pid).length > 1)) fault(what, "two servers index");

  process.kill(first.transport.pid, "SIGKILL");
  await mustShow(`${what}, after the kill`, others, project.rewrite(project.files.at(-1)), true);
  await Promise.all([first, ...others].map((server) => server.close()));
  console.log(`Tried: ${what}`);
}
finish();
