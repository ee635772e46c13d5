import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { commitAll, git, makeHome, makeRepo, writeFiles } from "../support/workspace.ts";

const def = (name) => `def ${name}():\n    pass\n`;
const placeOf = async (ask, target) => (await ask("graph_get_symbol", { target })).symbols?.[0]?.at;
const reasons = async (home, list) =>
  Object.fromEntries(JSON.parse(await loregate(home, "status", "--json"))[list].map((one) => [one.path, one.reason]));
const addSubmodule = (outer, name, files) =>
  git(outer, "-c", "protocol.file.allow=always", "submodule", "add", makeRepo(name, files), name);

async function index(...folders) {
  const home = makeHome();
  await loregate(home, "index", ...folders);
  return { home, ask: asker(home) };
}

test("CR ends a line in every language, and a stray one does not", async () => {
  const files = {
    "a.py": `# note\n${def("in_python")}`,
    "a.ts": "// note\nexport function inScript() {\n}\n",
    "a.go": "package a // note\nfunc InGo() {\n}\n",
    "A.java": "// note\nclass InJava {\n}\n",
    "a.rb": "# note\ndef in_ruby\nend\n",
    "a.proto": 'syntax = "proto3"; // note\nservice InProto {\n  rpc Get(M) returns (M); }\nmessage M {}\n',
    "a.thrift": "// note\nservice InThrift {\n  void get() }\n",
  };
  const { ask, roots, home } = await indexed({
    app: {
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll("\n", "\r")])),
      "user.py": "from a import edited\nedited()\n",
      "stray.js": "const bar = `\r`;\nfunction afterStray() {\n}\n",
    },
  });
  const names = ["in_python", "inScript", "InGo", "InJava", "in_ruby", "InProto", "InThrift", "afterStray"];
  for (const name of names) expect(await placeOf(ask, name), name).toMatch(/:2-3$/);
  expect((await ask("graph_get_symbol", { target: "in_python" })).symbols[0].source).toBe(
    "2\tdef in_python():\n3\t    pass",
  );
  await loregate(home, "index", writeFiles(roots.app, { "a.py": "def kept(): pass\rdef edited(): pass\r" }));
  expect(JSON.stringify(await ask("graph_impact", { diff: "app" }))).toContain("app/user.py:2");
});

test("a merge conflict hides neither the calls in it nor the code after it", async () => {
  const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n||||||| base\nold();\n=======\n${theirs}\n>>>>>>> topic\n`;
  const { ask, home } = await indexed({
    app: {
      "lib.ts": "export function pay() {}\n",
      "both.ts": `import { pay } from "./lib";\nfunction run() {\n${conflict("pay();", "pay(1);")}pay();\n}\n`,
      "one.ts": `import { pay } from "./lib";\n${conflict("function a() {", "function b() {")}pay();\n}\n`,
    },
  });
  const { edges } = await ask("graph_neighbors", { target: "pay" });
  expect(edges.filter(({ kind }) => kind === "calls").map(({ symbol }) => symbol)).toEqual(
    expect.arrayContaining(["run", "a"]),
  );
  expect(await reasons(home, "problems")).toEqual({
    "app/both.ts": "Line 3: a merge conflict; both sides were read",
    "app/one.ts": "Line 2: a merge conflict; only its first side was read",
  });
});

test("a clone inside a repository is read with it, unless it is a repository of its own", async () => {
  const outer = makeRepo("outer", { "a.py": def("main") });
  makeRepo("added", { "x.py": def("added_clone") }, outer);
  commitAll(outer);
  makeRepo("loose", { "x.py": def("loose_clone"), ".gitignore": "no.py\n", "no.py": def("ignored") }, outer);
  const { ask } = await index(outer, makeRepo("own", { "x.py": def("own_clone") }, outer));
  expect(await placeOf(ask, "added_clone")).toBe("outer/added/x.py:1-2");
  expect(await placeOf(ask, "loose_clone")).toBe("outer/loose/x.py:1-2");
  expect(await placeOf(ask, "ignored")).toBeUndefined();
  expect((await ask("graph_get_symbol", { target: "own_clone" })).symbols).toMatchObject([{ at: "own/x.py:1-2" }]);
});

test("what git tracks but has not checked out is listed with the reason", async () => {
  const repo = makeRepo("app", { "here/a.py": def("a"), "away/deep/b.py": def("b"), "away/c.py": def("c") });
  addSubmodule(repo, "lib", { "x.py": def("x") });
  commitAll(repo);
  git(repo, "submodule", "deinit", "lib");
  git(repo, "sparse-checkout", "set", "here");
  const { home, ask } = await index(repo);
  expect(await reasons(home, "skipped")).toEqual({
    "app/away": "outside the sparse checkout",
    "app/lib": "a submodule that is not checked out",
  });
  git(repo, "sparse-checkout", "disable");
  await loregate(home, "index");
  expect(Object.keys(await reasons(home, "skipped"))).toEqual(["app/lib"]);
  expect(await placeOf(ask, "b")).toBe("app/away/deep/b.py:1-2");
});

test("an edit in a submodule is part of the repository's changes, committed or not", async () => {
  const repo = makeRepo("app", { "a.py": "from lib.x import rate\n\ndef total():\n    rate()\n" });
  addSubmodule(repo, "lib", { "x.py": def("rate") });
  commitAll(repo);
  writeFiles(repo, { "lib/x.py": "def rate():\n    return 2\n" });
  const { ask, home } = await index(repo);
  expect(JSON.stringify(await ask("graph_impact", { diff: "app" }))).toContain("app/a.py:4");
  commitAll(path.join(repo, "lib"));
  commitAll(repo);
  await loregate(home, "index");
  expect(JSON.stringify(await ask("graph_impact", { diff: "app@HEAD~1..HEAD" }))).toContain("app/a.py:4");
});

test("what git excludes stays out when a filter is missing, and when git cannot read the repository", async () => {
  const repo = makeRepo("app", { "a.py": def("a"), ".gitattributes": "*.py filter=absent\n" });
  git(repo, "config", "filter.absent.process", "loregate-test-no-such-filter");
  git(repo, "config", "filter.absent.required", "true");
  writeFiles(repo, { "a.py": def("b"), ".git/info/exclude": "private.py\n", "private.py": def("private") });
  const { ask, home } = await index(repo);
  const head = git(repo, "rev-parse", "--short=7", "HEAD");
  expect((await ask("graph_get_symbol", { target: "b" })).meta.evidence).toEqual([`app/a.py@${head}+dirty`]);
  expect(await placeOf(ask, "private")).toBeUndefined();
  expect((await ask("graph_impact", { diff: "app" })).error).toBeUndefined();

  rmSync(path.join(repo, ".git/HEAD"));
  await loregate(home, "index");
  expect(await placeOf(ask, "private")).toBeUndefined();
  expect((await ask("graph_get_symbol", { target: "b" })).meta.notes.join()).toContain("git cannot read app");
});
