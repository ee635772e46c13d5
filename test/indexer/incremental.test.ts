import { cpSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { Database } from "../../src/base/sqlite.ts";
import { addRepositories } from "../../src/indexer/membership.ts";
import { indexFile } from "../../src/indexer/update/index-file.ts";
import { updateIndex } from "../../src/indexer/update/update.ts";
import { loregate } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { commitAll, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";
import { edit, everythingKnown, START } from "./edits.ts";

test("after any sequence of edits the index equals a clean build", async () => {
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
      expect(await everythingKnown(asker(home.root))).toEqual(await everythingKnown(asker((await build(folder)).root)));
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

test("a file that is saved again and again does not grow the index", async () => {
  const version = (save) => Array.from({ length: 300 }, (_, n) => `def f${n}(a):\n    return f${save}(a)\n`).join("");
  const repo = makeRepo("app", { "a.py": version(0) });
  const home = openHome(makeHome({ repos: [repo] }));
  const sizeAfter = async (from, to) => {
    for (let save = from; save < to; save++) {
      writeFiles(repo, { "a.py": version(save) });
      await updateIndex(home);
    }
    const db = new Database(indexFile(home));
    onTestFinished(() => db.close());
    return db.column("PRAGMA page_count")[0];
  };
  const early = await sizeAfter(0, 6);
  expect((await sizeAfter(6, 18)) / early).toBeLessThan(1.1);
});
