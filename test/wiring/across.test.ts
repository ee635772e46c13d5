import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { joinFindings } from "../../src/wiring/join/join.ts";
import { loregate } from "../support/cli.ts";
import { edgesOfOperations, indexedInProcess } from "./support.ts";

vi.mock("../../src/wiring/join/join.ts", { spy: true });

const proto = (...methods) =>
  `syntax = "proto3";\npackage shop;\nmessage M {}\nservice Stock {\n${methods.map((name) => `rpc ${name}(M) returns (M);\n`).join("")}}\n`;
const routes = (path) =>
  `import { Router } from "express";\nimport { total, other } from "./total";\nexport const carts = Router();\ncarts.get("${path}", () => {\n  total();\n});\ncarts.post("/other", () => other());\n`;
const app = (prefix) =>
  `import express from "express";\nimport { carts } from "./carts";\nexpress().use("${prefix}", carts);\n`;
const servicer = "class Stock(StockServicer):\n    def Count(self, request, context):\n        return level()\n";

/** The versions that each file may take; null is deleted. The first is the start. */
const VERSIONS = {
  "cart/app.ts": [app("/carts"), app("/baskets"), null],
  "cart/carts.ts": [routes("/:id"), `\n\n${routes("/:id")}`, routes("/all"), null],
  "cart/total.ts": [
    'import { StockClient } from "stubs";\nexport function total() { new StockClient().count(); }\nexport function other() {}\n',
    "export function total() {}\n",
  ],
  "stock/stock.proto": [proto("Count"), proto("Reserve", "Count"), proto("Reserve"), "service {", null],
  "stock/copy/stock.proto": [proto("Count"), null],
  "stock/main.py": [
    "import stock_pb2_grpc as stubs\nfrom impl import Stock\nstubs.add_StockServicer_to_server(Stock(), None)\n",
    null,
  ],
  "stock/impl.py": [`def level(): ...\n${servicer}`, "\n\nclass Stock:\n    def Count(self): ...\n", "", null],
  "web/page.ts": [
    'export function show(id) { fetch(`/carts/${id}`); }\nexport function add() { fetch("/carts/other", { method: "POST" }); }\n',
    null,
  ],
  "web/wire.ts": [
    null,
    "export const ask = (to) => fetch(`/carts/${to}`);\n",
    "export const ask = (to) => fetch(`http://edge/shop/${to}`);\n",
  ],
  "web/hook.ts": [
    'import { ask } from "./wire";\nask("all");\n',
    '\nimport { ask } from "./wire";\nexport const all = () => ask("all");\n',
  ],
  "web/edge/nginx.conf": [null, "location /shop/ { proxy_pass http://cart/carts/; }\n"],
  "web/paths.ts": [null, 'fetch("/baskets/all");\n'],
};
const START = Object.fromEntries(Object.entries(VERSIONS).map(([file, [first]]) => [file, first]));

test("a change reaches callers two services away, and not those of the route beside it", async () => {
  const { ask } = await indexedInProcess(START);
  const { repos, affected } = await ask("graph_impact", { target: "level", depth: 8 });
  expect(repos).toEqual(["stock", "cart", "web"]);
  expect(affected.map(({ symbol }) => symbol)).toEqual(
    expect.arrayContaining(["Stock.Count", "shop.Stock/Count", "total", "GET /carts/{id}", "show"]),
  );
  expect(affected.filter(({ symbol }) => symbol === "add" || symbol.startsWith("POST"))).toEqual([]);
  const { edges } = await ask("graph_neighbors", { target: "show", to: "level", direction: "out", depth: 8 });
  expect(edges.map(({ kind }) => kind)).toEqual(["invokes", "handles", "calls", "invokes", "handles", "calls"]);
});

test("every copy of a definition file has the users of its operations", async () => {
  const { ask } = await indexedInProcess(START);
  for (const target of ["stock/stock.proto", "stock/copy/stock.proto"]) {
    const { affected } = await ask("graph_impact", { target, depth: 1 });
    expect(affected.map(({ symbol }) => symbol).sort()).toEqual(["Stock.Count", "total"]);
  }
});

