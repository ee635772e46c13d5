/** Two small repositories, of which `shop` uses `ledger`. */
export const SHOP = {
  ledger: {
    "pyproject.toml": '[project]\nname = "ledger"\ndescription = "Books money."\n',
    "src/ledger/__init__.py": "from .books import post\n",
    "src/ledger/books.py": `"""The books."""


def round_cents(amount):
    """Rounds to whole cents. Halves go to the even one."""
    return round(amount, 2)


def post(amount):
    return round_cents(amount)


class Store:
    def save(self, entry):
        raise NotImplementedError


class DiskStore(Store):
    def __init__(self, folder):
        self.folder = folder

    def save(self, entry):
        return post(entry)


def close_day(store: Store):
    store.save(0)
`,
    "scripts/export.py": "print('export')\n",
    ".github/workflows/nightly.yml": "jobs:\n  export:\n    steps:\n      - run: python ./scripts/export.py\n",
  },
  shop: {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["ledger"]\n',
    "shop/__init__.py": "",
    "shop/invoice.py": `from ledger import post
from ledger.books import DiskStore

API_KEY = "ghp_${"a1B2".repeat(9)}"


class Invoice:
    def refund(self):
        return post(-1)

    def archive(self, anywhere):
        DiskStore("old")
        anywhere.save(self)


def loadUser():
    return Invoice().refund()
`,
    "shop/gift.py": "class Gift:\n    def refund(self):\n        pass\n",
    "shop/credit.py": "class Gift:\n    pass\n",
    "tests/test_invoice.py": "from shop.invoice import Invoice\n\n\ndef test_refund():\n    Invoice().refund()\n",
    "scripts/sync.sh": "#!/bin/sh\necho sync\n",
    "vendor/old/lib.py": "def loadUser():\n    pass\n",
  },
};
