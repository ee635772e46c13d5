import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { readIndex } from "../../src/indexer/reader.ts";
import { currentNotes } from "../../src/wiki/notes/notes.ts";
import { verifyWiki } from "../../src/wiki/verifying/verify.ts";
import { loregate, run } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { agreeable, startModels } from "../support/model-stand-in.mjs";
import { commitAll, git, makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { runOn } from "./workspace.ts";

const models = await startModels(agreeable);
afterAll(() => models.close());

const REFUND = "def refund(amount):\n    return amount - 30\n";
const SHOP = {
  "billing.py": `${REFUND}\n\ndef invoice():\n    return 1\n`,
  "desk.py": "from billing import refund\n\n\ndef complain():\n    return refund(5)\n",
  "oven.py": "def bake():\n    return 180\n",
};
const TEXT = "Refunds must stay idempotent: the provider retries";
const add = async (home, text, ...rest) =>
  JSON.parse(await loregate(home, "note", "add", text, "--json", "--about", ...rest));
const list = async (home, ...target) => JSON.parse(await loregate(home, "note", "list", ...target, "--json")).notes;

describe("a note", () => {
  let home, roots, ask, id;
  const notesIn = async (intent, target) =>
    (await ask("context_pack", { intent, target })).sections.filter(({ kind }) => kind === "note");
  beforeAll(async () => {
    const settings = { verifiers: { local: { url: models.url, model: "qwen3" } } };
    ({ home, roots, ask } = await indexed({ shop: SHOP }, settings));
    ({ id } = await add(home, TEXT, "refund"));
  });

  test("is in each pack that quotes or names its target, once, and in no other", async () => {
    for (const [intent, target] of [
      ["explain", "refund"],
      ["explain", "complain"],
      ["impact", "refund"],
      ["task", "the provider retries"],
    ]) {
      const pack = await ask("context_pack", { intent, target });
      expect(pack.sections[0]).toMatchObject({ kind: "note", content: TEXT, verification_tier: "none" });
      expect(JSON.stringify(pack.sections).split("idempotent")).toHaveLength(2);
      expect(pack.meta.basis).toContain("prose");
    }
    expect(await notesIn("explain", "bake")).toEqual([]);
  });

  test("is found by search, and is on its module's page", async () => {
    for (const scope of [undefined, "shop"]) {
      const { hits } = await ask("rag_search", { query: "idempotent", scope });
      expect(hits).toMatchObject([{ text: `${TEXT}\nA note on shop/billing.py#refund.` }]);
    }
    const { content } = await ask("wiki_get_module", { module_id: "shop", depth: "full" });
    expect(content).toContain(`## Notes\n\n- \`billing.py#refund\`: ${TEXT}`);
  });

  test("follows its function to another file", async () => {
    writeFiles(roots.shop, {
      "billing.py": "def invoice():\n    return 1\n",
      "money/back.py": `# Moved.\n\n\n${REFUND}`,
    });
    expect(await list(home, "refund")).toEqual([
      { id, text: TEXT, about: ["shop/money/back.py#refund"], state: "current" },
    ]);
    expect(await notesIn("explain", "refund")).toMatchObject([{ content: TEXT }]);
    expect(await readIndex(openHome(home), (reading) => currentNotes(reading, "shop"))).toMatchObject([{ id }]);
  });

  test("lapses when the lines change, and is renewed by a verifier or by being added again", async () => {
    const change = async (fee) => {
      writeFiles(roots.shop, { "money/back.py": REFUND.replace("30", fee) });
      return (await list(home))[0].state;
    };
    expect(await change("40")).toBe("lapsed");
    expect(await notesIn("explain", "refund")).toMatchObject([
      { content: expect.stringContaining("\nLapsed: its lines") },
    ]);
    expect(await readIndex(openHome(home), (reading) => currentNotes(reading, "shop"))).toEqual([]);
    expect(await run(home, ["wiki", "verify", "--check"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(TEXT),
    });

    expect(await verifyWiki(runOn(home))).toMatchObject({ problems: [], claims: { local: 1 } });
    expect(await notesIn("explain", "refund")).toMatchObject([{ content: TEXT, verification_tier: "local" }]);
    expect(await change("50")).toBe("lapsed");
    expect(await add(home, TEXT, "refund")).toMatchObject({ id, state: "current" });
  });

  test("follows a rename as lapsed, outlives its target and the cache, and can be removed", async () => {
    writeFiles(roots.shop, { "money/back.py": REFUND.replace("30", "50").replace("refund", "pay_back") });
    expect(await list(home)).toMatchObject([{ about: ["shop/money/back.py#pay_back"], state: "lapsed" }]);
    writeFiles(roots.shop, { "money/back.py": null });
    rmSync(path.join(home, "cache"), { recursive: true });
    expect(await list(home, "refund")).toMatchObject([{ id, state: "lapsed" }]);
    await loregate(home, "note", "remove", id);
    expect((await ask("rag_search", { query: "idempotent" })).hits).toEqual([]);
    expect(await run(home, ["note", "remove", id])).toMatchObject({ status: 1 });
  });

  test("on nothing is refused with a suggestion", async () => {
    const { status, stderr } = await run(home, ["note", "add", "Hot", "--about", "bakke"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("bake")]);
  });
});

test("a shared note is Markdown without secrets, and reaches a colleague whose clone has another name", async () => {
  const { home, roots } = await indexed({ shop: SHOP });
  await add(home, "Try it with DB_PASSWORD=tulip\n---\nOnly at night", "oven.py:1-2", "billing.py", "--shared");
  const folder = path.join(roots.shop, "wiki-output/private/shop/_notes");
  expect(readFileSync(path.join(folder, readdirSync(folder)[0]), "utf8")).toContain(
    "DB_PASSWORD=[redacted:password]\n---\n",
  );
  writeFiles(folder, { "typed.md": "---\r\nabout: invoice\r\n---\r\nNumbers have no gaps.\r\n" });
  commitAll(roots.shop);

  const [other, clone] = [makeHome(), path.join(tempFolder(), "fork")];
  git(roots.shop, "clone", ".", clone);
  writeFiles(clone, { "oven.py": `import time\n\n\n${SHOP["oven.py"]}` });
  await loregate(other, "index", clone);
  expect(await list(other)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ about: ["fork/oven.py:4-5", "fork/billing.py"], state: "current" }),
      { id: "typed", text: "Numbers have no gaps.", about: ["fork/billing.py#invoice"], state: "current" },
    ]),
  );
});

