// Plants false claims beside true ones in pages about a real Python repository, and reports what each stage of
// `wiki verify` rejects. Then it times writing and tiers against an instant stand-in for the models.
//   node scripts/bench/wiki.mjs [--repo FOLDER] [--pairs 60] [--seed 1] [--verifiers FILE] [--misses] [--no-speed]
// FILE is YAML with `verifiers`, as in loregate.yaml. It needs python3; without --repo, pip fetches Werkzeug.
// Started through scripts/ollama.mjs, it takes that script's model as the local verifier.
import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs, promisify } from "node:util";
import { load as loadYaml } from "js-yaml";
import { agreeable, startModels } from "../../test/support/model-stand-in.mjs";
import {
  connectStdio,
  cpuMs,
  loregateCommand,
  median,
  PROJECT,
  printTable,
  scratchFolder,
} from "./support/measure.mjs";

const { values: options } = parseArgs({
  options: {
    repo: { type: "string" },
    pairs: { type: "string", default: "60" },
    seed: { type: "string", default: "1" },
    verifiers: { type: "string" },
    misses: { type: "boolean" },
    "no-speed": { type: "boolean" },
  },
});
const ROUNDS = 30;
const fromRoot = (name) => path.join(PROJECT, name);
const scratch = scratchFolder();
const home = path.join(scratch, "home");
const repo = options.repo ? path.resolve(options.repo) : werkzeug();
const name = path.basename(repo);

/** A copy, since git ignores all that is under .cache/. */
function werkzeug() {
  const folder = fromRoot(".cache/bench-wiki");
  const install = ["-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--target", folder, "werkzeug==3.1.3"];
  if (!existsSync(path.join(folder, "werkzeug"))) execFileSync("python3", install, { stdio: "inherit" });
  cpSync(path.join(folder, "werkzeug"), path.join(scratch, "library/werkzeug"), { recursive: true });
  return path.join(scratch, "library");
}

function configure(settings) {
  mkdirSync(home, { recursive: true });
  writeFileSync(
    path.join(home, "loregate.yaml"),
    JSON.stringify({ repos: [repo], embedder: { provider: "none" }, ...settings }),
  );
}

let running;

function loregate(...args) {
  const started = loregateCommand(home, ...args);
  const result = promisify(execFile)(started.command, started.args, { maxBuffer: Infinity });
  running = result.child;
  return result;
}

async function wiki(...args) {
  const report = JSON.parse((await loregate("wiki", ...args, "--json")).stdout);
  if (report.failures.length > 0) throw new Error(JSON.stringify(report.failures));
  return report;
}

/** A page for each kind of claim: true and false, with and without the lines that decide it. */
function plant() {
  const args = [fromRoot("scripts/bench/wiki-claims.py"), repo, options.pairs, options.seed];
  const pages = new Map();
  for (const pair of JSON.parse(execFileSync("python3", args, { encoding: "utf8" }))) {
    for (const truth of ["false", "true"]) {
      for (const [form, ending] of Object.entries({ cited: ` (\`${name}/${pair.at}\`)`, bare: "" })) {
        const id = `planted/${pair.kind}/${truth}/${form}`;
        pages.set(id, new Map(pages.get(id)).set(pair[truth], `- ${pair[truth]}${ending}\n`));
      }
    }
  }
  for (const [id, lines] of pages) {
    const folder = path.join(home, "wiki-output/private", id);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, "index.md"), `---\nsource: ${name}\n---\n${[...lines.values()].join("")}`);
  }
  return pages;
}

function ollamaVerifier() {
  const url = process.env.LOREGATE_TEST_OLLAMA;
  return url ? { local: { url, model: "smollm2-judge" } } : {};
}

