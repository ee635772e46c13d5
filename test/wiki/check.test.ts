import { beforeAll, expect, test } from "vitest";
import { checkWiki } from "../../src/wiki/verifying/verify.ts";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { writeFiles } from "../support/workspace.ts";
import { runOn, WORKSPACE } from "./workspace.ts";

const AT = "(`store/billing/invoice.py:4-6`)";
const DECORATED = "def parse_fee(text):\n    pass\n\n\n@option(callback=parse_fee)\ndef main():\n    pass\n";
const ROWS = "from django.db import models\n\n\nclass Voucher(models.Model):\n    code = models.TextField()\n";
const LEFT_OUT = { ".gitignore": "/dist/\n.env\nnode_modules/\n", "docs/logo.png": "\0", "store/.gitignore": "*.db\n" };
let home;
beforeAll(async () => {
  ({ home } = await indexed({
    ...WORKSPACE,
    store: { ...WORKSPACE.store, "store/cli.py": DECORATED, "store/rows.py": ROWS, ...LEFT_OUT },
  }));
});

async function reasonAgainst(claim) {
  writeFiles(home, { "wiki-output/private/store/store/billing/index.md": `# Billing\n\n${claim}\n` });
  const { problems } = await runOn(home).read((reading) => checkWiki(reading));
  return problems[0]?.reason;
}

test.each([
  "`refund` calls `round_cents`.",
  "`round_cents()` is called by `refund` and `Invoice.total`.",
  "The `total` method of `Invoice` calls `round_cents`, and `to_text` formats it.",
  "`store_voucher.code` is unique in `table:store_voucher`.",
  "`refund` never calls `to_text`.",
  "`CreditNote` extends `Invoice`, so `CreditNote.total` works.",
  "This module depends on `store/money`, as `payroll` does.",
  "`payroll` depends on `store`.",
  "`store.billing` imports `store.money.rounding`.",
  `\`fee\` defaults to \`30\` ${AT}.`,
  `The default fee is 30 cents. ${AT}`,
  "The `fee` parameter of `refund` defaults to 30.",
  `It keeps a fee. ${AT} The bank's default delay is 14 days.`,
  "```\rno_such_name()\r```",
  "It runs on GitHub, macOS and Node.js, and/or behind `GET /refunds/{id}`, e.g. with `pip install store`.",
  "It builds `dist/` and `store/dist/app.js` from `node_modules`, `.env` and `docs/logo.png`, and fills `bills/all.db`.",
  "See [the guide](docs/no_such_guide.md) and _this_ note.",
  "```\nno_such_name()\n```",
  "Like this:\n\n    no_such_name()",
  '```\nclass MyInvoice(Invoice): ...\n```\n\n`MyInvoice` is kept under `"/var/bills/"`.',
  "`refund`는 `round_cents`를 호출한다.",
])("passes: %s", async (claim) => {
  expect(await reasonAgainst(claim)).toBeUndefined();
});

test.each([
  ["`store_voucher.worth` is unique.", "`store_voucher.worth` does not exist"],
  ["`refund_all` pays back.", "`refund_all` does not exist"],
  ["```\nrefund_all()\n```\n\n`refund_all` pays back.", "`refund_all` does not exist"],
  ["- Steps:\n\n    Then `refund_all` pays back.", "`refund_all` does not exist"],
  ["It is done by issueRefund or so.", "`issueRefund` does not exist"],
  ["`Invoice.to_text` formats.", "`Invoice.to_text` does not exist"],
  ["The rules are in `store/billing/rules.py`.", "`store/billing/rules.py` does not exist"],
  ["It pays back (`store/billing/invoice.py:400-410`).", "`store/billing/invoice.py:400-410` does not exist"],
  ["`refund` calls `round_cents` and `to_text`.", "`refund` does not call `to_text`"],
  ["`refund` subtracts the fee and then calls `to_text`.", "`refund` does not call `to_text`"],
  ["`refund` is called by `round_cents`.", "`round_cents` does not call `refund`"],
  ["`refund`\u00a0calls  `to_text`.", "`refund` does not call `to_text`"],
  ["It builds `out/app.js`.", "`out/app.js` does not exist"],
  ["`main` calls `parse_fee`.", "`main` does not call `parse_fee`"],
  ["`Invoice` extends `CreditNote`.", "`Invoice` does not extend or implement `CreditNote`"],
  ["`store/money` depends on `store/billing`.", "`store/money` does not depend on `store/billing`"],
  ["`store.money.rounding` imports `store.billing`.", "`store.money.rounding` does not import `store.billing`"],
  ["`store` depends on `payroll`.", "`store` does not depend on `payroll`"],
  ["`round_cents` uses `refund`.", "`round_cents` does not use `refund`"],
  [`\`fee\` defaults to 45. ${AT}`, "the default of `fee` is `30`"],
  [`The default fee is 45 cents. ${AT}`, "its lines do not have the value 45"],
  ["The `fee` parameter of `refund` defaults to 45.", "the default of `fee` is `30`"],
  ["`refund`는 `to_text`를 호출한다.", "`refund` does not call `to_text`"],
  ["`refund`は`to_text`を呼び出す。", "`refund` does not call `to_text`"],
  ["`refund`调用`to_text`。", "`refund` does not call `to_text`"],
])("catches: %s", async (claim, reason) => {
  expect(await reasonAgainst(claim)).toBe(reason);
});

test("a page about code that is not indexed is left unchecked, with a note", async () => {
  writeFiles(home, { "wiki-output/private/crm/index.md": "---\nsource: crm/leads\n---\n`score_lead` ranks.\n" });
  expect(JSON.parse(await loregate(home, "wiki", "verify", "--check", "--json", "crm"))).toMatchObject({
    problems: [],
    notes: [expect.stringContaining("crm/leads is not indexed")],
  });
});
