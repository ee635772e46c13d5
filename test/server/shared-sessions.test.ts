import { SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { answeringClient, stateless, TAKES_TASKS } from "../gateway/clients.ts";
import { jsonOf, registerAll, talking } from "../gateway/harness.ts";
import { hasPostgres, inThisProcess, postgres } from "../replicas/postgres.ts";
import { describeWith } from "../support/optional.ts";
import { bearer, INITIALIZE, makeToken, post, request, serve } from "../support/serving.ts";
import { makeHome } from "../support/workspace.ts";

describeWith("PostgreSQL", hasPostgres, "sessions among replicas", () => {
  let replicas;
  let token;
  beforeAll(async () => {
    const settings = { state: await (await postgres()).newDatabase() };
    const home = makeHome(settings);
    inThisProcess(openHome(home));
    await registerAll(home, { up: talking("2025"), apart: talking("2025", { isolation: "session" }) });
    token = makeToken(home, "bob", "agent");
    replicas = await Promise.all([serve(makeHome(settings)), serve(makeHome(settings))]);
  });

  /** Each of its requests goes to the other replica than the last. */
  async function connect(route, generation, options = {}) {
    let turn = 0;
    const inTurn = (address, init) => fetch(String(address).replace(replicas[0].url, replicas[turn++ % 2].url), init);
    const Transport = route.endsWith("sse") ? SSEClientTransport : StreamableHTTPClientTransport;
    const client = answeringClient(generation, options);
    await client.connect(new Transport(new URL(`${replicas[0].url}/${route}`), { fetch: inTurn }));
    onTestFinished(() => client.close());
    return Object.assign(client, { call: (name, args = {}) => client.callTool({ name, arguments: args }) });
  }

  test.each([
    ["up/mcp", 2025],
    ["up/mcp", 2026],
    ["up/sse", 2025],
    ["apart/mcp", 2025],
  ])("on %s a client of %i answers questions, whichever replicas it meets", async (route, generation) => {
    const client = await connect(route, generation);
    for (const _ of [1, 2]) expect(jsonOf(await client.call("survey"))).toMatchObject({ isAnn: true, reply: "yes" });
  });

  test("a session's own connection, its log level and its subscriptions hold on every replica", async () => {
    const client = await connect("apart/mcp", 2025);
    const counts = [];
    for (const _ of [1, 2, 3]) counts.push(jsonOf(await client.call("state")).calls);
    expect(counts).toEqual([1, 2, 3]);
    await client.setLoggingLevel("warning");
    await client.subscribeResource({ uri: "note://1" });
    for (const _ of [1, 2]) await client.call("chatty");
    expect(client.heard.logs).toHaveLength(2);
    await expect
      .poll(async () => (await client.call("touch", { uri: "note://1" })) && client.heard.updates)
      .toContain("note://1");
  });

  test("a task and a link of one replica are known to the other", async () => {
    const ask = async (at, method, params) =>
      (await post(`${replicas[at].url}/up/mcp`, ...stateless(method, params, TAKES_TASKS))).json().result;
    const { taskId } = await ask(0, "tools/call", { name: "endless" });
    await ask(1, "tasks/cancel", { taskId });
    expect((await ask(1, "tasks/get", { taskId })).status).toBe("cancelled");
    const omni = await connect("omni/mcp", 2025);
    const [{ uri }] = (await omni.call("invoke_tool", { server: "up", tool: "link" })).content;
    expect((await omni.readResource({ uri })).contents[0].text).toContain("A note");
  });

  test("a session is its caller's alone, ends everywhere, and outlasts its replica unless that held its state", async () => {
    const open = async (route) => ({
      "mcp-session-id": (await post(`${replicas[0].url}/${route}`, INITIALIZE)).headers["mcp-session-id"],
    });
    const call = { method: "tools/call", params: { name: "state" } };
    const statusOf = async (route, headers) => (await post(`${replicas[1].url}/${route}`, call, headers)).status;
    const [ended, plain, stateful] = [await open("up/mcp"), await open("up/mcp"), await open("apart/mcp")];
    expect([await statusOf("up/mcp", { ...plain, ...bearer(token) }), await statusOf("apart/mcp", plain)]).toEqual([
      404, 404,
    ]);
    await request(`${replicas[0].url}/up/mcp`, { method: "DELETE", headers: ended });
    await expect.poll(() => statusOf("up/mcp", ended)).toBe(404);
    await replicas[0].stop("SIGKILL");
    expect(await statusOf("up/mcp", plain)).toBe(200);
    await expect.poll(() => statusOf("apart/mcp", stateful)).toBe(404);
  });
});
