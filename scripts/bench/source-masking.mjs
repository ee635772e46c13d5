// How many lines of real repositories are masked: npx tsx scripts/bench/source-masking.mjs [--lines] FOLDER…
import { execFileSync } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import path from "node:path";
import { toText } from "../../src/base/files.ts";
import { maskFile } from "../../src/base/masking/file.ts";
import { isEnvFile } from "../../src/base/masking/kinds.ts";
import { maskSecrets } from "../../src/base/secrets.ts";

const MAX_BYTES = 1_000_000;
const showsLines = process.argv.includes("--lines");

for (const folder of process.argv.slice(2).filter((argument) => argument !== "--lines")) {
  const count = { lines: 0, byFormAlone: 0, masked: 0 };
  for (const name of execFileSync("git", ["-C", folder, "ls-files", "-z"], { encoding: "utf8" }).split("\0")) {
    const stats = lstatSync(path.join(folder, name), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_BYTES || isEnvFile(name)) continue;
    const text = toText(readFileSync(path.join(folder, name)));
    if (text.includes("\0")) continue;
    const byForm = maskSecrets(text).split("\n");
    const masked = maskFile(`repository/${name}`, text).split("\n");
    for (const [index, line] of text.split("\n").entries()) {
      count.lines++;
      if (byForm[index] !== line) count.byFormAlone++;
      if (masked[index] !== line) count.masked++;
      if (showsLines && masked[index] !== byForm[index])
        console.log(`${name}:${index + 1}: ${line.trim().slice(0, 140)}`);
    }
  }
  console.log(path.basename(folder), count);
}
