import { readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { EXECUTABLE, loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { commitAll, git, makeHome, makeRepo, writeFiles } from "../support/workspace.ts";

const def = (name) => `def ${name}():\n    pass\n`;

async function server(home, ...paths) {
  const args = [EXECUTABLE, "--home", home, "stdio", ...paths];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: home });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const ask = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  const symbol = (target) => ask("graph_get_symbol", { target });
  return {
    ask,
    pid: transport.pid,
    placeOf: (target) =>
      expect.poll(async () => (await symbol(target)).symbols[0]?.at.replace(/-\d+$/, "") ?? "nowhere"),
    metaOf: (target) => expect.poll(async () => (await symbol(target)).meta),
  };
}

test("answers follow saves, new files, renames, deletions, commits, branches and .gitignore", async () => {
  const repo = makeRepo("app", { "a.py": def("first"), ".gitignore": "later/\n", "later/x.py": def("ignored") });
  const { placeOf, metaOf } = await server(makeHome(), repo);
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
  const { ask } = await server(makeHome(), makeRepo("app", { "a.py": def("first") }));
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

  rmSync(path.join(home, "cache"), { recursive: true, maxRetries: 5 });
  await placeOf("added").toBe("more/c.py:1");
  expect(readFileSync(path.join(home, "wiki-output/private/notes/index.md"), "utf8")).toContain("Zebras");
});

test("three servers and a command share a home, and another takes over when the watching one is killed", async () => {
  const [home, repo] = [makeHome(), makeRepo("app", { "a.py": def("first") })];
  const watching = await server(home, repo);
  await watching.placeOf("first").toBe("app/a.py:1");
  const others = await Promise.all([server(home), server(home, repo)]);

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
