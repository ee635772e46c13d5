import { beforeAll, describe, expect, test } from "vitest";
import { parseRecord } from "../../src/wiki/decisions/record.ts";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { writeFiles } from "../support/workspace.ts";
import { pagesOf, STORE } from "./workspace.ts";

test.each([
  [
    "adr-tools",
    "# 2. Use Postgres\n\nDate: 2024-01-02\n\n## Status\n\nAccepted\n\nSupersedes [1. Use files](0001-x.md)\n\n## Context\n\nSlow.\n\n## Decision\n\nWe use it.\n",
    "Use Postgres",
    "accepted",
  ],
  [
    "superseded",
    "# 1. Use files\n\n## Status\n\nAccepted\n\nSuperseded by [2](0002-x.md)\n\n## Decision\n\nWe use it.\n",
    "Use files",
    "superseded",
  ],
  [
    "MADR 4",
    '---\nstatus: "proposed"\ndate: 2024-01-02\n---\n# Use Postgres\n\n## Decision Drivers\n\n* speed\n\n## Decision Outcome\n\nWe use it.\n\n### Consequences\n\nMany.\n',
    "Use Postgres",
    "proposed",
  ],
  [
    "MADR 2",
    "# ADR-007: Use Postgres\n\n* Status: Rejected\n* Date: 2 Jan 2024\n\n## Decision Outcome\n\nWe use it.\n",
    "Use Postgres",
    "rejected",
  ],
  ["bold field", "# Decision: go\n\n**Status:** ✅ ACCEPTED\n\nWe use it.\n", "Decision: go", "accepted"],
  [
    "table",
    "# Use Postgres\n\n| Status | Deprecated |\n|---|---|\n| Date | today |\n\nWe use it.\n",
    "Use Postgres",
    "deprecated",
  ],
  [
    "reStructuredText",
    "Use Postgres\n============\n\nStatus\n------\n\nOn hold\n\nDecision\n--------\n\nWe use it.\n",
    "Use Postgres",
    "on hold",
  ],
  [
    "Korean",
    "# 3. 세션 저장소\n\n## 상태\n\n승인됨\n\n## 배경\n\n느리다.\n\n## 결정\n\nWe use it.\n",
    "세션 저장소",
    "accepted",
  ],
  [
    "Japanese",
    "# キャッシュ\n\n## ステータス\n\n提案中\n\n## 背景\n\n遅い。\n\n## 決定事項\n\nWe use it.\n",
    "キャッシュ",
    "proposed",
  ],
  ["bare", "We use it.\n", "use postgres", "unknown"],
])("reads a record in the form of %s", (_, text, title, status) => {
  expect(parseRecord("0002-use-postgres.md", text)).toMatchObject({ title, status, summary: "We use it." });
});

test.each([
  ["Not yet accepted", "proposed"],
  ["Accepted?", "unknown"],
  ["미승인", "proposed"],
  ["未承認", "proposed"],
  ["승인되지 않음", "unknown"],
  ["承認されていない", "unknown"],
  ["未通过", "unknown"],
  ["Not accepted", "unknown"],
  ["To be accepted by the board", "unknown"],
  ["Accepted; option B was rejected", "accepted"],
  ["Accepted (rejected alternatives are below)", "accepted"],
  ["Accepted, and may be superseded by 9", "accepted"],
  ["Accepted. Supersedes 3, which was rejected.", "accepted"],
  ["Accepted, later superseded by ADR-9", "superseded"],
  ["ADR-9로 대체됨", "superseded"],
  ["已被 ADR-9 取代", "superseded"],
  ["~~Proposed~~ Accepted", "accepted"],
  ["<del>Accepted</del> Rejected", "rejected"],
  ["Proposed → Accepted", "accepted"],
  ["Proposed on Jan 2, 2024, accepted on 3 March 2024", "accepted"],
  ["- 2024-03-01: Accepted\n- 2024-01-02: Proposed\n- 2024-02-01: Rejected", "accepted"],
  ["| Status | Date |\n|---|---|\n| Proposed | 2024-01-02 |\n| Accepted | 2024-02-01 |", "accepted"],
  ["- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded", "accepted"],
  ["- [ ] Proposed\n- [ ] Accepted", "unknown"],
  ["{proposed | accepted | superseded by ADR-1}", "unknown"],
  ["Proposed\n\nAccepted", "unknown"],
  ["Draft", "draft"],
])("the status %j is %s", (written, status) => {
  const text = `# Status page\n\n## Status\n\n${written}\n\n## Decision\n\nWe use it.\n`;
  expect(parseRecord("0002-x.md", text)).toMatchObject({ title: "Status page", status, summary: "We use it." });
});

