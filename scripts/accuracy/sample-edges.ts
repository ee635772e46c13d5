// Prints a seeded sample of a work tree's certain edges, each with its line of source and its target, to be read.
//   npx tsx scripts/accuracy/sample-edges.ts FOLDER PATTERN [--count 50] [--seed 1] [--kind calls] [--across]
// PATTERN is a regular expression for the path at either end. --across leaves out the edges within one file.
// --possible samples the possible edges instead, and --unresolved counts the calls that found no target, by name.
// --expect REGEX picks the lines, each as "path:text", that should have a certain edge, and lists those that have none.
import { parseArgs } from "node:util";
import { hash32 } from "../../src/base/hash.ts";
import { createWiredLinker } from "../../src/wiring/link.ts";
import { readRepository } from "./read-repository.ts";

const WIDEST_LINE = 150;
const MOST_PROBLEMS = 10;
const MOST_MISSING = 20;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "50" },
    seed: { type: "string", default: "1" },
    kind: { type: "string" },
    expect: { type: "string" },
    across: { type: "boolean", default: false },
    possible: { type: "boolean", default: false },
    unresolved: { type: "boolean", default: false },
  },
});
const [root = ".", pattern = ""] = positionals;
const wanted = new RegExp(pattern);
const count = Number(options.count);
const { files, texts, workspace } = await readRepository(root);
const linker = createWiredLinker(workspace);
const inRepository = (path: string) => path.slice(path.indexOf("/") + 1);

function sourceAround(path: string, line: number, name: string): string {
  const text = texts.get(path)?.split("\n")[line - 1]?.trim() ?? "";
  const start = text.length > WIDEST_LINE ? Math.max(0, text.indexOf(name) - WIDEST_LINE / 2) : 0;
  return text.slice(start, start + WIDEST_LINE);
}

const edges = [];
const unresolved = new Map<string, number>();
for (const path of files.keys()) {
  const links = linker.link(path, false);
  for (const { name } of wanted.test(path) ? links.unresolved : [])
    unresolved.set(name, (unresolved.get(name) ?? 0) + 1);
  const distinct = new Map(links.edges.map((edge) => [`${edge.line} ${edge.kind} ${edge.toPath} ${edge.toKey}`, edge]));
  for (const edge of distinct.values()) {
    const isLeftOut = (options.across && edge.toPath === path) || (options.kind && edge.kind !== options.kind);
    if (!isLeftOut && (wanted.test(path) || wanted.test(edge.toPath))) edges.push({ ...edge, path });
  }
}

const chosen = edges.filter(({ possible = false }) => possible === options.possible);
const rank = ({ path, line, toKey }: (typeof chosen)[number]) => hash32(`${options.seed} ${path} ${line} ${toKey}`);
const sample = options.unresolved ? [] : chosen.toSorted((first, second) => rank(first) - rank(second)).slice(0, count);
for (const { path, line, kind, toPath, toKey } of sample) {
  const target = files.get(toPath)?.definitions.find(({ key }) => key === toKey);
  const place = `${inRepository(toPath)}${target ? `:${target.line} ${target.qualifiedName}` : ""}`;
  console.log(`${inRepository(path)}:${line} ${kind} ${place}\n    ${sourceAround(path, line, target?.name ?? "")}`);
}
if (options.unresolved) {
  const commonest = [...unresolved].sort((first, second) => second[1] - first[1]).slice(0, count);
  console.log(commonest.map(([name, times]) => `${name} ${times}`).join(", "));
}
if (options.expect) {
  const expected = new RegExp(options.expect);
  const linked = new Set(edges.filter((edge) => !edge.possible).map(({ path, line }) => `${path}:${line}`));
  const lines = [...texts].flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, at) => (expected.test(`${path}:${line}`) ? [[`${path}:${at + 1}`, line.trim()] as const] : [])),
  );
  const missing = lines.filter(([place]) => !linked.has(place));
  for (const [place, line] of missing.slice(0, MOST_MISSING))
    console.log(`no edge: ${inRepository(place)} ${line.slice(0, WIDEST_LINE)}`);
  console.log(`${lines.length - missing.length} of ${lines.length} expected lines have an edge.`);
}
const matching = [...files].filter(([path]) => wanted.test(path));
const problems = matching.filter(([, { problem }]) => problem);
for (const [path, { problem }] of problems.slice(0, MOST_PROBLEMS)) console.log(`${inRepository(path)}: ${problem}`);
const possible = edges.filter((edge) => edge.possible).length;
console.log(
  `${matching.length} files, ${problems.length} with a problem; ${edges.length - possible} certain edges, ${possible} possible.`,
);
