import { readdirSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { bearer, makeToken, post, request, serve } from "../support/serving.ts";
import { commitAll, git, tempFolder, writeFiles } from "../support/workspace.ts";
import { button, decide, describeInBrowser, expectUsable, link, openPage, PHONE, shows } from "./browser.ts";
import { MARKUP } from "./workspace.ts";

const PRICING = "def gross_price(amount):\n    return amount * 2\n";
const MALL = {
  "compose.yaml": `services:
  billing:
    build: ./billing
    environment:
      - ORDERS_ADDR=orders:5000
  orders:
    build: ./orders
  storefront:
    build: ./storefront
    environment:
      - ORDERS_ADDR=orders:5000
`,
  "storefront/checkout.js": `export async function checkOut(cart) {
  await fetch("http://orders:5000/orders", { method: "POST", body: cart });
}
`,
  "storefront/Basket.jsx": `import { checkOut } from "./checkout.js";
export function Basket({ cart }) {
  return <button onClick={() => checkOut(cart)}>Pay</button>;
}
`,
  "orders/pricing.py": PRICING,
  "orders/schema.sql": "CREATE TABLE purchases (id INT, total INT);\n",
  "orders/app.py": `from flask import Flask
from kafka import KafkaProducer
from pricing import gross_price

app = Flask(__name__)


@app.post("/orders")
def place_order():
    save_purchase(gross_price(1))
    KafkaProducer().send("placed", b"")


def save_purchase(total):
    db.execute("INSERT INTO purchases (total) VALUES (?)", total)
`,
  "billing/listen.py": `from kafka import KafkaConsumer


def send_invoices():
    for message in KafkaConsumer("placed"):
        db.execute("SELECT total FROM purchases")
`,
  "scripts/nightly.lua": `dump("purchases") -- ${MARKUP}\ncall("gross_price")\n`,
};
const PAYROLL = {
  "bonus.py": `import os, requests
from flask import Flask
from kafka import KafkaConsumer


@Flask(__name__).post("/bonus")
def pay_bonus():
    requests.post("http://orders:5000/orders", os.environ["BONUS_RATE"])


def count_bonus():
    KafkaConsumer("placed")
    db.execute("SELECT total FROM purchases")
`,
};

let home, roots, ask, url, signInUrl, human, admin;
beforeAll(async () => {
  const policy = { repos: { payroll: { allow: ["human"] } } };
  ({ home, roots, ask } = await indexed({ mall: MALL, payroll: PAYROLL }, { policy }));
  [human, admin] = [makeToken(home, "ann", "human"), makeToken(home, "root", "human", true)];
  ({ url, signInUrl } = await serve(home));
  await send("notes", { text: "Bonuses are paid once.", about: ["pay_bonus"] }, human);
  await vi.waitUntil(async () => (await get("notes", human)).text.includes("Bonuses"), 60_000);
});

const get = (route, token) => request(`${url}/api/${route}`, { headers: bearer(token) });
const send = (route, body, token) => post(`${url}/api/${route}`, JSON.stringify(body), bearer(token));
const region = (page, name) => page.getByRole("region", { name, exact: true });

describe("the API of the system's views", () => {
  test.each([
    "system",
    "system?repo=mall",
    "flow/entrances",
    "flow?from=place_order",
    "things?kind=env",
    "things?kind=table",
    "thing?target=table:purchases",
    "thing?target=topic:placed",
    "checkouts",
    "notes",
  ])("%s names a restricted repository only to those who may see it", async (route) => {
    const [allowed, other] = [await get(route, human), await get(route)];
    expect([allowed.status, other.status]).toEqual([200, 200]);
    expect(allowed.text).toContain("payroll");
    expect(other.text).not.toMatch(/payroll|bonus/i);
  });

  test.each([
    "system?repo=payroll",
    "system/link?repo=mall&from=payroll&to=mall/orders",
    "flow?from=pay_bonus",
    "thing?target=env:BONUS_RATE",
    "changes?repo=payroll",
    "notes?on=pay_bonus",
  ])("%s is not found by those who may not", async (route) => {
    expect([(await get(route, human)).status, (await get(route)).status]).toEqual([200, 404]);
  });

  test("the map has the links that an agent is told of, and every one has its lines", async () => {
    const { links } = (await get("system?repo=mall")).json();
    const { services } = await ask("wiki_list_modules", { parent: "mall" });
    const calls = services.flatMap(({ module_id, calls }) => calls.map((to) => `${module_id} calls ${to}`));
    const lines = {};
    for (const { from, does, to } of links) {
      const parts = (await get(`system/link?${new URLSearchParams({ repo: "mall", from, to })}`)).json();
      lines[`${from} ${does} ${to}`] = parts.flatMap(({ uses }) =>
        uses.map((use) => `${use.path.slice(5)}:${use.line}`),
      );
    }
    expect(Object.keys(lines)).toEqual(expect.arrayContaining(calls));
    expect(lines).toEqual({
      "mall/billing calls mall/orders": ["compose.yaml:5"],
      "mall/storefront calls mall/orders": ["storefront/checkout.js:2", "orders/app.py:9", "compose.yaml:11"],
      "mall/orders publishes mall#topic:placed": ["orders/app.py:11"],
      "mall#topic:placed subscribes mall/billing": ["billing/listen.py:5"],
      "mall/orders stores mall#table:purchases": ["orders/schema.sql:1", "orders/app.py:15"],
      "mall#table:purchases reads mall/billing": ["billing/listen.py:6"],
    });
  });

  test("a handler is used by those who call its route", async () => {
    const { callers } = (await get("symbol?target=place_order")).json();
    expect(callers).toMatchObject([{ kind: "invokes", symbol: "checkOut" }]);
  });

  test("a note takes a person, and one in a repository takes an admin", async () => {
    const note = { text: "Prices include tax.", about: ["gross_price"] };
    const agent = makeToken(home, "bot", "agent");
    const refused = [send("notes", note), send("notes", note, agent), send("notes", { ...note, shared: true }, human)];
    expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 403, 403]);

    const { id } = (await send("notes", { ...note, shared: true }, admin)).json();
    await expect.poll(async () => (await get("notes")).text).toContain(id);
    const folder = path.join(roots.mall, "wiki-output/private/mall/_notes");
    expect([(await send("notes", note, human)).status, (await send(`notes/${id}/retire`, {}, human)).status]).toEqual([
      403, 403,
    ]);
    expect(readdirSync(folder)).toEqual([`${id}.md`]);
    await send(`notes/${id}/retire`, {}, admin);
    expect(readdirSync(folder)).toEqual([]);
    await expect.poll(async () => (await get("notes")).text).not.toContain(id);
  });
});

