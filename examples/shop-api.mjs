// A small REST API with made-up orders, to try the tool gateway on: node examples/shop-api.mjs [PORT]
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const orders = Array.from({ length: 60 }, (_, index) => ({
  id: index + 1,
  status: ["open", "paid", "shipped"][index % 3],
  total: 20 + index * 3,
  placed_at: new Date(Date.UTC(2026, 0, index + 1)).toISOString(),
  customer: { id: 100 + index, name: `Customer ${index + 1}`, email: `customer${index + 1}@example.org` },
  address: { street: `${index + 1} High Street`, city: "Springfield", country: "US" },
  lines: [1, 2, 3].map((line) => ({ sku: `SKU-${index}-${line}`, title: `Article ${line}`, quantity: line })),
}));

const status = { type: "string", enum: ["open", "paid", "shipped", "cancelled"] };
const description = {
  openapi: "3.1.0",
  info: { title: "Shop", version: "1", description: "The orders of a web shop." },
  servers: [{ url: "/" }],
  paths: {
    "/orders": {
      get: {
        operationId: "list_orders",
        summary: "List orders",
        parameters: [{ name: "status", in: "query", schema: status }],
      },
    },
    "/orders/{id}": {
      parameters: [{ name: "id", in: "path", required: true, schema: { type: "integer" } }],
      get: { operationId: "get_order", summary: "Get an order" },
      patch: {
        operationId: "update_order",
        summary: "Change an order's status",
        requestBody: {
          required: true,
          content: { "application/json": { schema: { type: "object", properties: { status }, required: ["status"] } } },
        },
      },
    },
  },
};

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (pathname === "/openapi.json") return description;
  if (pathname === "/orders")
    return orders.filter((order) => order.status === (searchParams.get("status") ?? order.status));
  const order = orders.find(({ id }) => pathname === `/orders/${id}`);
  if (order && request.method === "PATCH") order.status = (await json(request)).status;
  return order;
}

const server = createServer(async (request, response) => {
  const body = await answer(request).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(body ?? { message: "Not found" }));
});
server.listen(Number(process.argv[2] ?? 8191), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
