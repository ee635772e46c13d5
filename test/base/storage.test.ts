import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFileAtomically } from "../../src/base/files.ts";
import { openHome } from "../../src/base/home.ts";
import { activities, announce } from "../../src/indexer/update/activity.ts";
import { call, loregate, run } from "../support/cli.ts";
import { ollamaEmbedder, STORE } from "../support/embedding.ts";
import { indexed } from "../support/knowledge.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";

vi.mock("node:fs", { spy: true });

const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test("a damaged cache of a remote model's vectors is made anew", async () => {
  const { url } = await ollamaEmbedder();
  const { home, roots } = await indexed(
    { store: STORE },
    { embedder: { provider: "ollama", url, timeout_seconds: 30 } },
  );
  writeFileSync(path.join(openHome(home).cacheDir, "embeddings.db"), Buffer.alloc(8192, "garbage"));
  writeFiles(roots.store, { "money.py": null, "back.py": STORE["money.py"].replace("balance", "credit") });
  await loregate(home, "index");
  expect((await call(home, "rag_search", { query: "reimburse patron" })).hits[0].at).toMatch(/back\.py/);
});

test("a damaged database of user data is named and kept, and not taken for the cache", async () => {
  const { home } = await indexed({ store: STORE });
  const garbage = "garbage ".repeat(1024);
  const files = { "state/tokens.db": garbage, "state/claims.db": garbage };
  writeFiles(home, { ...files, "wiki-output/private/notes/index.md": "Zebras keep the ledger.\n" });
  expect((await run(home, ["token", "list"])).stderr).toMatch(/tokens\.db is damaged[\s\S]*backup/);
  expect((await call(home, "wiki_get_module", { module_id: "notes" })).error.message).toMatch(/claims\.db is damaged/);
  expect((await call(home, "graph_get_symbol", { target: "refund" })).meta.index).toBe("ready");
  for (const name of Object.keys(files)) expect(readFileSync(path.join(home, name), "utf8")).toBe(garbage);
});

test("a damaged record of whose pages are whose is named", async () => {
  const { home, roots } = await indexed({ store: STORE });
  writeFiles(home, { "state/page-owners.json": "{" });
  writeFiles(roots.store, { "oven.py": "def bake():\n    pass\n" });
  expect((await run(home, ["index"])).stderr).toMatch(/page-owners\.json is damaged[\s\S]*backup/);
});

test("a failed update is announced even on a full disk", () => {
  const home = openHome(tempFolder());
  mkdirSync(home.cacheDir, { recursive: true });
  vi.mocked(writeFileSync).mockImplementationOnce(failWith("ENOSPC"));
  announce(home, { failed: true, warning: "lost" });
  expect(activities(home)).toMatchObject([{ failed: true, warning: expect.stringContaining("disk is full") }]);
});

test("on Windows a file is replaced once its reader lets go", () => {
  const file = path.join(tempFolder(), "page.md");
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  vi.mocked(renameSync).mockImplementationOnce(failWith("EPERM")).mockImplementationOnce(failWith("EBUSY"));
  writeFileAtomically(file, "new");
  expect(readFileSync(file, "utf8")).toBe("new");
});
