import fc from "fast-check";
import { get_encoding } from "tiktoken";
import { beforeAll, expect, test } from "vitest";
import { call, loregate } from "../support/cli.ts";
import { allPages, indexed } from "../support/knowledge.ts";
import { writeFiles } from "../support/workspace.ts";

const encoding = get_encoding("o200k_base");
const sizeOf = (answer) => encoding.encode_ordinary(JSON.stringify(answer)).length;
const callers = (count, name = "hub") =>
  `from core import ${name}\n${Array.from({ length: count }, (_, n) => `def user_${n}():\n    ${name}()\n`).join("")}`;
const LONG = `def long():\n${Array.from({ length: 300 }, (_, n) => `    값_${n} = "한국어 텍스트 ${n} 🎉"\n`).join("")}`;

let ask;
let home;
let roots;
beforeAll(async () => {
  ({ ask, home, roots } = await indexed({
    big: {
      "core.py": "def hub():\n    pass\n\ndef small():\n    pass\n\ndef vast():\n    pass\n",
      "users.py": callers(150),
      "ten.py": callers(10, "small"),
      "tests/test_vast.py": callers(5000, "vast"),
      "long.py": LONG,
      "wide.txt": `${"0123456789abcdef ".repeat(3000)}\nsecond line\n`,
    },
  }));
});

test("pages of any size keep the budget, state their size, and add up to the whole", async () => {
  const whole = await ask("graph_neighbors", { target: "hub", max_tokens: 50_000 });
  expect(whole.edges).toHaveLength(150);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 500, max: 3000 }), async (max_tokens) => {
      const pages = await allPages(ask, "graph_neighbors", { target: "hub", max_tokens });
      expect(pages.flatMap(({ edges }) => edges)).toEqual(whole.edges);
      for (const page of pages) {
        expect(page.meta.tokens_estimate).toBe(sizeOf(page));
        expect(page.meta.tokens_estimate).toBeLessThanOrEqual(max_tokens);
        expect(page.meta.truncated).toBe(page !== pages.at(-1));
      }
    }),
    { seed: 7, numRuns: 8 },
  );
});

test("long source is cut between lines", async () => {
  const pages = await allPages(ask, "graph_get_symbol", { target: "big/long.py:1-301", max_tokens: 500 });
  const source = pages.map(({ symbols }) => symbols[0].source).join("");
  expect(source.replace(/^\d+\t/gm, "")).toBe(LONG.trimEnd());
  expect(Math.max(...pages.map(sizeOf))).toBeLessThanOrEqual(500);
});

test("an overlong line is clipped, and the cursor moves past it", async () => {
  const pages = await allPages(ask, "graph_get_symbol", { target: "big/wide.txt:1-2", max_tokens: 500 });
  expect(pages.map(({ symbols }) => symbols[0].source)).toEqual([
    expect.stringMatching(/^1\t0123.*…$/),
    "2\tsecond line",
  ]);
  expect(sizeOf(pages[0])).toBeLessThanOrEqual(500);
});

test("ten callers cost under 500 tokens", async () => {
  const answer = await ask("graph_neighbors", { target: "small" });
  expect(answer.edges).toHaveLength(10);
  expect(sizeOf(answer)).toBeLessThan(500);
});

test("5,000 callers get a first page with counts and some of every list", async () => {
  const answer = await ask("graph_impact", { target: "vast" });
  expect(answer).toMatchObject({ counts: { affected: 5000 }, repos: ["big"], tests: ["big/tests/test_vast.py"] });
  expect(answer.modules).toContain("big");
  expect(sizeOf(answer)).toBeLessThanOrEqual(4000);
});

test.each([
  ["graph_neighbours", {}, "unknown_tool", "graph_neighbors"],
  ["graph_neighbors", { targt: "hub" }, "invalid_arguments", '"target"'],
  ["graph_neighbors", { target: "hub", max_tokens: 499 }, "invalid_arguments", "max_tokens"],
  ["graph_neighbors", { target: "hub", cursor: "nonsense" }, "invalid_cursor", "cursor"],
  ["graph_neighbors", { target: "x".repeat(32_001) }, "limit_exceeded", "32,000"],
])("a bad call of %s gets an error with its next step (%#)", async (tool, args, code, words) => {
  const { error, meta } = await ask(tool, args);
  expect(error.code).toBe(code);
  expect(`${error.message} ${error.hint}`).toContain(words);
  expect(meta.tokens_estimate).toBeLessThan(500);
});

test("a cursor works in another process, for its own call alone, until the sources change", async () => {
  const args = { target: "hub", max_tokens: 500 };
  const { next_cursor: cursor } = await ask("graph_neighbors", args);
  expect((await call(home, "graph_neighbors", { ...args, cursor })).edges[0].symbol).toMatch(/^user_[1-9]/);
  expect((await ask("graph_neighbors", { target: "small", cursor })).error.code).toBe("invalid_cursor");
  await loregate(home, "index", writeFiles(roots.big, { "unrelated.py": "x = 1\n" }));
  expect((await ask("graph_neighbors", { ...args, cursor })).error).toBeUndefined();
  await loregate(home, "index", writeFiles(roots.big, { "users.py": callers(149) }));
  expect((await ask("graph_neighbors", { ...args, cursor })).error.code).toBe("stale_cursor");
});
