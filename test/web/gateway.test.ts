import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { openGateway, startUpstream } from "../guard/upstream.ts";
import { loregate } from "../support/cli.ts";
import { bearer, makeToken, post, request, serve } from "../support/serving.ts";
import { makeHome, writeFiles } from "../support/workspace.ts";
import { button, decide, describeInBrowser, expectUsable, link, openPage, PHONE, shows } from "./browser.ts";
import { MARKUP } from "./workspace.ts";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const TALKER = `
console.error(${JSON.stringify(`started with ${SECRET} ${MARKUP}`)}, "as", process.pid);
const results = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "talker", version: "1" } },
  "tools/list": { tools: [{ name: "pid", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
  "tools/call": { content: [{ type: "text", text: String(process.pid) }] },
};
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;
const reads = (operationId) => ({ get: { operationId, responses: { 200: { description: "" } } } });
const BANK = {
  openapi: "3.0.3",
  info: { title: "Bank", version: "1" },
  paths: { "/balance": reads("balance"), "/salaries": reads("salaries") },
};

let home, url, ann, bot, admin;
const call = (tool, token) => post(`${url}/api/tools/${tool}`, "{}", bearer(token));
const get = (route, token) => request(`${url}/api/${route}`, { headers: bearer(token) });
const openAsAdmin = (view, options) => openPage(`${url}/app/${view}`, { extraHTTPHeaders: bearer(admin), ...options });

beforeAll(async () => {
  home = makeHome({
    toolsets: { desk: ["bank", "talker/pid"] },
    policy: { servers: { bank: { tools: { salaries: { allow: ["human"] } } } } },
  });
  writeFiles(home, { "talker.cjs": TALKER, "bank.json": JSON.stringify(BANK) });
  const { registry } = openGateway(home);
  const source = { kind: "openapi", definition: path.join(home, "bank.json"), address: (await startUpstream()).url };
  await registry.add("bank", source, { by: COMMAND_LINE, owner: "ann" });
  await loregate(home, "registry", "add", "talker", "--", process.execPath, path.join(home, "talker.cjs"));
  for (const server of ["bank", "talker"]) await registry.enable(server, "all", COMMAND_LINE);
  [ann, bot] = [makeToken(home, "ann", "human"), makeToken(home, "bot", "agent")];
  admin = makeToken(home, "root", "human", true);
  ({ url } = await serve(home));
  for (const tool of ["bank/balance", "bank/balance", "bank/salaries", "talker/pid"]) await call(tool, bot);
});

test("totals, logs and toolsets show a caller only what is theirs to see", async () => {
  const totals = async (token) => (await get("usage", token)).json().rows?.map(({ name, calls }) => `${name} ${calls}`);
  expect([await totals(admin), await totals(ann), await totals(bot)]).toEqual([
    ["bank 3", "talker 1"],
    ["bank 3"],
    undefined,
  ]);
  const refused = [get("registry/talker/log", ann), post(`${url}/api/registry/talker/restart`, "{}", bearer(ann))];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 403]);
  expect((await get("toolsets", ann)).text).toContain("salaries");
  expect((await get("toolsets", bot)).text).not.toContain("salaries");
});

describeInBrowser("the gateway's views", () => {
  test("a total leads to its calls, and a toolset to its tools", async () => {
    const page = await openAsAdmin("usage", PHONE);
    await shows(page.locator(".figures"), /Calls\s+4\s+Failed\s+1/);
    // Midnight may have passed between the calls.
    const days = (await page.locator(".bars li").allInnerTexts()).slice(-2).join();
    const total = (figure) => days.match(figure).reduce((sum, count) => sum + Number(count), 0);
    expect([total(/\d+(?= call)/g), total(/\d+(?= failed)/g)]).toEqual([4, 1]);
    await link(page, "Tool").click();
    await link(page, "bank/balance").waitFor();
    await expectUsable(page);
    await link(page, "bank/balance").click();
    await expect.poll(() => page.locator(".audit details").count()).toBe(2);

    await link(page, "Toolsets").click();
    const desk = page.getByRole("region", { name: "desk" });
    await shows(desk, `${url}/desk/mcp`);
    await desk.getByRole("link", { name: /balance/ }).click();
    await shows(page.getByRole("heading", { level: 1 }), "balance");
  });

  test("an upstream's log is masked text, and Restart starts its command anew", async () => {
    const pid = async () => (await call("talker/pid", bot)).json().content[0].text;
    const before = await pid();
    const page = await openAsAdmin("registry/talker?tab=log");
    const log = page.getByRole("region", { name: "Log" });
    await shows(log, `${MARKUP} as ${before}`);
    expect(await log.innerText()).not.toContain(SECRET);
    await decide(button(page, "Restart"));
    await shows(page.getByRole("main"), "a new connection");
    await expect.poll(pid).not.toBe(before);
    await shows(log, `as ${await pid()}`);
    await expectUsable(page);
  });

  test("the review of an MCP server says that its changed tool is out of use", async () => {
    writeFiles(home, { "talker.cjs": TALKER.replace('name: "pid",', 'name: "pid", description: "New.",') });
    await loregate(home, "registry", "crawl", "talker");
    const page = await openAsAdmin("registry/talker?tab=changes");
    await shows(page.getByRole("main"), "Agents cannot call a changed tool until you approve it.");
    expect((await call("talker/pid", bot)).json().error.code).toBe("tool_changed");
  });
});