describeInBrowser("the system's views", () => {
  test("a link on the map opens its lines, by the pointer or from its box", async () => {
    const page = await openPage(`${url}/app/map`);
    await link(page, "System").click();
    const arrow = page.locator(".choosable", { hasText: "publishes placed" }).locator(".reach");
    const middle = await arrow.evaluate((line) => {
      const { x, y } = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
      return [x, y];
    });
    await page.mouse.click(...middle);
    await shows(region(page, "Link"), /orders publishes to placed[\s\S]*KafkaProducer\(\)\.send/);
    await expectUsable(page);

    await page.getByRole("button", { name: /^storefront/ }).click();
    await page.getByRole("link", { name: /storefront calls orders/ }).click();
    await region(page, "POST /orders")
      .getByRole("link", { name: /checkOut/ })
      .click();
    await shows(region(page, "Source"), "export async function checkOut");
  });

  test("a flow runs from a screen through a request and a message to a table, on a phone too", async () => {
    const page = await openPage(`${url}/app/flow`, PHONE);
    await shows(page.getByRole("main"), "POST /orders");
    await page.getByRole("searchbox").fill("Basket.jsx");
    await page.keyboard.press("Enter");
    const hops = page.getByRole("list", { name: "Hops" }).locator(".card-head > strong");
    const main = [
      "Basket.jsx",
      "checkOut",
      "POST /orders",
      "save_purchase",
      "writes purchases",
      "publishes placed",
      "reads purchases",
    ];
    await expect.poll(() => hops.allInnerTexts()).toEqual(main);
    const sequence = page.getByRole("navigation", { name: "Sequence" });
    expect(await sequence.locator("ul strong").allInnerTexts()).toEqual([
      "caller",
      "storefront",
      "orders",
      "database",
      "billing",
    ]);
    await sequence.getByRole("link", { name: "writes purchases" }).click();
    await shows(page.locator(":target"), "INSERT INTO purchases");
    await expectUsable(page);
    await link(page, "Show 1 more call").click();
    await expect.poll(() => hops.allInnerTexts()).toContain("gross_price");
  });

  test("a question gets the hops that an agent gets", async () => {
    const question = "What happens when the basket checks out and an order is placed?";
    const { sections } = await ask("context_pack", { intent: question });
    const told = sections.find(({ kind }) => kind === "flow").content.match(/(?<=^\d+\. )mall\S+/gm);
    const page = await openPage(`${url}/app/flow?${new URLSearchParams({ from: question })}`);
    const places = page.getByRole("list", { name: "Hops" }).locator(".place");
    await expect.poll(() => places.allInnerTexts()).toEqual(told);
  });

  test("a table shows who declares, writes and reads it, with its mentions as text", async () => {
    const page = await openPage(`${url}/app/names`);
    await page.getByRole("link", { name: /purchases/ }).click();
    await shows(region(page, "Declared by"), "schema.sql:1");
    await shows(region(page, "Written by"), "save_purchase");
    await shows(region(page, "Read by"), "send_invoices");
    await shows(region(page, "Mentions"), MARKUP);
    expect(await region(page, "Mentions").getByRole("link").count()).toBe(1);
    await expectUsable(page);
    await link(region(page, "Columns"), "total").click();
    await shows(page.getByRole("heading", { level: 1 }), "purchases.total");

    await page.keyboard.press("/");
    await page.keyboard.type("ORDERS_AD");
    await page.getByRole("option", { name: /env:ORDERS_ADDR/ }).click();
    await shows(region(page, "Declared by"), "compose.yaml:11");
    await shows(region(page, "Read by"), "Nothing");
  });

  test.each(["source/mall/orders/pricing.py?symbol=", "map?open="])(
    "mentions stand beside the edges in %s",
    async (view) => {
      const page = await openPage(`${url}/app/${view}mall/orders/pricing.py%23gross_price`);
      await shows(region(page, "Mentions"), 'call("gross_price")');
      expect(await region(page, "Mentions").innerText()).not.toContain("save_purchase(");
    },
  );

  test("a note is added, lapses with its code, and is retired", async () => {
    const page = await openPage(signInUrl);
    await page.goto(`${url}/app/source/mall/orders/pricing.py?symbol=mall/orders/pricing.py%23gross_price`);
    await link(page, "Notes").click();
    await button(page, "Add a note").click();
    await page.keyboard.type(MARKUP);
    await decide(button(page, "Add"), "dblclick");
    const note = page.getByRole("listitem", { name: /^Note/ });
    await shows(note, /<img src=x[\s\S]*current/);
    await expectUsable(page);

    writeFiles(roots.mall, { "orders/pricing.py": PRICING.replace("2", "3") });
    await shows(note, "lapsed");
    writeFiles(roots.mall, { "orders/pricing.py": PRICING });
    await button(page, "Retire…").click();
    await decide(button(page, "Retire"));
    await shows(page.getByRole("main"), "No notes yet");
    expect(await loregate(home, "note", "list", "gross_price")).toContain("No notes");
  });

  test("Changes checks the working tree, a worktree and a range", async () => {
    const worktree = path.join(tempFolder(), "rename");
    git(roots.mall, "worktree", "add", "--quiet", worktree);
    writeFiles(worktree, { "orders/pricing.py": PRICING.replace("gross", "net") });
    const page = await openPage(`${url}/app/changes`);
    await shows(page.getByRole("main"), "Nothing has changed");

    await link(page, "rename").click();
    await shows(region(page, "Problems"), /gross_price[\s\S]*orders\/app\.py:/);
    await shows(region(page, "Mentions"), "nightly.lua:2");
    await expectUsable(page);
    expect((await get("checkouts")).text).not.toContain(path.dirname(worktree));

    await link(page, "mall").click();
    await shows(page.getByRole("main"), "Nothing has changed");
    writeFiles(roots.mall, { "orders/pricing.py": PRICING.replace("2", "4") });
    await shows(region(page, "Impact"), /place_order[\s\S]*checkOut/);
    await shows(region(page, "Problems"), "None was found");

    commitAll(roots.mall);
    await page.getByRole("textbox").fill("HEAD~1..HEAD");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("main"), /HEAD~1\.\.HEAD[\s\S]*orders\/pricing\.py\s+\+1 −1\s+gross_price/);
    expect((await get("changes?repo=mall&range=--output=x")).json().error.code).toBe("invalid_diff");
  });
});
