import { beforeAll, expect, test } from "vitest";
import { indexedInProcess } from "./support.ts";

const server = (body = "") => `const app = require("express")();\napp.get("/health", () => {});\n${body}`;
const FILES = {
  "shop/compose.yaml":
    "services:\n  front: { build: ./web }\n  basket: { build: ./cart }\n  mail: { build: ./mailer }\n",
  "shop/web/app.js": server('function probe() { fetch("http://basket:80/health"); }\n'),
  "shop/cart/app.js": server(
    'import { Kafka } from "kafkajs";\nnew Kafka().producer().send({ topic: "orders", messages });\n',
  ),
  "shop/mailer/app.js": 'import { Kafka } from "kafkajs";\nnew Kafka().consumer().subscribe({ topic: "orders" });\n',
  "shop/cart/Line.java": 'import jakarta.persistence.*;\n@Entity @Table(name = "lines") class Line { @Id Long id; }\n',
  "yard/Bids/Dockerfile": "FROM dotnet\n",
  "yard/Bids/Bids.cs":
    "namespace Bidding;\nrecord Placed;\nclass Bids { void Place() => bus.Publish(new Placed()); }\n",
  "yard/Push/Dockerfile": "FROM dotnet\n",
  "yard/Push/Push.cs":
    'namespace Pushing;\nclass Push : IConsumer<Placed> { void Consume(Placed bid) => Clients.All.SendAsync("Placed", bid); }\n',
  "yard/Search/Dockerfile": "FROM dotnet\n",
  "yard/Search/Search.csproj":
    '<Project><ItemGroup><ProjectReference Include="../Core/Core.csproj" /></ItemGroup></Project>\n',
  "yard/Core/Core.csproj": "<Project />\n",
  "yard/Core/Rank.cs":
    "namespace Ranking;\nrecord Placed;\nclass Rank : IConsumer<Placed> { void Consume(Placed bid) {} }\n",
  "yard/Push/Placed.cs": "namespace Pushing;\nrecord Placed;\n",
  "inn/compose.yaml": `services:
  desk: { build: desk }
  porter: { build: porter }
  rooms: { build: rooms }
  bar: { build: bar }\n`,
  "inn/kit/clients.js": `export const rooms = () => fetch("http://rooms/health");
export const barAddress = () => process.env.BAR_ADDR;
export const unused = () => fetch("http://desk/health");
export const settings = () => [process.env.ROOMS_ADDR, process.env.PORTER_ADDR];\n`,
  "inn/desk/app.js": server('import { rooms, settings } from "../kit/clients.js";\nrooms(settings());\n'),
  "inn/porter/app.js": server('import { barAddress, settings } from "../kit/clients.js";\nbarAddress(settings());\n'),
  "inn/rooms/app.js": server(),
  "inn/bar/app.js": server(),
  "dock/billing/__init__.py": "",
  "dock/billing/tasks.py": "@shared_task\ndef charge(): ...\ncharge.delay()\n",
  "till/pay.py": 'import requests\nrequests.get("http://shop/carts/open/all")\n',
  "shop/cart/routes.js": 'const app = require("express")();\napp.get("/carts/open/all", () => {});\n',
  "dock/Crates.java": "interface Crates extends JpaRepository<Crate, Integer> {}\nclass Crate { void weigh() {} }\n",
  "dock/Dock.java": `class Dock {
  Crates crates;
  void unload() { crates.deleteById(1); crates.findById(1).get().weigh(); }
  @Scheduled(fixedRate = 1000)
  void sweep() { unload(); }
}\n`,
  "dock/guest.py":
    "class Guest(BaseModel):\n    is_vip: bool = False\n\ndef make():\n    return Guest(\n        is_vip=True)\n",
  "dock/bell.js":
    'const app = require("express")();\n(async () => {\n  app.get("/ping", () => {});\n  ring();\n})();\n',
};
let ask;
beforeAll(async () => {
  ({ ask } = await indexedInProcess(FILES));
});
const usersOf = async (target) => (await ask("graph_neighbors", { target })).edges.map(({ at }) => at);

