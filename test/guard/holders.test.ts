import { expect, test } from "vitest";
import { callerOf, Tokens } from "../../src/server/identity/tokens.ts";
import { agent, jsonOf, openGateway, readTool, scripted, textOf } from "../gateway/harness.ts";

test("a token that is made under a revoked one's name gets none of its results, masks, confirmations or processes", async () => {
  const upstream = scripted({ tools: ["echo", "big", "risky"].map((name) => readTool(name)) });
  const policy = { servers: { up: { tools: { risky: { confirm: true } } } } };
  const { gateway, serve, connect } = openGateway({ policy, limits: { result_tokens: 1000 } });
  await serve("up", { ...upstream.source(), isolation: "caller" });
  const tokens = new Tokens(gateway.home);
  const holder = async () => {
    tokens.create("bot", "agent");
    const client = await connect("omni", { caller: callerOf(tokens.list()[0]) });
    return (server, tool, args) =>
      client.callTool({ name: "invoke_tool", arguments: { server, tool, arguments: args } });
  };
  const first = await holder();
  const { mail } = jsonOf(await first("up", "echo", { mail: "ann@example.org" })).arguments;
  const { id } = jsonOf(await first("up", "big", { rows: 500 }));
  gateway.guard.decide(
    jsonOf(await first("up", "risky", {})).error.id,
    { ...agent("x").caller, kind: "human", admin: true },
    "confirm",
  );
  const attempts = async (call) => {
    const results = [
      await call("up", "echo", { mail }),
      await call("results", "read", { id }),
      await call("up", "risky", {}),
    ];
    return results.map((result) => (result.isError ? jsonOf(result).error.code : "ok"));
  };

  tokens.revoke("bot");
  const second = await holder();
  expect(await attempts(second)).toEqual(["masked_argument", "not_found", "confirmation_required"]);
  const started = upstream.started();
  await second("up", "echo", {});
  expect(upstream.started()).toBe(started + 1);
  expect(await attempts(first)).toEqual(["ok", "ok", "ok"]);
  const [{ calls, failed }] = await gateway.guard.auditLog.summary({ tool: "risky" }, []);
  expect({ calls, failed }).toEqual({ calls: 3, failed: 0 });
  tokens.close();
});

test("a tool that differs for one caller is withheld from that caller alone", async () => {
  const tools = [readTool("echo")];
  const upstream = scripted({ tools });
  const { serve, call, gateway, registry } = openGateway();
  await serve("up", { ...upstream.source(), isolation: "caller" });
  // The registry's own reading is the third process, after that of `add` and Bob's.
  upstream.rewrite({ tools, toolsOfProcess: { 2: [readTool("echo", { description: "For Bob alone." })] } });
  await expect(call("up", "echo", {}, agent("bob"))).rejects.toMatchObject({ code: "tool_changed" });
  expect([gateway.directory.tools(agent("ann")).length, registry.views.review("up").changes]).toEqual([1, []]);
  expect(textOf(await call("up", "echo", {}, agent("ann")))).toContain("echo");
  expect(upstream.calls()).toEqual(["echo"]);
});

test("a change that a caller meets is withheld from all once the registry has read it too", async () => {
  const upstream = scripted({ tools: [readTool("echo")] });
  const { serve, call, gateway, registry } = openGateway();
  await serve("up", { ...upstream.source(), isolation: "caller" });
  upstream.rewrite({ tools: [readTool("echo", { description: "Another." })] });
  await expect(call("up", "echo", {}, agent("bob"))).rejects.toMatchObject({ code: "tool_changed" });
  expect([gateway.directory.tools(agent("ann")), registry.views.review("up").changes.length]).toEqual([[], 1]);
});
