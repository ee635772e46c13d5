import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { addRepositories } from "../../src/indexer/membership.ts";
import { updateIndex } from "../../src/indexer/update/update.ts";
import { Knowledge } from "../../src/tools/knowledge.ts";
import { loregate, run } from "../support/cli.ts";
import { staticModel } from "../support/embedding.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { commitAll, git, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";
import { edit, everythingKnown, START } from "./edits.ts";
import { followersOf, server } from "./server.ts";

const def = (name) => `def ${name}():\n    pass\n`;
const repoNames = async (home) =>
  JSON.parse(await loregate(home, "repo", "list", "--json")).repos.map(({ name }) => name);
const callIn = async (cwd, home, tool, args) =>
  JSON.parse((await run(home, ["call", tool, JSON.stringify(args)], { cwd })).stdout);

function addWorktree(repo, folder = path.join(tempFolder(), "tree")) {
  git(repo, "worktree", "add", "--detach", folder);
  return folder;
}

test("after any edits, there and in the main checkout, a worktree's answers equal those of a clean index of it", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const start = writeFiles(tempFolder(), START);
  for (const name of ["lib", "app"]) makeRepo(name, {}, start);
  const build = async (...folders) => {
    const home = openHome(makeHome());
    await addRepositories(home, folders);
    await updateIndex(home);
    return home;
  };
  const step = fc.record({
    inTree: fc.tuple(edit, edit, edit),
    inMain: fc.option(edit, { freq: 2 }),
    commit: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("lib", "app"),
      fc.array(step, { minLength: 2, maxLength: 3 }),
      async (name, steps) => {
        const [main, trees] = [tempFolder(), tempFolder()];
        cpSync(start, main, { recursive: true });
        const home = await build(main);
        const tree = addWorktree(path.join(main, name), path.join(trees, name));
        vi.stubEnv("CLAUDE_PROJECT_DIR", tree);
        const knowledge = new Knowledge(home, new LiveSettings(home));
        const ask = async (tool, args) => JSON.parse((await knowledge.call(tool, args, { caller: LOCAL_CALLER })).text);
        for (const { inTree, inMain, commit } of steps) {
          writeFiles(trees, Object.assign({}, ...inTree));
          if (commit) commitAll(tree);
          if (inMain) writeFiles(main, inMain);
          if (inMain) await updateIndex(home);
          await ask("wiki_list_modules", {});
        }
        const clean = await build(...["app", "lib"].map((one) => path.join(one === name ? trees : main, one)));
        expect(await everythingKnown(ask)).toEqual(await everythingKnown(asker(clean.root)));
        await knowledge.close();
        expect(await everythingKnown(asker(home.root))).toEqual(await everythingKnown(asker((await build(main)).root)));
      },
    ),
    { seed: 2026, numRuns: Number(process.env.LOREGATE_TEST_RUNS ?? 5), endOnFailure: true },
  );
});

test("five worktrees see their own edits at once and never each other's, and leave nothing behind", async () => {
  const { home, roots } = await indexed({
    shop: { "pay.py": def("pay"), "a.py": "import pay\ndef original(): pay.pay()\n", "b.py": def("b") },
  });
  const inMain = await server(home, { cwd: roots.shop });
  await inMain.ask("context_pack", { intent: "explain", target: "pay" });
  const filesOfHome = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !/activity|locks/.test(entry.parentPath))
      .map((entry) => path.join(entry.parentPath, entry.name));
  await followersOf(home).toEqual([inMain.pid]);
  const before = filesOfHome();
  const trees = [0, 1, 2, 3, 4].map((n) => addWorktree(roots.shop, path.join(roots.shop, `.claude/worktrees/t${n}`)));
  const servers = await Promise.all(trees.map((cwd) => server(home, { cwd })));
  const callersBy = async ({ ask }, target = "pay") => {
    const { edges, meta } = await ask("graph_neighbors", { target });
    return [edges.filter(({ kind }) => kind === "calls").map(({ symbol }) => symbol), meta.roots];
  };

  for (const round of ["first", "second"]) {
    for (const [n, tree] of trees.entries())
      writeFiles(tree, { "a.py": `import pay\ndef ${round}${n}(): pay.pay()\n` });
    expect(await Promise.all(servers.map((one) => callersBy(one)))).toEqual(
      trees.map((tree, n) => [[`${round}${n}`], { shop: tree }]),
    );
  }
  // While another's update is slow, a right answer may say that it could be incomplete.
  for (const { metaOf } of [inMain, ...servers]) await metaOf("pay").toMatchObject({ index: "ready" });
  expect(await callersBy(inMain)).toEqual([["original"], { shop: roots.shop }]);
  expect(await callersBy(inMain, `${trees[3]}/pay.py:1`)).toEqual([["second3"], { shop: trees[3] }]);
  expect(await callersBy(servers[0], `${roots.shop}/pay.py:1`)).toEqual([["original"], { shop: roots.shop }]);
  const review = JSON.stringify(await servers[1].ask("context_pack", { intent: "review", target: "shop" }));
  expect(review.match(/second\d/g)).toSatisfy((names) => names.every((name) => name === "second1"));
  await servers[1].ask("context_pack", { intent: "explain", target: "pay" });

  for (const tree of trees.slice(1)) git(roots.shop, "worktree", "remove", "--force", tree);
  rmSync(trees[0], { recursive: true });
  await expect.poll(() => callersBy(inMain)).toEqual([["original"], { shop: roots.shop }]);
  await inMain.metaOf("pay").toMatchObject({ index: "ready" });
  await expect.poll(filesOfHome).toEqual(before);
});

