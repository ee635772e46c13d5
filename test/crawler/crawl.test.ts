import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { by, readTool, scripted } from "../gateway/harness.ts";
import { EXECUTABLE, loregate } from "../support/cli.ts";
import { serve } from "../support/serving.ts";
import { definitionOf, failureOf, recording } from "../upstreams/support.ts";
import { crawling, description, proto } from "./support.ts";

describe("discovery", () => {
  test("each service is registered once, disabled, from its best copy", async () => {
    const ledger = "namespace py ledger\nservice Ledger { void post() }";
    const shop = crawling({
      shop: {
        "protos/cart.proto": proto("CartService", ["Get", "Add"]),
        "web/old/cart.proto": proto("CartService"),
        "ledger.thrift": ledger,
        "docs/openapi.yaml": "openapi: 3.1.0\ninfo: { title: Pet Store }\npaths:\n  /pets: { get: {} }\n",
        "vendor/other.proto": proto("Foreign"),
        "protos/health.proto": proto("Health").replace("shop", "grpc.health.v1"),
        "package.json": "{}",
      },
      app: {
        "clients/cart.proto": proto("CartService", ["Get", "Add"]),
        "gen/ledger.thrift": ledger,
        "client/pets.json": description("Pet Store", ["/pets"]),
      },
    });
    expect((await shop.crawl()).problems).toEqual([]);
    expect(shop.origins()).toEqual({
      "cart-service": "shop/protos/cart.proto#shop.CartService",
      ledger: "shop/ledger.thrift#Ledger",
      "pet-store": "shop/docs/openapi.yaml",
    });
    expect(shop.registry.views.list().filter(({ enabled, enabled_tools }) => enabled || enabled_tools)).toEqual([]);
    expect(await failureOf(shop.call("ledger", "Ledger_post"))).toMatchObject({
      code: "not_found",
    });
  });

  test("services that only share a name stay apart", async () => {
    const both = crawling({
      orders: { "a.proto": proto("Admin"), "openapi.json": description("FastAPI", ["/orders", "/health"]) },
      users: {
        "a.proto": proto("Admin").replace("shop", "people"),
        "openapi.json": description("FastAPI", ["/users", "/health"]),
      },
      video: { "a.proto": proto("Admin", ["Transcode"]) },
    });
    await both.crawl();
    expect(Object.keys(both.origins())).toEqual(["admin", "orders", "people-admin", "shop-admin", "users"]);
  });

  test("a definition that a person registered is not registered again", async () => {
    const shop = crawling({ shop: { "a.proto": proto("Cart"), "copy/a.proto": proto("Cart") } });
    await shop.registry.add("mine", { kind: "grpc", definition: path.join(shop.parent, "shop/copy/a.proto") }, { by });
    await shop.crawl();
    expect(Object.keys(shop.origins())).toEqual(["mine"]);
  });

  test("imports are found under another root and in another repository, and a change there is seen", async () => {
    const money = (fields) => `syntax = "proto3"; package base; message Money { ${fields} }`;
    const shop = crawling({
      shop: {
        "api/pay.proto": proto("Pay", ["Get"], "base.Money sum = 1;").replace(
          "package",
          'import "base/money.proto";\npackage',
        ),
      },
      types: { "proto/base/money.proto": money("int64 cents = 1;") },
    });
    await shop.crawl();
    await shop.registry.enable("pay", "all", by);
    shop.write({ "types/proto/base/money.proto": money("int64 cents = 1; string currency = 2;") });
    await shop.crawl();
    expect(shop.pending("pay")).toEqual(["changed Pay_Get"]);
  });

  test("the owner is the first one of the last rule that fits, until a person names another", async () => {
    const shop = crawling({
      shop: {
        ".github/CODEOWNERS": "\uFEFF* @all\r\n/pay/ @money @second # why\r\ndocs/* @writers\r\n/free/\r\n",
        "pay/v1/a.proto": proto("Pay"),
        "docs/deep/a.proto": proto("Deep"),
        "free/a.proto": proto("Free"),
      },
    });
    const owners = () => shop.registry.views.list().map(({ name, owner }) => [name, owner]);
    await shop.crawl();
    expect(owners()).toEqual([
      ["deep", "@all"],
      ["free", null],
      ["pay", "@money"],
    ]);
    shop.registry.edit("pay", { owner: "treasury" }, by);
    await shop.registry.enable("deep", "all", by);
    shop.write({ "shop/.github/CODEOWNERS": "* @new\n" });
    await shop.crawl();
    expect(owners()).toEqual([
      ["deep", "@all"],
      ["free", "@new"],
      ["pay", "treasury"],
    ]);
  });
});

