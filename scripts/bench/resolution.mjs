// What resolving names and types adds to the CPU time of a first index. It is measured without an embedder, which
// would make the rest larger and the share smaller.
// usage: npx tsx scripts/bench/resolution.mjs REPOSITORY…
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { readRepository } from "../accuracy/read-repository.ts";
import { loregateCommand, printTable, scratchFolder } from "./support/measure.mjs";

function cpuMsOfEndedChildren() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

function indexingMs(root) {
  const home = scratchFolder();
  writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }\n");
  const { command, args } = loregateCommand(home, "index", root);
  const before = cpuMsOfEndedChildren();
  execFileSync(command, args, { stdio: "ignore" });
  return cpuMsOfEndedChildren() - before;
}

// The resolver runs bundled, in a new process and with the V8 flag of src/indexer/update/analysers.ts, as it does in a first index.
const scratch = scratchFolder();
const [linker, facts] = [path.join(scratch, "link.cjs"), path.join(scratch, "facts.json")];
buildSync({
  entryPoints: [path.join(import.meta.dirname, "support/link-facts.mjs")],
  outfile: linker,
  bundle: true,
  platform: "node",
  packages: "external",
  logLevel: "error",
});

const rows = [];
for (const root of process.argv.slice(2)) {
  writeFileSync(facts, JSON.stringify([...(await readRepository(root)).files]));
  const linking = Number(execFileSync(process.execPath, ["--no-turbo-inlining", linker, facts]));
  const whole = indexingMs(root);
  rows.push([path.basename(root), whole, linking, (linking / (whole - linking)).toFixed(2)]);
}
printTable(["repository", "first index, CPU ms", "resolution, CPU ms", "resolution / the rest"], rows);
