import { beforeAll, expect, test } from "vitest";
import { indexedInProcess } from "./support.ts";

const kafka = (body) => `import { Kafka } from "kafkajs";\nconst kafka = new Kafka({});\n${body}\n`;
const sends = (name, topic) =>
  `export function ${name}() { kafka.producer().send({ topic: "${topic}", messages: [] }); }`;
const hears = (name, topic) => `export function ${name}() { kafka.consumer().subscribe({ topic: "${topic}" }); }`;
const OWNER = `package clinic;
import jakarta.persistence.*;
@Entity @Table(name = "owners")
public class Owner {
  private String firstName;
  public String getFirstName() { return firstName; }
  public void setFirstName(String name) { firstName = name; }
}
`;
const FILES = {
  "shop/order.ts": kafka(`${sends("place", "orders")}\nexport function checkOut() { place(); }`),
  "books/ledger.ts": kafka(hears("book", "orders")),
  "chat/room.ts": kafka(`${sends("say", "events")}\n${hears("listen", "events")}`),
  "game/loop.ts": kafka(`${sends("tick", "events")}\n${hears("draw", "events")}`),
  "clinic/Owner.java": OWNER,
  "clinic/Desk.java": `package clinic;
class Desk {
  String greet(Owner owner) { return owner.getFirstName(); }
  void rename(Owner owner) { owner.setFirstName("A"); }
}
`,
};

let ask;
beforeAll(async () => {
  ({ ask } = await indexedInProcess(FILES));
});
const listed = (edges) => edges.map(({ kind, at }) => `${at} ${kind}`).sort();

test("a topic is one across repositories when one has the side that the other lacks", async () => {
  const { edges, possible } = await ask("graph_neighbors", { target: "topic:orders" });
  expect(listed(edges)).toEqual(["books/ledger.ts:3 subscribes", "shop/order.ts:3 publishes"]);
  expect(possible).toEqual([]);
});

test("repositories that each have both sides share only the name", async () => {
  const { edges, possible } = await ask("graph_neighbors", { target: "game#topic:events" });
  expect(listed(edges)).toEqual(["game/loop.ts:3 publishes", "game/loop.ts:4 subscribes"]);
  expect(listed(possible)).toEqual(["chat/room.ts:3 publishes", "chat/room.ts:4 subscribes"]);
});

test("impact and chains run from a publisher to the subscribers", async () => {
  const { affected } = await ask("graph_impact", { target: "place" });
  expect(affected.map(({ symbol }) => symbol).sort()).toEqual(["book", "checkOut", "topic:orders"]);
  const { edges } = await ask("graph_neighbors", { target: "checkOut", to: "book" });
  expect(edges.map(({ kind }) => kind)).toEqual(["calls", "publishes", "subscribes"]);
});

test.each(["column:owners.first_name", "column:public.Owners.firstName", "owners.first_name", "first_name"])(
  "a use of a mapped field is a use of %s",
  async (target) => {
    const { edges } = await ask("graph_neighbors", { target });
    expect(listed(edges)).toEqual([
      "clinic/Desk.java:3 reads",
      "clinic/Desk.java:4 writes",
      "clinic/Owner.java:5 declares",
    ]);
  },
);

test("a thing's symbol is its declarations, and it is in no outline", async () => {
  const { symbols } = await ask("graph_get_symbol", { target: "table:owners" });
  expect(symbols).toMatchObject([
    { symbol: "table:owners", kind: "table", at: expect.stringContaining("Owner.java:4") },
  ]);
  const outline = await ask("graph_get_symbol", { target: "clinic/Owner.java" });
  expect(outline.symbols.map(({ kind }) => kind)).toEqual(["class", "field", "method", "method"]);
});

test("an edit takes away what its file no longer says", async () => {
  const { ask, edit } = await indexedInProcess({ ...FILES, "shop/name.ts": 'export const TOPIC = "orders";\n' });
  await edit({
    "shop/order.ts": kafka(`import { TOPIC } from "./name";\n${sends("place", "x").replace('"x"', "TOPIC")}`),
  });
  await edit({ "shop/name.ts": 'export const TOPIC = "sales";\n' });
  expect(listed((await ask("graph_neighbors", { target: "topic:orders" })).edges)).toEqual([
    "books/ledger.ts:3 subscribes",
  ]);
  expect(listed((await ask("graph_neighbors", { target: "topic:sales" })).edges)).toEqual([
    "shop/order.ts:4 publishes",
  ]);
});
