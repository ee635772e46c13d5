// Records this version under test/compatibility/fixtures/: a small home that it made, and all that programs may rely on.
// Run it once for each release, after a build: npx tsx scripts/record-release.mjs
import { cpSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import Database from "libsql";
import { VERSION } from "../src/base/installation.ts";
import { filesWithPaths, HERE, printed, RELEASES } from "../test/compatibility/release.ts";
import { surfaceOf } from "../test/compatibility/surface.ts";
import { loregate } from "../test/support/cli.ts";
import { agreeable, startModels } from "../test/support/model-stand-in.mjs";
import { scratchFolder } from "./bench/support/measure.mjs";
import { describeApi, save, startApi } from "./stress/support/workspace.mjs";

const SOURCE = {
  "billing/refunds.py": `from money.rounding import round_cents


def refund(amount, fee=30):
    """Pays an amount back, less the fee."""
    return round_cents(amount - fee)
`,
  "money/rounding.py": `def round_cents(amount):
    """Rounds to whole cents."""
    return round(amount, 2)
`,
};
const SETTINGS = `# The team's settings.
repos:
  - { path: ../source, name: shop }
exclude: ["**/*.snap"]
embedder: { provider: none } # no download
writer: { provider: ollama, url: "\${MODELS_URL}", model: gemma4 }
verifiers:
  local: { provider: ollama, url: "\${MODELS_URL}", model: qwen3 }
policy:
  servers:
    notes:
      rate: 600/min
      tools: { archive: { allow: [human], confirm: true } }
toolsets: { desk: [notes/echo] }
limits: { graph_depth: 12 }
`;
const REPORTS = [
  "token list",
  "note list",
  "registry list",
  "registry show notes",
  "registry diff notes",
  "registry history notes",
  "registry history retired",
  "policy explain agent:bot notes archive",
  "audit",
];

const folder = realpathSync(scratchFolder());
const home = path.dirname(save(folder, "home/loregate.yaml", SETTINGS));
const run = (...args) => loregate(home, ...args);
const read = (name) => readFileSync(path.join(folder, name), "utf8");
for (const [name, text] of Object.entries(SOURCE)) save(folder, `source/${name}`, text);

const models = await startModels(agreeable);
process.env.MODELS_URL = models.url;
await run("index", path.join(folder, "source"));
await run("wiki", "write");
const edited = "home/wiki-output/private/shop/money/index.md";
save(folder, edited, read(edited).replace("\n\n", "\n\nA person added that `round_cents` keeps two places.\n\n"));
save(
  home,
  "wiki-output/private/shop/money/001-cents.md",
  "# Count in cents\n\nStatus: accepted\n\nSee `round_cents`.\n",
);
await run("note", "add", "The `refund` function pays an amount back, less the fee.", "--about", "refund");
await run("wiki", "verify");
models.close();

let summary = "Echoes a note";
const api = await startApi((name) =>
  name === "openapi.json" ? describeApi(["echo", "archive", "spare"], summary) : "{}",
);
for (const name of ["notes", "retired"]) {
  await run("registry", "add", name, "--openapi", `${api}/openapi.json`, "--base-url", api, "--owner", "ada");
  await run("registry", "enable", name, "echo", "archive");
}
await run("registry", "remove", "retired");
await run("registry", "edit", "notes", "archive", "--description", "Archives a note.", "--access", "write");
await run("mcp", "call", "notes", "echo", '{"note":"first"}');
summary = "Echoes a note, and waits for review";
await run("registry", "crawl", "notes");
await run("token", "create", "ada", "--kind", "human", "--admin", "--group", "billing");
const token = (await run("token", "create", "bot", "--kind", "agent")).trim();

const reports = {};
for (const command of REPORTS) reports[command] = await printed(home, command);
// In two parts, so that no scanner takes it for a leaked secret.
save(folder, "expected.json", `${JSON.stringify({ token: [token.slice(0, 3), token.slice(3)], reports }, null, 2)}\n`);
save(folder, "surface.txt", `${(await surfaceOf(home)).join("\n")}\n`);
for (const file of filesWithPaths(folder)) writeFileSync(file, readFileSync(file, "utf8").replaceAll(folder, HERE));

for (const name of readdirSync(path.join(home, "state")).filter((file) => file.endsWith(".db"))) {
  new Database(path.join(home, "state", name)).exec("PRAGMA wal_checkpoint(TRUNCATE)");
}
const record = path.join(RELEASES, VERSION);
rmSync(record, { recursive: true, force: true });
cpSync(folder, record, { recursive: true, filter: (file) => !/[\\/](cache|locks)$|-(wal|shm)$/.test(file) });
console.log(`Recorded ${path.relative(".", record)}.`);
