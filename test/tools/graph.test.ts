import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { SHOP } from "../support/shop.ts";
import { commitAll, git, writeFiles } from "../support/workspace.ts";

let ask;
let roots;
beforeAll(async () => {
  ({ ask, roots } = await indexed(SHOP, { links: [{ from: "shop/scripts/sync.sh", to: "ledger" }] }));
});
const places = (items) => items.map(({ at }) => at);
const names = (items) => items.map(({ symbol }) => symbol);

describe("targets", () => {
  test.each([
    "Invoice.refund",
    "shop/shop/invoice.py#Invoice.refund",
    "shop/shop/invoice.py#refund",
    "shop/shop/invoice.py:9",
    "invoice.py:8",
    "shop.invoice.Invoice.refund",
    "`Invoice.refund()`",
  ])("%s names the method", async (target) => {
    expect((await ask("graph_get_symbol", { target })).symbols).toEqual([
      expect.objectContaining({ symbol: "Invoice.refund", kind: "method", at: "shop/shop/invoice.py:8-9" }),
    ]);
  });

  test("a file is named by its path, a part of it, its stem, its module or its place on disk", async () => {
    const onDisk = path.join(roots.ledger, "src/ledger/books.py");
    for (const target of ["ledger/src/ledger/books.py", "src/ledger/books.py", "books", "ledger.books", onDisk]) {
      expect(names((await ask("graph_get_symbol", { target })).symbols), target).toContain("DiskStore.save");
    }
  });

  test("several meanings get candidates that work when sent back, as places where names tie", async () => {
    const { symbols, candidates } = await ask("graph_get_symbol", { target: "refund" });
    expect(symbols).toEqual([]);
    expect(candidates).toEqual(["shop/shop/invoice.py#Invoice.refund", "shop/shop/gift.py#Gift.refund"]);
    const tied = (await ask("graph_get_symbol", { target: "Gift" })).candidates;
    expect(tied).toEqual(["shop/shop/credit.py:1", "shop/shop/gift.py:1"]);
    for (const target of [...candidates, ...tied]) {
      expect((await ask("graph_get_symbol", { target })).symbols).toHaveLength(1);
    }
  });

  test.each([
    ["Load", "loadUser"],
    ["round_cnets", "round_cents"],
    ["shop/shop/invoce.py", "shop/shop/invoice.py"],
  ])("%s gets no answer, but the suggestion %s", async (target, suggestion) => {
    for (const tool of ["graph_get_symbol", "graph_neighbors", "graph_impact"]) {
      const answer = await ask(tool, { target });
      expect(answer.symbols ?? answer.edges ?? answer.affected).toEqual([]);
      expect(answer.suggestions).toContain(suggestion);
      expect(answer.meta.notes.join()).toContain("no such symbol");
    }
  });

  test("a vendored namesake does not make the project's own ambiguous", async () => {
    expect(places((await ask("graph_get_symbol", { target: "loadUser" })).symbols)).toEqual([
      "shop/shop/invoice.py:16-17",
    ]);
  });

  test("a path cannot leave its repository", async () => {
    expect((await ask("graph_get_symbol", { target: "shop/../ledger/pyproject.toml:1-2" })).symbols).toEqual([]);
  });
});

describe("graph_get_symbol", () => {
  test("gives numbered source, with its evidence", async () => {
    const { symbols, meta } = await ask("graph_get_symbol", { target: "post" });
    expect(symbols[0].source).toBe("9\tdef post(amount):\n10\t    return round_cents(amount)");
    expect(meta).toMatchObject({
      evidence: [`ledger/src/ledger/books.py@${git(roots.ledger, "rev-parse", "--short=7", "HEAD")}`],
      basis: ["source"],
      index: "ready",
      truncated: false,
      verification_tier: "none",
      claude_verified: false,
    });
  });

  test("gives a range of any indexed file", async () => {
    const { symbols } = await ask("graph_get_symbol", { target: "shop/scripts/sync.sh:1-2" });
    expect(symbols[0].source).toBe("1\t#!/bin/sh\n2\techo sync");
  });

  test("masks secrets in source and in signatures", async () => {
    for (const target of ["shop/shop/invoice.py:1-6", "API_KEY", "shop/shop/invoice.py"]) {
      expect(JSON.stringify(await ask("graph_get_symbol", { target }))).toMatch(/^(?!.*a1B2).*API_KEY/);
    }
  });
});

