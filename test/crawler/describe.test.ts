import { expect, test } from "vitest";
import { by } from "../gateway/harness.ts";
import { run } from "../support/cli.ts";
import { recording } from "../upstreams/support.ts";
import { crawling, proto } from "./support.ts";

async function withWriter(answer) {
  const { address, requests } = await recording((_, response) => {
    const content = answer(JSON.parse(requests.at(-1).body).messages.at(-1).content);
    if (content === undefined) return response.writeHead(401).end();
    const choices = [{ finish_reason: "stop", message: { content } }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices }));
  });
  const shop = crawling(
    { shop: { "a.proto": proto("Cart", ["Get", "Add"]) } },
    { writer: { provider: "openai", url: address, model: "m" } },
  );
  await shop.crawl();
  await shop.registry.enable("cart", "all", by);
  const descriptions = () => shop.registry.views.show("cart").tools.map(({ description }) => description);
  return { ...shop, requests, descriptions, describe: () => run(shop.home, ["registry", "describe", "cart"]) };
}

const rewritten = (prompt) => JSON.stringify({ description: `About ${/Tool: (\w+)/.exec(prompt)[1]}.` });

test("rewritten descriptions wait for review, and once approved outlast a new reading", async () => {
  const shop = await withWriter(rewritten);
  const before = shop.descriptions();
  expect((await shop.describe()).status).toBe(0);
  expect([shop.descriptions(), shop.pending("cart")]).toEqual([
    before,
    ["description Cart_Get", "description Cart_Add"],
  ]);
  shop.registry.approve("cart", { by });
  shop.write({ "shop/a.proto": `// Moved down.\n${proto("Cart", ["Get", "Add"])}` });
  await shop.crawl();
  expect([shop.descriptions(), shop.pending("cart")]).toEqual([["About Cart_Get.", "About Cart_Add."], []]);
});

test("a reply of nonsense fails its own tool, and the next run asks for that one alone", async () => {
  const shop = await withWriter((prompt) => (shop.requests.length === 1 ? "no JSON" : rewritten(prompt)));
  expect(await shop.describe()).toMatchObject({ status: 1, stdout: expect.stringContaining("Cart_Get failed") });
  expect(shop.pending("cart")).toEqual(["description Cart_Add"]);
  expect([(await shop.describe()).status, shop.requests.length]).toEqual([0, 3]);
});

test("a writer that refuses ends the run at once", async () => {
  const shop = await withWriter(() => undefined);
  expect([(await shop.describe()).status, shop.requests.length, shop.pending("cart")]).toEqual([1, 1, []]);
});
