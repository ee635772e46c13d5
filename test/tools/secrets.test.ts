import { beforeAll, expect, test } from "vitest";
import { FORMS, pem, plain } from "../base/secret-forms.ts";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { commitAll, writeFiles } from "../support/workspace.ts";

const keyLines = (letter) =>
  Array.from({ length: 12 }, (_, line) => `${letter.repeat(4)}Zx9Qm3Lk${line}`.padEnd(64, "q8Zr"));
const values = (letter, password) =>
  [
    "key: |",
    ...pem(keyLines(letter)).map((line) => `  ${line}`),
    "env:",
    "  - name: DB_PASSWORD",
    ...Array.from({ length: 5 }, () => "    # not for production"),
    `    value: ${password}`,
    "",
  ].join("\n");

let shop;
beforeAll(async () => {
  const files = Object.fromEntries(Object.entries(FORMS).map(([name, marked]) => [name, plain(marked)]));
  shop = await indexed({ shop: { ...files, "values.yaml": values("O", "oldorchid") } });
});

test("no tool gives a secret, in source, signatures or excerpts", async () => {
  for (const [name, marked] of Object.entries(FORMS)) {
    const answers = JSON.stringify([
      await shop.ask("graph_get_symbol", { target: `shop/${name}` }),
      await shop.ask("graph_get_symbol", { target: `shop/${name}:1-200` }),
      await shop.ask("rag_search", { query: "password secret token key", scope: `shop/${name}` }),
    ]);
    expect(answers).toContain(name);
    const rest = JSON.stringify(marked.replace(/«.*?»/g, "")) + JSON.stringify(Object.keys(FORMS));
    // A weak value may be a word that the answer holds anyway.
    const secrets = [...marked.matchAll(/«(.*?)»/g)].map(([, secret]) => secret).filter((one) => one.length > 6);
    for (const secret of secrets.filter((one) => !rest.includes(one))) expect(answers).not.toContain(secret);
  }
});

test("a signature is masked, and the code around a secret is still read", async () => {
  const { symbols } = await shop.ask("graph_get_symbol", { target: "connect" });
  expect(symbols[0].signature).toContain('password="[redacted:password]", token=None');
});

test("a search cannot confirm a guess at a secret", async () => {
  expect((await shop.ask("rag_search", { query: "swordfish" })).hits).toEqual([]);
});

test("a review quotes neither the old key nor the new, committed or not", async () => {
  const review = async (diff) => JSON.stringify(await shop.ask("context_pack", { intent: "review", target: diff }));
  writeFiles(shop.roots.shop, { "values.yaml": values("N", "neworchid") });
  await loregate(shop.home, "index");
  const uncommitted = await review("shop");
  commitAll(shop.roots.shop);
  writeFiles(shop.roots.shop, { "values.yaml": "replicas: 2\n" });
  commitAll(shop.roots.shop);
  await loregate(shop.home, "index");
  for (const pack of [uncommitted, await review("shop@HEAD~2..HEAD~1"), await review("shop@HEAD~1..HEAD")]) {
    expect(pack).toContain("Removed from shop/values.yaml");
    expect(pack).toContain("-  [redacted:private_key]");
    expect(pack).not.toMatch(/Zx9Qm3Lk|orchid/);
  }
});