async function accuracy() {
  const pages = plant();
  const configured = options.verifiers ? loadYaml(readFileSync(options.verifiers, "utf8")).verifiers : ollamaVerifier();
  const stages = ["mechanical", ...["local", "haiku", "sonnet"].filter((stage) => configured[stage])];
  const verifiers = {};
  for (const stage of stages) {
    if (configured[stage]) verifiers[stage] = configured[stage];
    configure({ verifiers });
    const { problems } = await wiki("verify", "planted");
    const rows = {};
    for (const [id, lines] of pages) {
      const [, kind, truth, form] = id.split("/");
      const found = problems.filter(({ module }) => module === id);
      // A claim that a verifier finds not shown is not reported, but gets no tier either.
      const rejected = stage === "mechanical" ? found.length : (await wiki("verify", id)).claims.none;
      rows[kind] = { ...rows[kind], [`${truth}, ${form}`]: `${rejected}/${lines.size}` };
      if (!options.misses || stage !== stages.at(-1)) continue;
      if (truth === "true") for (const { text, reason } of found) console.log(`rejected, ${form}: ${text} ${reason}`);
      else
        for (const text of lines.keys())
          if (!found.some((p) => p.text === text)) console.log(`missed, ${form}: ${text}`);
    }
    console.log(`Claims rejected, up to and with the stage "${stage}":`);
    printTable(
      ["claim", ...Object.keys(rows.symbol)],
      Object.entries(rows).map(([kind, counts]) => [kind, ...Object.values(counts)]),
    );
  }
  rmSync(path.join(home, "wiki-output/private/planted"), { recursive: true });
}

/** The median time for each page, and the tiers that the answers had. */
async function answerTimes(modules) {
  const server = await connectStdio(loregateCommand(home, "stdio"));
  const times = modules.map(() => []);
  const tiers = new Set();
  let cpuBefore;
  for (let round = -ROUNDS / 2; round < ROUNDS; round++) {
    if (round === 0) cpuBefore = cpuMs(server.pid);
    for (const [index, module_id] of modules.entries()) {
      const start = performance.now();
      const answer = await server.call("wiki_get_module", { module_id, depth: "full" });
      if (round >= 0) times[index].push(performance.now() - start);
      tiers.add(JSON.parse(answer).meta.verification_tier);
    }
  }
  const cpu = (cpuMs(server.pid) - cpuBefore) / ROUNDS / modules.length;
  await server.close();
  return { cpu, ms: median(times.map(median)), tiers: [...tiers].join() };
}

async function speed() {
  const models = await startModels(agreeable);
  try {
    configure({ writer: { url: models.url }, verifiers: { local: { url: models.url } } });
    const modules = (await wiki("write", "--dry-run")).pages.map(({ module }) => module);
    const plain = await answerTimes(modules);
    const cpu = [];
    models.answer = (call) => cpu.push(cpuMs(running.pid)) && agreeable(call);
    await wiki("write");
    models.answer = agreeable;
    // From one prompt to the next: checking and saving a page, then gathering the spans of the next.
    const gaps = models.calls.slice(1).map(({ time }, index) => time - models.calls[index].time);
    await wiki("verify");
    const calls = models.calls.length;
    await wiki("write");
    await wiki("verify");
    const tiered = await answerTimes(modules);
    const figures = {
      [`own work for a page, median of ${gaps.length}`]: `${median(gaps)} ms (CPU, mean: ${((cpu.at(-1) - cpu[0]) / gaps.length).toFixed(0)} ms)`,
      "model calls in the first run": calls,
      "model calls in a second run": models.calls.length - calls,
      "answer with a page of facts": `${plain.ms.toFixed(1)} ms (CPU ${plain.cpu.toFixed(1)} ms)`,
      [`answer with claims of tier ${tiered.tiers}`]: `${tiered.ms.toFixed(1)} ms (${(tiered.ms / plain.ms).toFixed(1)}x; CPU ${tiered.cpu.toFixed(1)} ms)`,
    };
    printTable(["measure", "result"], Object.entries(figures));
  } finally {
    models.close();
  }
}

configure({});
await loregate("index");
await accuracy();
if (!options["no-speed"]) await speed();
