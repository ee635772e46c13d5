import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { countTokens } from "../../src/base/tokens.ts";
import { INSTRUCTIONS, listTools } from "../../src/tools/listing.ts";
import { loregate } from "../support/cli.ts";
import { allPages, asker, indexed } from "../support/knowledge.ts";
import { writeFiles } from "../support/workspace.ts";

const placesIn = (mentions) => mentions.flatMap(({ path: file, lines }) => lines.map((line) => `${file}:${line}`));

const APP = {
  "web/context.py": `class Context:
    def header(self):
        return 1

class Request:
    def header(self):
        return 2

def serve(context: Context, request: Request, unknown):
    context.header()
    request.header()
    first = request.header
    second = request.header
    request.header(unknown.header)
    return getattr(context, "header")

def local(header):
    print(header)
    print("header")
    return dict(header=header)
`,
  "web/page.tpl9": "<h1>{{ context.header() }}</h1>\n",
  "tests/test_context.py": `from web.context import Context
def test_it():
    Context().header()
    assert hasattr(Context, "header")
`,
  "README.md": "Call `header` first.\n",
  "money.go": "package app\n\ntype Money struct {\n\tToCode string\n}\n",
  "client.lua": "import 'tax.lua';\nvar a = reply.toCode;\nvar b = reply.getToCode();\nvar c = json['to_code'];\n",
  "store.ts": "export function useStore() {\n  function dropAll() {}\n  return { dropAll };\n}\n",
  "view.ts": 'import { useStore } from "./store";\nconst { dropAll } = useStore();\n',
  "twin.ts": "export function twice() {}\n",
  "twin.js": "exports.twice = function twice() {};\n",
  "user.js": 'const twin = require("./twin.js");\ntwin.twice();\n',
  "tests/conftest.py": "import pytest\n@pytest.fixture\ndef tray():\n    pass\n",
  "tests/test_tray.py": "def test_tray(tray):\n    pass\n",
  "wide.py": Buffer.from("\ufeffheader = 1\n", "utf16le"),
  "east/list.tpl9": `east(twice_spelt)\n${"use(oft_spelt)\n".repeat(30)}`,
  "west/list.tpl9": "west(twice_spelt)\n",
  "scale.py": "def weigh():\n    pass\nweigh()\n",
  "tests/test_scale.py": "def weigh():\n    pass\n",
  "tax.lua": "int rate() => 1;\n",
  "db/schema.txt": "shelf_code\n",
  "config.yml": "user: wombat77\npassword: wombat77\n",
  "chain.py": `def a(): pass
def b(): a()
def c(): b()
def d(): c()
def e(): d()
`,
  "tests/test_chain.py": "from chain import e\ndef test_e():\n    e()\n",
  "tests/test_guess.py": "def test_guess(thing):\n    thing.a()\n",
  "broken.py": "from chain import b\ndef fine():\n    b()\ndef (:\n",
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [
      `sql/q${n}.rq`,
      `-- query ${n} ${"of many words ".repeat(n * 2)}\nfetch shelf_code of ${n}\n`,
    ]),
  ),
};