describe("what a crawled file names", () => {
  test("no command runs and no address is contacted until a person enables the server", async () => {
    vi.stubEnv("CRAWL_SECRET", "of-the-gateway");
    onTestFinished(() => void vi.unstubAllEnvs());
    const native = scripted({ tools: [readTool("look")] });
    const { address, requests } = await recording();
    const [command, ...args] = native.words;
    const mcpServers = { local: { command, args }, remote: { url: `${address}/mcp` } };
    const paths = { "/here": { get: {} }, "/there": { $ref: `${address}/there.json` } };
    const shop = crawling({
      shop: {
        ".mcp.json": JSON.stringify({ mcpServers }),
        "pets.json": description("Pets", [], { paths, servers: [{ url: `${address}/?key=$%7BCRAWL_SECRET%7D` }] }),
      },
    });
    await shop.crawl();
    await shop.crawl();
    await loregate(shop.home, "registry", "crawl", "local", "remote", "pets");
    expect([Object.keys(shop.origins()), native.started(), requests]).toEqual([["local", "pets", "remote"], 0, []]);

    await shop.registry.enable("local", "all", by);
    expect(shop.tools("local")).toEqual({ look: true });
    await shop.registry.enable("pets", "all", by);
    await shop.call("pets", "get_here");
    expect(requests.map(({ url }) => url)).toEqual(["/here?key=$%7BCRAWL_SECRET%7D"]);
  });

  test("another command or address waits for review, and the approved one stays in force", async () => {
    const [first, second] = [scripted({ tools: [readTool("look")] }), scripted({ tools: [readTool("look")] })];
    const [near, far] = [await recording(), await recording()];
    const files = ({ words: [command, ...args] }, { address }) => ({
      "shop/.mcp.json": JSON.stringify({ mcpServers: { local: { command, args } } }),
      "shop/pets.json": description("Pets", ["/pets"], { servers: [{ url: address }] }),
    });
    const shop = crawling({ shop: { "README.md": "" } });
    shop.write(files(first, near));
    await shop.crawl();
    for (const name of ["local", "pets"]) await shop.registry.enable(name, "all", by);
    shop.write(files(second, far));
    await shop.crawl();
    await Promise.all([shop.call("local", "look"), shop.call("pets", "get_pets")]);
    expect([shop.pending("local"), shop.pending("pets")]).toEqual([["source"], ["server"]]);
    expect([first.calls(), second.started(), near.requests.length, far.requests.length]).toEqual([["look"], 0, 1, 0]);
  });

  test("a reference or a link reaches no file outside the repositories", async () => {
    const outside = definitionOf({ "outside.json": { get: { summary: "private" } } });
    const paths = { "/a": { $ref: outside }, "/b": { $ref: "link.json" }, "/c": { get: {} } };
    const shop = crawling({ shop: { "pets.json": description("Pets", [], { paths }) } });
    symlinkSync(outside, path.join(shop.parent, "shop/link.json"));
    await shop.crawl();
    expect(shop.tools("pets")).toEqual({ get_c: false });
  });
});

