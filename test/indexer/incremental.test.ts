import { cpSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { addRepositories } from "../../src/indexer/membership.ts";
import { updateIndex } from "../../src/indexer/update/update.ts";
import { loregate } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { commitAll, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";

/** The versions that each file may take; null is deleted. The first is the start. */
const VERSIONS = {
  "lib/pyproject.toml": ['[project]\nname = "lib"\n', '[project]\nname = "other"\n', null],
  "lib/lib/__init__.py": ["from .a import f, Base\n", "from .a import *\n", "from .c import g as f\n", "", null],
  "lib/lib/a.py": [
    "def f():\n    return Base()\n\nclass Base:\n    def run(self): pass\n",
    "# moved down\n\nclass Base:\n    def stop(self): pass\n    def run(self): pass\n\ndef f() -> Base:\n    pass\n",
    "from .c import Other as Base\n\ndef f() -> Base: ...\n",
    "def f(:\n",
    null,
  ],
  "lib/lib/c.py": ["def g(): pass\n\nclass Other:\n    def run(self): pass\n", "from .a import f as g\n", null],
  "app/b.py": [
    "import lib\nfrom lib import f, Base\n\nclass Sub(Base):\n    def run(self):\n        f().run()\n        lib.a.f()\n",
    "from lib import f\n\ndef main():\n    f()\n",
  ],
  "app/lib.py": [null, "def f(): pass\n"],
  "app/.gitignore": [null, "lib.py\n"],
  "lib/package.json": ['{"name": "lib", "main": "index.ts"}', '{"name": "lib", "main": "k.ts"}', "{broken", null],
  "lib/index.ts": [
    'export * from "./k";\n',
    'export { K as default, make } from "./k";\n',
    "export function make() {}\n",
  ],
  "lib/k.ts": [
    "export class K { go() {} }\nexport function make(): K { return new K(); }\n",
    "export const make = () => new K();\n\nexport class K {\n  go() {}\n}\n",
    null,
  ],
  "app/use.ts": ['import { make } from "lib";\nexport function use() { make().go(); }\n', null],
  "app/docs/adr/0001-f.md": ["# 1. Keep `Sub`\n\n## Status\n\nAccepted\n\n## Decision\n\n`Sub.run` stays.\n", null],
};
const START = Object.fromEntries(Object.entries(VERSIONS).map(([file, [first]]) => [file, first]));
const edit = fc
  .constantFrom(...Object.keys(VERSIONS))
  .chain((file) => fc.constantFrom(...VERSIONS[file]).map((text) => ({ [file]: text })));

async function everythingKnown(home) {
  const ask = asker(home);
  const calls = [
    ...Object.keys(VERSIONS).flatMap((target) => [
      ["graph_get_symbol", { target }],
      ["graph_neighbors", { target, direction: "both" }],
    ]),
    ...["app", "lib"].map((module_id) => ["wiki_get_module", { module_id, depth: "full" }]),
    ["graph_impact", { target: "Base" }],
    ["rag_search", { query: "run make Base" }],
  ];
  return Promise.all(calls.map(([tool, args]) => ask(tool, args)));
}

test("after any sequence of edits the index equals a clean build", { timeout: 180_000 }, async () => {
  const start = writeFiles(tempFolder(), START);
  for (const name of ["lib", "app"]) makeRepo(name, {}, start);
  const build = async (folder) => {
    const home = openHome(makeHome());
    await addRepositories(home, [folder]);
    await updateIndex(home);
    return home;
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(edit, edit, fc.boolean()), { minLength: 2, maxLength: 4 }), async (steps) => {
      const folder = tempFolder();
      cpSync(start, folder, { recursive: true });
      const home = await build(folder);
      for (const [first, second, commit] of steps) {
        writeFiles(folder, { ...first, ...second });
        if (commit) commitAll(path.join(folder, "lib"));
        await updateIndex(home);
      }
      expect(await everythingKnown(home.root)).toEqual(await everythingKnown((await build(folder)).root));
    }),
    { seed: 2026, numRuns: Number(process.env.LOREGATE_TEST_RUNS ?? 12) },
  );
});

test("a caller stays a caller when only the callee's file is edited", async () => {
  const { ask, home, roots } = await indexed({
    app: { "a.py": "def f():\n    pass\n", "b.py": "import a\n\na.f()\n" },
  });
  await loregate(
    home,
    "index",
    writeFiles(roots.app, { "a.py": "def first():\n    pass\n\ndef f():\n    return 1\n" }),
  );
  expect((await ask("graph_neighbors", { target: "f" })).edges).toEqual([
    { kind: "calls", symbol: "app/b.py", at: "app/b.py:3" },
  ]);
});
