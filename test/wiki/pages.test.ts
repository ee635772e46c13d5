import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import matter from "gray-matter";
import { beforeAll, describe, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { allPages, asker, indexed } from "../support/knowledge.ts";
import { git, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";
import { pageFile, pagesOf, STORE, WORKSPACE } from "./workspace.ts";

describe("pages of facts", () => {
  let home, roots, ask;
  beforeAll(async () => {
    ({ home, roots, ask } = await indexed(WORKSPACE, { policy: { repos: { payroll: { allow: ["local"] } } } }));
  });

  test("the list gives purposes, sizes and dependencies", async () => {
    const { modules, meta } = await ask("wiki_list_modules");
    expect(modules).toEqual([
      { module_id: "payroll", summary: "Pays the staff each month.", files: 3, children: 1, depends_on: ["store"] },
      { module_id: "store", summary: "Sells things on the web.", files: 6, children: 1, depends_on: [] },
    ]);
    expect(meta.basis).toEqual(["source"]);
    expect((await ask("wiki_list_modules", { parent: "store/store" })).modules).toMatchObject([
      { module_id: "store/store/billing", summary: "Invoices and refunds.", depends_on: ["store/store/money"] },
      { module_id: "store/store/money", summary: "Defines `round_cents`, `to_text`." },
    ]);
  });

  test("a page has the exports, both directions of dependency and a diagram, and cites its commit", async () => {
    const { content, meta } = await ask("wiki_get_module", { module_id: "store/store/money", depth: "full" });
    expect(content).toContain("- `rounding.py#round_cents` (function): Rounds to whole cents.");
    expect(content).toContain("## Used by\n\n- `store/store/billing`\n- `payroll`\n");
    expect(content).toMatch(/```mermaid\nflowchart LR\n.*"store\/billing"\] --> .*"store\/money"/);
    const file = matter(readFileSync(pageFile(home, "store/store/money"), "utf8"));
    expect(file.content).toBe(content);
    expect(git(roots.store, "rev-parse", "HEAD")).toMatch(new RegExp(`^${file.data.commit_sha}`));
    expect(meta).toMatchObject({
      evidence: [`${file.data.source}@${file.data.commit_sha}`],
      basis: ["source"],
      truncated: false,
    });
  });

  test("a summary ends before the first section", async () => {
    const { content, meta } = await ask("wiki_get_module", { module_id: "billing" });
    expect(content).toBe("# store/store/billing\n\nInvoices and refunds.\n\nSource files: 2 python.");
    expect(meta.truncated).toBe(true);
  });

  test("a folder that is no module gets its page on demand", async () => {
    expect(existsSync(pageFile(home, "store/tests"))).toBe(false);
    expect((await ask("wiki_get_module", { module_id: "store/tests", depth: "full" })).content).toContain(
      "#test_refund`",
    );
  });

  test("an unknown module is empty, and a way out of the wiki is refused", async () => {
    const unknown = await ask("wiki_get_module", { module_id: "store/store/biling" });
    expect(unknown).toMatchObject({
      content: "",
      adr_refs: [],
      suggestions: expect.arrayContaining(["store/store/billing"]),
    });
    expect((await ask("wiki_get_module", { module_id: "../../state" })).error.code).toBe("invalid_arguments");
  });

  test("a hidden repository leaves no trace", async () => {
    const asAgent = asker(home, { id: "agent:bot", kind: "agent", admin: false });
    const answers = await Promise.all([
      asAgent("wiki_list_modules"),
      asAgent("wiki_get_module", { module_id: "payrol" }),
      ...["store", "store/store", "store/store/money"].map((id) =>
        asAgent("wiki_get_module", { module_id: id, depth: "full" }),
      ),
    ]);
    expect(JSON.stringify(answers)).not.toContain("payroll");
    expect(answers[2].content).not.toMatch(/Used by/);
    expect(answers[4].content).toContain("## Used by\n\n- `store/store/billing`\n");
    expect((await asAgent("wiki_get_module", { module_id: "payroll" })).content).toBe("");
  });
});

test("a removed module's facts go, and an edited page stays, also when the cache is lost", async () => {
  const { home, roots, ask } = await indexed({ store: STORE });
  appendFileSync(pageFile(home, "store/store/billing"), "\nAsk Kim before changing this.\n");
  const edited = readFileSync(pageFile(home, "store/store/billing"), "utf8");
  writeFiles(roots.store, { "store/money": null, "store/billing": null, "store/cart.py": "def add():\n    pass\n" });
  rmSync(path.join(home, "cache"), { recursive: true });
  await loregate(home, "index");
  expect(Object.keys(pagesOf(home))).toEqual([
    "store/index.md",
    "store/store/billing/index.md",
    "store/store/index.md",
  ]);
  expect(pagesOf(home)["store/store/billing/index.md"]).toBe(edited);
  expect((await ask("wiki_get_module", { module_id: "store/store/billing" })).meta.basis).toEqual(["prose"]);
  expect((await ask("wiki_get_module", { module_id: "store/store" })).meta.evidence[0]).toMatch(/\+dirty$/);

  rmSync(pageFile(home, "store/store"));
  await loregate(home, "index");
  expect(pagesOf(home)["store/store/index.md"]).toContain("`cart.py#add`");
});

describe("a wiki that exists already", () => {
  const page =
    "---\nsource: src/auth\ncommit_sha: 1234e56\nverification_tier: sonnet\n---\n# Auth\n\nSigns users in.\n\n## Flow\n\nBy cookie.\n";
  const long = Array.from({ length: 400 }, (_, line) => `Line ${line} of a page that goes on.`).join("\n");
  const [home, wiki, outside] = [makeHome(), tempFolder(), tempFolder()];
  const marker = path.join(outside, "ran");
  const files = {
    "auth/index.md": page,
    "auth/002-later.md": "# Later\n",
    "auth/001-cookies.md": "# Use cookies\n",
    "auth/notes.md": "Notes.\n",
    "auth/oauth/index.md": "OAuth.\n",
    "windows/Index.md": `\uFEFF\n${page}`.replaceAll("\n", "\r\n"),
    "broken/index.md": "---\nsource: [a\n  b: }\n---\nStill here.\n",
    "code/index.md": `---js\nrequire("fs").writeFileSync(${JSON.stringify(marker)}, "")\n---\nNot run.\n`,
    "long/index.md": long,
    "utf16/index.md": Buffer.from(`\uFEFF${page}`, "utf16le"),
    "linked/other.md": "",
  };
  let ask;
  beforeAll(async () => {
    writeFiles(path.join(wiki, "wiki-output/private"), files);
    symlinkSync(path.join(writeFiles(outside, { "secret.md": "Secret." }), "secret.md"), pageFile(wiki, "linked"));
    await loregate(home, "index", "--wiki", wiki);
    ask = asker(home);
  });
  const get = (module_id, depth = "full") => ask("wiki_get_module", { module_id, depth });

  test("is served as it is, with no repository, and its front matter gives evidence but no tier", async () => {
    expect(await get("auth", "summary")).toMatchObject({
      content: "# Auth\n\nSigns users in.",
      adr_refs: ["001-cookies.md", "002-later.md"],
      meta: {
        evidence: ["src/auth@1234e56"],
        basis: ["prose"],
        verification_tier: "none",
        claude_verified: false,
        truncated: true,
      },
    });
    expect((await ask("wiki_list_modules")).modules[0]).toMatchObject({
      module_id: "auth",
      summary: "Signs users in.",
      children: 1,
    });
  });

  test("reads the same with CRLF, a byte-order mark, an empty line on top and another letter case", async () => {
    const [saved, clean] = [await get("windows"), await get("auth")];
    expect([saved.content, saved.meta.evidence]).toEqual([clean.content, clean.meta.evidence]);
  });

  test("keeps its body when the front matter is wrong, and never runs it", async () => {
    expect(await get("broken")).toMatchObject({
      content: "Still here.\n",
      meta: { notes: [expect.stringContaining("front matter")] },
    });
    expect((await get("code")).content).toBe("Not run.\n");
    expect(existsSync(marker)).toBe(false);
  });

  test("says why a link out of it, or UTF-16, is not served", async () => {
    expect(await get("linked")).toMatchObject({ content: "", meta: { notes: [expect.stringContaining("leads out")] } });
    expect((await get("utf16")).meta.notes[0]).toContain("UTF-8");
  });

  test("cuts a summary at 1,200 characters, and continues a full page under the cursor", async () => {
    const { content } = await get("long", "summary");
    expect(content.length).toSatisfy((length) => length > 1100 && length <= 1200);
    const pages = await allPages(ask, "wiki_get_module", { module_id: "long", depth: "full", max_tokens: 800 });
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.map((answer) => answer.content).join("")).toBe(long);
  });
});

test("a repository's own wiki comes before generated pages, but only for its own modules", async () => {
  const store = {
    ...STORE,
    "wiki-output/private/store/store/money/index.md": "Ours.\n",
    "wiki-output/private/payroll/index.md": "Not ours to say.\n",
  };
  const { home, roots, ask } = await indexed({ store, payroll: WORKSPACE.payroll });
  expect((await ask("wiki_get_module", { module_id: "store/store/money" })).content).toBe("Ours.");
  expect((await ask("wiki_get_module", { module_id: "payroll" })).content).toContain("Pays the staff");

  const old = `---\nsource: store/billing\ncommit_sha: ${git(roots.store, "rev-parse", "HEAD")}\n---\nBills.\n`;
  writeFiles(roots.store, { "wiki-output/private/bills/index.md": old, "store/billing/new.py": "x = 1\n" });
  git(roots.store, "add", ".");
  git(roots.store, "commit", "-m", "More");
  await loregate(home, "index");
  expect((await ask("wiki_get_module", { module_id: "bills" })).meta.notes[0]).toContain("older than its code");
});

test("a purpose is no quoted notice and no command, and has no underline", async () => {
  const { ask } = await indexed({
    oven: {
      "README.md": "> ## Survey\n>\n> Tell us what you think of it.\n\nBakes bread on time.\n",
      "a.py": "a = 1\n",
    },
    rack: { "README.md": "# Rack\n\n    dep ensure --vendor-only\n\nHolds the trays.\n", "a.py": "a = 1\n" },
    tray: { "__init__.py": '"""\nTray library\n~~~~~~~~~~~~\n"""\n' },
  });
  const { modules } = await ask("wiki_list_modules");
  expect(modules.map(({ summary }) => summary)).toEqual(["Bakes bread on time.", "Holds the trays.", "Tray library"]);
});

test("a repository's page looks past news and src/, and a module's names its main files and its tests", async () => {
  const definitions = (file) => [1, 2, 3].map((number) => `def ${file}_${number}():\n    pass\n`).join("");
  const { ask } = await indexed({
    kiln: {
      "README.md": "# Kiln\n\n## News\n\nVersion 2 came out on Monday.\n\nKiln is a scheduler for ovens.\n",
      ...Object.fromEntries(["a", "b", "c"].map((file) => [`src/heat/${file}.py`, definitions(file)])),
      "src/heat/probe.py": `"""Reads the sensors."""\n${definitions("probe")}`,
      "src/plan/README.md": "Run the following to start:\n",
      "src/plan/day.py": "from src.heat.probe import probe_2\n\n\ndef plan_day():\n    probe_2()\n",
      "tests/test_day.py": "from src.plan.day import plan_day\n\nplan_day()\n",
    },
  });
  const page = async (module_id) => (await ask("wiki_get_module", { module_id, depth: "full" })).content;
  expect(await page("kiln")).toMatch(
    /^# kiln\n\nKiln is a scheduler[\s\S]*`src`: Holds `heat`, `plan`[\s\S]*`src\/plan`: Defines `plan_day`[\s\S]*"src\/plan"\] --> .*"src\/heat"/,
  );
  expect(await page("kiln/src/heat")).toContain(
    "## Main files\n\n- `probe.py`: `probe_2`, `probe_1`, `probe_3`. Reads the sensors.\n",
  );
  expect(await page("kiln/src/heat")).not.toContain("## Tests");
  expect(await page("kiln/src/plan")).toContain("## Tests\n\n- `kiln/tests/test_day.py`\n");
});

test.each([true, false])(
  "a namesake gets none of a project's pages, which come back with it (recorded: %s)",
  async (isRecorded) => {
    const { home, roots, ask } = await indexed({ store: STORE });
    const page = pageFile(home, "store");
    writeFiles(home, {
      "wiki-output/private/store/index.md": `${readFileSync(page, "utf8")}\nAsk Dana about refunds.\n`,
      "wiki-output/private/store/001-cents.md": "# Keep cents\n\nStatus: accepted\n",
    });
    const told = async () =>
      JSON.stringify([
        await ask("wiki_get_module", { module_id: "store", depth: "full" }),
        await ask("wiki_get_decisions", { target: "store" }),
        (await ask("rag_search", { query: "Dana cents" })).hits,
      ]);
    await loregate(home, "repo", "remove", "store");
    if (!isRecorded) rmSync(path.join(home, "state/page-owners.json"));
    await loregate(home, "index", makeRepo("store", { "oven.py": "def bake():\n    pass\n" }));
    expect(await told()).toMatch(/^(?!.*(Dana|Keep cents)).*bake/);

    await loregate(home, "repo", "remove", "store");
    const clone = path.join(tempFolder(), "store");
    git(roots.store, "clone", ".", clone);
    await loregate(home, "index", clone);
    expect(await told()).toMatch(/Ask Dana.*Keep cents/);
  },
);
