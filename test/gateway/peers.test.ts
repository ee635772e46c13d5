import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { load } from "js-yaml";
import { beforeAll, expect, test, vi } from "vitest";
import { loregate } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { httpClient, serve, stdioClient } from "../support/serving.ts";
import { makeHome, tempFolder } from "../support/workspace.ts";
import { jsonOf, textOf } from "./harness.ts";

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const NODE = here("../../.cache/node24/bin/node");
const peer = (name) => here(`../../.cache/mcp-peers/node_modules/.bin/${name}`);

function runPeer(name, ...args) {
  const folder = tempFolder();
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder }, maxBuffer: Infinity };
  return new Promise((resolve) => {
    execFile(NODE, [peer(name), ...args], options, (_, stdout, stderr) => resolve({ folder, stdout, stderr }));
  });
}

function requiredScenarios(revision) {
  const file = here(
    `../../.cache/mcp-peers/node_modules/@modelcontextprotocol/conformance/requirements/${revision}.yaml`,
  );
  return load(readFileSync(file, "utf8")).server;
}

describeWith(".ci/install/mcp-peers.sh", existsSync(NODE) && existsSync(peer("conformance")), "MCP's own", () => {
  const [home, files] = [makeHome(), tempFolder()];
  let url;
  beforeAll(async () => {
    const upstreams = {
      up: [here("fixtures/conformance-server.mjs")],
      everything: [peer("mcp-server-everything")],
      files: [peer("mcp-server-filesystem"), files],
    };
    for (const [name, args] of Object.entries(upstreams)) {
      await loregate(home, "registry", "add", name, "--", process.execPath, ...args);
      await loregate(home, "registry", "enable", name, "--all");
    }
    ({ url } = await serve(home));
  });

  test.each([
    ["2025-11-25", 30],
    ["2026-07-28", 37],
  ])("conformance suite of %s passes in all of its %i required scenarios", async (revision, count) => {
    const { folder } = await runPeer(
      "conformance",
      "server",
      "--url",
      `${url}/up/mcp`,
      "--requirements",
      revision,
      "-o",
      ".",
    );
    const checks = readdirSync(folder)
      .filter((run) => run.startsWith("server-"))
      .flatMap((run) =>
        JSON.parse(readFileSync(path.join(folder, run, "checks.json"), "utf8")).map((check) => ({
          ...check,
          scenario: /^server-(.*)-\d{4}-/.exec(run)[1],
        })),
      );
    const required = requiredScenarios(revision);
    const counted = checks.filter(({ scenario, id }) => required.includes(scenario) || id === "wire-schema-valid");
    expect(counted.filter(({ status }) => status === "FAILURE")).toEqual([]);
    const passed = required.filter((name) =>
      checks.some(({ scenario, status }) => scenario === name && status === "SUCCESS"),
    );
    expect([passed, passed.length]).toEqual([required, count]);
  });

  test.each([
    ["1.x", "sse"],
    ["2.x", "mcp"],
  ])("server-everything serves a client of SDK %s on /%s", async (sdk, route) => {
    const client = await httpClient(`${url}/everything/${route}`, { sdk });
    const call = (name, args = {}, options = undefined) =>
      client.callTool({ name, arguments: args }, ...(sdk === "1.x" ? [undefined, options] : [options]));
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("get-sum");
    expect(textOf(await call("get-sum", { a: 2, b: 3 }))).toContain("5");
    expect((await call("get-tiny-image")).content.map(({ type }) => type)).toContain("image");
    const weather = await call("get-structured-content", { location: "Chicago", _fields: ["humidity"] });
    expect(weather.structuredContent).toEqual({ humidity: expect.any(Number) });
    const onprogress = vi.fn();
    await call("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { onprogress });
    expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ progress: 1, total: 3 }));
    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents[0].text).not.toBe("");
    const { messages } = await client.getPrompt({ name: "args-prompt", arguments: { city: "Busan" } });
    expect(messages[0].content.text).toContain("Busan");
  });

  test("server-filesystem is found, written and read through Omni, and its refusal comes back", async () => {
    const client = await stdioClient(home, ["--server", "omni"]);
    const invoke = (tool, args) =>
      client.callTool({ name: "invoke_tool", arguments: { server: "files", tool, arguments: args } });
    const found = await client.callTool({ name: "discover_tools", arguments: { query: "rename a file" } });
    expect(jsonOf(found).tools[0]).toMatchObject({ server: "files", name: "move_file", access: "write" });
    const file = path.join(files, "메모 1.txt");
    await invoke("write_file", { path: file, content: "안녕\r\n" });
    expect(readFileSync(file, "utf8")).toBe("안녕\r\n");
    expect(textOf(await invoke("read_text_file", { path: file }))).toBe("안녕\r\n");
    expect(await invoke("read_text_file", { path: path.join(files, "missing") })).toMatchObject({ isError: true });
  });

  test("Inspector calls one of the eight tools over stdio, and one of the gateway's over HTTP", async () => {
    const config = path.join(tempFolder(), "mcp.json");
    const { entry } = JSON.parse(await loregate(home, "connect", "cursor", "--json"));
    writeFileSync(config, JSON.stringify({ mcpServers: { loregate: entry } }));
    const call = ["--method", "tools/call", "--tool-name"];
    const local = await runPeer(
      "mcp-inspector",
      "--cli",
      "--config",
      config,
      "--server",
      "loregate",
      ...call,
      "wiki_list_modules",
    );
    expect(JSON.parse(local.stdout).structuredContent).toMatchObject({ modules: [], meta: { truncated: false } });
    const remote = await runPeer(
      "mcp-inspector",
      "--cli",
      `${url}/everything/mcp`,
      ...call,
      "echo",
      "--tool-arg",
      "message=hello",
    );
    expect(textOf(JSON.parse(remote.stdout))).toContain("hello");
  });
});