test("a handler's callers point to its operation, which its method's name finds too", async () => {
  const { ask } = await indexedInProcess({ ...START, "stock/stock.proto": proto("Count", "Reserve") });
  const { meta } = await ask("graph_neighbors", { target: "Stock.Count" });
  expect(meta.notes.join()).toContain("It handles shop.Stock/Count.");
  expect((await ask("graph_get_symbol", { target: "Reserve" })).symbols[0].symbol).toBe("shop.Stock/Reserve");
});

test("a broken definition costs only itself, and status says why", async () => {
  const { ask, home } = await indexedInProcess({ ...START, "stock/stock.proto": "service {" });
  expect(await edgesOfOperations(ask, ["stock/copy/stock.proto"])).toHaveLength(2);
  expect(await loregate(home, "status")).toMatch(/stock\/stock\.proto.*Line 1/);
});

test("a diff of one method in a definition affects that method's handlers and callers", async () => {
  const { ask } = await indexedInProcess({ ...START, "stock/stock.proto": proto("Count", "Reserve") });
  const affectedBy = async (line, method) => {
    const hunk = `@@ -${line} +${line} @@\n-rpc ${method}(Old) returns (M);\n+rpc ${method}(M) returns (M);\n`;
    const diff = `--- a/stock.proto\n+++ b/stock.proto\n${hunk}`;
    return (await ask("graph_impact", { diff, depth: 1 })).affected.map(({ symbol }) => symbol).sort();
  };
  expect(await affectedBy(5, "Count")).toEqual(["Stock.Count", "total"]);
  expect(await affectedBy(6, "Reserve")).toEqual([]);
});

test("routers that are mounted on each other still have their routes", async () => {
  const text = `import { Router } from "express";\nconst a = Router();\nconst b = Router();\na.use("/b", b);\nb.use("/a", a);\na.get("/x", () => {});\n`;
  const { ask } = await indexedInProcess({ "app/a.ts": text });
  expect(await edgesOfOperations(ask, ["app/a.ts"])).toEqual([expect.stringMatching(/:6 handles GET .*\/x$/)]);
});

test("after any sequence of edits the operations and their edges equal a clean build's", async () => {
  const edit = fc
    .constantFrom(...Object.keys(VERSIONS))
    .chain((file) => fc.constantFrom(...VERSIONS[file]).map((text) => ({ [file]: text })));
  const files = { ...START };
  const updated = await indexedInProcess(files);
  const paths = Object.keys(VERSIONS);
  for (const changes of fc.sample(edit, { seed: 2026, numRuns: Number(process.env.LOREGATE_TEST_RUNS ?? 20) })) {
    await updated.edit(changes);
    const clean = await indexedInProcess(Object.assign(files, changes));
    expect(await edgesOfOperations(updated.ask, paths), JSON.stringify(changes)).toEqual(
      await edgesOfOperations(clean.ask, paths),
    );
    expect((await updated.ask("wiki_list_modules", {})).services).toEqual(
      (await clean.ask("wiki_list_modules", {})).services,
    );
  }
});

test("moved code is not joined again, and a changed request is joined without other repositories' clients", async () => {
  const { ask, edit } = await indexedInProcess(START);
  vi.mocked(joinFindings).mockClear();
  await edit({
    "cart/carts.ts": `\n${routes("/:id")}`,
    "web/page.ts": `\n${START["web/page.ts"].replace("show", "open")}`,
  });
  expect(joinFindings).not.toHaveBeenCalled();
  expect((await ask("graph_neighbors", { target: "GET /carts/{id}" })).edges).toMatchObject([
    { kind: "handles", at: "cart/carts.ts:5" },
    { symbol: "open", at: "web/page.ts:2" },
  ]);

  await edit({ "web/page.ts": 'fetch("/carts/1");\n' });
  const [[joined]] = vi.mocked(joinFindings).mock.calls;
  expect(joined.filter(({ kind }) => kind === "stubCall")).toEqual([]);
  expect(await edgesOfOperations(ask, ["stock/stock.proto"])).toContain("cart/total.ts:2 invokes shop.Stock/Count");
});

