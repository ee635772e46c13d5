// How fast search and packs answer, beside `git grep` for the same words.
// usage: node scripts/bench/search.mjs REPOSITORY… [--model FOLDER]
// Django alone has about 50,000 passages. With --model, a Model2Vec model, the search is hybrid.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import Database from "libsql";
import {
  connectStdio,
  cpuMs,
  loregateCommand,
  median,
  percentile,
  printTable,
  scratchFolder,
  timeCommand,
  timed,
} from "./support/measure.mjs";

const { values, positionals } = parseArgs({ options: { model: { type: "string" } }, allowPositionals: true });
if (positionals.length === 0) throw new Error("usage: node scripts/bench/search.mjs REPOSITORY… [--model FOLDER]");
const repositories = positionals.map((folder) => path.resolve(folder));
const [SEARCHES, PACKS, GREPS, WARM_UP] = [200, 30, 10, 5];

const home = scratchFolder();
const embedder = values.model ? { model: path.resolve(values.model) } : { provider: "none" };
writeFileSync(path.join(home, "loregate.yaml"), JSON.stringify({ embedder }));
await timeCommand(loregateCommand(home, "index", ...repositories));

const db = new Database(path.join(home, "cache/v2/index.db"));
const { passages } = db
  .prepare("SELECT sum(value ->> 'passages') AS passages FROM segment_contents, json_each(files)")
  .get();
const symbols = db
  .prepare(
    `SELECT path, line, name, symbols.doc FROM symbols JOIN files ON files.id = symbols.id >> 32
     WHERE role = 'own' AND kind IN ('function', 'method', 'class') AND length(symbols.doc) > 40 ORDER BY path, line`,
  )
  .all();
db.close();

/** Evenly spread, so that every run asks the same, and nothing twice. */
const sample = (count, shift = 0) =>
  Array.from({ length: count }, (_, index) => symbols[Math.floor(((index + shift) * symbols.length) / count)]);
const question = ({ doc }) => doc.split(/\s+/).slice(0, 8).join(" ");
const report = ({ path: file, line, name, doc }) =>
  `${name} fails on empty input\n\nThe manual says: ${doc}\nBut calling \`${name}()\` with nothing raises an error.\n
Traceback (most recent call last):\n  File "/srv/${file}", line ${line}, in ${name}\nValueError: the value is not valid`;
const pack = (intent, targetOf) => ["context_pack", PACKS, (symbol) => ({ intent, target: targetOf(symbol) })];
const place = ({ path: file, line }) => `${file}:${line}`;
const CALLS = {
  "search, a question": ["rag_search", SEARCHES, (symbol) => ({ query: question(symbol) })],
  "search, a name": ["rag_search", SEARCHES, ({ name }) => ({ query: name })],
  "pack, a question": ["context_pack", PACKS, (symbol) => ({ intent: question(symbol), terms: [symbol.name] })],
  "pack, task": pack("task", report),
  "pack, explain": pack("explain", place),
  "pack, impact": pack("impact", place),
  "pack, overview": pack("overview", ({ path: file }) => path.posix.dirname(file)),
};

const greps = [];
for (const { name } of sample(GREPS)) {
  greps.push(await timed(() => repositories.map((cwd) => spawnSync("git", ["grep", "-nF", "-e", name], { cwd }))));
}

const server = await connectStdio({ ...loregateCommand(home, "stdio"), cwd: home });
const rows = [];
for (const [title, [tool, count, argumentsFor]] of Object.entries(CALLS)) {
  const ask = async (symbol) => {
    const { error } = JSON.parse(await server.call(tool, argumentsFor(symbol)));
    if (error) throw new Error(`${title}: ${error.message}`);
  };
  for (const symbol of sample(WARM_UP, 0.37)) await ask(symbol);
  const [times, cpuBefore] = [[], cpuMs(server.pid)];
  for (const symbol of sample(count)) times.push(await timed(() => ask(symbol)));
  const figures = [median(times), percentile(times, 0.95), (cpuMs(server.pid) - cpuBefore) / count];
  rows.push([title, ...figures.map((ms) => ms.toFixed(1)), (median(times) / median(greps)).toFixed(2)]);
}
await server.close();

console.log(
  `${passages} passages, ${values.model ? "hybrid" : "keywords"}; git grep: ${median(greps).toFixed(1)} ms\n`,
);
printTable(["call", "median ms", "95th percentile ms", "mean CPU ms", "median / git grep"], rows);
