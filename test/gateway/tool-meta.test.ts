import { expect, test } from "vitest";
import { jsonOf, local, readTool, served, writeTool } from "./harness.ts";

const ASK = { "anthropic/requiresUserInteraction": true };
const TOOLS = [writeTool("pay", { _meta: ASK }), readTool("look", { _meta: { tags: ["a"] } })];
const invoke = async (omni, tool) =>
  jsonOf(await omni.callTool({ name: "invoke_tool", arguments: { server: "up", tool } }));

test("a tool's _meta reaches the client, and where no client sees it, a person confirms", async () => {
  const { connect, call, gateway, upstream } = await served({ tools: TOOLS });
  const [direct, omni] = [await connect("up"), await connect("omni")];
  expect((await direct.listTools()).tools.map(({ _meta }) => _meta)).toEqual([ASK, { tags: ["a"] }]);
  const { error } = await invoke(omni, "pay");
  await expect(call("up", "pay")).rejects.toMatchObject({ code: "confirmation_required" });
  expect([error.code, upstream.calls()]).toEqual(["confirmation_required", []]);
  gateway.guard.decide(error.id, local.caller, "confirm");
  await invoke(omni, "pay");
  await direct.callTool({ name: "pay" });
  expect(upstream.calls()).toEqual(["pay", "pay"]);
});

test("a mark that is taken off, or any _meta that is added, waits for review", async () => {
  const { call, registry, upstream } = await served({ tools: [TOOLS[0], readTool("look")] });
  upstream.rewrite({ tools: [writeTool("pay"), TOOLS[1]] });
  await expect(call("up", "look")).rejects.toMatchObject({ code: "tool_changed" });
  const changed = registry.views.review("up").changes.map(({ tool, fields }) => [tool, fields[0].field]);
  expect(changed).toEqual([
    ["pay", "_meta"],
    ["look", "_meta"],
  ]);
});

test.each([
  ["look", { tool: "look" }, ["look"]],
  ["pay", { error: { code: "confirmation_required" } }, []],
])("%s, pinned without its _meta in state format 1, needs no review", async (tool, answer, sent) => {
  const { connect, registry, upstream } = await served({ tools: TOOLS.map(({ _meta, ...bare }) => bare) });
  registry.store.db.run("UPDATE servers SET findings = json_remove(findings, '$.pinsMeta')");
  upstream.rewrite({ tools: TOOLS });
  expect(await invoke(await connect("omni"), tool)).toMatchObject(answer);
  expect([upstream.calls(), registry.views.review("up").changes]).toEqual([sent, []]);
});
