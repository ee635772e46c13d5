import { expect, test } from "vitest";
import { jsonOf, openGateway, talking } from "./harness.ts";

test("a toolset lists and calls its members, reads their links, and knows no other tool", async () => {
  const { serve, connect } = openGateway({ toolsets: { desk: ["up/link", "up/state"] } });
  await serve("up", talking("2025"));
  const client = await connect("desk");
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toHaveLength(2);
  const [{ uri }] = (await client.callTool({ name: names.find((name) => name.endsWith("link")) })).content;
  expect((await client.readResource({ uri })).contents[0].text).toContain("A note");
  expect(jsonOf(await client.callTool({ name: "fails" })).error.code).toBe("unknown_tool");
});

test("Omni finds a tool by a guessed term that the query lacks", async () => {
  const { serve, connect } = openGateway({ embedder: { provider: "none" } });
  await serve("up", talking("2025"));
  const omni = await connect("omni");
  const found = async (more) =>
    jsonOf(await omni.callTool({ name: "discover_tools", arguments: { query: "poll people", ...more } })).tools;
  expect([await found({}), (await found({ terms: ["survey"] }))[0].name]).toEqual([[], "survey"]);
});
