import { beforeAll, expect, test } from "vitest";
import { indexed } from "../support/knowledge.ts";

const BOOKS = {
  "schema.sql": "CREATE TABLE invoices (id int, due_date date);\n",
  "store.py": 'def postpone(db):\n    db.execute("UPDATE invoices SET due_date = now()")\n',
  "late.py": "def is_late(invoice):\n    return invoice.due_date < 5\n\n\ndef remind(one):\n    return is_late(one)\n",
  "grace.py": "def extend(invoice):\n    invoice.due_date = 9\n\n\ndef other(card):\n    card.due_date = 1\n",
  "test_late.py": "from late import remind\n\n\ndef test_it():\n    assert remind(1)\n",
};
const COLUMN = "column:invoices.due_date";
let ask;
beforeAll(async () => ({ ask } = await indexed({ books: BOOKS })));
const symbols = (list) => list.map(({ symbol }) => symbol);

test("an untyped use of a column is an edge outwards too", async () => {
  for (const target of ["is_late", "books/late.py"]) {
    const { edges } = await ask("graph_neighbors", { target, direction: "out" });
    expect(edges).toMatchObject([{ kind: "reads", symbol: COLUMN, at: "books/late.py:2" }]);
  }
  expect((await ask("graph_neighbors", { target: "other", direction: "out" })).edges).toEqual([]);
});

test("a chain ends in one", async () => {
  expect(symbols((await ask("graph_neighbors", { target: "remind", to: COLUMN })).edges)).toEqual(["is_late", COLUMN]);
});

test.each(["postpone", "extend", "books/schema.sql:1"])(
  "the impact of %s reaches an untyped reader",
  async (target) => {
    const { affected, tests } = await ask("graph_impact", { target });
    expect(symbols(affected)).toEqual(expect.arrayContaining([COLUMN, "is_late", "remind"]));
    expect(tests).toEqual(["books/test_late.py"]);
    expect(JSON.stringify(await ask("context_pack", { intent: "impact", target }))).toContain("is_late");
  },
);

test("a walk that would read too much says so, and the column by itself has all", async () => {
  const readers = Array.from({ length: 320 }, (_, n) => [
    `r${n}.py`,
    `def r${n}(invoice):\n    return invoice.due_date\n`,
  ]);
  const { ask } = await indexed({ books: { ...BOOKS, ...Object.fromEntries(readers) } });
  expect((await ask("graph_impact", { target: "postpone" })).meta.notes.join()).toContain(`Ask about ${COLUMN}`);
  expect((await ask("graph_impact", { target: COLUMN })).counts.affected).toBeGreaterThan(320);
});