test.each([
  [
    "a.rst",
    ".. _adr-2:\n~~~~~~~~~~~~\nUse Postgres\n~~~~~~~~~~~~\n\nStatus\n++++++\nAccepted\n\nDecision\n++++++++\nWe use it.\n",
  ],
  ["a.rst", "2. Use Postgres\n###############\n\nStatus\n======\n\nAccepted\n\nDecision\n========\n\nWe use it.\n"],
  ["a.rst", "---------------\n1. Use Postgres\n---------------\n\n:Status: Accepted\n\nWe use it.\n"],
  ["a.adoc", "// A comment\n[[adr-2]]\n= 2. Use Postgres\nAnn Lee\n:toc:\n:status: accepted\n\nWe use it.\n"],
  ["a.adoc", "= Use Postgres\n\nStatus:: Accepted\n\n== Decision\n\n[source]\n----\n# make\n----\n\nWe use it.\n"],
  ["a.md", "Use Postgres\n===\n\n**Status:**\n\n- [ ] Proposed\n- [x] Accepted\n\n## Decision\n\nWe use it.\n"],
])("reads the titles of %s: %j", (file, text) => {
  expect(parseRecord(file, text)).toMatchObject({ title: "Use Postgres", status: "accepted", summary: "We use it." });
});

describe("decisions in a workspace", () => {
  const record = (title, text, status = "Accepted") =>
    `# ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${text}\n`;
  let home, roots, ask;
  beforeAll(async () => {
    ({ home, roots, ask } = await indexed({
      store: {
        ...STORE,
        "docs/adr/README.md": "The records, such as on `refund`.\n",
        "docs/adr/0001-old-fee.md": record("1. Old fee", "`refund()` takes no fee.", "Superseded by 2"),
        "docs/adr/0002-fee.md": record("2. Fee", "We charge in `refund`.").replaceAll("\n", "\r\n"),
        "docs/adr/0003-cents.md": record("3. Cents", "Only [this](../../store/money/rounding.py) rounds."),
        "docs/adr/0004-later.md": record("4. Later", "send_receipt은 메일을 보낸다."),
      },
    }));
    writeFiles(home, {
      "wiki-output/private/store/store/billing/001-why.md": record("Why bills", "To be paid."),
      "wiki-output/private/coins/index.md": "---\nsource: store/money\n---\nCoins.\n",
      "wiki-output/private/coins/001-why.md": record("Why coins", "They are small."),
    });
    await loregate(home, "index");
  });
  const titles = async (target) => (await ask("wiki_get_decisions", { target })).decisions.map(({ title }) => title);

  test("are tied to the symbols, files and folders that they name or belong to, those in force first", async () => {
    expect(await titles("refund")).toEqual(["Fee", "Why bills", "Old fee"]);
    expect(await titles("Invoice.total")).toEqual(["Why bills"]);
    expect(await titles("round_cents")).toEqual(["Cents", "Why coins"]);
    expect(await titles("coins")).toContain("Why coins");
    expect(await titles("store/tests")).toEqual([]);
    expect(await titles("store")).toHaveLength(6);
    expect(pagesOf(home)["store/store/billing/index.md"]).toContain("- `store/0002-fee`: Fee (accepted)");
  });

  test.each(["store/0002-fee", "0002-fee.md", "ADR-2", "store/docs/adr/0002-fee.md"])(
    "one is read as %s",
    async (id) => {
      const { decisions, meta } = await ask("wiki_get_decisions", { id });
      expect(decisions).toEqual([
        {
          id: "store/0002-fee",
          title: "Fee",
          status: "accepted",
          path: "store/docs/adr/0002-fee.md",
          summary: "We charge in `refund`.",
          content: record("2. Fee", "We charge in `refund`."),
        },
      ]);
      expect(meta).toMatchObject({ basis: ["decision"], evidence: [expect.stringMatching(/0002-fee\.md@\w+$/)] });
    },
  );

  test("a name from adr_refs that two modules share gets candidates, or is settled by the target", async () => {
    const { candidates } = await ask("wiki_get_decisions", { id: "001-why.md" });
    expect(candidates).toEqual(["coins/001-why", "store/store/billing/001-why"]);
    expect((await ask("wiki_get_decisions", { id: "001-why.md", target: "coins" })).decisions[0].title).toBe(
      "Why coins",
    );
  });

  test("an ordinary word ties a record to no other repository", async () => {
    const notes = { "docs/adr/0001-a.md": record("Words", "A `refund` is rare, unlike `round_cents`.") };
    const other = await indexed({ store: STORE, notes });
    const on = async (target) => (await other.ask("wiki_get_decisions", { target })).decisions.length;
    expect([await on("refund"), await on("round_cents")]).toEqual([0, 1]);
  });

  test("ties follow the code", async () => {
    writeFiles(roots.store, {
      "store/mail/send.py": "def send_receipt():\n    pass\n",
      "docs/adr/0001-old-fee.md": null,
    });
    await loregate(home, "index");
    expect(await titles("send_receipt")).toEqual(["Later"]);
    expect(await titles("refund")).toEqual(["Fee", "Why bills"]);
  });
});
