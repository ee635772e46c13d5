import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { indexFile } from "../../src/indexer/update/index-file.ts";
import { call, loregate, run } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { commitAll, git, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";

const def = (name) => `def ${name}():\n    pass\n`;
const json = async (home, ...args) => JSON.parse(await loregate(home, ...args, "--json"));
const repoNames = async (home) => (await json(home, "repo", "list")).repos.map(({ name }) => name);
const placeOf = async (ask, target) => (await ask("graph_get_symbol", { target })).symbols[0]?.at;

describe("ordinary input", () => {
  test("files as people save them, in folders as people name them", async () => {
    const { ask, home } = await indexed({
      "내 프로젝트": {
        "源 代码/crlf.py": "\uFEFFdef first():\r\n    pass\r\n\r\ndef second():\r\n    first()\r\n",
        "legacy.py": Buffer.concat([
          Buffer.from("# "),
          Buffer.from([0xc7, 0xd1, 0xe9]),
          Buffer.from(`\n${def("old")}`),
        ]),
        "broken.py": `${def("before")}\ndef (((:\n\n${def("after")}`,
        "broken.ts": "export function early() {}\nconst = ;\nexport function late() {}\n",
      },
    });
    expect((await ask("graph_get_symbol", { target: "first" })).symbols[0].source).toBe("1\tdef first():\n2\t    pass");
    expect((await ask("graph_neighbors", { target: "first" })).edges[0].at).toBe("내 프로젝트/源 代码/crlf.py:5");
    expect((await json(home, "status")).problems).toContainEqual({
      path: "내 프로젝트/legacy.py",
      reason: expect.stringContaining("not UTF-8"),
    });
    for (const name of ["old", "before", "after", "early", "late"])
      expect(await placeOf(ask, name), name).toBeDefined();
  });

  test("a folder of repositories: with no commit, without git, with a submodule, and a worktree", async () => {
    const [home, folder] = [makeHome(), tempFolder()];
    const rules = { ".gitignore": "gen/*\n!gen/keep.py\n", "gen/drop.py": def("dropped") };
    git(writeFiles(path.join(folder, "fresh"), { ...rules, "gen/keep.py": def("kept_by_git") }), "init", "--quiet");
    writeFiles(path.join(folder, "plain"), { ...rules, "gen/keep.py": def("kept_plain") });
    symlinkSync("..", path.join(folder, "plain/up"));
    const outer = makeRepo("outer", { "main.py": def("main") }, folder);
    git(
      outer,
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      makeRepo("inner", { "x.py": def("nested") }),
      "lib",
    );
    commitAll(outer);
    git(makeRepo("origin", { "tree.py": def("in_worktree") }), "worktree", "add", path.join(folder, "tree"));

    await loregate(home, "index", folder);
    expect(await repoNames(home)).toEqual(["fresh", "outer", "plain", "tree"]);
    const ask = asker(home);
    expect(await placeOf(ask, "nested")).toBe("outer/lib/x.py:1-2");
    expect(await placeOf(ask, "in_worktree")).toBe("tree/tree.py:1-2");
    expect((await ask("graph_get_symbol", { target: "dropped" })).suggestions).toEqual([]);
    const evidence = async (target) => (await ask("graph_get_symbol", { target })).meta.evidence;
    expect(await evidence("kept_by_git")).toEqual(["fresh/gen/keep.py@worktree"]);
    expect(await evidence("kept_plain")).toEqual(["plain/gen/keep.py@worktree"]);
  });

  test("folders of the same name get different names, and keep them", async () => {
    const home = makeHome();
    await loregate(home, "index", makeRepo("api", { "a.py": def("one") }), makeRepo("API", { "a.py": def("two") }));
    expect(await repoNames(home)).toEqual(["api", "API-2"]);
    await loregate(home, "repo", "remove", "api");
    expect(await repoNames(home)).toEqual(["API-2"]);
    expect(await placeOf(asker(home), "one")).toBeUndefined();
  });

  test("a second run reads only what changed, and evidence says what is uncommitted", async () => {
    const { home, roots, ask } = await indexed({ app: { "a.py": def("a"), "b.py": def("b") } });
    expect((await json(home, "index")).repos).toEqual([{ name: "app", files: 2, changed: 0 }]);
    writeFiles(roots.app, { "a.py": `\n${def("a")}`, "b.py": def("b") });
    expect((await json(home, "status")).repos[0].state).toBe("behind");
    expect((await ask("graph_get_symbol", { target: "a" })).meta.notes[0]).toContain("behind");
    expect((await json(home, "index")).repos[0].changed).toBe(1);
    const head = git(roots.app, "rev-parse", "--short=7", "HEAD");
    expect((await ask("graph_get_symbol", { target: "a" })).meta.evidence).toEqual([`app/a.py@${head}+dirty`]);
    expect((await ask("graph_get_symbol", { target: "b" })).meta.evidence).toEqual([`app/b.py@${head}`]);
  });

  test("a repository that is unplugged keeps its index, and one that has moved keeps its name", async () => {
    const { home, roots, ask } = await indexed({ app: { "a.py": def("a") } });
    const moved = path.join(tempFolder(), "app");
    renameSync(roots.app, moved);
    await loregate(home, "index");
    expect(await ask("graph_get_symbol", { target: "a" })).toMatchObject({
      symbols: [{}],
      meta: { index: "degraded" },
    });
    expect((await run(home, ["doctor"])).status).toBe(1);
    await loregate(home, "index", moved);
    expect((await json(home, "repo", "list")).repos).toMatchObject([{ name: "app", path: moved, state: "ready" }]);
  });

  test("the home is never indexed, and is its owner's alone", async () => {
    const repo = makeRepo("app", { "a.py": def("a") });
    const home = path.join(repo, "my-home");
    await run(home, ["status"], { cwd: repo });
    cpSync(path.join(makeHome(), "loregate.yaml"), path.join(home, "loregate.yaml"));
    await loregate(home, "index", repo);
    expect((await json(home, "index")).repos).toEqual([{ name: "app", files: 1, changed: 0 }]);
    if (process.platform !== "win32") expect(statSync(home).mode & 0o777).toBe(0o700);
  });
});

describe("what is left out", () => {
  test("secrets, binaries, minified, large and excluded files, and links; status says why", async () => {
    const outside = writeFiles(tempFolder(), { "secret.py": def("outside") });
    const repo = makeRepo("app", {
      ".netrc": "password hunter2\n",
      "deploy/key": `-----BEGIN OPENSSH PRIVATE KEY-----\n${"A".repeat(64)}\n`,
      "logo.bin": Buffer.from([1, 0, 2]),
      "bundle.js": `function packed(){}${"a=1;".repeat(2000)}`,
      "large.py": def("large") + "#\n".repeat(10_000),
      "a.snap": "snapshot",
      "a.py": def("a"),
    });
    symlinkSync(path.join(outside, "secret.py"), path.join(repo, "link.py"));
    const home = makeHome({ exclude: ["**/*.snap"], limits: { file_bytes: 10_000 } });
    expect((await json(home, "index", repo)).repos[0].files).toBe(1);
    expect(Object.fromEntries((await json(home, "status")).skipped.map(({ path, reason }) => [path, reason]))).toEqual({
      "app/.netrc": "may hold secrets",
      "app/deploy/key": "may hold secrets",
      "app/logo.bin": expect.stringContaining("binary"),
      "app/bundle.js": "minified",
      "app/large.py": expect.stringContaining("limits.file_bytes"),
      "app/link.py": "a symbolic link",
    });

    rmSync(path.join(repo, "a.py"));
    symlinkSync(path.join(outside, "secret.py"), path.join(repo, "a.py"));
    expect(JSON.stringify(await call(home, "graph_get_symbol", { target: "a" }))).not.toContain("outside");
  });
});

describe("bad input", () => {
  test("a missing path adds nothing", async () => {
    const home = makeHome();
    const { status, stderr } = await run(home, ["index", makeRepo("app", {}), "no/such"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("There is no folder")]);
    expect(await repoNames(home)).toEqual([]);
  });

  test.each([
    ["garbage", (bytes) => Buffer.alloc(bytes.length, "garbage")],
    ["a cut file", (bytes) => bytes.subarray(0, bytes.length / 2)],
    ["damaged pages", (bytes) => bytes.fill(0xff, 16_384)],
  ])("a cache with %s is reported, and mended by the next run", async (_, damage) => {
    const { home } = await indexed({ app: { "a.py": def("a") } });
    const file = indexFile(openHome(home));
    writeFileSync(file, damage(readFileSync(file)));
    rmSync(`${file}-wal`, { force: true });
    expect((await call(home, "graph_get_symbol", { target: "a" })).meta.index).toBe("degraded");
    await loregate(home, "index");
    expect(await call(home, "graph_get_symbol", { target: "a" })).toMatchObject({
      symbols: [{}],
      meta: { index: "ready" },
    });
  });

  test("a home from a newer release is refused untouched", async () => {
    const home = writeFiles(tempFolder(), { "state/format": "999\n" });
    const { status, stderr } = await run(home, ["index", makeRepo("app", {})]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("newer release")]);
    expect(existsSync(path.join(home, "loregate.yaml")) || existsSync(path.join(home, "cache"))).toBe(false);
  });
});

test("a repository large enough for worker threads is read whole", async () => {
  const notes = (file) => `# Note ${file} is here to make this file long.\n`.repeat(2500);
  const source = (file) => `from core import start\n${notes(file)}def step${file}():\n    start()\n`;
  const steps = Array.from({ length: 30 }, (_, file) => [`step${file}.py`, source(file)]);
  const home = makeHome();
  await loregate(
    home,
    "index",
    makeRepo("long", { "core.py": "def start():\n    pass\n", ...Object.fromEntries(steps) }),
  );
  const { edges } = await call(home, "graph_neighbors", { target: "start" });
  expect(edges.map(({ at }) => at).sort()).toEqual(steps.map(([name]) => `long/${name}:2503`).sort());
});
