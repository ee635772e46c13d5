import fc from "fast-check";
import { expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { updateIndex } from "../../src/indexer/update/update.ts";
import { asker } from "../support/knowledge.ts";
import { commitAll, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";
import { pagesOf } from "./workspace.ts";

const MODULES = ["app.web.views", "app.web.forms", "app.db.deep.rows", "app.main", "lib.text.cut", "lib.util"];
const NAMES = ["load_rows", "save_rows", "cut_text"];
const module = fc.constantFrom(...MODULES);
const name = fc.constantFrom(...NAMES);
const fileOf = (dotted) => `${dotted.split(".")[0]}/${dotted.replaceAll(".", "/")}.py`;
const orGone = (content) => fc.option(content, { freq: 4 });

const source = fc
  .tuple(fc.subarray(NAMES), fc.array(fc.tuple(module, name), { maxLength: 3 }))
  .map(([defined, used]) =>
    [
      ...used.map(([from, what], index) => `from ${from} import ${what} as used${index}\nused${index}()`),
      ...defined.map((what) => `def ${what}():\n    """Does ${what}."""${"\n    pass".repeat(6)}`),
    ].join("\n"),
  );
const routes = fc
  .array(fc.tuple(module, name), { minLength: 1, maxLength: 3 })
  .map((used) =>
    [
      "from flask import Flask\napp = Flask(__name__)",
      ...used.map(([from, what], index) => `from ${from} import ${what} as used${index}`),
      `@app.post("/${used[0][1]}")\ndef handle():`,
      ...used.map((_, index) => `    used${index}()`),
    ].join("\n"),
  );
const edit = fc.oneof(
  { weight: 2, arbitrary: fc.tuple(fc.constant("app/app/web/routes.py"), orGone(routes)) },
  fc.tuple(fc.constantFrom("app/Makefile", "app/AGENTS.md", "app/app/db/Dockerfile"), orGone(fc.constant("test:\n"))),
  { weight: 5, arbitrary: fc.tuple(module.map(fileOf), orGone(source)) },
  fc.tuple(fc.constant("app/tests/test_all.py"), orGone(source)),
  fc.tuple(
    fc.constantFrom("app/README.md", "app/app/web/README.md"),
    orGone(name.map((what) => `All about ${what} here.\n`)),
  ),
  fc.tuple(
    fc.constantFrom("app/docs/adr/0001-a.md", "lib/docs/adr/0001-b.md"),
    orGone(fc.oneof(name, module, fc.constant("db/deep")).map((what) => `# On ${what}\n\nSee \`${what}\`.\n`)),
  ),
);

test("after any edits the pages and the module list equal those of a clean build", async () => {
  const folder = tempFolder();
  const repos = ["app", "lib"].map((repo) =>
    makeRepo(repo, { "pyproject.toml": `[project]\nname = "${repo}"\n`, [`${repo}/__init__.py`]: "" }, folder),
  );
  const wikiOf = async (home) => {
    await updateIndex(openHome(home));
    const ask = asker(home);
    const lists = await Promise.all(
      [undefined, "app/app", "lib"].map((parent) => ask("wiki_list_modules", { parent })),
    );
    return { pages: pagesOf(home), lists: lists.map(({ modules }) => modules) };
  };
  const home = makeHome({ repos });
  let wiki;
  let seen = "";
  for (const [step, edits] of fc
    .sample(fc.array(edit, { minLength: 1, maxLength: 3 }), { seed: 5, numRuns: 24 })
    .entries()) {
    writeFiles(folder, Object.fromEntries(edits));
    if (step === 12) commitAll(repos[0]);
    wiki = await wikiOf(home);
    seen += JSON.stringify(wiki);
    expect(wiki, `step ${step}`).toEqual(await wikiOf(makeHome({ repos })));
  }
  for (const part of ["## Used by", "## What comes in", "make test"]) expect(seen).toContain(part);
});
