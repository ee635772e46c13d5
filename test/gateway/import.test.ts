import path from "node:path";
import { expect, test } from "vitest";
import { readClientConfig } from "../../src/gateway/registry/client-config.ts";
import { importServers } from "../../src/gateway/registry/import.ts";
import { resolveSource } from "../../src/gateway/upstreams/source.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";
import { by, openGateway, readTool, scripted } from "./harness.ts";

test("Claude Code's per-project servers run in their projects", () => {
  const own = (more = {}) => ({
    mcpServers: { db: { command: "./db" }, docs: { url: "https://docs.example.org/mcp" } },
    ...more,
  });
  const text = JSON.stringify({
    projects: { "/src/shop": own(), "/src/blog": own({ disabledMcpServers: ["docs"] }), "/src/new": {} },
  });
  const found = (project) =>
    readClientConfig("/home/ann/.claude.json", text, project).map(({ name, source, reason }) => [
      name,
      reason ?? source.command?.cwd,
    ]);
  expect(found()).toEqual([
    ["db", "/src/shop"],
    ["docs", undefined],
    ["db-blog", "/src/blog"],
    ["docs", "it is switched off in that file"],
  ]);
  expect(found("/src/blog")[0]).toEqual(["db", "/src/blog"]);
});

test("Codex's TOML is read, with the variables that it names", () => {
  const text = `model = "x"
[mcp_servers.docs]
command = "sh"
args = ["-c", 'docs \${PWD}']
env_vars = ["DOCS_KEY"]
[mcp_servers.docs.env]
MODE = "fast"

[mcp_servers."Fig ma"]
url = "https://mcp.example.org/mcp"
bearer_token_env_var = "FIGMA_TOKEN"
http_headers = { "X-Region" = "eu" }
env_http_headers = { "X-Team" = "TEAM" }
[mcp_servers.old]
command = "old"
enabled = false`;
  const [docs, figma, old] = readClientConfig("/src/shop/.codex/config.toml", text);
  expect(resolveSource(docs.source, "docs").command).toMatchObject({
    args: ["-c", "docs ${PWD}"],
    env: { MODE: "fast" },
    cwd: "/src/shop",
  });
  expect(docs.source.command.env.DOCS_KEY).toContain("${DOCS_KEY");
  expect(figma).toMatchObject({
    name: "fig-ma",
    source: { headers: { Authorization: "Bearer ${FIGMA_TOKEN}", "X-Region": "eu", "X-Team": "${TEAM}" } },
  });
  expect(old).toMatchObject({ line: 14, reason: expect.stringContaining("switched off") });
  expect(() => readClientConfig("/config.toml", '[mcp_servers.a]\nkey = "hunter2')).toThrow(
    /^(?!.*hunter2).*config.toml:2/s,
  );
});

test("`envFile` is read at each start, and never stored", () => {
  const project = writeFiles(tempFolder(), { ".env": '# Keys\r\nexport API_KEY="hunter2"\r\nMODE=slow\r\n' });
  const servers = {
    a: { command: "a", envFile: "${workspaceFolder}/.env", env: { MODE: "fast" } },
    b: { command: "b", envFile: "gone.env" },
  };
  const [a, b] = readClientConfig(path.join(project, ".vscode/mcp.json"), JSON.stringify({ servers }));
  expect([JSON.stringify(a).includes("hunter2"), resolveSource(a.source, "a").command.env]).toEqual([
    false,
    { API_KEY: "hunter2", MODE: "fast" },
  ]);
  expect(() => resolveSource(b.source, "b")).toThrow(path.join(project, "gone.env"));
});

test("a changed entry waits for review, and the owner's edits stay", async () => {
  const { registry } = openGateway();
  const upstream = scripted({ tools: [readTool("look")] });
  const outcome = async (env) =>
    (await importServers(registry, [{ name: "up", line: 1, source: upstream.source({ env }) }], { by }))[0].outcome;
  const source = () => registry.record("up").state.source;
  expect(await outcome({ MODE: "slow" })).toBe("added");
  registry.edit("up", { env: { MINE: "1" }, isolation: "session" }, by);
  expect([await outcome({ MODE: "slow" }), await outcome({ MODE: "other" }), await outcome({ MODE: "slow" })]).toEqual([
    "exists",
    "pending",
    "exists",
  ]);
  expect(registry.views.summary("up").pending).toBe(0);
  expect([await outcome({ MODE: "fast" }), source().command.env.MODE]).toEqual(["pending", "slow"]);
  registry.approve("up", { by });
  expect(source()).toMatchObject({ isolation: "session", command: { env: { MODE: "fast", MINE: "1" } } });
});