test("a repository's services say whom they call, who hears them, and what they store", async () => {
  const { services } = await ask("wiki_list_modules", { parent: "shop" });
  expect(services).toEqual([
    { module_id: "shop/cart", calls: [], notifies: ["shop/mailer"], stores: ["lines"] },
    { module_id: "shop/mailer", calls: [], notifies: [], stores: [] },
    { module_id: "shop/web", calls: ["shop/cart"], notifies: [], stores: [] },
  ]);
  expect((await ask("wiki_list_modules", { parent: "dock" })).services).toBeUndefined();
});

test("a consumer in a library runs in the service that requires it, and a socket's namesake reaches no consumer", async () => {
  const { services } = await ask("wiki_list_modules", { parent: "yard" });
  expect(services.map(({ module_id, notifies }) => [module_id, notifies])).toEqual([
    ["yard/Bids", ["yard/Push", "yard/Search"]],
    ["yard/Push", []],
    ["yard/Search", []],
  ]);
});

test("a library's call counts for the services that use its function, not for all that import its file", async () => {
  const { services } = await ask("wiki_list_modules", { parent: "inn" });
  expect(services.flatMap(({ module_id, calls }) => calls.map((callee) => `${module_id} ${callee}`))).toEqual([
    "inn/desk inn/rooms",
    "inn/porter inn/bar",
  ]);
});

test("a job is found without its module", async () => {
  expect(await usersOf("topic:charge")).toEqual(["dock/billing/tasks.py:3", "dock/billing/tasks.py:2"]);
});

test("without a parent, the same stands between repositories", async () => {
  const { services, modules } = await ask("wiki_list_modules", {});
  expect(services.map(({ module_id, calls }) => [module_id, calls])).toEqual([
    ["shop", []],
    ["till", ["shop"]],
  ]);
  expect(modules.find(({ module_id }) => module_id === "till").depends_on).toEqual(["shop"]);
});

test("a route that several services have is each one's own", async () => {
  const { candidates } = await ask("graph_neighbors", { target: "GET /health" });
  expect(candidates.filter((one) => one.startsWith("shop/")).sort()).toEqual([
    "shop/cart#GET /health",
    "shop/web#GET /health",
  ]);
  expect(await usersOf("shop/cart#GET /health")).toEqual(["shop/cart/app.js:2", "shop/web/app.js:3"]);
  expect(await usersOf("shop/web#GET /health")).toEqual(["shop/web/app.js:2"]);
});

test("what a framework calls says so wherever its users are listed", async () => {
  expect(await ask("graph_neighbors", { target: "Dock.sweep" })).toMatchObject({ entry: "@Scheduled", edges: [] });
  expect((await ask("graph_impact", { target: "Dock.sweep" })).entry).toBe("@Scheduled");
  expect((await ask("graph_impact", { target: "Dock.unload" })).affected).toMatchObject([{ entry: "@Scheduled" }]);
  const { meta } = await ask("context_pack", { intent: "explain", target: "Dock.sweep" });
  expect(meta.notes.join()).toContain("@Scheduled");
});

test("a repository's inherited methods have callers, and give its entity", async () => {
  expect(await usersOf("Crates.deleteById")).toEqual(["dock/Dock.java:3"]);
  expect(await usersOf("Crate.weigh")).toEqual(["dock/Dock.java:3"]);
});

test("a keyword argument is a use of the field that it sets", async () => {
  expect(await usersOf("Guest.is_vip")).toEqual(["dock/guest.py:6"]);
});

test("a line in an anonymous function does not affect the route beside it", async () => {
  expect((await ask("graph_impact", { target: "dock/bell.js:4" })).affected).toEqual([]);
  expect((await ask("graph_impact", { target: "dock/bell.js:3" })).affected).toMatchObject([{ symbol: "GET /ping" }]);
});
