import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { countTokens } from "../../src/base/tokens.ts";
import { pageNamed } from "../../src/server/api/wiki.ts";
import { checkWiki } from "../../src/wiki/verifying/verify.ts";
import { writeWiki } from "../../src/wiki/writing/write.ts";
import { loregate } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { agreeable, startModels } from "../support/model-stand-in.mjs";
import { writeFiles } from "../support/workspace.ts";
import { pageFile, runOn } from "./workspace.ts";

const models = await startModels(agreeable);
afterAll(() => models.close());

const manifest = (name, ...needs) =>
  JSON.stringify({
    name,
    scripts: { dev: "node .", test: "vitest" },
    dependencies: Object.fromEntries(needs.map((need) => [need, "1"])),
  });
const server = (route, handler, body) =>
  `import express from "express";\nconst app = express();\napp.post("${route}", ${handler});\nasync function ${handler}(request) {\n${body}\n}\n`;
const CHECKOUT = `import { charge } from "./payments.js";
import { announce } from "./events.js";
${server("/orders", "placeOrder", '  await charge();\n  await fetch("http://vault/ledger/entries", { method: "POST" });\n  await announce();')}`;
const SHOP = {
  "README.md":
    "# Shop\n\n- Sells bread by post.\n\n## How to use it\n\nClick the green button above to make your own copy.\n",
  "AGENTS.md": "Be brief.\n",
  Makefile: "test:\n\tnpm test\n",
  "compose.yaml": `services:\n${["checkout", "payment", "mail"].map((name) => `  ${name}:\n    build: ./${name}\n`).join("")}  db:\n    image: postgres:17\n`,
  "checkout/package.json": manifest("checkout", "express", "kafkajs"),
  "checkout/server.js": CHECKOUT,
  "checkout/payments.js":
    'export async function charge() {\n  await fetch("http://payment/cards/charges", { method: "POST" });\n}\n',
  "checkout/events.js": `import { Kafka } from "kafkajs";
export async function announce() {
  await new Kafka({}).producer().send({ topic: "orders", messages: [] });
}
`,
  "payment/package.json": manifest("payment", "express"),
  "payment/server.js": server("/cards/charges", "takeMoney", ""),
  "payment/schema.sql": "CREATE TABLE charges (id int, card text, cents int);\n",
  "payment/ledger.js":
    'export function keep(db) {\n  db.query("INSERT INTO charges (cents) VALUES (1)", process.env.LEDGER_MODE);\n}\n',
  "mail/package.json": manifest("mail", "kafkajs"),
  "mail/main.js": `import { Kafka } from "kafkajs";
export async function listen() {
  await new Kafka({}).consumer({}).subscribe({ topic: "orders" });
}
`,
  ...Object.fromEntries(
    ["checkout", "payment", "mail"].map((name) => [`${name}/Dockerfile`, 'FROM node\nCMD ["node", "."]\n']),
  ),
};
const VAULT = { "package.json": manifest("vault", "express"), "server.js": server("/ledger/entries", "book", "") };

let home, roots, ask;
const page = async (module_id, depth = "full", as = ask) => (await as("wiki_get_module", { module_id, depth })).content;
beforeAll(async () => {
  const settings = { policy: { repos: { vault: { allow: ["local"] } } }, writer: { url: models.url, model: "gemma4" } };
  ({ home, roots, ask } = await indexed({ shop: SHOP, vault: VAULT }, settings));
});

test("a project is not said to be in C for its headers", async () => {
  const files = { "CMakeLists.txt": "", "a.h": "int a();\n", "b.h": "int b();\n", "main.cpp": "int main() {}\n" };
  const { ask } = await indexed({ rates: files });
  expect((await ask("wiki_get_module", { module_id: "rates" })).content).toContain("Stack: C/C++");
});

test("a statement that a constant holds is a step of the flow that uses the constant", async () => {
  const { ask } = await indexed({
    votes: {
      "server.js": `import { save } from "./store.js";\n${server("/votes", "vote", "  save();")}`,
      "store.js": 'const ADD = "INSERT INTO votes (score) VALUES (?)";\nexport function save() {\n  db.run(ADD);\n}\n',
    },
  });
  const { content } = await ask("wiki_get_module", { module_id: "votes", depth: "full" });
  expect(content).toMatch(/: save\n.*: writes votes/);
});

test("a service's summary says what it is built with, handles and calls, and how it is run", async () => {
  expect(await page("shop/checkout", "summary")).toContain(
    "Handles: `POST /orders`.\n\n- Stack: JavaScript, Express, Kafka\n- Calls: payment\n- Notifies: mail\n- Run: `docker compose up checkout`, `npm run dev`\n- Test: `npm run test`",
  );
});

