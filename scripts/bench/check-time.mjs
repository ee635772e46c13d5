// Times the whole of `loregate check` beside a running server, as a multiple of a `call` that does next to nothing.
// usage: node scripts/bench/check-time.mjs REPOSITORY
// The repository is cloned. In each of ten of the clone's files, the first function is renamed.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectStdio, loregateCommand, median, scratchFolder, timeCommand } from "./support/measure.mjs";

const FILES = 10;
const ROUNDS = 5;
const FUNCTION = /^(\s*(?:export |public |async )*(?:def|func|function) [A-Za-z]\w+)/m;
const scratch = scratchFolder();
const [clone, home] = ["clone", "home"].map((name) => path.join(scratch, name));
const git = (...args) => execFileSync("git", args, { encoding: "utf8", stdio: "pipe" });

git("clone", process.argv[2], clone);
mkdirSync(home);
writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }");
await timeCommand(loregateCommand(home, "index", clone));
const server = await connectStdio(loregateCommand(home, "stdio"));
const files = git("-C", clone, "ls-files", "-z", "*.py", "*.go", "*.rb", "*.php", "*.ts", "*.js")
  .split("\0")
  .filter((name) => name && !/test|spec/.test(name) && FUNCTION.test(readFileSync(path.join(clone, name), "utf8")));
for (let n = 0; n < FILES; n++) {
  const file = path.join(clone, files[Math.floor((n * files.length) / FILES)]);
  writeFileSync(file, readFileSync(file, "utf8").replace(FUNCTION, "$1Renamed"));
}

function timeOnce(...words) {
  const { command, args, env } = loregateCommand(home, ...words);
  const start = performance.now();
  const { stdout } = spawnSync(command, args, { cwd: clone, env, encoding: "utf8" });
  return { ms: performance.now() - start, lines: stdout.split("\n").length - 1 };
}
// The server reads the edits and writes their pages meanwhile, as it does while an agent words its reply.
await sleep(5000);
const rounds = Array.from({ length: ROUNDS }, () => [timeOnce("check"), timeOnce("call", "wiki_get_decisions", "{}")]);
const [checkMs, callMs] = [0, 1].map((at) => median(rounds.map((round) => round[at].ms)));
console.log(
  `${rounds[0][0].lines} problems in ${Math.round(checkMs)} ms, ${(checkMs / callMs).toFixed(1)}× a call of ${Math.round(callMs)} ms`,
);
await server.close();