describe("mentions", () => {
  let home;
  let ask;
  beforeAll(async () => {
    ({ home, ask } = await indexed(
      { app: APP, other: { "notes.txt": "header\n" } },
      { policy: { repos: { other: { allow: ["local"] } } } },
    ));
  });

  test("are what is left after resolution: code, then tests, then documents", async () => {
    const { mentions, meta } = await ask("graph_neighbors", { target: "Context.header" });
    expect(mentions).toEqual([
      { path: "app/web/context.py", lines: [14, 15, 19, 20] },
      { path: "app/web/page.tpl9", lines: [1] },
      { path: "app/tests/test_context.py", lines: [4] },
      { path: "app/README.md", lines: [1] },
    ]);
    expect(meta.notes.join()).toContain("Not searched, as not known to use app: other");
  });

  test.each([
    ["graph_neighbors", { target: "Context.header" }],
    ["graph_impact", { target: "Context.header" }],
    ["rag_search", { query: "header", limit: 1 }],
  ])("come with their text where they are few, outside tests and documents: %s", async (tool, args) => {
    const { quotes } = await ask(tool, args);
    expect(quotes).toContainEqual(expect.stringMatching(/^page\.tpl9:1 .*header/));
    expect(quotes.join()).not.toMatch(/test_context|README/);
  });

  test("many come without text, and files of one name are told apart", async () => {
    expect((await ask("graph_neighbors", { target: "oft_spelt" })).quotes).toBeUndefined();
    expect((await ask("graph_neighbors", { target: "twice_spelt" })).quotes).toEqual([
      "app/east/list.tpl9:1 east(twice_spelt)",
      "app/west/list.tpl9:1 west(twice_spelt)",
    ]);
  });

  test("without tests, a namesake in a test is no second meaning", async () => {
    expect((await ask("graph_neighbors", { target: "weigh" })).candidates).toHaveLength(2);
    const { edges, quotes, meta } = await ask("graph_neighbors", { target: "weigh", tests: false });
    expect(edges).toMatchObject([{ at: "app/scale.py:3" }]);
    expect(quotes).toEqual(["scale.py:3 weigh()"]);
    expect(meta.notes.join()).toContain("its other meanings are in tests");
  });

  test("hold a destructuring that also defines a variable of that name", async () => {
    const { mentions } = await ask("graph_neighbors", { target: "app/store.ts:2" });
    expect(placesIn(mentions)).toEqual(["app/view.ts:2"]);
  });

  test("`tests` and `scope` leave out, and count", async () => {
    const own = await ask("graph_neighbors", { target: "Context.header", tests: false });
    expect(JSON.stringify(own)).not.toContain("test_context");
    expect(own.left_out).toEqual({ in_tests: 2 });
    const far = await ask("graph_impact", { target: "Context.header", scope: "other" });
    expect(far).toMatchObject({
      affected: [],
      mentions: [{ path: "other/notes.txt", lines: [1] }],
      left_out: { out_of_scope: 2 },
    });
  });

  test("tell nothing of a hidden repository or a secret", async () => {
    const stranger = asker(home, { id: "agent:stranger", kind: "agent", admin: false });
    expect(JSON.stringify(await stranger("graph_neighbors", { target: "Context.header" }))).not.toContain("other");
    expect(await ask("rag_search", { query: "wombat77" })).toMatchObject({ total: 1 });
    expect(await ask("rag_search", { query: '"password: wombat77"' })).toMatchObject({ total: 0 });
  });

  test("a field is sought in its other spellings, and a file by its stem", async () => {
    expect((await ask("graph_neighbors", { target: "Money.ToCode" })).mentions).toEqual([
      { path: "app/client.lua", lines: [2, 3, 4] },
    ]);
    expect((await ask("graph_impact", { target: "tax.lua" })).mentions).toEqual([
      { path: "app/client.lua", lines: [1] },
    ]);
  });

  test.each(["twin.ts#twice", "twin.js#twice"])(
    "the users of a compiled twin are not ruled out: %s",
    async (target) => {
      const { edges, mentions } = await ask("graph_neighbors", { target });
      expect([...edges.map(({ at }) => at), ...placesIn(mentions)]).toContain("app/user.js:2");
    },
  );

  test("a fixture is not ruled out as the parameter that receives it", async () => {
    expect(JSON.stringify(await ask("graph_neighbors", { target: "tray" }))).toContain("app/tests/test_tray.py");
  });

  test("the tools and the instructions cost at most 1,800 tokens", () => {
    expect(countTokens(JSON.stringify(listTools())) + countTokens(INSTRUCTIONS)).toBeLessThanOrEqual(1800);
  });

  test("source that was skipped is named", async () => {
    expect((await ask("graph_neighbors", { target: "Context.header" })).meta.notes).toContain(
      "Not indexed, so not searched: app/wide.py.",
    );
    expect((await ask("graph_get_symbol", { target: "wide.py" })).meta.notes.join()).toContain(
      "app/wide.py is not indexed",
    );
  });

  test("a name that is no symbol gets its lines, in tools and packs", async () => {
    const answer = await ask("graph_neighbors", { target: "shelf_code" });
    expect(placesIn(answer.mentions)).toHaveLength(13);
    expect(answer.meta.notes.join()).not.toContain("no such");
    const pack = await ask("context_pack", { intent: "impact", target: "shelf_code" });
    expect(pack.sections[0].content).toContain("app/sql/q3.rq:2: fetch shelf_code of 3");
  });

  test.each(["impact", "explain"])("the %s pack has them", async (intent) => {
    const { sections } = await ask("context_pack", { intent, target: "Context.header" });
    expect(sections.find(({ title }) => title.startsWith("Mentions")).content).toContain("app/web/page.tpl9:1");
  });

  test("a search for an identifier accounts for every line, page by page", async () => {
    const pages = await allPages(ask, "rag_search", { query: "shelf_code", limit: 8, max_tokens: 500 });
    const hits = pages.flatMap((page) => page.hits).filter(({ text }) => text.includes("shelf_code"));
    expect(pages.length).toBeGreaterThan(1);
    expect(pages[0].total).toBe(13);
    expect(hits.length + placesIn(pages.flatMap((page) => page.mentions)).length).toBe(13);
    expect(await ask("rag_search", { query: '"shelf_code of 1"' })).toMatchObject({ total: 1, mentions: [] });
    expect((await ask("rag_search", { query: "where is the shelf" })).total).toBeUndefined();
  });

  test("impact finds tests at any depth, keeps guesses apart, and tells of the next step", async () => {
    const answer = await ask("graph_impact", { target: "chain.py#a", depth: 2 });
    expect(answer).toMatchObject({
      tests: ["app/tests/test_chain.py"],
      possible_tests: ["app/tests/test_guess.py"],
      beyond: 1,
    });
    expect(answer.meta.notes.join()).toMatch(/Parsed only in part.*app\/broken.py/);
  });

  test("status and pages count source that is not parsed", async () => {
    expect(JSON.parse(await loregate(home, "status", "--json")).repos[0].unparsed).toEqual({ lua: 2 });
    expect((await ask("wiki_get_module", { module_id: "app", depth: "full" })).content).toContain("2 lua (not parsed)");
  });
});