test("its page has its flow in order, its neighbours with what passes between, and no helper in front", async () => {
  const content = await page("shop/checkout");
  expect(content).toContain("## What comes in\n\n- `POST /orders`: `server.js#placeOrder`");
  expect([...content.matchAll(/^ {2}\w+-(?:>>|\))\w+: (.*)/gm)].map(([, text]) => text)).toEqual([
    "POST /orders",
    "charge",
    "POST /cards/charges",
    "POST /ledger/entries",
    "announce",
    "orders",
  ]);
  expect(content).toMatch(/- `shop\/payment`: `POST \/cards\/charges`/);
  expect(content).toMatch(/## Notifies\n\n- `shop\/mail`: `topic:orders`/);
  expect(content).not.toContain("Most used");
});

test("a page has the tables with their columns, and the variables that are read", async () => {
  expect(await page("shop/payment")).toContain(
    "## Data\n\n- `table:charges`: card, cents\n\n## Environment variables\n\n`env:LEDGER_MODE`",
  );
});

test("a system's page has its purpose, its guide and every service in its diagram", async () => {
  const content = await page("shop");
  expect(content).toMatch(
    /^# shop\n\nSells bread by post\.\n\n- Stack: Express, Kafka, PostgreSQL\n- Services: checkout, mail, payment/,
  );
  expect(content).toContain("- Run: `docker compose up`\n- Test: `make test`\n- Guide: `AGENTS.md`");
  expect(content).toContain('  m0["checkout"] --> m1["payment"]\n  m0 -.-> m2["mail"]');
});

test("a flow shows nothing of a hidden repository", async () => {
  const stranger = asker(home, { id: "agent:bot", kind: "agent", admin: false });
  for (const id of ["shop", "shop/checkout"]) {
    expect(await page(id)).toMatch(/vault/);
    expect(await page(id, "full", stranger)).toMatch(/^(?![\s\S]*(vault|ledger))[\s\S]*charges/);
  }
});

test("the web app links a place and an operation to their definitions", async () => {
  const { doc } = await runOn(home).read((reading) => pageNamed(reading, "shop/checkout"));
  const links = JSON.stringify(doc).matchAll(/"path":"([^"]+)","target":"([^"]+)"},"children":\[[^[]*\["([^"]+)"/g);
  expect([...links].map(([, , target, text]) => `${text} → ${target}`)).toEqual(
    expect.arrayContaining([
      "server.js#placeOrder → shop/checkout/server.js#placeOrder",
      "POST /cards/charges → shop/payment/server.js#POST /cards/charges",
    ]),
  );
});

test("an overview gives each repository at a glance, in under 250 tokens", async () => {
  const { sections, meta } = await ask("context_pack", { intent: "overview" });
  expect(sections.find(({ title }) => title === "shop").content).toMatch(
    /^Sells bread by post\.\n.*Express.*\n- Services: checkout/,
  );
  expect(countTokens(JSON.stringify(sections))).toBeLessThan(2 * 250);
  expect(meta.truncated).toBe(false);
});

test("the writer is given the flows and facts, but none of a restricted repository", async () => {
  await writeWiki(runOn(home), { modules: ["shop/checkout"] });
  const facts = models.calls.at(-1).prompt.split("What the graph shows")[1];
  expect(facts).toContain("server.js → payments.js: charge; payments.js → payment: POST /cards/charges");
  expect(facts).not.toMatch(/vault|ledger/);
  expect(await page("shop/checkout")).toContain("## At a glance\n\n- Stack: JavaScript, Express, Kafka");
});

test.each([
  ["payment", (text) => text],
  ["mail", (text) => text.replace(/^lines: .*\n/m, "")],
])(
  "a person's words on the page of %s stay in their place, and its facts go on following the code",
  async (name, asStored) => {
    const file = pageFile(home, `shop/${name}`);
    const edited = asStored(readFileSync(file, "utf8")).replace("\n## Diagram", "\nAsk Kim first.\n\n## Diagram");
    writeFileSync(file, edited);
    writeFiles(roots.shop, { [`${name}/refunds.js`]: server("/cards/refunds", "giveBack", "") });
    await loregate(home, "index");
    expect(readFileSync(file, "utf8")).toBe(edited);
    expect(await page(`shop/${name}`)).toMatch(/`refunds.js#giveBack`[\s\S]*\n\nAsk Kim first\.\n\n## Diagram/);
    expect(await runOn(home).read((reading) => checkWiki(reading, [`shop/${name}`]))).toMatchObject({
      claims: { none: 1 },
      problems: [],
    });
    expect(JSON.stringify((await ask("rag_search", { query: "Kim" })).hits)).toContain("Ask Kim first.");
  },
);

test("a page names the program's variables before those of its scripts", async () => {
  const script = 'echo "$BUILD_TAG"\n';
  const { ask } = await indexed({
    till: { "a.sh": script, "b.sh": script, "till.py": 'import os\nos.getenv("TILL_PORT")\n' },
  });
  const { content } = await ask("wiki_get_module", { module_id: "till", depth: "full" });
  expect(content).toContain("`env:TILL_PORT`, `env:BUILD_TAG`");
});
