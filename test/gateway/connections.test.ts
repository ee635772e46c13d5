import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { agent, by, jsonOf, openGateway, readTool, scripted, talking, textOf } from "./harness.ts";

test("a new server is isolated by caller, and one that was stored without an isolation is shared", async () => {
  const { serve, call, registry } = openGateway();
  await serve("up", talking("2025"));
  const count = async (name) => jsonOf(await call("up", "state", {}, agent(name))).calls;
  expect([await count("ann"), await count("bob")]).toEqual([1, 1]);
  registry.edit("up", { isolation: "" }, by);
  expect(registry.record("up").state.source).not.toHaveProperty("isolation");
  expect([await count("ann"), await count("bob")]).toEqual([1, 2]);
});

test("at the limit an idle connection makes way, and if none is idle the call is refused", async () => {
  const upstream = scripted({ tools: [readTool("a"), readTool("hang")] });
  const { serve, call } = openGateway({ limits: { upstream_connections: 2 } });
  await serve("up", upstream.source());
  for (const name of ["ann", "bob", "cy"]) await call("up", "a", {}, agent(name));
  await expect.poll(upstream.running).toHaveLength(2);
  const cancel = new AbortController();
  const hanging = ["bob", "cy"].map((name) =>
    call("up", "hang", {}, { ...agent(name), signal: cancel.signal }).catch(() => {}),
  );
  await expect.poll(() => upstream.calls().slice(3)).toEqual(["hang", "hang"]);
  await expect(call("up", "a", {}, agent("ann"))).rejects.toMatchObject({ code: "upstream_busy" });
  expect(upstream.started()).toBe(4);
  cancel.abort();
  await Promise.all(hanging);
});

test("a server's own time-out is extended by progress and while its client is asked, up to the limit for a call", async () => {
  const { serve, call, registry } = openGateway({ limits: { call_seconds: 5 } });
  await serve("up", talking("2025"));
  registry.edit("up", { timeoutSeconds: 2 }, by);
  await expect.poll(() => call("up", "state").catch(() => false)).toBeTruthy();
  const slow = (steps, reports) => call("up", "slow", { steps, reports }).then(textOf, ({ message }) => message);
  const client = { capabilities: {}, tell() {}, ask: () => sleep(2500, { question: { action: "decline" } }) };
  const asking = call("up", "ask", {}, { client }).then((result) => jsonOf(result).action);
  expect(await Promise.all([asking, slow(25, true), slow(100, false), slow(1000, true)])).toEqual([
    "decline",
    "Done.",
    "up did not answer within 2 s.",
    "up did not finish within 5 s.",
  ]);
});
