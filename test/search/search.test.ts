import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { allPages, asker, indexed } from "../support/knowledge.ts";

const CHECKSUM = `def checksum(payload):
    total = sum(ord(character) for character in payload)
    return (total * 31 + len(payload)) % 65521
`;
const REPOS = {
  shop: {
    "src/sessions.py": `import time


class SessionStore:
    """Keeps sessions until they expire."""

${Array.from({ length: 6 }, (_, n) => `    def shard_${n}(self):\n        return ${n}\n\n`).join("")}
    def evict_expired(self, now):
        """Drops what has been idle for too long."""
        return [key for key, seen in self.seen.items() if now - seen > 3600]
`,
    "src/headers.py": "def parseHTTPHeader(line):\n    return line.split(':', 1)\n",
    "src/client.py": `from .headers import parseHTTPHeader


def fetch(url):
    first = parseHTTPHeader(url)
    return parseHTTPHeader(first), parseHTTPHeader(url)
`,
    "src/stock.py": `def reserve(item, count):
    if count > item.left:
        raise ValueError(f"cannot reserve {count} units because the shelf is empty")


def describe(shelf):
    """Units on an empty shelf: reserve, reserve, because a shelf cannot be empty of units."""
    return shelf.units
`,
    "src/bits.py":
      "def pack(flags, mask):\n    return (flags << 3) | mask\n\n\ndef mix(mask, flags):\n    return mask, flags\n",
    "src/proxy.py": `def host_is_trusted(host):\n    return host in TRUSTED\n\n\ndef guard(name):\n    raise Refusal(f"Host {name!r} is not trusted")\n`,
    "src/v1/labels.py": "def print_label(parcel):\n    return parcel.label\n",
    "src/v2/labels.py": "def print_label(parcel):\n    return parcel.sticker\n",
    "src/settings.py": "def load_cfg(folder):\n    return open(folder)\n",
    "src/retry.py": "def retry_payment(order):\n    return order.pay()\n",
    "src/sums.py": CHECKSUM,
    "src/old_sums.py": CHECKSUM,
    "src/keys.py": `def deploy_key():\n    return "ghp_${"a1B2".repeat(9)}"\n`,
    "tests/test_retry.py": "def test_retry_payment():\n    retry_payment(retry_payment(None))\n",
    "vendor/pay/retry.py": "def retry_payment(payment):\n    return retry(payment)\n",
    "docs/guide.md": `# Guide\n\nHow the shop is run from day to day, and by whom, and with which tools.\n\n## Gift vouchers\n\nA voucher lasts a year.\n`,
    "docs/ko.md": "# 안내\n\n배송비는 주문 금액에 따라 달라집니다.\n",
    "docs/ja.md": "# 案内\n\n在庫が足りない場合は入荷を待ちます。\n",
    "docs/zh.md": "# 说明\n\n优惠券不能与其他折扣同时使用。\n",
    "docs/adr/0001-vouchers.md":
      "# 1. Vouchers never expire\n\n## Status\n\nAccepted\n\n## Decision\n\nA voucher is kept.\n",
  },
  payroll: { "pay.py": "def pay_salary(clerk):\n    return retry_payment(clerk.salary)\n" },
};

let ask;
let home;
beforeAll(async () => {
  ({ ask, home } = await indexed(REPOS, { policy: { repos: { payroll: { allow: ["local"] } } } }));
});
const hits = async (query, options) => (await ask("rag_search", { query, ...options })).hits;
const files = async (query, options) => (await hits(query, options)).map(({ at }) => at.split(":")[0]);

test("a hit is a whole definition, with its symbol and its text", async () => {
  expect((await hits("drop idle sessions"))[0]).toEqual({
    at: "shop/src/sessions.py:26-28",
    source: "code",
    symbol: "SessionStore.evict_expired",
    text: REPOS.shop["src/sessions.py"].split("\n").slice(25, 28).join("\n"),
  });
});

