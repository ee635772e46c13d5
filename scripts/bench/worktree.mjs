// What a linked worktree costs: a whole `call` there beside one in the main checkout, and the disk that it adds.
// usage: node scripts/bench/worktree.mjs REPOSITORY SYMBOL
// The repository must hold Python. It is cloned, and the clone edited.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { loregateCommand, printTable, scratchFolder, timeCommand } from "./support/measure.mjs";

const [source, target] = process.argv.slice(2);
const scratch = scratchFolder();
const [main, tree, home] = ["main", "tree", "home"].map((name) => path.join(scratch, name));
const output = (command, ...args) => execFileSync(command, args, { encoding: "utf8", stdio: "pipe" });
const diskKb = () => Number.parseInt(output("du", "-sk", home), 10);
const callIn = async (cwd) =>
  (await timeCommand({ ...loregateCommand(home, "call", "graph_neighbors", JSON.stringify({ target })), cwd })).ms;

output("git", "clone", source, main);
mkdirSync(home);
writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }");
await timeCommand(loregateCommand(home, "index", main));
// Until git has refreshed its index, every `git status` reads the files that the clone wrote last.
output("git", "-C", main, "status");
const [mainMs, mainKb] = [await callIn(main), diskKb()];
output("git", "-C", main, "worktree", "add", "--detach", tree);
const files = output("git", "-C", tree, "ls-files", "-z", "*.py").split("\0").filter(Boolean);

const rows = [];
for (const count of [0, 10, 300].filter((wanted) => wanted <= files.length)) {
  for (let n = 0; n < count; n++) {
    const file = path.join(tree, files[Math.floor((n * files.length) / count)]);
    writeFileSync(file, `# Moves every line.\n${readFileSync(file, "utf8")}`);
  }
  const times = [await callIn(tree), await callIn(tree)];
  const cells = times.map((ms) => `${Math.round(ms)} ms, ${(ms / mainMs).toFixed(1)}×`);
  rows.push([count, ...cells, `${((diskKb() / mainKb - 1) * 100).toFixed(1)}%`]);
}
console.log(`In the main checkout: ${Math.round(mainMs)} ms, with a home of ${mainKb} KB.\n`);
printTable(["files edited", "first call", "next call", "more disk"], rows);
