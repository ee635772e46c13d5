// Holds `graph_neighbors` against `git grep -nw`, on random definitions of the applications in the wiring set.
//   node scripts/bench/mentions.mjs --repos DIR [--only NAME,…] [--names 200] [--misses]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import Database from "libsql";
import { get_encoding } from "tiktoken";
import { callTool, incoming, indexed, MAX_TOKENS } from "../eval/ask.mjs";
import { connect } from "../eval/driver.mjs";
import { seeded } from "./support/seeded.mjs";

const { values } = parseArgs({
  options: {
    repos: { type: "string" },
    only: { type: "string" },
    names: { type: "string", default: "200" },
    misses: { type: "boolean" },
  },
});
const set = JSON.parse(fs.readFileSync(new URL("../eval/sets/wiring.json", import.meta.url), "utf8"));
const bench = { repos: values.repos, folder: fs.mkdtempSync(path.join(os.tmpdir(), "loregate-mentions-")) };
bench.config = path.join(bench.folder, "loregate.yaml");
fs.writeFileSync(bench.config, "embedder: { provider: none }\n");
const encoding = get_encoding("o200k_base");
const LONG_ANSWER_LINES = 10;

function gitGrep(folder, name) {
  // Finding nothing is no failure: a Vue component is named by its file.
  const { stdout: output } = spawnSync("git", ["grep", "-nwFI", "-e", name], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const lines = [...output.matchAll(/^(.+?):(\d+):(.*)$/gm)];
  return { output, lines: lines.map(([, file, line, text]) => ({ file, line: Number(line), text })) };
}

async function measure(repo) {
  const product = await indexed(bench, repo.name, [repo]);
  const folder = path.join(bench.folder, "checkouts", repo.name, repo.name);
  const [file] = fs.readdirSync(product.home, { recursive: true }).filter((name) => name.endsWith("index.db"));
  const db = new Database(path.join(product.home, file));
  const all = (sql, ...given) => db.prepare(sql).all(given);
  const indexedPaths = new Set(all("SELECT path FROM files").map((row) => row.path));
  const definitions = all(
    `SELECT symbols.id, name, qualified_name AS qualified, path, line FROM symbols JOIN files ON files.id = symbols.id >> 32
     WHERE role = 'own' AND language NOT NULL AND kind != 'operation' AND parent ORDER BY path, line, name`,
  ).filter(({ name }) => /^\w+$/.test(name) && name !== "default");
  const namesakes = ({ id, name }) =>
    all(
      `SELECT symbols.id, path, line FROM symbols JOIN files ON files.id = symbols.id >> 32 WHERE name = ? AND symbols.id != ?`,
      name,
      id,
    );
  const linesUsing = ({ id }) =>
    all(
      "SELECT path, line FROM edges JOIN files ON files.id = edges.source >> 32 WHERE target = ? AND NOT possible",
      id,
    );
  const placeOf = ({ path: file, line }) => `${file}:${line}`;

  const sums = { names: 0, once: 0, files: 0, lacked: 0, others: 0, othersListed: 0, grepped: 0, listed: 0 };
  const ratios = [];
  const client = await connect([], product);
  for (const definition of seeded(1).sample(definitions, Number(values.names))) {
    const target = `${definition.path}#${definition.qualified}`;
    let answer = await incoming(client, target);
    const asked = answer.candidates ? placeOf(definition) : target;
    if (answer.candidates) answer = await incoming(client, asked);
    const grep = gitGrep(folder, definition.name);
    const grepped = grep.lines
      .map((hit) => ({ ...hit, path: `${repo.name}/${hit.file}` }))
      .filter((hit) => indexedPaths.has(hit.path));
    const mentioned = new Set(
      answer.mentions.flatMap(({ path: file, lines }) => lines.map((line) => `${file}:${line}`)),
    );
    const places = [placeOf(definition), ...[...answer.edges, ...answer.possible].map(({ at }) => at), ...mentioned];
    const others = namesakes(definition);
    sums.names++;
    if (others.length === 0) {
      const answered = new Set(places.map((place) => place.replace(/:\d+$/, "")));
      const lacked = grepped.filter((hit) => !answered.has(hit.path));
      sums.once++;
      sums.files += new Set(grepped.map((hit) => hit.path)).size;
      sums.lacked += new Set(lacked.map((hit) => hit.path)).size;
      const firsts = lacked.filter((hit, index) => hit.path !== lacked[index - 1]?.path);
      for (const hit of values.misses ? firsts.slice(0, 3) : [])
        console.log(`${definition.qualified}  ${placeOf(hit)}: ${hit.text.trim().slice(0, 110)}`);
    } else {
      const spelt = new Set(grepped.map(placeOf));
      const theirs = [...new Set([...others, ...others.flatMap(linesUsing)].map(placeOf))].filter((place) =>
        spelt.has(place),
      );
      const guessed = new Set(answer.possible.map(({ at }) => at));
      sums.others += theirs.length;
      const listed = theirs.filter((place) => mentioned.has(place) || guessed.has(place));
      sums.othersListed += listed.length;
      const sample = values.misses && grepped.find((hit) => placeOf(hit) === listed.at(-1));
      if (sample)
        console.log(`${listed.length} of others, for ${definition.qualified}: ${sample.text.trim().slice(0, 110)}`);
      sums.grepped += spelt.size;
      sums.listed += new Set(places.filter((place) => spelt.has(place))).size;
    }
    if (grep.lines.length >= LONG_ANSWER_LINES) {
      const { meta } = await callTool(client, "graph_neighbors", {
        target: asked,
        tests: false,
        max_tokens: MAX_TOKENS,
      });
      ratios.push(meta.tokens_estimate / encoding.encode_ordinary(grep.output).length);
    }
  }
  await client.close();
  db.close();
  const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
  return {
    application: repo.name,
    names: sums.names,
    "defined once": sums.once,
    "files ruled out": `${sums.lacked} of ${sums.files}`,
    "others' lines listed": percent(sums.othersListed, sums.others),
    "grep's lines listed, shared names": percent(sums.listed, sums.grepped),
    "tokens to grep's": `${ratios.sort((a, b) => a - b)[ratios.length >> 1]?.toFixed(2)} (${ratios.length})`,
  };
}

try {
  const rows = [];
  for (const repo of set.repos.filter(({ name }) => values.only?.split(",").includes(name) ?? true))
    rows.push(await measure(repo));
  console.table(rows);
} finally {
  fs.rmSync(bench.folder, { recursive: true, force: true, maxRetries: 5 });
}
