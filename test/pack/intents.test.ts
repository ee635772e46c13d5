import fc from "fast-check";
import { get_encoding } from "tiktoken";
import { beforeAll, describe, expect, test } from "vitest";
import { call, loregate } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { SHOP } from "../support/shop.ts";
import { commitAll, git, makeHome, makeRepo, writeFiles } from "../support/workspace.ts";

const encoding = get_encoding("o200k_base");
const BOOKS = SHOP.ledger["src/ledger/books.py"];
const steps = (name, count) =>
  Array.from(
    { length: count },
    (_, n) => `    ${name}_${n} = adjust_for_the_season(${name}, "rule number ${n}")\n`,
  ).join("");
const LEDGER = {
  ...SHOP.ledger,
  "src/ledger/audit.py": `from .books import post\n\n\n${Array.from({ length: 30 }, (_, n) => `def audit_${n}(year):\n${steps(`year${n}`, 40)}    return post(year${n})\n`).join("\n\n")}`,
  "src/ledger/rates.py": `def convert(amount, currency):
    if currency not in KNOWN:
        raise LookupError(f"no exchange rate is known for {currency} today")
    return amount
`,
  "tests/test_books.py": "from ledger.books import post\n\n\ndef test_post():\n    assert post(1) == 1\n",
  "docs/adr/0001-cents.md":
    "# 1. Book whole cents\n\n## Status\n\nAccepted\n\n## Decision\n\nEvery amount goes through `round_cents` before `post` in `src/ledger/books.py` books it.\n",
};

let ask;
let home;
let ledger;
beforeAll(async () => {
  ledger = makeRepo("ledger", LEDGER);
  for (const subject of ["Round halves to even", "Explain the books"]) {
    const mark = `# ${subject}\n`;
    writeFiles(ledger, { "src/ledger/books.py": BOOKS + mark, "scripts/export.py": mark });
    commitAll(ledger, subject);
  }
  writeFiles(ledger, { "src/ledger/books.py": BOOKS.replace("return round_cents(amount)", "return int(amount)") });
  commitAll(ledger, "Book whole units");
  writeFiles(ledger, { "src/ledger/books.py": BOOKS });
  home = makeHome();
  await loregate(home, "index", ledger, makeRepo("shop", SHOP.shop));
  ask = asker(home);
});

const pack = (intent, target, max_tokens) => ask("context_pack", { intent, target, max_tokens });
const section = ({ sections }, title) => sections.find((one) => one.title.startsWith(title))?.content;
const kindsOf = ({ sections }) => new Set(sections.map(({ kind }) => kind));

test("explain: the page, the source, callers and callees, decisions and history", async () => {
  const answer = await pack("explain", "post");
  expect(kindsOf(answer)).toEqual(new Set(["wiki", "code", "graph", "decision", "history"]));
  expect(answer.sections).toContainEqual({
    kind: "code",
    title: "post",
    at: "ledger/src/ledger/books.py:9-10",
    content: "9\tdef post(amount):\n10\t    return round_cents(amount)",
  });
  expect(section(answer, "Used by")).toContain("shop/shop/invoice.py:9 Invoice.refund");
  expect(section(answer, "Used: round_cents")).toContain("return round(amount, 2)");
  expect(section(answer, "Book whole cents")).toContain("goes through `round_cents`");
  expect(section(answer, "Recent commits")).toMatch(/Book whole units\n.*Explain the books/);
  expect(section(answer, "Files that change with")).toContain("ledger/scripts/export.py");
  expect(answer.files[0]).toBe("ledger/src/ledger/books.py");
});

test("impact: dependents by repository, with call sites, tests and decisions", async () => {
  const answer = await pack("impact", "post");
  expect(section(answer, "Dependents in ledger")).toContain("DiskStore.save");
  expect(section(answer, "Dependents in shop")).toContain("shop/shop/invoice.py:9");
  expect(section(answer, "Call site: Invoice.refund")).toContain("return post(-1)");
  expect(section(answer, "Tests to run")).toMatch(
    /test_books.py test_post:4\nshop\/tests\/test_invoice.py test_refund:4/,
  );
  expect(section(answer, "Book whole cents")).toBeDefined();
});