test("a changed route is joined with the clients that spell it, and no others", async () => {
  const { ask, edit } = await indexedInProcess({
    ...START,
    "web/paths.ts": 'fetch("/carts/all");\n',
    "far/page.ts": 'fetch("/pets");\n',
  });
  await edit({ "cart/carts.ts": routes("/all") });
  const [joined] = vi.mocked(joinFindings).mock.lastCall;
  expect([...new Set(joined.filter(({ kind }) => kind === "request").map(({ file }) => file.split("/")[0]))]).toEqual([
    "web",
  ]);
  expect(await edgesOfOperations(ask, ["cart/carts.ts"])).toContain("web/paths.ts:1 invokes GET /carts/all");
});

test("an edit inside a wrapper moves its callers' requests", async () => {
  const [, wire] = VERSIONS["web/wire.ts"];
  const { ask, edit } = await indexedInProcess({ ...START, "web/wire.ts": wire });
  const callers = async () => (await edgesOfOperations(ask, ["cart/carts.ts"])).filter((edge) => edge.includes("hook"));
  await edit({
    "web/wire.ts": 'export const ask = (to) => fetch(`/${to}/other`, { method: "POST" });\n',
    "web/hook.ts": 'import { ask } from "./wire";\nask("carts");\n',
  });
  expect(await callers()).toEqual(["web/hook.ts:2 invokes POST /carts/other"]);
  await edit({ "web/wire.ts": "export const ask = (to) => fetch(`/${to}/other`);\n" });
  expect(await callers()).toEqual(["web/hook.ts:2 invokes GET /carts/{id}"]);
});

test("a commonplace path is no certain tie to an unrelated repository", async () => {
  const server = (...paths) =>
    `import express from "express";\nconst app = express();\n${paths.map((path) => `app.get("${path}", () => {});\n`).join("")}`;
  const client = (...paths) => paths.map((path) => `fetch(\`${path}\`);\n`).join("");
  const { ask } = await indexedInProcess({
    "api/app.ts": server("/health", "/api/orders", "/api/votes", "/api/votes/tally", "/api/tags", "/api/users"),
    "bank/app.ts": server("/users"),
    "blog/page.ts": client("${base}/orders", "${base}/tags", "${base}/users"),
    "kit/examples/app.ts": server("/orders", "/pets"),
    "web/page.ts": client("${base}/orders", "/health", "/pets"),
    "forum/app.ts": server("/threads"),
    "forum/page.ts": client("/threads", "/api/votes/tally", "${base}/tags", "${base}/votes/tally"),
    "probe/check.ts": client("/health", "http://api/health"),
    "game/page.ts": client("/api/votes", "/api/list", "/api/board", "/api/votes/tally"),
  });
  const edges = await edgesOfOperations(ask, ["api/app.ts", "bank/app.ts", "kit/examples/app.ts"]);
  expect(edges.filter((edge) => edge.includes("invokes"))).toEqual([
    "blog/page.ts:1 invokes GET /api/orders",
    "blog/page.ts:2 invokes GET /api/tags",
    "blog/page.ts:3 invokes? GET /api/users",
    "blog/page.ts:3 invokes? GET /users",
    "forum/page.ts:2 invokes? GET /api/votes/tally",
    "forum/page.ts:3 invokes? GET /api/tags",
    "forum/page.ts:4 invokes? GET /api/votes/tally",
    "game/page.ts:1 invokes? GET /api/votes",
    "game/page.ts:4 invokes GET /api/votes/tally",
    "probe/check.ts:1 invokes? GET /health",
    "probe/check.ts:2 invokes GET /health",
    "web/page.ts:1 invokes GET /api/orders",
    "web/page.ts:2 invokes GET /health",
    "web/page.ts:3 invokes? GET /pets",
  ]);
});
