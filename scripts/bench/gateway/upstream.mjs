// An MCP server on stdio that does as little as it can, so that the gateways in front of it are what is measured.
import { createInterface } from "node:readline";

const properties = { id: { type: "integer" }, note: { type: "string" } };
const tool = (name, readOnlyHint) => ({
  name,
  description: name,
  inputSchema: { type: "object", properties },
  annotations: { readOnlyHint },
});
const order = (id) => ({
  id,
  status: "shipped",
  created_at: "2026-01-15T10:30:00Z",
  customer: { name: "Ann Lee", email: "ann@example.org", url: "https://shop.example/customers/1042" },
  items: [1, 2, 3, 4].map((line) => ({
    sku: `SKU-${line}000`,
    title: "A cast iron pan, 28 cm",
    quantity: line,
    price: 39.5,
  })),
});

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "shop", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [tool("get_order", true), tool("ship_order", false)] }),
  "tools/call": (params) => ({ content: [{ type: "text", text: JSON.stringify(order(params.arguments.id)) }] }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
});