describe("review", () => {
  test.each([
    ["uncommitted work", () => "ledger"],
    ["a range", () => "ledger@HEAD~1..HEAD"],
    ["the text of a diff", () => git(ledger, "diff")],
  ])("of %s: what changed, untouched callers, tests and decisions", async (_name, diff) => {
    const answer = await pack("review", diff());
    expect(section(answer, "Changed files")).toMatch(/^ledger\/src\/ledger\/books.py \+1 -\d: post$/);
    expect(section(answer, "Changed: post")).toContain("def post(amount)");
    expect(section(answer, "Callers that the diff leaves untouched in shop")).toContain("Invoice.refund");
    expect(section(answer, "Tests to run")).toContain("test_post");
    expect(section(answer, "Book whole cents")).toBeDefined();
    expect(section(answer, "Untouched files that change with")).toContain("export.py");
  });

  test("names the changed lines, and shows what they replaced", async () => {
    const answer = await pack("review", "ledger");
    expect(section(answer, "Changed: post, at 10")).toBeDefined();
    expect(section(answer, "Removed from")).toContain("-    return int(amount)");
  });

  test("of a large diff shows the changed lines by file", async () => {
    const lines = LEDGER["src/ledger/audit.py"].split("\n");
    const hunks = lines.flatMap((line, at) =>
      line.includes("return post") ? `@@ -${at + 1} +${at + 1} @@\n-    pass\n+${line}\n` : [],
    );
    const answer = await pack(
      "review",
      `--- a/src/ledger/audit.py\n+++ b/src/ledger/audit.py\n${hunks.join("")}`,
      2000,
    );
    expect(section(answer, "Changed in audit.py").match(/return post/g)).toHaveLength(30);
  });
});

describe("task", () => {
  const TRACE = `Traceback (most recent call last):
  File "/srv/app/shop/invoice.py", line 9, in refund
  File "/usr/lib/python3.12/site-packages/ledger/books.py", line 71, in round_cents
TypeError: unsupported`;

  test.each([
    ["a stack trace from another version", `It crashes\n${TRACE}`, "ledger/src/ledger/books.py", "round_cents"],
    [
      "a quoted message",
      'Checkout stops\nIt says "no exchange rate is known for XTS today".',
      "ledger/src/ledger/rates.py",
      "convert",
    ],
    ["an identifier", "`loadUser` is slow", "shop/shop/invoice.py", "loadUser"],
    ["a path", "The refund in shop/gift.py does nothing", "shop/shop/gift.py", "Gift"],
    [
      "an issue form, but not its list of versions,",
      "Wrong total\n### Description\nhalves are rounded to the wrong cent\n### Environment\nshop/gift.py `Gift` 1.0",
      "ledger/src/ledger/books.py",
      "round_cents",
    ],
    ["plain words", "halves are rounded to the wrong cent", "ledger/src/ledger/books.py", "round_cents"],
  ])("follows %s to the file and the function", async (_name, text, file, name) => {
    const answer = await pack("task", text);
    expect(answer.files[0]).toBe(file);
    expect(answer.sections.find(({ kind }) => kind === "code").title).toBe(name);
  });

  test("any other intent is a task, with the target as its focus", async () => {
    expect(await pack("make refund work", "gift.py")).toMatchObject({
      intent: "task",
      files: { 0: "shop/shop/gift.py" },
    });
    expect((await pack("make refund work", "invoice.py")).files[0]).toBe("shop/shop/invoice.py");
  });

  test("recalls an old commit on the subject, behind newer ones on others", async () => {
    const repo = makeRepo("bank", { "fees.py": "def overdraft_fee():\n    return 0\n" });
    for (const subject of [
      "Waive the overdraft fee for students",
      ...Array.from({ length: 8 }, (_, n) => `Tidy ${n}`),
    ]) {
      writeFiles(repo, { "fees.py": `def overdraft_fee():\n    return "${subject}"\n` });
      commitAll(repo, subject);
    }
    const bank = makeHome();
    await loregate(bank, "index", repo);
    const answer = await asker(bank)("context_pack", { intent: "task", target: "Students pay an overdraft fee" });
    expect(section(answer, "Earlier commits")).toMatch(/^\S+ \S+ Waive the overdraft fee for students$/);
  });

  test("that matches nothing says so", async () => {
    expect(await pack("task", "xyzzy plugh")).toMatchObject({
      sections: [],
      files: [],
      meta: { notes: ["Nothing in the index matches this text."] },
    });
  });
});

