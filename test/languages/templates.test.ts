import { beforeAll, expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { addRepositories } from "../../src/indexer/membership.ts";
import { updateIndex } from "../../src/indexer/update/update.ts";
import { loregate } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { makeHome, writeFiles } from "../support/workspace.ts";

const cell = (source, outputs = []) => ({ cell_type: "code", outputs, source });
const picture = { data: { "image/png": "iVBORw0K".repeat(300_000), "text/plain": ["zanzibar tidy_rows"] } };
const FILES = {
  "web/money.js": "export function formatCents(n) {}\n",
  "web/Price.vue":
    '<template><b>{{ text }}</b></template>\n<script setup>\nimport { formatCents } from "./money.js";\nconst text = formatCents(250);\n</script>\n',
  "web/Cart.vue": '<template><Price /></template>\n<script setup>\nimport Price from "./Price.vue";\n</script>\n',
  "web/Torn.svelte": "<p>{never",
  "go.mod": "module example.com/app\n",
  "lamp.go": "package app\n\ntype Lamp struct{}\n\nfunc (l Lamp) IsLit() bool { return true }\n",
  "lamp.html": "{{ if .IsLit }}lit{{ end }}\n",
  "model.py": "def tidy_rows(rows): ...\nclass Row:\n    def label(self): ...\nclass Tag:\n    def label(self): ...\n",
  "views.py": 'from model import Row, Tag\ndef show():\n    return render_template("page.html", it=Row())\n',
  "templates/page.html": '{% include "cell.html" %}\n',
  "templates/cell.html": "{{ it.label }}\n",
  "web/old.html": "<li ng-repeat=\"row in ::rows | orderBy:'a'\">{{ ::row.label | number:2 }}</li>\n",
  "web/index.html": '<li v-for="row in rows">{{ row.label }}</li>\n',
  "report.ipynb": JSON.stringify(
    { cells: [cell(["from model import tidy_rows\n", 'password = "hunter2-Xq81kPz"\n', "tidy_rows([])"], [picture])] },
    null,
    1,
  ),
};

let ask, home, roots;
beforeAll(async () => ({ ask, home, roots } = await indexed({ app: FILES })));

const usersOf = async (target, from = ask) => (await from("graph_neighbors", { target })).edges.map(({ at }) => at);

test("a change reaches the components and the pages above it", async () => {
  const reached = async (target) => (await ask("graph_impact", { target, depth: 5 })).affected.map(({ at }) => at);
  expect(await reached("formatCents")).toEqual(["app/web/Price.vue:4", "app/web/Price.vue:1", "app/web/Cart.vue:1"]);
  expect(await reached("Row.label")).toEqual([
    "app/templates/cell.html:1",
    "app/templates/page.html:1",
    "app/views.py:3",
  ]);
});

test("status names a broken template, and counts each by its engine", async () => {
  const { problems, repos } = JSON.parse(await loregate(home, "status", "--json"));
  expect(problems).toEqual([
    { path: "app/web/Torn.svelte", reason: expect.stringContaining("line 1 is never closed") },
  ]);
  expect(repos[0].languages).toMatchObject({ jinja: 2, angular: 1, html: 1, "go-template": 1, vue: 2, notebook: 1 });
});

test("a notebook is its cells, at their lines, however large its outputs", async () => {
  const line = FILES["report.ipynb"].split("\n").findIndex((text) => text.includes("tidy_rows([])")) + 1;
  expect(await usersOf("tidy_rows")).toEqual([`app/report.ipynb:${line}`]);
  expect((await ask("rag_search", { query: "zanzibar" })).hits).toEqual([]);
  const quoted = JSON.stringify(await ask("rag_search", { query: "tidy_rows password", scope: "app/report.ipynb" }));
  expect(quoted).toContain("from model import tidy_rows");
  expect(quoted).not.toMatch(/zanzibar|iVBORw0K|hunter2|cell_type/);
});

test("an edit of the code changes what an untouched template means, as a clean build does", async () => {
  expect(await usersOf("Lamp.IsLit")).toEqual(["app/lamp.html:1"]);
  writeFiles(roots.app, {
    "views.py": FILES["views.py"].replace("it=Row()", "it=Tag()"),
    "torch.go": "package app\n\ntype Torch struct{ IsLit bool }\n",
  });
  await updateIndex(openHome(home));
  const clean = openHome(makeHome());
  await addRepositories(clean, [roots.app]);
  await updateIndex(clean);
  for (const from of [ask, asker(clean.root)]) {
    expect(await usersOf("Tag.label", from)).toEqual(["app/templates/cell.html:1"]);
    expect(await usersOf("Row.label", from)).toEqual([]);
    expect(await usersOf("Lamp.IsLit", from)).toEqual([]);
  }
});