test.each([
  ["an identifier finds its definition before its uses", "parseHTTPHeader", "src/headers.py:1-2"],
  ["another spelling of it", "parse_http_header", "src/headers.py:1-2"],
  ["its words, inflected", "parsing HTTP headers", "src/headers.py:1-2"],
  ["a qualified name", "SessionStore.evict_expired", "src/sessions.py:26-28"],
  ["a word that code shortens", "configuration", "src/settings.py:1-2"],
  ["a message with its blanks filled", "cannot reserve 12 units because the shelf is empty", "src/stock.py:1-3"],
  ["a short message with a blank in the middle", "Host 'intranet' is not trusted", "src/proxy.py:5-6"],
  ["the later of two versions", "print a label", "src/v2/labels.py:1-2"],
  ["the version that is asked for", "print a label in v1", "src/v1/labels.py:1-2"],
  ["code with operators", "(flags << 3) | mask", "src/bits.py:1-2"],
  ["a section of a document", "gift voucher", "docs/guide.md:5-7"],
  ["Korean with other particles", "배송비가 얼마", "docs/ko.md:1-3"],
  ["Japanese", "在庫の入荷", "docs/ja.md:1-3"],
  ["Chinese", "优惠券折扣", "docs/zh.md:1-3"],
  ["an identifier that a particle touches", "evict_expired는 어디에 있어?", "src/sessions.py:26-28"],
  ["Korean for English code", "결제를 재시도하는 코드", "src/retry.py:1-2"],
  ["Japanese for English code", "決済のリトライ", "src/retry.py:1-2"],
  ["Chinese for English code", "支付重试", "src/retry.py:1-2"],
  ["full-width letters", "ｐａｒｓｅＨＴＴＰＨｅａｄｅｒ", "src/headers.py:1-2"],
])("%s", async (_name, query, place) => {
  expect((await hits(query))[0].at).toBe(`shop/${place}`);
});

test("the project's own code comes before tests and vendored code, unless tests are asked for", async () => {
  expect((await files("retry payment"))[0]).toBe("shop/src/retry.py");
  expect((await files("test for retry payment"))[0]).toBe("shop/tests/test_retry.py");
});

test("copies are folded into one hit", async () => {
  expect(await hits("checksum", { sources: ["code"] })).toMatchObject([{ symbol: "checksum", copies: 1 }]);
});

test("secrets are masked", async () => {
  expect((await hits("deploy_key"))[0].text).toContain("[redacted:");
});

test.each(["xyzzy plugh", "where is the frobnicator", "???", "뷁뷁뷁"])(
  "%s has no hits, and says so",
  async (query) => {
    expect(await ask("rag_search", { query })).toMatchObject({
      hits: [],
      meta: { notes: [expect.stringMatching(/No word/)] },
    });
  },
);

test("any text is a query, and gives the same answer twice", async () => {
  const pieces = fc.constantFrom(
    ...`" ' \\ * ( ) [ { % _ $ -- ; \0 \ud800 AND NOT NEAR retry mask 세션 a.b::c`.split(" "),
    " ",
  );
  const queries = fc.array(pieces, { minLength: 1, maxLength: 12 }).map((parts) => `${parts.join("")}x`);
  await fc.assert(
    fc.asyncProperty(queries, async (query) => {
      const answer = await ask("rag_search", { query });
      expect(answer.error).toBeUndefined();
      expect(await ask("rag_search", { query })).toEqual(answer);
    }),
    { seed: 4, numRuns: 60 },
  );
});

