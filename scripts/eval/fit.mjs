// Fits the weights with which questions are answered, and writes them into the source. It then scores each repository
// with weights that were fitted without it, which is the figure to expect on other code.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { byGroup, mean, median, pluck } from "./arithmetic.mjs";
import { indexed } from "./ask.mjs";
import { isQuoted } from "./kinds/questions.mjs";
import { fitWeights } from "./regression.mjs";

const USAGE =
  "usage: node scripts/eval/fit.mjs SET.json... --repos DIR --work DIR [--config FILE] [--stages A,B] [--misses]";
/** Each is a function that gives a table of signals, and builds on the one before it. */
const STAGES = {
  wordSignals: "src/pack/question/spot-signals.ts",
  graphSignals: "src/pack/question/spot-signals.ts",
  lineSignals: "src/pack/question/lines.ts",
};

const text = { type: "string" };
const { values, positionals } = parseArgs({
  options: { repos: text, work: text, config: text, stages: text, misses: { type: "boolean" } },
  allowPositionals: true,
});
if (!values.repos || !values.work || positionals.length === 0) throw new Error(USAGE);
const sets = positionals.map((file) => JSON.parse(fs.readFileSync(file, "utf8")));
const bench = { ...values, folder: path.resolve(values.work), log: console.error };

/** The source, with every table of signals under this script's control. */
async function loadProduct() {
  const outfile = path.resolve(".cache/fit/product.mjs");
  const tap = ({ path: file }) => {
    let contents = fs.readFileSync(file, "utf8");
    for (const stage of Object.keys(STAGES).filter((name) => contents.includes(`export function ${name}(`))) {
      contents = contents.replace(`export function ${stage}(`, `function plain_${stage}(`);
      contents += `export const ${stage} = (...given) => globalThis.tapSignals("${stage}", plain_${stage}(...given));\n`;
    }
    return { contents, loader: "ts" };
  };
  const modules = ["tools/knowledge", "base/home", "base/settings/load", "base/caller"];
  await build({
    stdin: { contents: modules.map((name) => `export * from "./src/${name}.ts";`).join("\n"), resolveDir: "." },
    plugins: [{ name: "tap", setup: ({ onLoad }) => onLoad({ filter: /pack.question.*\.ts$/ }, tap) }],
    alias: { "#package": "./package.json" },
    define: { "import.meta.url": JSON.stringify(pathToFileURL("package.json").href) },
    ...{ outfile, bundle: true, format: "esm", platform: "node", packages: "external" },
  });
  return import(pathToFileURL(outfile));
}

let weights = {};
let seen = {};
globalThis.tapSignals = (stage, signals) => {
  const table = Object.values(signals);
  for (const [name, signal] of Object.entries(signals)) signal.weight = weights[stage]?.[name] ?? signal.weight;
  const rows = new Map();
  const sum = (row) => row.reduce((total, measure, i) => total + measure * table[i].weight, 0);
  seen[stage] = { names: Object.keys(signals), start: pluck(table, "weight"), rows, sum };
  const score = (candidate) => {
    rows.set(
      candidate,
      table.map(({ measure }) => measure(candidate)),
    );
    return sum(rows.get(candidate));
  };
  return { all: { weight: 1, measure: score } };
};

/** Every place counts alike, and is shared among the candidates that lie on it, bare brackets aside. */
function choiceOf({ names, start, rows }, { repo, places }) {
  const shares = [...rows].map(() => 0);
  for (const place of places) {
    const overlaps = [...rows.keys()].map(({ file, text = "word", number, first = number, last = number }) =>
      file.path === `${repo}/${place.path}` && /\w/.test(text)
        ? Math.max(0, Math.min(last, place.last) - Math.max(first, place.first) + 1)
        : 0,
    );
    const total = overlaps.reduce((sum, lines) => sum + lines, 0);
    for (const [at, lines] of overlaps.entries()) if (lines > 0) shares[at] += (lines / total) * (4 / places.length);
  }
  return { names, start, rows: [...rows.values()], shares };
}

/** With the rank of the best candidate on each missed place, at each stage. */
function printMisses({ repo, text, places }, found) {
  for (const place of places.filter((one) => !found.includes(one))) {
    const ranks = Object.values(seen).map((stage) => {
      const { shares } = choiceOf(stage, { repo, places: [place] });
      const scores = [...stage.rows.values()].map(stage.sum);
      const best = Math.max(...scores.filter((_, at) => shares[at] > 0));
      return Number.isFinite(best) ? scores.filter((score) => score >= best).length : "-";
    });
    console.log(`${ranks.join(" ")}\t${place.path}:${place.first} (${place.what})\t${text.slice(0, 50)}`);
  }
}