test("notes, pages and records that tell of a hidden repository are hidden with it", async () => {
  const payroll = { "pay.py": "def salary():\n    return 1\n" };
  const { home, ask } = await indexed(
    { shop: SHOP, payroll },
    { policy: { repos: { payroll: { allow: ["local"] } } } },
  );
  const { file } = await add(home, "Bonus day doubles this", "refund", "salary");
  await add(home, "The bonus is secret", "salary");
  writeFiles(home, {
    "wiki-output/private/shop/index.md": "Sells things.\n\nThe bonus comes from payroll.\n",
    "wiki-output/private/shop/001-pay.md": "# Bonus\n\nPayroll pays it.\n",
  });
  await loregate(home, "index");
  const stranger = asker(home, { id: "agent:bot", kind: "agent", admin: false });
  for (const [tool, args] of [
    ["context_pack", { intent: "explain", target: "refund" }],
    ["rag_search", { query: "bonus" }],
    ["wiki_get_module", { module_id: "shop", depth: "full" }],
    ["wiki_get_decisions", {}],
    ["graph_get_symbol", { target: `wiki-output/private/shop/_notes/${path.basename(file)}:1-12` }],
  ]) {
    expect(JSON.stringify(await ask(tool, args))).toMatch(/bonus/i);
    expect(JSON.stringify(await stranger(tool, args))).not.toMatch(/bonus|payroll/i);
  }
});

test("a note on a route, a column or a variable is current until its declaration changes", async () => {
  const APP = `import os
from flask import Flask

app = Flask(__name__)


@app.get("/jars")
def jars(db):
    return db.execute("SELECT lid_size FROM jars")


def limit():
    return os.environ["JAR_LIMIT"]
`;
  const files = { "app.py": APP, "schema.sql": "CREATE TABLE jars (\n  id int,\n  lid_size int\n);\n" };
  const { home, roots, ask } = await indexed({ pantry: { ...files, Dockerfile: "FROM python\nENV JAR_LIMIT=3\n" } });
  const targets = ["GET /jars", "column:jars.lid_size", "env:JAR_LIMIT", "table:jars"];
  for (const target of targets) await add(home, `On ${target}`, target);
  const states = async () => {
    const notes = await list(home);
    return targets.map((target) => notes.find(({ text }) => text === `On ${target}`).state);
  };
  expect(await states()).toEqual(["current", "current", "current", "current"]);
  expect(await list(home, "env:JAR_LIMIT")).toMatchObject([{ text: "On env:JAR_LIMIT" }]);
  const { sections } = await ask("context_pack", { intent: "explain", target: "limit" });
  expect(sections.map(({ content }) => content)).toContain("On env:JAR_LIMIT");

  writeFiles(roots.pantry, { "app.py": `# Jars\n${APP}`, "more.py": 'import os\nos.getenv("JAR_LIMIT")\n' });
  expect(await states()).toEqual(["current", "current", "current", "current"]);
  writeFiles(roots.pantry, {
    "app.py": APP.replace("/jars", "/pots"),
    "schema.sql": files["schema.sql"].replace("lid_size int", "lid_size text"),
    Dockerfile: "FROM python\nENV JAR_LIMIT=4\n",
  });
  expect((await states()).slice(0, 3)).toEqual(["lapsed", "lapsed", "lapsed"]);
});
