import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { withLock } from "../../src/base/lock.ts";
import { call, loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { commitAll, git, makeHome, makeRepo, writeFiles } from "../support/workspace.ts";
import { followersOf, server } from "./server.ts";

const def = (name) => `def ${name}():\n    pass\n`;

test("answers follow saves, new files, renames, deletions, commits, branches and .gitignore", async () => {
  const repo = makeRepo("app", { "a.py": def("first"), ".gitignore": "later/\n", "later/x.py": def("ignored") });
  const { placeOf, metaOf } = await server(makeHome(), { add: [repo] });
  await placeOf("first").toBe("app/a.py:1");

  writeFiles(repo, { "a.py.tmp": `\n${def("first")}` });
  renameSync(path.join(repo, "a.py.tmp"), path.join(repo, "a.py"));
  await placeOf("first").toBe("app/a.py:2");
  await metaOf("first").toMatchObject({ evidence: [expect.stringMatching(/\+dirty$/)] });

  writeFiles(repo, { "new/deep/b.py": def("second") });
  await placeOf("second").toBe("app/new/deep/b.py:1");
  writeFiles(repo, { "new/deep/b.py": `\n${def("second")}` });
  await placeOf("second").toBe("app/new/deep/b.py:2");
  renameSync(path.join(repo, "new"), path.join(repo, "moved"));
  await placeOf("second").toBe("app/moved/deep/b.py:2");
  writeFiles(repo, { "moved/deep/b.py": def("second") });
  await placeOf("second").toBe("app/moved/deep/b.py:1");

  commitAll(repo);
  await metaOf("first").toMatchObject({ evidence: [`app/a.py@${git(repo, "rev-parse", "--short=7", "HEAD")}`] });
  git(repo, "checkout", "--quiet", "-b", "old", "HEAD~1");
  await placeOf("second").toBe("nowhere");
  await placeOf("first").toBe("app/a.py:1");

  writeFiles(repo, { ".gitignore": "" });
  await placeOf("ignored").toBe("app/later/x.py:1");
  writeFiles(repo, { "later/x.py": null });
  await placeOf("ignored").toBe("nowhere");
});

test("a first index says that it is building, so that incomplete never looks like empty", async () => {
  const { ask } = await server(makeHome(), { add: [makeRepo("app", { "a.py": def("first") })] });
  const { symbols, meta } = await ask("graph_get_symbol", { target: "first" });
  expect(symbols.length === 1 || meta.index === "building").toBe(true);
});

test("it catches up at start, and follows repositories that come and go, pages, and a lost cache", async () => {
  const { home, roots } = await indexed({ app: { "a.py": def("first") } });
  writeFiles(roots.app, { "b.py": def("meanwhile") });
  const { ask, placeOf, metaOf } = await server(home);
  await placeOf("meanwhile").toBe("app/b.py:1");

  const settings = JSON.stringify({
    embedder: { provider: "none" },
    repos: [roots.app, makeRepo("more", { "c.py": def("added") })],
  });
  writeFiles(home, { "loregate.yaml": settings });
  await placeOf("added").toBe("more/c.py:1");

  renameSync(roots.app, `${roots.app}-away`);
  await metaOf("first").toMatchObject({ index: "degraded" });
  writeFiles(`${roots.app}-away`, { "d.py": def("away") });
  renameSync(`${roots.app}-away`, roots.app);
  await placeOf("away").toBe("app/d.py:1");
  await metaOf("first").toMatchObject({ index: "ready" });

  writeFiles(home, { "wiki-output/private/notes/index.md": "# Notes\n\nZebras keep the ledger.\n" });
  await expect.poll(async () => (await ask("wiki_get_module", { module_id: "notes" })).content).toContain("Zebras");

  // The server writes there meanwhile.
  await expect.poll(() => rmSync(path.join(home, "cache"), { recursive: true })).toBeUndefined();
  await placeOf("added").toBe("more/c.py:1");
  expect(readFileSync(path.join(home, "wiki-output/private/notes/index.md"), "utf8")).toContain("Zebras");
});

test("three servers and a command share a home, and another takes over when the watching one is killed", async () => {
  const [home, repo] = [makeHome(), makeRepo("app", { "a.py": def("first") })];
  const watching = await server(home, { add: [repo] });
  await watching.placeOf("first").toBe("app/a.py:1");
  const others = await Promise.all([server(home), server(home, { add: [repo] })]);

  writeFiles(repo, { "b.py": def("second") });
  await loregate(home, "index", makeRepo("more", { "c.py": def("third") }));
  for (const { placeOf } of [watching, ...others]) {
    await placeOf("second").toBe("app/b.py:1");
    await placeOf("third").toBe("more/c.py:1");
  }

  process.kill(watching.pid, "SIGKILL");
  writeFiles(repo, { "d.py": def("fourth") });
  for (const { placeOf } of others) await placeOf("fourth").toBe("app/d.py:1");
});

test("a server's first answer holds what was edited while nothing ran, or says that it may not", async () => {
  const { home, roots } = await indexed({ app: { "a.py": def("first") } });
  writeFiles(roots.app, { "b.py": def("meanwhile") });
  const { symbols, meta } = await (await server(home)).ask("graph_get_symbol", { target: "meanwhile" });
  expect(symbols.length === 1 || meta.index === "building").toBe(true);
});

test.skipIf(process.platform === "win32")(
  "a suspended server holds up no other, and misses nothing itself",
  async () => {
    const { home, roots } = await indexed({ app: { "a.py": def("first"), "x.txt": "", "y.txt": "" } });
    const suspended = await server(home);
    await followersOf(home).toEqual([suspended.pid]);
    const other = await server(home);
    process.kill(suspended.pid, "SIGSTOP");
    try {
      writeFiles(roots.app, { "b.py": def("second") });
      const { symbols, meta } = await other.ask("graph_get_symbol", { target: "second" });
      expect(symbols.length === 1 || meta.index === "building").toBe(true);
      await followersOf(home).toEqual([other.pid]);
      process.kill(other.pid, "SIGKILL");
      // More events than Linux queues by default, so that those of the edit after them are dropped.
      for (let event = 0; event < 17_000; event++)
        writeFileSync(path.join(roots.app, event % 2 ? "x.txt" : "y.txt"), "");
      writeFiles(roots.app, { "new/c.py": def("third") });
    } finally {
      process.kill(suspended.pid, "SIGCONT");
    }
    await suspended.placeOf("third").toBe("app/new/c.py:1");
    await followersOf(home).toEqual([suspended.pid]);
    writeFiles(roots.app, { "new/d.py": def("fourth") });
    await suspended.placeOf("fourth").toBe("app/new/d.py:1");
  },
);

test("edits are followed in a folder that git no longer ignores, or in a file that was added by force", async () => {
  const repo = makeRepo("app", { "a.py": def("first"), ".gitignore": "built/\n" });
  writeFiles(repo, { ".git/info/exclude": "mine/\n", "mine/x.py": def("mine"), "built/y.py": def("forced") });
  const home = makeHome();
  const { placeOf, pid } = await server(home, { add: [repo] });
  await placeOf("first").toBe("app/a.py:1");

  writeFiles(repo, { ".git/info/exclude": "" });
  await placeOf("mine").toBe("app/mine/x.py:1");
  git(repo, "add", "--force", "built/y.py");
  await placeOf("forced").toBe("app/built/y.py:1");
  await followersOf(home).toEqual([pid]);
  writeFiles(repo, { "mine/x.py": def("renamed"), "built/y.py": def("changed") });
  await placeOf("renamed").toBe("app/mine/x.py:1");
  await placeOf("changed").toBe("app/built/y.py:1");
});

test("`call` brings the index up to date, and when it cannot, says so and quotes nothing that is excluded", async () => {
  const { home, roots } = await indexed({ app: { "a.py": def("first"), "private/p.py": def("hush") } });
  commitAll(writeFiles(roots.app, { "b.py": "from a import first\nfirst()\n" }));
  expect(await call(home, "graph_neighbors", { target: "first" })).toMatchObject({
    edges: expect.arrayContaining([expect.objectContaining({ kind: "calls" })]),
    meta: { index: "ready" },
  });

  const settings = { embedder: { provider: "none" }, repos: [roots.app], exclude: ["private/"] };
  writeFiles(home, { "loregate.yaml": JSON.stringify(settings) });
  const search = () => call(home, "rag_search", { query: "hush" });
  const whileLocked = await withLock(openHome(home), "index", search);
  expect(whileLocked.meta.index).toBe("building");
  const afterwards = await search();
  expect(afterwards.meta.index).toBe("ready");
  expect(JSON.stringify([whileLocked, afterwards])).not.toContain("p.py");
});

test("a repository that appears in a listed folder is indexed", async () => {
  const folder = path.dirname(makeRepo("app", { "a.py": def("first") }));
  const home = makeHome({ repos: [folder] });
  await loregate(home, "index");
  makeRepo("cloned", { "b.py": def("second") }, folder);
  expect((await call(home, "graph_get_symbol", { target: "second" })).symbols).toHaveLength(1);
  const { placeOf, pid } = await server(home);
  await followersOf(home).toEqual([pid]);
  makeRepo("later", { "c.py": def("third") }, folder);
  await placeOf("third").toBe("later/c.py:1");
});
