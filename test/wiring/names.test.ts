import { beforeAll, expect, test } from "vitest";
import { indexedInProcess } from "./support.ts";

const nats = (body) => `import { connect } from "nats";\nconst nc = await connect();\n${body}\n`;
const FILES = {
  "ev/client.js": `export function ring(socket) { socket.emit("ringBell", 1); }\n`,
  "ev/server.js": `const app = require("express")();
(async () => {
  app.get("/ping/pong", (req, res) => res.send("ok"));
  require("socket.io")().on("connection", (socket) => {
    socket.on("ringBell", (n) => {
      console.log(n);
    });
  });
})();
`,
  "ev/ping.test.js": `test("ping", () => fetch("/ping/pong"));\n`,
  "web/Form.tsx": `interface Props { onSubmit(): void }
export const Form = ({ onSubmit }: Props) => <form onSubmit={() => onSubmit()} />;
`,
  "web/Cart.tsx": `import { createContext, useContext } from "react";
import { Form } from "./Form";
interface Cart { order(): void }
const Context = createContext<Cart>(null);
function send() {}
export const Provider = () => <Context.Provider value={{ order: () => send() }} />;
export function Page() { const { order } = useContext(Context); return <Form onSubmit={() => order()} />; }
`,
  "shop/orders/Dockerfile": "FROM node\n",
  "shop/orders/main.ts": nats(
    `export function place() { nc.publish("orders.made"); }\nexport function pay() { nc.publish("orders.paid.card"); }`,
  ),
  "shop/audit/Dockerfile": "FROM node\n",
  "shop/audit/main.ts": nats(
    `export function count() { nc.subscribe("orders.*"); }\nexport function keep() { nc.subscribe("orders.>"); }`,
  ),
  "shop/audit/mail.ts": nats(`export function mail() { nc.subscribe(process.env.MAIL_SUBJECT ?? "mail"); }`),
  "shop/compose.yaml": "services:\n  audit:\n    environment:\n      MAIL_SUBJECT: letters\n",
  "shop/orders/ship.py": "import shop_pb2\ndef ship():\n    return shop_pb2.Parcel(tracking_id='a')\n",
  "shop/audit/parcel.go": `package audit\nimport pb "shop/gen"\nfunc id(p *pb.Parcel) string { return p.GetTrackingId() }\n`,
};

let ask, edit;
beforeAll(async () => {
  ({ ask, edit } = await indexedInProcess(FILES));
});
const usesOf = async (target) =>
  ((await ask("graph_neighbors", { target })).edges ?? []).map(({ kind, at }) => `${at} ${kind}`).sort();
const affectedBy = async (target) =>
  (await ask("graph_impact", { target })).affected.map(({ symbol }) => symbol).sort();

test("a change in a socket's handler reaches the code that emits its event, and no route beside it", async () => {
  const { affected, tests = [] } = await ask("graph_impact", { target: "ev/server.js:6" });
  expect([affected.map(({ symbol }) => symbol), tests]).toEqual([["ring", "topic:ringBell"], []]);
});

test("a chain passes from a form through its prop and a context", async () => {
  const { edges, possible } = await ask("graph_neighbors", { target: "web/Form.tsx#Form", to: "send" });
  const steps = [...edges, ...possible].sort((a, b) => a.depth - b.depth);
  expect(steps.map(({ symbol }) => symbol)).toEqual(["Props.onSubmit", "Page", "Cart.order", "Provider.order", "send"]);
});

test("a wildcard hears the topics that fit it, which stay apart", async () => {
  expect(await usesOf("topic:orders.made")).toEqual([
    "shop/audit/main.ts:3 subscribes",
    "shop/audit/main.ts:4 subscribes",
    "shop/orders/main.ts:3 publishes",
  ]);
  expect(await usesOf("topic:orders.*")).toEqual([
    "shop/audit/main.ts:3 subscribes",
    "shop/orders/main.ts:3 publishes",
  ]);
  expect(await affectedBy("pay")).toEqual(["keep", "topic:orders.paid.card"]);
  const { edges } = await ask("graph_neighbors", { target: "place", to: "count" });
  expect(edges.map(({ kind }) => kind)).toEqual(["publishes", "subscribes"]);
  const { services } = await ask("wiki_list_modules", { parent: "shop" });
  expect(services.find(({ module_id }) => module_id === "shop/orders").notifies).toEqual(["shop/audit"]);
});

test("a topic follows the setting that names it", async () => {
  expect(await usesOf("topic:letters")).toEqual(["shop/audit/mail.ts:3 subscribes"]);
  await edit({ "shop/compose.yaml": FILES["shop/compose.yaml"].replace("letters", "post") });
  expect([await usesOf("topic:letters"), await usesOf("topic:post")]).toEqual([
    [],
    ["shop/audit/mail.ts:3 subscribes"],
  ]);
});

test("the first definition of a message finds its users, and a change of a field reaches them", async () => {
  await edit({ "shop/shop.proto": `syntax = "proto3";\nmessage Parcel {\n  string tracking_id = 1;\n}\n` });
  expect(await usesOf("Parcel.tracking_id")).toEqual([
    "shop/audit/parcel.go:3 reads",
    "shop/orders/ship.py:3 writes",
    "shop/shop.proto:3 declares",
  ]);
  expect(await affectedBy("Parcel.trackingId")).toEqual(expect.arrayContaining(["id", "ship"]));
});