describe("a later crawl", () => {
  test("brings new operations disabled, and changed or removed ones for review", async () => {
    const shop = crawling({ shop: { "a.proto": proto("Cart", ["Get", "Drop"]) } });
    await shop.crawl();
    await shop.registry.enable("cart", "all", by);
    shop.registry.edit("cart", { address: "127.0.0.1:9" }, by);
    shop.write({ "shop/a.proto": proto("Cart", ["Get", "Add"], "int32 id = 1;") });
    await shop.crawl();
    expect(shop.tools("cart")).toEqual({ Cart_Get: true, Cart_Drop: true, Cart_Add: false });
    expect(shop.pending("cart").sort()).toEqual(["changed Cart_Get", "removed Cart_Drop"]);
    shop.registry.approve("cart", { by });
    await shop.crawl();
    expect([shop.tools("cart"), shop.pending("cart")]).toEqual([{ Cart_Get: true, Cart_Add: false }, []]);
    expect(shop.registry.views.show("cart").source.address).toBe("127.0.0.1:9");
  });

  test("changes nothing when nothing changed, with or without its cache", async () => {
    const shop = crawling({ shop: { "a.proto": proto("Cart"), "b.json": description("Pets", ["/pets"]) } });
    await Promise.all([shop.crawl(), loregate(shop.home, "registry", "crawl")]);
    const before = shop.registry.records();
    await shop.crawl();
    shop.write({ [path.relative(shop.parent, path.join(shop.gateway.home.cacheDir, "crawl.json"))]: "{" });
    await shop.crawl();
    expect([before.map(({ version }) => version), shop.registry.records()]).toEqual([[1, 1], before]);
  });

  test("follows a definition that moves, and keeps an approved server whose definition goes", async () => {
    const shop = crawling({
      shop: { "a.proto": proto("Moved"), "b.proto": proto("Used"), "c.proto": proto("Unused") },
    });
    await shop.crawl();
    for (const name of ["moved", "used"]) await shop.registry.enable(name, "all", by);
    shop.write({
      "shop/a.proto": null,
      "shop/b.proto": null,
      "shop/c.proto": null,
      "shop/api/a.proto": proto("Moved"),
    });
    await shop.crawl();
    expect(shop.origins()).toEqual({ moved: "shop/api/a.proto#shop.Moved", used: "shop/b.proto#shop.Used" });
    expect([shop.tools("moved"), shop.pending("used")]).toEqual([{ Moved_Get: true }, ["removed Used_Get"]]);
  });

  test("does not bring back a server that a person removed", async () => {
    const shop = crawling({ shop: { "a.proto": proto("Cart") } });
    await shop.crawl();
    shop.registry.remove("cart", by);
    shop.write({ "shop/copy/a.proto": proto("Cart", ["Get", "Add"]) });
    expect([(await shop.crawl()).removed, shop.origins()]).toEqual([["cart"], {}]);
    shop.registry.rollback("cart", undefined, by);
    await shop.crawl();
    expect(Object.keys(shop.origins())).toEqual(["cart"]);
  });

  test("reports a broken source with its line, keeps its tools, and goes on with the others", async () => {
    const shop = crawling({ shop: { "a.proto": proto("Cart") } });
    await shop.crawl();
    shop.write({
      "shop/a.proto": `${proto("Cart")}\nmessage {`,
      "shop/b.thrift": '\ninclude "gone.thrift"\nservice B {}',
      "shop/c.yaml": "openapi: 3.0.0\npaths:\n  /a:\n    get: {}\n   put: {}\n",
      "shop/.mcp.json": '{\n"mcpServers": {',
      "shop/z.proto": proto("Sound"),
    });
    const printed = await loregate(shop.home, "registry", "crawl");
    for (const place of ["a.proto:8", "b.thrift:2", "c.yaml:5", ".mcp.json:2"]) expect(printed).toContain(place);
    expect([Object.keys(shop.origins()), shop.tools("cart")]).toEqual([["cart", "sound"], { Cart_Get: false }]);
    shop.write({ "shop/a.proto": proto("Cart") });
    await shop.crawl();
    expect(shop.registry.health.of("cart").status).not.toBe("failing");
  });

  test("finishes what a killed one began", async () => {
    const names = Array.from({ length: 250 }, (_, index) => `s${index}`);
    const shop = crawling({
      shop: Object.fromEntries(names.map((name) => [`${name}.thrift`, `service ${name} { void f() }`])),
    });
    const child = spawn(process.execPath, [EXECUTABLE, "--home", shop.home, "registry", "crawl"], { stdio: "ignore" });
    const ended = once(child, "exit");
    await expect.poll(() => shop.registry.records().length, { interval: 2 }).toBeGreaterThan(0);
    child.kill("SIGKILL");
    await ended;
    await shop.crawl();
    const servers = shop.registry.views.list().map(({ name, tools, version }) => [name, tools, version]);
    expect(servers).toEqual(names.sort().map((name) => [name, 1, 1]));
  });
});

test("serve crawls when a definition changes, and reads approved servers on its schedule", async () => {
  const native = scripted({ tools: [readTool("look")] });
  const shop = crawling({ shop: { "a.proto": proto("Cart") } });
  await shop.serve("native", native.source());
  native.rewrite({ tools: [readTool("look"), readTool("find")] });
  const { stop } = await serve(shop.home);
  onTestFinished(() => void stop());
  await expect.poll(shop.origins).toHaveProperty("cart");
  shop.write({ "shop/a.proto": proto("Cart", ["Get", "Add"]) });
  await expect.poll(() => shop.tools("cart")).toHaveProperty("Cart_Add");
  expect(shop.tools("native")).toEqual({ look: true });

  const settings = { embedder: { provider: "none" }, serve: { crawl_minutes: 0.01 } };
  shop.write({ [path.relative(shop.parent, path.join(shop.home, "loregate.yaml"))]: JSON.stringify(settings) });
  await expect.poll(() => shop.tools("native")).toEqual({ look: true, find: false });
});
