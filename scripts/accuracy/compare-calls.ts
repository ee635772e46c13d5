// Compares the `calls` edges of one repository with what its compiler resolves. Build first, for the grammars.
// Usage: npx tsx scripts/accuracy/compare-calls.ts REPOSITORY CALLS.tsv [--misses] [--functions]
//
// Each row is one call: `path:line`, the callee's name, and `path:line` inside its definition. A call into a library
// has no third column, and the name "?" marks a line with a call that the compiler could not resolve.
import { readFileSync } from "node:fs";
import { createLinker } from "../../src/languages/index.ts";
import { readRepository } from "./read-repository.ts";

const [root = "", table = "", ...options] = process.argv.slice(2);
const flag = options.includes("--misses");
const CALLED_KINDS = options.includes("--functions")
  ? /^(function|method)$/
  : /^(function|method|constructor|class|struct|enum|interface)$/;

const { files, texts, workspace } = await readRepository(root);
for (const [path, { problem }] of flag ? files : []) if (problem) console.log(`problem ${path}: ${problem}`);

const split = (place: string) => [`repo/${place.replace(/:\d+$/, "")}`, Number(place.replace(/.*:/, ""))] as const;
const expected = new Map<string, { site: string; name: string }>();
const undecided = new Set<string>();
const compiled = new Set<string>();
for (const row of readFileSync(table, "utf8").trim().split("\n")) {
  const [site = "", name = "", target] = row.split("\t");
  compiled.add(split(site)[0]);
  if (name === "?") undecided.add(`repo/${site}`);
  if (!target) continue;
  const [path, line] = split(target);
  const definition = files
    .get(path)
    ?.definitions.findLast((other) => other.name === name && other.firstLine <= line && line <= other.lastLine);
  const to = definition ? `${path}:${definition.line} ${name}` : `repo/${target} ${name} (no definition)`;
  expected.set(`repo/${site} -> ${to}`, { site: `repo/${site}`, name });
}

const linker = createLinker(workspace);
const [certain, possible] = [new Set<string>(), new Set<string>()];
for (const path of compiled) {
  const { edges, unresolved } = linker.link(path);
  for (const { name, line } of unresolved) possible.add(`${path}:${line} ${name}`);
  for (const edge of edges) {
    const target = edge.kind === "calls" && files.get(edge.toPath)?.definitions.find(({ key }) => key === edge.toKey);
    if (!target || !CALLED_KINDS.test(target.kind)) continue;
    const call = `${path}:${edge.line} -> ${edge.toPath}:${target.line} ${target.name}`;
    if (expected.has(call) || !undecided.has(`${path}:${edge.line}`)) (edge.possible ? possible : certain).add(call);
  }
}

const wrong = [...certain].filter((call) => !expected.has(call));
const missed = [...expected].filter(([call]) => !certain.has(call));
const lost = new Set(
  missed.filter(([call, { site, name }]) => !possible.has(call) && !possible.has(`${site} ${name}`)),
);
function show(verdict: string, call: string): void {
  const [path, line] = split(call.slice("repo/".length, call.indexOf(" -> ")));
  console.log(`${verdict} ${call.replace(/\S*\//g, "")} | ${texts.get(path)?.split("\n")[line - 1]?.trim()}`);
}
for (const call of flag ? wrong : []) show("wrong", call);
for (const miss of flag ? missed : []) show(lost.has(miss) ? "lost" : "possible", miss[0]);
const share = (bad: number, all: number) => (1 - bad / all).toFixed(3);
console.log(
  `${expected.size} calls: precision ${share(wrong.length, certain.size)}, recall ${share(missed.length, expected.size)},`,
  `${share(lost.size, expected.size)} with possible; ${undecided.size} lines undecided`,
);
