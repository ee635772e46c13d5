import { readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { run } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { commitAll, git, writeFiles } from "../support/workspace.ts";

/**
 * Each case has its own folder of `lib`, so one change and one check serve them all. `edits` are [from, to] pairs, a new
 * text, or null; `broken` are the places to mend.
 */
const CASES = {
  "a renamed function, in its own file, another one and a template": {
    files: {
      "ren/tax.py": "def gross_price(n):\n    return n\n\ndef twice(n):\n    return 2 * gross_price(n)\n",
      "ren/cart.py": "from ren.tax import gross_price\n\ndef total():\n    return gross_price(1)\n# gross_price\n",
      "ren/page.unknown": "{{ gross_price(3) }}\n",
      "ren/NOTES.md": "gross_price\n",
    },
    edits: { "ren/tax.py": ["def gross_price", "def net_price"] },
    broken: ["ren/cart.py:1", "ren/cart.py:4", "ren/page.unknown:1", "ren/tax.py:5"],
  },
  "a column that a migration drops, and not a table that one of its migrations stops altering": {
    files: {
      "alter/migrations/1.sql": "CREATE TABLE feeds (url text);\nCREATE TABLE icons (hash text);\n",
      "alter/migrations/2.sql": "ALTER TABLE icons ADD note text;\n",
      "alter/store.py": 'db.execute("SELECT url FROM feeds")\ndb.execute("SELECT hash FROM icons")\n',
    },
    edits: { "alter/migrations/2.sql": "ALTER TABLE feeds DROP url;\n" },
    broken: ["alter/store.py:1"],
  },
  "a removed method, and not its namesake": {
    files: {
      "meth/a.ts": "export class A {\n  run() {}\n}\nexport class B {\n  run() {}\n}\n",
      "meth/b.ts": 'import { A, B } from "./a";\nnew A().run();\nnew B().run();\nexport const f = (x) => x.run();\n',
    },
    edits: { "meth/a.ts": ["A {\n  run() {}\n", "A {\n"] },
    broken: ["meth/b.ts:2"],
  },
  "a moved function whose importer was forgotten": {
    files: {
      "move/a.ts": "export function moved() {}\nexport const stays = 1;\n",
      "move/mended.ts": 'import { moved } from "./a";\nmoved();\n',
      "move/stale.ts": 'import { moved } from "./a";\nmoved();\n',
    },
    edits: {
      "move/a.ts": ["export function moved() {}\n", ""],
      "move/b.ts": "export function moved() {}\n",
      "move/mended.ts": ["./a", "./b"],
    },
    broken: ["move/stale.ts:1", "move/stale.ts:2"],
  },
  "a class that was loaded by its name alone": {
    files: {
      "auto/avatar.rb": "class Avatar\nend\n",
      "auto/user.rb": "class User\n  def face\n    Avatar.new\n  end\nend\n",
    },
    edits: { "auto/avatar.rb": null },
    broken: ["auto/user.rb:3"],
  },
  "an import, an export and a re-export that are gone": {
    files: {
      "bind/a.ts": "export const one = 1;\nexport const two = 2;\nexport const three = 3;\n",
      "bind/index.ts": 'export { one } from "./a";\nexport { three } from "./a";\n',
      "bind/b.ts": 'import { one } from "./index";\nimport { two } from "./a";\n',
      "bind/c.ts": 'import { three } from "./a";\nexport const f = () => three;\n',
      "bind/d.ts": 'import { three } from "./a";\nexport const g = () => three;\n',
    },
    edits: {
      "bind/a.ts": ["export const two", "const two"],
      "bind/index.ts": ['export { one } from "./a";\n', ""],
      "bind/c.ts": ['import { three } from "./a";\n', ""],
      "bind/d.ts": "export const g = () => 3;\n",
    },
    broken: ["bind/b.ts:1", "bind/b.ts:2", "bind/c.ts:1"],
  },
  "a deleted file": {
    files: { "del/setup.js": "globalThis.x = 1;\n", "del/main.js": 'import "./setup.js";\n' },
    edits: { "del/setup.js": null },
    broken: ["del/main.js:1"],
  },
  "calls that no longer fit": {
    files: {
      "args/pay.py": "def pay(a, b=1):\n    pass\n\nclass Till:\n    def __init__(self):\n        pass\n",
      "args/use.py": "from args.pay import pay, Till\npay(1)\npay(1, b=2)\npay(1, 2)\npay(*[1])\nTill()\n",
    },
    edits: {
      "args/pay.py": "def pay(a, c, d=1):\n    pass\n\nclass Till:\n    def __init__(self, n):\n        pass\n",
    },
    broken: ["args/use.py:2", "args/use.py:3", "args/use.py:6"],
  },
  "a new parameter with a default, in any language, and a script that looks for a file": {
    files: {
      "opt/a.php": "<?php\nfunction pay($a) {}\nfunction owe($a) {}\npay(1);\nowe(1);\n",
      "opt/a.rb": "def pay(a)\nend\ndef owe(a, to:)\nend\ndef lend(a)\nend\npay(1)\nowe(1, to: 2)\nlend(1)\n",
      "opt/JarFetcher.java": "class JarFetcher {}\n",
      "opt/wrapper": "#!/bin/sh\n[ -e JarFetcher.class ] && java JarFetcher\n",
    },
    edits: {
      "opt/a.php": "<?php\nfunction pay($a, $b = 1) {}\nfunction owe($a, $b) {}\npay(1);\nowe(1);\n",
      "opt/a.rb":
        "def pay(a, b: 1)\nend\ndef owe(a, b = 1, to:)\nend\ndef lend(a, b)\nend\npay(1)\nowe(1, to: 2)\nlend(1)\n",
      "opt/JarFetcher.java": null,
    },
    broken: ["opt/a.php:5", "opt/a.rb:9"],
  },
  "a function that another imports for itself, and not a library's namesake of a constant": {
    files: {
      "late/help.py": "def explain_it():\n    pass\n\nKEPT = 1\n",
      "late/app.py": "def run():\n    from late.help import explain_it\n    explain_it()\n",
      "late/Days.java": "class Days {\n  static final int DAY_OF_MONTH = 1;\n}\n",
      "late/Use.java": "import java.util.*;\nclass Use {\n  int day = Calendar.DAY_OF_MONTH;\n}\n",
    },
    edits: { "late/help.py": "KEPT = 1\n", "late/Days.java": "class Days {\n}\n" },
    broken: ["late/app.py:2", "late/app.py:3"],
  },
  "a column that a migration drops for good, and not one that it makes anew": {
    files: {
      "redo/migrations/1.sql": "CREATE TABLE pages (theme text, slogan text);\n",
      "redo/page.py": 'A = "SELECT theme FROM pages"\nB = "SELECT slogan FROM pages"\n',
    },
    edits: {
      "redo/migrations/2.py": `def up():
    run("ALTER TABLE pages DROP theme")
    run("ALTER TABLE pages DROP slogan")\n\n\n\n
    run("ALTER TABLE pages RENAME COLUMN spare TO theme")
def down():
    run("ALTER TABLE pages ADD slogan text")\n`,
    },
    broken: ["redo/page.py:2"],
  },
  "a route that a loop now makes": {
    files: {
      "loop/server.js": 'import express from "express";\nconst app = express();\napp.get("/api/corks", () => {});\n',
      "loop/page.js": 'fetch("/api/corks");\n',
    },
    edits: {
      "loop/server.js":
        'import express from "express";\nconst app = express();\nconst all = load("corks");\nfor (const one of all) app.get(one, () => {});\n',
    },
    broken: [],
  },
  "in JavaScript, a new parameter that the body tests is optional": {
    files: {
      "js/a.js": "export function f(a) {\n}\nexport function g(a) {\n}\n",
      "js/b.js": 'import { f, g } from "./a.js";\nf(1);\ng(1);\n',
    },
    edits: { "js/a.js": "export function f(a, b) {\n  if (b) b();\n}\nexport function g(a, b) {\n  b();\n}\n" },
    broken: ["js/b.js:3"],
  },
  "implementations that lack a new method": {
    files: {
      "impl/Shape.java": "interface Shape {\n  int area();\n}\n",
      "impl/Box.java": "class Box implements Shape {\n  public int area() { return 1; }\n}\n",
      "impl/Disc.java":
        "class Disc implements Shape {\n  public int area() { return 1; }\n  public int sides() { return 0; }\n}\n",
      "impl/Part.java": "abstract class Part implements Shape {\n}\n",
      "impl/store.go": "package impl\n\ntype Store interface {\n\tLoad() int\n}\n",
      "impl/disk.go": "package impl\n\ntype Disk struct{}\n\nfunc (Disk) Load() int { return 1 }\n",
    },
    edits: {
      "impl/Shape.java": ["}", "  int sides();\n  default int none() { return 0; }\n}"],
      "impl/store.go": ["Load() int\n", "Load() int\n\tSave()\n"],
    },
    broken: ["impl/Box.java:1", "impl/disk.go:3"],
  },
  "a route that is gone": {
    files: {
      "http/server.js":
        'import express from "express";\nconst app = express();\napp.get("/api/jars/:id", () => {});\napp.get("/api/lids", () => {});\n',
      "http/page.js": 'fetch("/api/jars/1");\nfetch("/api/lids");\n',
    },
    edits: { "http/server.js": ["/api/jars", "/api/pots"] },
    broken: ["http/page.js:1"],
  },
  "an RPC that is gone": {
    files: {
      "rpc/bell.proto":
        'syntax = "proto3";\npackage bell;\nmessage M {}\nservice Bell {\n  rpc Ring(M) returns (M);\n}\n',
      "rpc/client.py": "import bell_pb2_grpc\ndef go(channel):\n    bell_pb2_grpc.BellStub(channel).Ring(None)\n",
    },
    edits: { "rpc/bell.proto": ["Ring", "Chime"] },
    broken: ["rpc/client.py:3"],
  },
  "a topic that nothing publishes any more": {
    files: {
      "bus/out.js":
        'import { Kafka } from "kafkajs";\nnew Kafka({}).producer().send({ topic: "orders", messages: [] });\n',
      "bus/in.js": 'import { Kafka } from "kafkajs";\nnew Kafka({}).consumer({}).subscribe({ topic: "orders" });\n',
    },
    edits: { "bus/out.js": ["orders", "sales"] },
    broken: ["bus/in.js:2"],
  },
  "a column that a migration renames, and one that a schema loses": {
    files: {
      "db/migrations/1.sql": "CREATE TABLE jars (id INT, lid_size INT, label TEXT);\n",
      "db/schema.sql": "CREATE TABLE cups (\n  id INT,\n  rim INT\n);\n",
      "db/q.py":
        'A = "SELECT lid_size FROM jars"\nB = "SELECT label FROM jars"\nC = "SELECT rim FROM cups"\nD = "SELECT id FROM cups"\n',
    },
    edits: {
      "db/migrations/2.sql": "ALTER TABLE jars RENAME COLUMN lid_size TO cap_size;\n",
      "db/migrations/3.sql": "ALTER TABLE jars DROP COLUMN label;\nALTER TABLE jars ADD COLUMN label INT;\n",
      "db/schema.sql": ["rim", "edge"],
    },
    broken: ["db/q.py:1", "db/q.py:3"],
  },
  "a variable that is no longer set, and a new one that nothing sets": {
    files: {
      "env/compose.yml":
        "services:\n  door:\n    build: .\n    environment:\n      DOOR_KEY: a\n      DOOR_PORT: 1\n      DOOR_HUE: red\n",
      "env/door.py":
        'import os\nkey = os.environ["DOOR_KEY"]\nport = os.environ["DOOR_PORT"]\nhue = os.getenv("DOOR_HUE", "red")\n',
    },
    edits: {
      "env/compose.yml": "services:\n  door:\n    build: .\n    environment:\n      DOOR_KEY: a\n      DOOR_SET: b\n",
      "env/new.py": 'import os\na = os.environ["DOOR_NEW"]\nb = os.environ["DOOR_SET"]\nc = os.getenv("DOOR_MAYBE")\n',
    },
    broken: ["env/door.py:3", "env/new.py:2"],
  },
  "a message's field": {
    files: {
      "msg/money.proto": 'syntax = "proto3";\npackage money;\nmessage Swap {\n  string to_code = 1;\n}\n',
      "msg/use.py": 'import money_pb2\nswap = money_pb2.Swap(to_code="EUR")\n',
    },
    edits: { "msg/money.proto": ["to_code", "target"] },
    broken: ["msg/use.py:2"],
  },
  "a rename that is whole, and a function that gives way to a library's": {
    files: {
      "fine/a.py": "def old_name():\n    pass\n\ndef dedent(text):\n    pass\n",
      "fine/b.py": "from fine.a import old_name, dedent\nold_name()\ndedent('')\n",
    },
    edits: {
      "fine/a.py": "def new_name():\n    pass\n",
      "fine/b.py": "from fine.a import new_name\nfrom textwrap import dedent\nnew_name()\ndedent('')\n",
    },
    broken: [],
  },
};

describe("check", () => {
  const cases = Object.values(CASES);
  const files = Object.assign({}, ...cases.map((one) => one.files));
  const edits = Object.fromEntries(
    cases
      .flatMap((one) => Object.entries(one.edits))
      .map(([name, edit]) => [name, Array.isArray(edit) ? files[name].replace(...edit) : edit]),
  );
  let home;
  let roots;
  let ask;
  let clean;
  let outcome;
  let problems;
  beforeAll(async () => {
    ({ home, roots, ask } = await indexed({
      lib: {
        ...files,
        "package.json": '{"name": "lib", "main": "far.ts"}',
        "far.ts": "export function far() {}\n",
        "keys.yml": "shelf_code: 1\n",
      },
      app: {
        "package.json": '{"dependencies": {"lib": "1"}}',
        "main.ts": 'import { far } from "lib";\n',
        "q.txt": "shelf_code\n",
      },
    }));
    clean = await run(home, ["check"], { cwd: roots.lib });
    writeFiles(roots.lib, { ...edits, "far.ts": "export function near() {}\n", "keys.yml": "rack_code: 1\n" });
    outcome = await run(home, ["check", "--json"], { cwd: roots.lib });
    ({ problems } = JSON.parse(outcome.stdout));
  });

  test("is silent when nothing is broken, and exits with 1 otherwise", () => {
    expect(clean).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(outcome.status).toBe(1);
  });

  test.each(Object.entries(CASES))("%s", (_, { files: own, broken }) => {
    const folder = `lib/${Object.keys(own)[0].split("/")[0]}/`;
    expect(problems.map(({ at }) => at).filter((at) => at.startsWith(folder))).toEqual(broken.map((at) => `lib/${at}`));
  });

  test("names the place to mend in another repository, and the changed place", () => {
    expect(problems).toContainEqual({
      at: "app/main.ts:1",
      cause: "lib/far.ts:1",
      message: "`far` has given way to `near`, but is still used here.",
    });
  });

  test("the review pack leads with it, and a diff lists the mentions of all that it removes", async () => {
    const { sections } = await ask("context_pack", { intent: "review", target: "lib" });
    expect(sections[0].content).toContain("app/main.ts:1");
    const { mentions } = await ask("graph_impact", { diff: "lib", max_tokens: 20_000 });
    expect(mentions).toContainEqual({ path: "lib/ren/NOTES.md", lines: [1] });
    expect(mentions).toContainEqual({ path: "app/q.txt", lines: [1] });
  });

  test("gives the same for a range on an index that never saw the old code, and for a diff that is not applied", async () => {
    commitAll(roots.lib);
    await run(home, ["index", "--rebuild"]);
    expect(JSON.parse((await run(home, ["check", "lib@HEAD~1...HEAD", "--json"])).stdout).problems).toEqual(problems);
    const input = `${git(roots.lib, "diff", "HEAD~1", "--", "ren", "meth", "args")}\n`;
    git(roots.lib, "reset", "--hard", "HEAD~1");
    const unapplied = JSON.parse((await run(home, ["check", "-", "--json"], { input })).stdout).problems;
    expect(unapplied).toEqual(problems.filter(({ at }) => /^lib\/(ren|meth|args)\//.test(at)));
  });

  test("never writes git's index, whose lock would fail a commit at that moment", async () => {
    utimesSync(path.join(roots.app, "main.ts"), 1, 1);
    const before = readFileSync(path.join(roots.app, ".git/index"));
    expect(await run(home, ["check", "app"])).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(path.join(roots.app, ".git/index"))).toEqual(before);
  });

  test("outside a repository it says what to give", async () => {
    expect(await run(home, ["check"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("loregate check app"),
    });
  });
});
