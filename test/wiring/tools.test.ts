import { expect, test } from "vitest";
import { call, loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";

const PROTO = 'syntax = "proto3";\npackage shop;\nmessage M {}\nservice Stock { rpc Count(M) returns (M); }\n';
const SERVER = `import stock_pb2_grpc
def level(): ...
class Stock(stock_pb2_grpc.StockServicer):
    def Count(self, request, context):
        return level()
`;

test("a crawled tool names its handler, and a change behind the handler names the tool", async () => {
  const { home } = await indexed({
    shop: { "stock.proto": PROTO, "stock/stock.proto": PROTO, "stock/app.py": SERVER },
  });
  await loregate(home, "registry", "crawl");
  await loregate(home, "registry", "edit", "stock", "--target", "127.0.0.1:1");
  await loregate(home, "registry", "enable", "stock", "--all");
  const [tool] = JSON.parse(await loregate(home, "registry", "show", "stock", "--json")).tools;
  expect(tool.handler).toBe("shop/stock/app.py:4");
  expect(await loregate(home, "mcp", "schema", "stock", tool.name)).toContain("shop/stock/app.py:4");
  expect((await call(home, "graph_impact", { target: "level" })).tools).toEqual([
    { server: "stock", name: tool.name, operation: "shop.Stock/Count" },
  ]);
});
