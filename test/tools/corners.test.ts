import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { allPages, indexed } from "../support/knowledge.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";

const RECORDS = Array.from({ length: 80 }, (_, n) => `${100 + n}-a-decision-with-a-long-name.md`);
const ONE_LINE = "export class Job { run() {} }\n";

let ask;
let home;
let roots;
beforeAll(async () => {
  const wiki = writeFiles(`${tempFolder()}/notes`, {
    "private/wages/index.md": "---\nsource: payroll/pay.ts\n---\nZebras are paid weekly.\n",
    "private/wages/001-weekly.md": "# Zebras\n\nThey are paid weekly.\n",
    "private/billing/index.md": "---\nsource: shop/buy.ts\n---\nWe pay at once.\n",
    "private/wide/index.md": "word ".repeat(300),
    "private/many/index.md": "Many decisions.\n",
    ...Object.fromEntries(RECORDS.map((name) => [`private/many/${name}`, "# A decision\n"])),
  });
  ({ ask, home, roots } = await indexed(
    {
      shop: {
        "package.json": '{"name": "shop", "dependencies": {"wages-kit": "1"}}',
        "buy.ts": 'import { pay } from "wages-kit";\nexport function shop() {\n  pay();\n}\n',
        "a.ts": ONE_LINE,
        "b.ts": ONE_LINE,
        ["결제.py".normalize("NFD")]: "def charge():\n    pass\n",
        "gone.py": "def gone():\n    pass\n",
        "user.py": "import os\nfrom gone import gone\n",
      },
      payroll: { "package.json": '{"name": "wages-kit", "main": "pay.ts"}', "pay.ts": "export function pay() {}\n" },
    },
    { wiki: { include: [wiki] }, policy: { repos: { payroll: { allow: ["human"] } } } },
  ));
});

test("pages and records tell nothing of a hidden repository when they are read as files", async () => {
  const page = `${home}/wiki-output/private/shop/index.md`;
  expect((await ask("graph_get_symbol", { target: page })).symbols[0].source).toContain("# shop");
  for (const target of [
    page,
    `${page}:1-60`,
    "wiki-output-2/private/wages/index.md",
    "001-weekly",
    "x/001-weekli.md",
  ]) {
    const answers = [
      await ask("graph_get_symbol", { target }),
      await ask("context_pack", { intent: "explain", target }),
    ];
    expect(JSON.stringify(answers).replaceAll(target, ""), target).not.toMatch(/payroll|Zebras|wages\//);
  }
});

test("a page that a pack quotes as a file is still prose", async () => {
  const [{ at }] = (await ask("rag_search", { query: "Many decisions", sources: ["wiki"] })).hits;
  expect((await ask("context_pack", { intent: "explain", target: at })).meta.basis).toContain("prose");
});

test("the cursor continues a long list of records", async () => {
  const pages = await allPages(ask, "wiki_get_module", { module_id: "many", max_tokens: 500 });
  expect(pages[0].content).toBe("Many decisions.");
  expect(pages.flatMap((page) => page.adr_refs)).toEqual(RECORDS);
});

test("a candidate that shares its line with another definition means itself", async () => {
  const { candidates } = await ask("graph_get_symbol", { target: "Job.run" });
  const answers = await Promise.all(candidates.map((target) => ask("graph_get_symbol", { target })));
  expect(answers.map(({ symbols }) => symbols[0].symbol)).toEqual(["Job.run", "Job.run"]);
});

test("a symbol named like its repository is pointed out", async () => {
  expect((await ask("graph_neighbors", { target: "shop" })).meta.notes.join()).toContain("shop/buy.ts#shop");
});

test("a name that is stored decomposed is found as it is typed", async () => {
  expect((await ask("graph_get_symbol", { target: "shop/결제.py#charge" })).symbols[0].symbol).toBe("charge");
});

test("a module that is only a page is a scope and a target, by its source", async () => {
  const { hits } = await ask("rag_search", { query: "pay", scope: "billing" });
  expect(new Set(hits.map(({ at }) => at.split(":")[0]))).toEqual(
    new Set(["shop/buy.ts", "wiki-output-2/private/billing/index.md"]),
  );
  expect((await ask("graph_get_symbol", { target: "billing" })).symbols[0].symbol).toBe("shop");
  expect(await ask("graph_impact", { target: "many" })).not.toHaveProperty("suggestions");
});

test("a module's own pages are in its scope when they are asked for", async () => {
  const { hits } = await ask("rag_search", { query: "source files", scope: "shop", sources: ["wiki"] });
  expect(hits[0].at).toContain("private/shop/index.md");
});

test("a summary that is cut inside the page's only line says so", async () => {
  expect((await ask("wiki_get_module", { module_id: "wide" })).meta.truncated).toBe(true);
});

test("settings that are empty in the middle of a save do not lift the policy", async () => {
  const settings = readFileSync(`${home}/loregate.yaml`, "utf8");
  for (const text of ["", "policy: [", settings]) {
    writeFiles(home, { "loregate.yaml": text });
    await setTimeout(1);
    expect(JSON.stringify(await ask("wiki_list_modules"))).not.toContain("payroll");
  }
});

test("source that was edited since the index is cited as dirty", async () => {
  writeFiles(roots.shop, { "a.ts": `${ONE_LINE}// edited\n` });
  const { meta } = await ask("graph_get_symbol", { target: "shop/a.ts#Job" });
  expect(meta.evidence).toEqual([expect.stringMatching(/^shop\/a\.ts@\w+\+dirty$/)]);
});

test("the text of a mere rename affects the file's importers", async () => {
  const diff = "diff --git a/gone.py b/new.py\nsimilarity index 100%\nrename from gone.py\nrename to new.py\n";
  expect((await ask("graph_impact", { diff })).affected).toMatchObject([{ at: "shop/user.py:2" }]);
});

test("a diff that only deletes a file names its repository, and the imports that now lead nowhere", async () => {
  writeFiles(roots.shop, { "a.ts": ONE_LINE, "gone.py": null });
  await loregate(home, "index");
  expect(await ask("graph_impact", { diff: "shop" })).toMatchObject({
    repos: ["shop"],
    modules: ["shop"],
    possible: [{ at: "shop/user.py:2", via: "imports shop/gone.py" }],
  });
});
