import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { readTool, scripted, textOf } from "../gateway/harness.ts";
import { loregate, run } from "../support/cli.ts";
import { httpClient, post, serve, stdioClient } from "../support/serving.ts";
import { makeHome } from "../support/workspace.ts";

const upstream = scripted({ tools: ["hang", "progress", "returns"].map((name) => readTool(name)) });
let url;
beforeAll(async () => {
  const home = makeHome();
  await loregate(home, "registry", "add", "up", "--", ...upstream.words);
  await loregate(home, "registry", "enable", "up", "--all");
  ({ url } = await serve(home));
});

describe.each([
  ["1.x", "sse"],
  ["1.x", "mcp"],
  ["2.x", "mcp"],
])("a client of SDK %s on /%s", (sdk, route) => {
  async function call(name, args, options = {}) {
    const client = await httpClient(`${url}/up/${route}`, { sdk });
    return client.callTool({ name, arguments: args }, ...(sdk === "1.x" ? [undefined, options] : [options]));
  }

  test("has its cancellation passed on", async () => {
    const controller = new AbortController();
    const before = upstream.calls().length;
    const hanging = call("hang", {}, { signal: controller.signal });
    await expect.poll(() => upstream.calls().length).toBe(before + 1);
    controller.abort();
    await expect(hanging).rejects.toThrow();
    const { id } = upstream.received("tools/call").at(-1);
    await expect.poll(() => upstream.received("notifications/cancelled").at(-1)?.params.requestId).toBe(id);
  });

  test("gets a tool error for a result that is none", async () => {
    const result = await call("returns", { result: { content: [{ type: "text", text: 7 }] } });
    expect([result.isError, JSON.parse(textOf(result)).error.code]).toEqual([true, "upstream_error"]);
  });
});

test("progress comes before the answer, under the client's own token", async () => {
  const { text } = await post(`${url}/up/mcp`, {
    method: "tools/call",
    params: { name: "progress", _meta: { progressToken: "p" } },
  });
  const events = [...text.matchAll(/^data: (.*)/gm)].map(([, json]) => JSON.parse(json));
  expect(events).toMatchObject([
    ...[1, 2].map((progress) => ({ params: { progressToken: "p", progress } })),
    { id: 1 },
  ]);
});

test("a call whose arguments are no object is refused as a protocol error", async () => {
  const answer = await post(`${url}/up/mcp`, { method: "tools/call", params: { name: "returns", arguments: [] } });
  expect(answer.json().error.code).toBe(-32602);
});

test("a list as structured content is finished alike by the fast path and the SDK, in both generations", async () => {
  const home = makeHome();
  const stateless = fileURLToPath(new URL("../gateway/fixtures/stateless-server.mjs", import.meta.url));
  await loregate(home, "registry", "add", "up", "--", process.execPath, stateless);
  await loregate(home, "registry", "enable", "up", "--all");
  const served = await serve(home);
  for (const [sdk, structuredContent] of [
    ["1.x", { result: [1, 2] }],
    ["2.x", [1, 2]],
  ]) {
    const clients = [httpClient(`${served.url}/up/mcp`, { sdk }), stdioClient(home, ["--server", "up"], { sdk })];
    for (const client of await Promise.all(clients)) {
      const result = await client.callTool({ name: "list", arguments: {} });
      expect(result).toMatchObject({ content: [{ type: "text", text: "[1,2]" }], structuredContent });
    }
  }
});

test("with LOREGATE_DEBUG, a stack trace names the source's own line", async () => {
  const { stderr } = await run(makeHome(), ["mcp", "call", "nowhere", "tool"], { env: { LOREGATE_DEBUG: "1" } });
  const [, file, line] = /\((src\/\S+\.ts):(\d+):\d+\)/.exec(stderr);
  expect(readFileSync(file, "utf8").split("\n")[line - 1]).toContain("There is no enabled server");
});
