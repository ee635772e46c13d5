import { beforeAll, describe, expect, test } from "vitest";
import { readTool, scripted, textOf } from "../gateway/harness.ts";
import { loregate } from "../support/cli.ts";
import { httpClient, post, serve } from "../support/serving.ts";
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