describe("filters", () => {
  test("a scope is a repository, a folder or a file", async () => {
    expect(await files("retry_payment", { scope: "payroll" })).toEqual(["payroll/pay.py"]);
    expect(await files("retry_payment", { scope: "shop/tests" })).toEqual(["shop/tests/test_retry.py"]);
    expect(await files("retry_payment", { scope: "src/retry.py" })).toEqual(["shop/src/retry.py"]);
  });

  test("sources choose the kind of text", async () => {
    expect(await files("voucher", { sources: ["docs"] })).toEqual(["shop/docs/guide.md"]);
    expect(await files("voucher", { sources: ["code"] })).toEqual([]);
    const answer = await ask("rag_search", { query: "voucher", sources: ["decisions"] });
    expect(answer.hits[0]).toMatchObject({ source: "decisions", at: expect.stringContaining("0001-vouchers.md") });
    expect(answer.meta.basis).toEqual(["decision"]);
  });

  test("a hidden repository is neither found, nor a scope, nor in a pack", async () => {
    const asAgent = asker(home, { id: "agent:bot", kind: "agent", admin: false });
    expect(await files("pay_salary")).toContain("payroll/pay.py");
    const answers = await Promise.all([
      asAgent("rag_search", { query: "pay_salary clerk retry_payment" }),
      asAgent("context_pack", { intent: "overview" }),
      asAgent("context_pack", { intent: "task", target: "retry_payment fails for a clerk in pay.py" }),
    ]);
    for (const answer of answers) {
      expect(JSON.stringify(answer)).toContain("shop");
      expect(JSON.stringify(answer)).not.toMatch(/payroll|pay_salary/);
    }
    expect((await asAgent("rag_search", { query: "clerk", scope: "payroll" })).error.code).toBe("unknown_scope");
  });

  test("a small budget gives the same hits, in pages", async () => {
    const args = { query: "return", limit: 20, sources: ["code"] };
    const pages = await allPages(ask, "rag_search", { ...args, max_tokens: 500 });
    expect(pages.length).toBeGreaterThan(1);
    const places = [...new Set(pages.flatMap((page) => page.hits.map(({ at }) => at)))];
    expect(places).toEqual((await ask("rag_search", args)).hits.map(({ at }) => at));
  });
});

test.each([
  ["an empty query", { query: "  " }, { code: "invalid_arguments", message: expect.stringContaining("query") }],
  ["a long one", { query: "x".repeat(32_001) }, { code: "limit_exceeded", message: expect.stringContaining("32,000") }],
  ["an unknown scope", { query: "x", scope: "shoop" }, { code: "unknown_scope", hint: "Did you mean shop?" }],
  ["an unknown source", { query: "x", sources: ["web"] }, { code: "invalid_arguments" }],
])("%s is refused", async (_name, args, error) => {
  expect((await ask("rag_search", args)).error).toMatchObject(error);
});

test("the longest query is answered", async () => {
  const noise = Array.from({ length: 6000 }, (_, n) => `w${n.toString(36)}q`).join(" ");
  expect(await files(`checksum ${noise}`.slice(0, 32_000))).toContainEqual(expect.stringContaining("sums.py"));
});

test("long hits after the third shrink to the lines that match", async () => {
  const filler = (name, from) => Array.from({ length: 15 }, (_, n) => `    ${name}${from + n} = ${n}\n`).join("");
  const sources = ["ant", "bee", "cat", "dog", "eel"].map((name) => [
    `${name}.py`,
    `def ${name}():\n${filler(name, 0)}    ${name}.rotate(ciphers)\n${filler(name, 15)}`,
  ]);
  const { ask: askZoo } = await indexed({ zoo: Object.fromEntries(sources) });
  const { hits } = await askZoo("rag_search", { query: "ciphers" });
  expect(hits.map(({ at }) => at.split(":")[1])).toEqual(["1-32", "1-32", "1-32", "16-23", "16-23"]);
  for (const { text, symbol } of hits) expect(text).toContain(`${symbol}.rotate(ciphers)`);
});

test("a name that is defined outside the index is found first where it is passed on", async () => {
  const user = (name) =>
    `import { RetryPolicy } from "./net";\nexport function ${name}(retryPolicy: RetryPolicy): RetryPolicy {\n  return retryPolicy;\n}\n`;
  const kit = { "net/index.ts": 'export { Agent, RetryPolicy } from "wire";\n', "a.ts": user("a"), "b.ts": user("b") };
  const { hits } = await (await indexed({ kit })).ask("rag_search", { query: "RetryPolicy" });
  expect(hits[0].at).toMatch(/^kit\/net\/index\.ts:1/);
});