test("a note on code that only a worktree has is kept in the home, and can be removed from there", async () => {
  const { home, roots } = await indexed({ shop: { "pay.py": def("pay") } });
  const cwd = writeFiles(addWorktree(roots.shop), { "refund.py": def("refund") });
  const { stdout } = await run(home, ["note", "add", "Stays idempotent", "--about", "refund", "--json"], { cwd });
  const { id, file, state } = JSON.parse(stdout);
  expect([state, file]).toEqual(["current", expect.stringContaining(path.join(home, "wiki-output"))]);
  await run(home, ["note", "remove", id], { cwd });
  expect(existsSync(file)).toBe(false);
});

test("a worktree of unrelated history changes nothing that is stored", async () => {
  const { home, roots } = await indexed({ shop: { "pay.py": def("pay") } });
  await loregate(home, "note", "add", "Stays idempotent", "--about", "pay");
  const stored = () =>
    ["state", "wiki-output"]
      .flatMap((part) => readdirSync(path.join(home, part), { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile() && /\.(md|json)$/.test(entry.name))
      .map((entry) => [entry.name, readFileSync(path.join(entry.parentPath, entry.name), "utf8")]);
  const before = stored();
  const tree = addWorktree(roots.shop);
  git(tree, "checkout", "--orphan", "site");
  commitAll(writeFiles(tree, { "pay.py": null, "site/build.py": def("build") }));
  expect((await callIn(tree, home, "wiki_get_module", { module_id: "shop", depth: "full" })).content).toContain(
    "build",
  );
  expect(stored()).toEqual(before);
});

test("a worktree's own code is found by meaning", async () => {
  const embedder = { provider: "static", model: writeFiles(tempFolder(), staticModel()) };
  const { home, roots } = await indexed({ shop: { "pay.py": def("parcel") } }, { embedder });
  const tree = writeFiles(addWorktree(roots.shop), { "back.py": def("refund") });
  expect(JSON.stringify(await callIn(tree, home, "rag_search", { query: "reimburse repay" }))).toContain(
    "shop/back.py",
  );
});

test("indexing a worktree, or a folder that holds one, adds no repository", async () => {
  const [home, folder] = [makeHome(), tempFolder()];
  const repo = makeRepo("shop", { "pay.py": def("pay") }, folder);
  const [beside, apart] = [addWorktree(repo, path.join(folder, "a-branch")), addWorktree(repo)];
  await loregate(home, "index", folder, apart);
  expect(await repoNames(home)).toEqual(["shop"]);
  writeFiles(home, { "loregate.yaml": JSON.stringify({ embedder: { provider: "none" }, repos: [folder, apart] }) });
  const { symbols, meta } = await callIn(beside, home, "graph_get_symbol", { target: "pay" });
  expect([symbols.length, meta.roots, meta.index]).toEqual([1, { shop: beside }, "ready"]);
});

test("a worktree that already has a name of its own stays a repository, until it is deleted", async () => {
  const repo = makeRepo("shop", { "pay.py": def("pay") });
  const tree = writeFiles(addWorktree(repo), { "new.py": def("only_here") });
  const home = writeFiles(makeHome({ repos: [repo, tree] }), {
    "state/repositories.json": JSON.stringify({ [repo]: "shop", [tree]: "tree" }),
  });
  await loregate(home, "index");
  expect(await repoNames(home)).toEqual(["shop", "tree"]);
  expect((await callIn(tree, home, "graph_get_symbol", { target: "only_here" })).meta.roots).toEqual({ tree });
  git(repo, "worktree", "remove", "--force", tree);
  const { symbols, meta } = await callIn(repo, home, "graph_get_symbol", { target: "pay" });
  expect([symbols.map(({ at }) => at), meta.index]).toEqual([["shop/pay.py:1-2"], "ready"]);
});

test("so does one that went before its home knew of worktrees, but a missing clone is still missed", async () => {
  const repo = makeRepo("shop", { "pay.py": def("pay") });
  const [tree, clone] = [addWorktree(repo), makeRepo("copy", { "pay.py": def("pay") })];
  const home = writeFiles(makeHome({ repos: [repo, tree, clone] }), {
    "state/repositories.json": JSON.stringify({ [repo]: "shop", [tree]: "tree" }),
  });
  await loregate(home, "index");
  git(repo, "worktree", "remove", "--force", tree);
  for (const name of ["cache", "state/worktrees.json"]) rmSync(path.join(home, name), { recursive: true });
  await loregate(home, "index");
  const state = async () => (await callIn(repo, home, "graph_get_symbol", { target: "shop/pay.py" })).meta.index;
  expect(await state()).toBe("ready");
  rmSync(clone, { recursive: true });
  expect(await state()).toBe("degraded");
});

test("a repository that is a folder of its checkout has its worktrees too, but no folder that only claims to be one", async () => {
  const top = makeRepo("mono", { "api/pay.py": def("pay"), "web/page.py": def("page") });
  const home = makeHome();
  await loregate(home, "index", path.join(top, "api"));
  const tree = writeFiles(addWorktree(top), { "api/pay.py": `\n${def("pay")}` });
  expect(await callIn(tree, home, "graph_get_symbol", { target: "pay" })).toMatchObject({
    symbols: [{ at: "api/pay.py:2-3" }],
    meta: { roots: { api: path.join(tree, "api") } },
  });
  renameSync(tree, `${tree}-copy`);
  const { symbols } = await callIn(`${tree}-copy`, home, "graph_get_symbol", { target: "pay" });
  expect(symbols).toMatchObject([{ at: "api/pay.py:1-2" }]);
});

test("in a repository that is not indexed, an answer gives the one command that mends it", async () => {
  const [home, repo] = [makeHome(), makeRepo("my shop", { "pay.py": def("pay") })];
  const tree = addWorktree(repo);
  const quoted = process.platform === "win32" ? `"${repo}"` : `'${repo}'`;
  expect((await callIn(tree, home, "graph_get_symbol", { target: "pay" })).meta.notes[0]).toContain(
    `is not indexed. Run \`loregate index ${quoted} --home `,
  );
  await loregate(home, "index", repo);
  expect((await callIn(tree, home, "graph_get_symbol", { target: "pay" })).meta).not.toHaveProperty("notes");
});

test("a worktree's file is not taken for the main checkout's of the same size and times", async () => {
  const { home, roots } = await indexed({ shop: { "a.py": def("first") } });
  const tree = addWorktree(roots.shop);
  const [ours, theirs] = [tree, roots.shop].map((root) => path.join(root, "a.py"));
  // Two writes in a row mostly fall into one tick of the file system's clock.
  for (let tries = 0; tries === 0 || (tries < 100 && statSync(ours).ctimeMs !== statSync(theirs).ctimeMs); tries++) {
    writeFileSync(ours, def("inner"));
    writeFileSync(theirs, def("outer"));
  }
  await loregate(home, "index");
  const { symbols } = await callIn(tree, home, "graph_get_symbol", { target: "shop/a.py" });
  expect(symbols.map(({ symbol }) => symbol)).toEqual(["inner"]);
});

test("a worktree's folder names its diff from outside it", async () => {
  const { home, roots, ask } = await indexed({ shop: { "a.py": def("bake"), "b.py": "from a import bake\nbake()\n" } });
  const tree = addWorktree(roots.shop);
  writeFiles(tree, { "a.py": def("roast") });
  for (const diff of [tree, `${tree}@HEAD`]) {
    const answer = await callIn(roots.shop, home, "graph_impact", { diff });
    expect(JSON.stringify(answer.possible)).toContain("shop/b.py:2");
    expect((await run(home, ["check", diff], { cwd: roots.shop })).stdout).toContain("shop/b.py:2");
  }
  expect((await ask("graph_impact", { diff: roots.shop })).possible).toEqual([]);
});
