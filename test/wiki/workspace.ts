import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { openHome } from "../../src/base/home.ts";
import { noProgress } from "../../src/base/progress.ts";
import { loadSettings } from "../../src/base/settings/load.ts";
import { readIndex } from "../../src/indexer/reader.ts";

export const STORE = {
  "README.md":
    "# Store\n\n[![CI](https://example.org/ci.svg)](https://example.org)\n\nSells **things** on the [web](https://example.org).\n",
  "store/billing/__init__.py": '"""Invoices and refunds."""\n',
  "store/billing/invoice.py": `from store.money.rounding import round_cents


def refund(amount, fee=30):
    """Pays an amount back, less the fee."""
    return round_cents(amount - fee)


class Invoice:
    def total(self):
        return round_cents(1)


class CreditNote(Invoice):
    pass
`,
  "store/money/rounding.py": `def round_cents(amount):
    """Rounds to whole cents."""
    return round(amount, 2)


def to_text(amount):
    return str(amount)
`,
  "tests/test_invoice.py": "from store.billing.invoice import refund\n\n\ndef test_refund():\n    refund(1)\n",
};

export const PAYROLL = {
  "README.md": "Pays the staff each month.\n",
  "pyproject.toml": '[project]\nname = "payroll"\ndependencies = ["store"]\n',
  "payroll/run.py": "from store.money.rounding import round_cents\n\n\ndef pay_salary():\n    return round_cents(5)\n",
};

export const WORKSPACE = { store: { ...STORE, "pyproject.toml": '[project]\nname = "store"\n' }, payroll: PAYROLL };

export function pageFile(home, moduleId) {
  return path.join(home, "wiki-output/private", moduleId, "index.md");
}

/** Every file of the home's wiki, by its path under private/. */
export function pagesOf(home) {
  const folder = path.join(home, "wiki-output/private");
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".md"));
  return Object.fromEntries(
    names.sort().map((name) => [name.replaceAll(path.sep, "/"), readFileSync(path.join(folder, name), "utf8")]),
  );
}

/** For writing and verifying in this process, which is much quicker than a command for each step. */
export function runOn(folder) {
  const home = openHome(folder);
  return { home, settings: loadSettings(home), read: (work) => readIndex(home, work), progress: noProgress };
}
