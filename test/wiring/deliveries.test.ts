import { beforeAll, expect, test } from "vitest";
import { indexedInProcess } from "./support.ts";

const amqp = (body) => `import amqp from "amqplib";\n${body}\n`;
const listener = '@KafkaListener(topics = "paid") void take(BillPaidEvent paid) {}';
const kafka = (body) => `import org.springframework.kafka.annotation.KafkaListener;\n${body}\n`;
const CODE = {
  "mill/farm/app.js": amqp('channel.publish("events", "grain.cut", body);'),
  "mill/setup/app.js": amqp('channel.bindQueue("grinding", "events", "grain.*");'),
  "mill/stones/app.js": amqp('channel.consume("grinding", grind);'),
  "inn/desk/app.js": 'bus.emit("guest.came");\nbus.emit("desk.shut");\nbus.on("desk.shut", rest);\n',
  "inn/porter/app.js": 'bus.on("guest.came", carry);\n',
  "inn/bar/app.js": 'bus.emit("desk.shut");\nbus.on("desk.shut", rest);\n',
  "zoo/apes/app.js": 'import { fed } from "../events.js";\nfed();\n',
  "zoo/bats/app.js": 'import { woke } from "../events.js";\nwoke();\n',
  "zoo/cook/app.js": amqp('channel.consume("fed", cook);'),
  "bank/till/Till.java": "class Till { Object pay() { return new BillPaidEvent(1); } }\n",
  "bank/books/Books.java": kafka(`class Books { ${listener} }`),
  "bank/post/Post.java": kafka(`class Post { ${listener} void again() { take(new BillPaidEvent(2)); } }`),
};
let ask;
beforeAll(async () => {
  const images = Object.keys(CODE).map((file) => [file.replace(/[^/]+$/, "Dockerfile"), "FROM scratch\n"]);
  ({ ask } = await indexedInProcess({
    ...CODE,
    ...Object.fromEntries(images),
    "bank/BillPaidEvent.java": "record BillPaidEvent(int id) {}\n",
    "zoo/events.js": amqp(
      'export function fed() { channel.sendToQueue("fed"); }\nexport function woke() { channel.sendToQueue("woke"); }',
    ),
  }));
});

test.each([
  ["a binding passes a message on, and the service that declares it hears nothing", "mill", ["farm stones"]],
  ["an event leaves its process where its hearer never sends it", "inn", ["desk porter"]],
  ["a library's publisher runs in the services that call it", "zoo", ["apes cook"]],
  ["a message's class joins its builder to its listeners", "bank", ["till books", "till post"]],
])("%s", async (_, parent, expected) => {
  const { services } = await ask("wiki_list_modules", { parent });
  const links = services.flatMap(({ module_id, notifies = [] }) => notifies.map((to) => `${module_id} ${to}`));
  expect(links.map((link) => link.replaceAll(`${parent}/`, ""))).toEqual(expected);
});
