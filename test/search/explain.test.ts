import { expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { ToolSearch } from "../../src/gateway/search/tool-search.ts";
import { readIndex } from "../../src/indexer/reader.ts";
import { rankPassages } from "../../src/search/rank.ts";
import { API, by, openGateway, reading } from "../gateway/harness.ts";
import { loregate } from "../support/cli.ts";
import { makeHome, makeRepo } from "../support/workspace.ts";

/** By name, once their sum is found to be the score. */
function pointsOf(hit) {
  const explanation = hit.explain();
  expect(explanation.reduce((sum, { points }) => sum + points, 0)).toBeCloseTo(hit.score, 10);
  return Object.fromEntries(explanation.map(({ name, points }) => [name, points]));
}

test("a passage's score is the sum of its explanation, which says why a test ranks lower", async () => {
  const home = makeHome();
  const code = "export function roundPrice(price: number) {\n  return price;\n}\n";
  await loregate(home, "index", makeRepo("shop", { "price.ts": code, "price.test.ts": code }));
  const { ranked } = await readIndex(openHome(home), (index) =>
    rankPassages(index, "roundPrice", { sources: ["code"] }, 5),
  );
  const [own, inTest] = ranked.map(pointsOf);
  expect(own.definition).toBeGreaterThan(0);
  expect([own.role, Math.sign(inTest.role)]).toEqual([0, -1]);
});

test("so is a tool's, which says why one that writes ranks lower for a question", async () => {
  const { gateway, serve } = openGateway();
  const operations = [
    { name: "drop", operation: "DELETE /orders", description: "Delete orders", access: "write" },
    { name: "list", operation: "GET /orders", description: "List orders" },
  ];
  await serve("shop", API, { by, reading: reading(operations) });
  const scope = { servers: [gateway.directory.served("shop")], allows: () => true, limit: 2, perServer: 2 };
  const hits = await new ToolSearch(gateway.home).find(gateway.settings.current, { query: "show my orders" }, scope);
  expect(hits.map(({ tool, ranking }) => [tool.name, pointsOf(ranking).readsOrWritesAsAsked > 0])).toEqual([
    ["list", true],
    ["drop", false],
  ]);
});
