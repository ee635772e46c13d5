import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { EXECUTABLE, loregate, run } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { httpClient, INITIALIZE, post, request, serve, stdioClient } from "../support/serving.ts";
import { SHOP } from "../support/shop.ts";
import { makeHome, makeRepo, tempFolder } from "../support/workspace.ts";

const MANIFEST = readFileSync(new URL("../../.well-known/mcp/tools", import.meta.url), "utf8");
const LINES = "ledger/src/ledger/books.py:4-6";

let home, roots, url;
beforeAll(async () => {
  ({ home, roots } = await indexed(SHOP));
  ({ url } = await serve(home));
});

describe.each(["1.x", "2.x"].flatMap((sdk) => ["stdio", "sse", "mcp"].map((transport) => ({ sdk, transport }))))(
  "a client of SDK $sdk over $transport",
  ({ sdk, transport }) => {
    let client;
    beforeAll(async () => {
      client = await (transport === "stdio"
        ? stdioClient(home, [], { sdk })
        : httpClient(`${url}/${transport}`, { sdk }));
    });

    test("is told of the tools that the manifest has, and how to use them", async () => {
      expect((await client.listTools()).tools).toEqual(JSON.parse(MANIFEST).tools);
      expect(client.getInstructions()).toContain("context_pack");
      if (sdk === "2.x" && transport !== "sse") expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
    });

    test("gets one answer as text and as structure, with roots only on this machine", async () => {
      const result = await client.callTool({ name: "graph_get_symbol", arguments: { target: LINES } });
      expect(result.content).toEqual([{ type: "text", text: JSON.stringify(result.structuredContent) }]);
      expect(result.structuredContent.symbols[0].source).toContain("Halves go to the even one");
      expect(result.structuredContent.meta.roots).toEqual(transport === "stdio" ? { ledger: roots.ledger } : undefined);
    });

    test("gets a bad call back as a tool error with meta, and goes on", async () => {
      const [wrong, unknown, good] = await Promise.all([
        client.callTool({ name: "graph_neighbors", arguments: { target: 7 } }),
        client.callTool({ name: "no_such_tool" }),
        client.callTool({ name: "graph_get_symbol", arguments: { target: "없는\u2028이름" } }),
      ]);
      const refused = (code) => ({ isError: true, structuredContent: { error: { code }, meta: { truncated: false } } });
      expect(wrong).toMatchObject(refused("invalid_arguments"));
      expect(unknown).toMatchObject(refused("unknown_tool"));
      expect(good.structuredContent.symbols).toEqual([]);
    });
  },
);

describe("stdio", () => {
  const line = (id, message) => `${JSON.stringify({ jsonrpc: "2.0", ...message, id })}\n`;
  const callOf = (target) => ({ method: "tools/call", params: { name: "graph_get_symbol", arguments: { target } } });
  async function answersTo(input, inHome = home) {
    const { status, stdout } = await run(inHome, ["stdio"], { input });
    expect(status).toBe(0);
    return stdout
      .trim()
      .split("\n")
      .map((answer) => JSON.parse(answer));
  }

  test("answers all that it was asked before its input ended, the last line without its newline too", async () => {
    const calls = [2, 3, 4].map((id) => line(id, callOf(LINES)).replace("\n", "\r\n"));
    const answers = await answersTo(`\ufeff${line(1, INITIALIZE)}\n${calls.join("").trimEnd()}`);
    expect(answers.map(({ id }) => id).sort()).toEqual([1, 2, 3, 4]);
    expect(answers.at(-1).result.structuredContent.symbols[0].source).toContain("round_cents");
  });

  test("refuses a broken, a deep and an oversized line, each by its id where it has one, and goes on", async () => {
    const deep = JSON.parse(`${"[".repeat(30)}${"]".repeat(30)}`);
    const input = [
      "{oops\n",
      "[1]\n",
      line(5, callOf(deep)),
      line(6, callOf("x".repeat(400_000))),
      line(7, INITIALIZE),
    ];
    const answers = await answersTo(input.join(""), makeHome({ limits: { request_bytes: 1000, json_depth: 20 } }));
    expect(answers.map(({ id, error }) => [id, error?.code, error?.data.code])).toEqual([
      [null, -32700, "invalid_json"],
      [null, -32600, "invalid_arguments"],
      [5, -32600, "limit_exceeded"],
      [6, -32600, "limit_exceeded"],
      [7, undefined, undefined],
    ]);
  });

  test("indexes a new repository behind the handshake", async () => {
    const client = await stdioClient(makeHome(), [makeRepo("fresh", { "a.py": "def greet():\n    pass\n" })], {
      sdk: "1.x",
    });
    const symbols = async () => (await client.callTool(callOf("fresh/a.py:1-2").params)).structuredContent.symbols;
    await expect.poll(symbols).toMatchObject([{ at: expect.stringContaining("fresh/a.py:1") }]);
  });

  test("ends when it is told to stop, with its input still open", async () => {
    const child = spawn(process.execPath, [EXECUTABLE, "--home", home, "stdio"]);
    child.stdin.write(line(1, INITIALIZE));
    await once(child.stdout, "data");
    child.kill();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("names a missing path and an unknown server on standard error alone", async () => {
    const missing = await run(home, ["stdio", path.join(home, "nowhere")]);
    expect(missing).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("nowhere") });
    const unknown = await run(home, ["stdio", "--server", "omny"]);
    expect(unknown).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining('"omni"') });
  });
});

describe("Streamable HTTP of 2025", () => {
  test("keeps a session until it is deleted, and answers a request without one", async () => {
    const session = { "mcp-session-id": (await post(`${url}/mcp`, INITIALIZE)).headers["mcp-session-id"] };
    expect((await post(`${url}/mcp`, { method: "ping" }, session)).json()).toEqual({
      jsonrpc: "2.0",
      id: 1,
      result: {},
    });
    expect((await post(`${url}/omni/mcp`, { method: "ping" }, session)).status).toBe(404);
    expect((await request(`${url}/mcp`, { method: "DELETE", headers: session })).status).toBe(200);
    expect((await post(`${url}/mcp`, { method: "ping" }, session)).status).toBe(404);
    expect((await post(`${url}/mcp`, { method: "tools/list" })).json().result.tools).toEqual(
      JSON.parse(MANIFEST).tools,
    );
  });

  test("answers each request of a batch", async () => {
    const batch = ["a", "b"].map((id) => ({ jsonrpc: "2.0", id, method: "ping" }));
    const { text } = await post(`${url}/mcp`, JSON.stringify(batch));
    expect([...text.matchAll(/^data: (.*)/gm)].map(([, answer]) => JSON.parse(answer).id)).toEqual(["a", "b"]);
  });
});

describe("the manifest", () => {
  test("is up to date in the repository (`loregate manifest` writes it) and on its route", async () => {
    const folder = tempFolder();
    await run(home, ["manifest"], { cwd: folder });
    expect(readFileSync(path.join(folder, ".well-known/mcp/tools"), "utf8")).toBe(MANIFEST);
    expect(JSON.parse(await loregate(home, "manifest", "--out", "-"))).toEqual(JSON.parse(MANIFEST));
    expect((await request(`${url}/.well-known/mcp/tools`)).text).toBe(MANIFEST);
  });
});