const product = await loadProduct();
const homes = new Map();
for (const repo of sets.flatMap(({ repos }) => repos)) {
  const folder = path.join(bench.folder, "homes", repo.name);
  if (!fs.existsSync(folder)) await indexed(bench, repo.name, [repo]);
  const home = product.openHome(folder);
  homes.set(repo.name, new product.Knowledge(home, new product.LiveSettings(home), { asIndexed: true }));
}

/** Puts each question with its terms and without. */
async function askAll(weightsFor) {
  const outcomes = [];
  for (const question of sets.flatMap(({ questions }) => questions)) {
    const { repo, kind, places } = question;
    for (const terms of [question.terms, undefined]) {
      [weights, seen] = [weightsFor(repo), {}];
      const call = [{ intent: question.text, terms }, { caller: product.LOCAL_CALLER }];
      const { sections = [], meta } = (await homes.get(repo).call("context_pack", ...call)).answer;
      const texts = sections.map(({ at, content }) => `${at ?? ""}\n${content}`);
      const found = places.filter((place) => isQuoted(path.join(bench.folder, "checkouts", repo, repo), place, texts));
      if (values.misses && terms) printMisses(question, found);
      const choices = Object.fromEntries(Object.entries(seen).map(([stage, of]) => [stage, choiceOf(of, question)]));
      const share = found.length / places.length;
      outcomes.push({ repo, group: kind, isGuided: Boolean(terms), share, tokens: meta.tokens_estimate, choices });
    }
  }
  return outcomes;
}

function fitted(stage, outcomes) {
  const choices = outcomes.flatMap(({ choices }) => choices[stage] ?? []);
  const [{ names, start }] = choices;
  const found = fitWeights(choices, start);
  // A signal that never fired, as the vectors' does without an embedder, keeps its weight.
  const hasFired = (i) => choices.some(({ rows }) => rows.some((row) => row[i] !== 0));
  return Object.fromEntries(names.flatMap((name, i) => (hasFired(i) ? [[name, Number(found[i].toFixed(1))]] : [])));
}

function writeWeights(stage, table) {
  const [before, body] = fs.readFileSync(STAGES[stage], "utf8").split(`function ${stage}(`);
  const end = body.indexOf("\n}\n");
  const own = body
    .slice(0, end)
    .replace(/(\w+)(: \{\s*weight: )([-\d.]+)/g, (_, name, between, old) => name + between + (table[name] ?? old));
  fs.writeFileSync(STAGES[stage], `${before}function ${stage}(${own}${body.slice(end)}`);
}

function report(title, outcomes) {
  const figures = (some) => {
    const [guided, plain] = [true, false].map((wanted) => some.filter(({ isGuided }) => isGuided === wanted));
    const [lines, lines_plain] = [guided, plain].map((part) => Number(mean(pluck(part, "share")).toFixed(3)));
    return { lines, lines_plain, median_tokens: median(pluck(guided, "tokens")) };
  };
  const byRepo = outcomes.map((outcome) => ({ ...outcome, group: outcome.repo }));
  console.log(title);
  console.table({ overall: figures(outcomes), ...byGroup(outcomes, figures), ...byGroup(byRepo, figures) });
}

const stages = values.stages?.split(",").filter(Boolean) ?? Object.keys(STAGES);
const best = {};
let outcomes = await askAll(() => best);
report("As it was", outcomes);
for (const stage of stages) {
  best[stage] = fitted(stage, outcomes);
  writeWeights(stage, best[stage]);
  outcomes = await askAll(() => best);
}
if (stages.length > 0) {
  report("Fitted on all", outcomes);
  const others = (repo) => outcomes.filter((outcome) => outcome.repo !== repo);
  const without = (repo) => Object.fromEntries(stages.map((stage) => [stage, fitted(stage, others(repo))]));
  const heldOut = new Map([...homes.keys()].map((repo) => [repo, without(repo)]));
  report("Each repository held out", await askAll((repo) => heldOut.get(repo)));
}
await Promise.all([...homes.values()].map((knowledge) => knowledge.close()));