describe("graph_neighbors", () => {
  test("finds callers in another repository, through a re-export", async () => {
    const { edges } = await ask("graph_neighbors", { target: "post", kinds: ["calls"] });
    expect(edges).toEqual([
      { kind: "calls", symbol: "DiskStore.save", at: "ledger/src/ledger/books.py:23" },
      { kind: "calls", symbol: "Invoice.refund", at: "shop/shop/invoice.py:9" },
    ]);
  });

  test("a call through the base class, and one by name alone, are only possible", async () => {
    const { edges, possible } = await ask("graph_neighbors", { target: "DiskStore.save", kinds: ["calls"] });
    expect(edges).toEqual([]);
    expect(names(possible)).toEqual(["close_day", "Invoice.archive"]);
  });

  test("a call of the class counts for its constructor", async () => {
    expect(places((await ask("graph_neighbors", { target: "DiskStore.__init__" })).edges)).toEqual([
      "shop/shop/invoice.py:12",
    ]);
  });

  test("so does a call of an heir, unless that has a constructor of its own", async () => {
    const code = [
      "class Base:\n    def __init__(self): ...",
      "class Plain(Base): ...",
      "class Own(Base):\n    def __init__(self): ...",
      "Plain()\nOwn()\n",
    ];
    const { ask } = await indexed({ app: { "a.py": code.join("\n") } });
    expect(places((await ask("graph_neighbors", { target: "Base.__init__" })).edges)).toEqual(["app/a.py:6"]);
  });

  test("outgoing edges say where the other end is defined, and how deep it lies", async () => {
    const { edges } = await ask("graph_neighbors", { target: "Invoice.refund", direction: "out", depth: 2 });
    expect(edges.map(({ symbol, defined, depth }) => [symbol, defined, depth])).toEqual([
      ["post", "ledger/src/ledger/books.py:9", 1],
      ["round_cents", "ledger/src/ledger/books.py:4", 2],
    ]);
  });

  test("`to` gives the shortest chain, in the direction that has one", async () => {
    const chain = async (args) => names((await ask("graph_neighbors", args)).edges);
    expect(await chain({ target: "loadUser", to: "round_cents" })).toEqual(["Invoice.refund", "post", "round_cents"]);
    expect(await chain({ target: "round_cents", to: "loadUser" })).toEqual(["post", "Invoice.refund", "loadUser"]);
    expect(await chain({ target: "round_cents", to: "loadUser", direction: "out" })).toEqual([]);
  });

  test("a repository's dependents include its package's users and the links from the settings", async () => {
    const { edges } = await ask("graph_neighbors", { target: "ledger", kinds: ["depends_on"] });
    expect(places(edges).sort()).toEqual(["shop/pyproject.toml:3", "shop/scripts/sync.sh:1"]);
  });
});

describe("graph_impact", () => {
  test("names what is affected, nearest first, with repositories and tests", async () => {
    const answer = await ask("graph_impact", { target: "round_cents" });
    expect(answer.repos).toEqual(["ledger", "shop"]);
    expect(answer.tests).toEqual(["shop/tests/test_invoice.py"]);
    expect(answer.affected[0]).toEqual({
      symbol: "post",
      at: "ledger/src/ledger/books.py:10",
      depth: 1,
      via: "calls round_cents",
    });
    expect(answer.affected.map(({ depth }) => depth)).toEqual(answer.affected.map(({ depth }) => depth).sort());
    expect(names(answer.affected)).toEqual(expect.arrayContaining(["loadUser", "shop/scripts/sync.sh"]));
    expect(names(answer.possible)).toEqual(["close_day"]);
  });

  test("a script's path in a workflow is possible", async () => {
    const { possible } = await ask("graph_impact", { target: "ledger/scripts/export.py" });
    expect(places(possible)).toEqual(["ledger/.github/workflows/nightly.yml:4"]);
  });

  test("a diff means the same as uncommitted work, as a range, and as text before and after it is applied", async () => {
    const { ask, home, roots } = await indexed(SHOP);
    const file = "src/ledger/books.py";
    const edited = readFileSync(path.join(roots.ledger, file), "utf8").replace("amount, 2)", "amount, 3)");
    const direct = async (diff) => names((await ask("graph_impact", { diff, depth: 1 })).affected);
    writeFiles(roots.ledger, { [file]: edited });
    const text = `${git(roots.ledger, "diff")}\n \n`.replace(/\n \n$/, "\n");
    git(roots.ledger, "stash");
    expect(await direct(text)).toEqual(["post"]);
    git(roots.ledger, "stash", "pop");
    await loregate(home, "index");
    expect(await direct(text)).toEqual(["post"]);
    expect(await direct(text.replaceAll("\n", "\r\n"))).toEqual(["post"]);
    expect(await direct("ledger")).toEqual(["post"]);
    commitAll(roots.ledger);
    expect(await direct("ledger@HEAD~1..HEAD")).toEqual(["post"]);
    expect(await direct("ledger")).toEqual([]);
  });

  test("a diff that removes a function shows who still calls it", async () => {
    const { ask, home, roots } = await indexed({
      app: {
        "a.py": "def keep():\n    pass\n\n\ndef gone():\n    pass\n",
        "b.py": "from a import gone\n\n\ndef use():\n    gone()\n",
      },
    });
    writeFiles(roots.app, { "a.py": "def keep():\n    pass\n" });
    await loregate(home, "index");
    const { affected, possible } = await ask("graph_impact", { diff: "app" });
    expect(places([...affected, ...possible])).toContain("app/b.py:5");
  });

  test.each([
    [{}, "invalid_arguments"],
    [{ target: "post", diff: "shop" }, "invalid_arguments"],
    [{ target: "post", depth: 21 }, "limit_exceeded"],
    [{ diff: "shoq" }, "invalid_diff"],
    [{ diff: "shop@no-such-branch" }, "invalid_diff"],
    [{ diff: "shop@--output=stolen" }, "invalid_diff"],
    [{ diff: "two\nlines" }, "invalid_diff"],
  ])("%j is refused as %s", async (args, code) => {
    const { error, meta } = await ask("graph_impact", args);
    expect(error).toEqual({ code, message: expect.any(String), hint: expect.any(String) });
    expect(meta.index).toBe("ready");
  });
});