describe("every pack", () => {
  const QUESTIONS = [
    ["overview"],
    ["overview", "ledger"],
    ["explain", "post"],
    ["explain", "audit.py"],
    ["explain", "ledger/src/ledger"],
    ["impact", "round_cents"],
    ["review", "ledger"],
    ["task", "the yearly audit applies the wrong rule for the season before it posts"],
    ["task", `audit fails\n${"The season is adjusted by the wrong rule. ".repeat(200)}`],
  ];

  test("keeps its budget, counts itself exactly, and says nothing twice", async () => {
    const budgets = fc.oneof(fc.integer({ min: 500, max: 1500 }), fc.integer({ min: 500, max: 20_000 }));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...QUESTIONS), budgets, async ([intent, target], budget) => {
        const answer = await pack(intent, target, budget);
        expect(answer.meta.tokens_estimate).toBe(encoding.encode_ordinary(JSON.stringify(answer)).length);
        expect(answer.meta.tokens_estimate).toBeLessThanOrEqual(budget);
        expect(answer.sections.length).toBeGreaterThan(0);
        expect(answer.next_cursor).toBeUndefined();
        expect(answer.omitted.length > 0).toBe(answer.meta.truncated);
        const said = answer.sections.flatMap(({ kind, at, content }) => {
          const lines = content.split("\n").filter((line) => (kind === "code" ? line !== "…" : line.length >= 40));
          return lines.map((line) => (kind === "code" ? `${at.split(":")[0]} ${line}` : line));
        });
        expect(said).toEqual([...new Set(said)]);
      }),
      { seed: 4, numRuns: 50 },
    );
  });

  test.each(QUESTIONS.map((question) => [question[0], question[1]?.slice(0, 11), question]))(
    "offers calls that work for what it leaves out: %s %s",
    async (_intent, _target, [intent, target]) => {
      const { omitted } = await pack(intent, target, intent === "task" ? 2000 : 500);
      for (const { tool, arguments: args } of omitted) {
        const { meta, error, candidates, suggestions, ...body } = await ask(tool, args);
        expect({ error, candidates, suggestions }).toEqual({});
        expect(
          Object.values(body).some((value) => value.length > 0 && typeof value === "object") || body.content,
        ).toBeTruthy();
      }
      expect(omitted.length > 0 || intent === "overview").toBe(true);
    },
  );

  test("shrinks code to signatures before it drops it, and uses 50,000 tokens when asked", async () => {
    const small = await pack("explain", "audit.py", 2000);
    expect(section(small, "ledger/src/ledger/audit.py").match(/def audit_/g)).toHaveLength(30);
    expect(small.omitted).toContainEqual(expect.objectContaining({ tool: "graph_get_symbol" }));
    const large = await pack("explain", "audit.py", 50_000);
    expect(section(large, "ledger/src/ledger/audit.py")).toContain("year29_39");
    expect(large.meta.tokens_estimate).toBeGreaterThan(25_000);
  });

  test("is the same in another process, and after a rebuild", async () => {
    const questions = [QUESTIONS[0], QUESTIONS[5], QUESTIONS[7]];
    const before = await Promise.all(questions.map(([intent, target]) => pack(intent, target)));
    await loregate(home, "index", "--rebuild");
    for (const [index, [intent, target]] of questions.entries()) {
      const { meta, ...again } = await call(home, "context_pack", { intent, target });
      expect({ ...again, meta: before[index].meta }).toEqual(before[index]);
    }
  });
});

test("a missing, ambiguous or unknown target is said to be so", async () => {
  expect((await pack("explain")).error).toMatchObject({
    code: "invalid_arguments",
    hint: expect.stringContaining("`target`"),
  });
  expect((await pack("review", "nowhere")).error.code).toBe("invalid_diff");
  expect((await pack("task", "x".repeat(32_001))).error.code).toBe("limit_exceeded");
  expect(await pack("impact", "refund")).toMatchObject({ sections: [], candidates: { length: 2 } });
  expect((await pack("explain", "Load")).suggestions.join()).toContain("loadUser");
});

test("a task's pack keeps to the repository that the report is about", async () => {
  const { ask: askBoth } = await indexed({
    mailer: { "queue.py": "def drain_outbox(letters):\n    # Retries the letters that bounced.\n    return letters\n" },
    fonts: {
      "glyphs.py": "def draw(shape):\n    # Letters are drawn twice.\n    return shape\n",
      "docs/adr/0001-letters.md":
        "# 1. Draw letters as outlines\n\n## Status\n\nAccepted\n\n## Decision\n\nOutlines.\n",
    },
  });
  const pack = await askBoth("context_pack", { intent: "task", target: "drain_outbox retries bounced letters twice" });
  expect(pack.files).toEqual(["mailer/queue.py"]);
  expect(JSON.stringify(pack.sections)).not.toContain("fonts/");
});

test("a trace under a heading about the reporter's machine is read, and the list of versions is not", async () => {
  const { ask: askOne } = await indexed({
    mailer: {
      "queue.py": "def drain_outbox(letters):\n    return letters[0]\n",
      "ubuntu.py": "def ubuntu():\n    pass\n",
    },
  });
  const trace = '  File "/srv/queue.py", line 2, in drain_outbox\nIndexError: list index out of range';
  const target = `It crashes\n\n### Environment\n\nOS: ubuntu\n\n${trace}\n`;
  expect((await askOne("context_pack", { intent: "task", target })).files).toEqual(["mailer/queue.py"]);
});
