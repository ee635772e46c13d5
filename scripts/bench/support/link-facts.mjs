// Links the facts in a JSON file and prints the CPU milliseconds that it took.
import { readFileSync } from "node:fs";
import { createLinker, listings } from "../../../src/languages/index.ts";

const files = new Map(JSON.parse(readFileSync(process.argv[2], "utf8")));
const listed = new Map();
for (const [path, facts] of files) {
  for (const key of listings(path, facts)) listed.set(key, [...(listed.get(key) ?? []), path]);
}
const before = process.cpuUsage();
const linker = createLinker({ facts: (path) => files.get(path), listed: (key) => listed.get(key) ?? [] });
for (const path of files.keys()) linker.link(path);
const { user, system } = process.cpuUsage(before);
process.stdout.write(String(Math.round((user + system) / 1000)));