test("every line of `git grep -w` is in the answer or means something else, through random edits", async () => {
  // A line that ends in "other" means another definition or a local, and no other line does.
  const SNIPPETS = {
    py: [
      "def use_N(lamp: Lamp):\n    return lamp.glow()\n",
      "def twice_N(lamp: Lamp):\n    a = lamp.glow\n    b = lamp.glow\n",
      "def torch_N(torch: Torch):\n    a = torch.glow  # other\n    b = torch.glow  # other\n    torch.glow()  # other\n",
      "def both_N(torch: Torch, thing):\n    torch.glow(thing.glow)\n",
      "def local_N(glow):  # other\n    print(glow)  # other\n    print('glow')\n    return glow.glow\n",
      'def text_N(glow):  # other\n    return """\n    select glow from lamps\n    """\n',
      "# glow, glowing and after_glow\n",
      "def unknown_N(thing):\n    thing.glow()\n",
    ],
    ts: [
      "export class Stove_N { glow() {} } // other\nnew Stove_N().glow(); // other\n",
      "export function take_N(props) {\n  const { glow } = props;\n  return glow; // other\n}\n",
      "export const key_N = { glow: 1 }['glow'];\r\n",
    ],
    xyz: ["<b on-click=glow>\n", "glow.glow glow\n", "é “glow” 빛glow를\n", "glow_2 Glow xglow\n", "\n\n\t$glow-1"],
  };
  const HEAD = { py: "from lights import Lamp, Torch\n", ts: "", xyz: "" };
  const lights = "class Lamp:\n    def glow(self): pass\nclass Torch:\n    def glow(self): pass  # other\n";
  const { home, roots, ask } = await indexed({ app: { "lights.py": lights } });
  const file = fc
    .constantFrom(...Object.keys(SNIPPETS))
    .chain((end) =>
      fc
        .tuple(fc.nat(2), fc.array(fc.constantFrom(...SNIPPETS[end]), { maxLength: 6 }))
        .map(([number, snippets]) => [
          `f${number}.${end}`,
          snippets.length > 0 ? HEAD[end] + snippets.map((text, n) => text.replaceAll("_N", `_${n}`)).join("") : null,
        ]),
    );

  let compared = 0;
  for (const edits of fc.sample(fc.array(file, { minLength: 2, maxLength: 5 }), { seed: 17, numRuns: 6 })) {
    writeFiles(roots.app, Object.fromEntries(edits));
    await loregate(home, "index");
    const { stdout } = spawnSync("git", ["grep", "-nw", "--untracked", "glow"], { cwd: roots.app, encoding: "utf8" });
    const grepped = [...stdout.matchAll(/^([\w.]+):(\d+):(.*)$/gm)].map(([, name, line, text]) => ({
      at: `app/${name}:${line}`,
      text,
    }));
    const expected = grepped
      .filter(({ at, text }) => !text.endsWith("other") && at !== "app/lights.py:2")
      .map(({ at }) => at);
    compared += expected.length;
    for (const [tool, list] of [
      ["graph_neighbors", "edges"],
      ["graph_impact", "affected"],
    ]) {
      const pages = await allPages(ask, tool, { target: "Lamp.glow", max_tokens: 500 });
      const listed = pages.flatMap((page) => [
        ...[...page[list], ...page.possible].map(({ at }) => at),
        ...placesIn(page.mentions),
      ]);
      expect(listed.sort(), stdout).toEqual(expected.sort());
    }
    expect((await ask("rag_search", { query: "glow" })).total).toBe(grepped.length);
  }
  expect(compared).toBeGreaterThan(50);
});
