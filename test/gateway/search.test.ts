import { expect, test } from "vitest";
import { API, agent, by, jsonOf, local, openGateway, reading } from "./harness.ts";

const OPERATIONS = {
  "GET /invoices": "List invoices",
  "POST /invoices": "Create an invoice",
  "GET /invoices/{id}": "Get an invoice",
  "DELETE /invoices/{id}": "Delete an invoice",
  "DELETE /invoices/{id}/lines/{line_id}": "Delete a line of an invoice",
  "POST /invoices/{id}/send": "Send an invoice",
  "GET /customers": "List customers",
  "PATCH /customers/{id}": "Update a customer",
  "POST /customers/{id}/suspension": "Suspend a customer",
  "GET /credit-notes": "List credit notes",
  "POST /credit-notes": "Create a credit note",
  "GET /credit-notes/{id}": "Get a credit note",
  "DELETE /credit-notes/{id}": "Delete a credit note",
  "GET /search": "Search for anything by text",
};

async function billing(settings = {}) {
  const { registry, gateway, connect } = openGateway(settings);
  const operations = Object.entries(OPERATIONS).map(([operation, description], index) => ({
    name: `op${index}`,
    operation,
    description,
    access: operation.startsWith("GET") ? "read" : "write",
    inputSchema: { type: "object", required: operation.match(/(?<=\{)\w+/g) ?? [] },
  }));
  await registry.add("billing", API, { by, reading: reading(operations) });
  await registry.enable("billing", "all", by);
  const search = async (query, limit = 10, viewer = local, terms = []) =>
    (await gateway.directory.search(viewer, query, { limit, terms })).map(({ operation }) => operation);
  return { registry, search, connect };
}

test.each([
  ["get rid of invoice 12", "DELETE /invoices/{id}"],
  ["remove a line from the bill", "DELETE /invoices/{id}/lines/{line_id}"],
  ["make a new invoice", "POST /invoices"],
  ["which clients are there?", "GET /customers"],
  ["I want to see the customers", "GET /customers"],
  ["drop CN 7", "DELETE /credit-notes/{id}"],
  ["op5", "POST /invoices/{id}/send"],
  ["PATCH /customers/{id}", "PATCH /customers/{id}"],
])("%s finds %s first", async (query, operation) => {
  expect(await (await billing()).search(query, 1)).toEqual([operation]);
});

test("a request for two things finds both, and the tool that finds a name's id", async () => {
  const found = await (await billing()).search("send the invoice and suspend Acme", 6);
  expect(found).toEqual(
    expect.arrayContaining(["POST /invoices/{id}/send", "POST /customers/{id}/suspension", "GET /search"]),
  );
});

test("guessed terms find what the request has no word for, and wrong ones cost nothing", async () => {
  const { search, connect } = await billing();
  const query = "give Acme their money back";
  const terms = ["create", "refund", "credit_note", "zebra"];
  expect(await search(query, 1)).not.toEqual(["POST /credit-notes"]);
  expect(await search(query, 1, local, terms)).toEqual(["POST /credit-notes"]);
  expect(await search("send invoice", 5, local, ["zebra", ""])).toEqual(await search("send invoice", 5));
  await expect(search(query, 1, local, Array(21).fill("a"))).rejects.toThrow("up to 20 words");
  const omni = await connect("omni");
  const ask = async (name) => jsonOf(await omni.callTool({ name, arguments: { query, terms } }));
  expect((await ask("discover_tools")).tools[0].name).toBe("op10");
  expect((await ask("discover_server")).servers[0].matches[0]).toBe("op10");
});

test("search follows the registry and the policy", async () => {
  const { registry, search } = await billing();
  expect(await search("dunning")).toEqual([]);
  registry.editTool("billing", "op5", { description: "Start dunning" }, by);
  expect(await search("dunning", 1)).toEqual(["POST /invoices/{id}/send"]);
  expect(await search("dunning", 10, agent("reader"))).toEqual([]);
  registry.disable("billing", ["op5"], by);
  expect(await search("op5")).not.toContain("POST /invoices/{id}/send");
});

test("words alone serve when the embedder is missing, and an overlong query is refused", async () => {
  const { search } = await billing({ embedder: { provider: "static", model: "./missing" } });
  expect(await search("list customers", 1)).toEqual(["GET /customers"]);
  await expect(search("a".repeat(32_001))).rejects.toThrow("query_chars");
});
