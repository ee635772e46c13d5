import { beforeAll, expect, test } from "vitest";
import { by, openGateway, readTool } from "../gateway/harness.ts";
import { bearer, makeToken, post, serve } from "../support/serving.ts";
import { makeHome } from "../support/workspace.ts";
import { recording } from "../upstreams/support.ts";

const home = makeHome();
const tokens = {
  billing: makeToken(home, "billing", "service"),
  other: makeToken(home, "other", "service"),
  agent: makeToken(home, "bot", "agent"),
};
let gatewayUrl: string;
beforeAll(async () => {
  gatewayUrl = (await serve(home)).url;
});
const beat = (body, token = tokens.billing) => post(`${gatewayUrl}/api/heartbeat`, JSON.stringify(body), bearer(token));

/** A native server with the tools that the list holds at the time. */
async function nativeServer(tools) {
  const { address, requests } = await recording((request, response) => {
    const { id, method } = request.method === "POST" ? JSON.parse(requests.at(-1).body) : {};
    if (id === undefined) return response.writeHead(method ? 202 : 405).end();
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "s", version: "1" },
      },
      "tools/list": { tools },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: "unknown" } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  return { url: `${address}/mcp`, requests };
}

test("an announced server's tools wait for review, and it is silent when the beats stop", async () => {
  const tools = [readTool("invoices")];
  const { url, requests } = await nativeServer(tools);
  const { registry } = openGateway({}, home);
  expect((await beat({ name: "billing", url })).json()).toEqual({
    name: "billing",
    enabled: false,
    tools: 1,
    pending: 0,
  });
  expect(registry.views.summary("billing")).toMatchObject({
    owner: "service:billing",
    enabled_tools: 0,
    health: { status: "ok" },
  });
  expect(JSON.stringify(requests)).not.toContain(tokens.billing);

  await registry.enable("billing", "all", by);
  tools.splice(0, 1, readTool("invoices", { description: "Other words." }), readTool("refunds"));
  expect((await beat({ name: "billing", url })).json()).toMatchObject({ enabled: true, tools: 2, pending: 1 });
  expect(registry.health.of("billing", Date.now() + 91_000).status).toBe("silent");
});

test("a new address of an approved server waits for review, and is not contacted", async () => {
  const [first, second] = [await nativeServer([readTool("a")]), await nativeServer([readTool("a")])];
  const { registry } = openGateway({}, home);
  await beat({ name: "moving", url: first.url });
  await registry.enable("moving", "all", by);
  expect((await beat({ name: "moving", url: second.url })).json().pending).toBe(1);
  expect([registry.views.show("moving").source.address, second.requests]).toEqual([first.url, []]);
});

test("a server that cannot be read is registered as failing", async () => {
  const { address } = await recording((_, response) => response.writeHead(500).end());
  expect((await beat({ name: "down", url: address })).json()).toMatchObject({
    tools: 0,
    problem: expect.stringMatching(/^upstream_/),
  });
  expect(openGateway({}, home).registry.health.of("down").status).toBe("failing");
});

test("only a service may announce, and only by a name that is free or its own", async () => {
  const { url } = await nativeServer([]);
  await beat({ name: "taken", url });
  const refused = await Promise.all([
    beat({ name: "fresh", url }, ""),
    beat({ name: "fresh", url }, tokens.agent),
    beat({ name: "taken", url }, tokens.other),
    beat({ name: "omni", url }),
    beat({ name: "fresh", url: "not a url" }),
    beat({ name: "fresh", command: "true" }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([401, 403, 409, 400, 400, 400]);
  expect(openGateway({}, home).registry.find("fresh")).toBeUndefined();
});
