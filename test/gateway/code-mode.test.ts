import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loregate, run } from "../support/cli.ts";
import { makeToken, serve } from "../support/serving.ts";
import { makeHome, writeFiles } from "../support/workspace.ts";
import { readTool, served, writeTool } from "./harness.ts";

const tools = [...["echo", "big", "returns", "complains"].map((name) => readTool(name)), writeTool("save")];

test("arguments come as JSON, from a file or from standard input", async () => {
  const { home } = await served({ tools });
  writeFiles(home, { "args.json": '\uFEFF{"a":\r\n"é"}\r\n' });
  const call = (given) =>
    run(home, ["mcp", "call", "up", "echo", given, "--fields", "arguments.a"], { input: '{"a":"é"}' });
  for (const given of ['{"a":"é"}', "@args.json", "-"])
    expect((await call(given)).stdout).toBe('{"arguments":{"a":"é"}}\n');
});

test("--out keeps a large result or an image whole in a file, and prints only its shape", async () => {
  const { home } = await served({ tools });
  const printed = JSON.parse(
    await loregate(home, "mcp", "call", "up", "big", '{"rows":9000}', "--out", "out/big.json"),
  );
  const saved = readFileSync(path.join(home, "out/big.json"));
  expect(JSON.parse(saved).rows).toHaveLength(9000);
  expect(printed).toEqual({
    file: path.join(home, "out/big.json"),
    bytes: saved.length,
    shape: expect.stringContaining("9000 ×"),
  });
  const result = { content: [{ type: "image", data: "AP8A", mimeType: "image/png" }] };
  await loregate(home, "mcp", "call", "up", "returns", JSON.stringify({ result }), "--out", "a.png");
  expect([...readFileSync(path.join(home, "a.png"))]).toEqual([0, 255, 0]);
});

test("a call that cannot work is not sent, and the exit status says whose fault it is", async () => {
  const { home, upstream } = await served({ tools });
  for (const [args, status, cause] of [
    [["save", "{broken"], 2, "not JSON"],
    [["save", "{}", "--out", "."], 1, "it is a folder"],
    [["save", "--read-only"], 1, "read"],
    [["complains"], 1, "bad token"],
  ]) {
    expect(await run(home, ["mcp", "call", "up", ...args])).toEqual({
      status,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
  expect(upstream.calls()).toEqual(["complains"]);
});

test("with --url the commands print the same, as the token's caller", async () => {
  const { home } = await served({ tools });
  const { url } = await serve(home);
  const remote = (token, ...args) =>
    run(makeHome(), ["mcp", ...args, "--url", url], { env: { LOREGATE_TOKEN: token } });
  const human = makeToken(home, "owner", "human");
  for (const args of [
    ["list"],
    ["search", "save", "--json"],
    ["schema", "up", "echo"],
    ["call", "up", "big", '{"rows":9000}'],
  ]) {
    expect((await remote(human, ...args)).stdout).toBe(await loregate(home, "mcp", ...args));
  }
  const { stdout } = await remote(makeToken(home, "bot", "agent"), "list", "up", "--json");
  expect(JSON.parse(stdout).tools.map(({ name }) => name)).toEqual(["echo", "big", "returns", "complains"]);
  expect((await remote("wrong", "list")).stderr).toContain("LOREGATE_TOKEN");
});
