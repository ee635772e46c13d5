// One script for each of five real servers, run directly and through each way into the gateway.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { mapValues } from "../../src/base/json-values.ts";
import { EXECUTABLE, run } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { serve } from "../support/serving.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { ADDRESS, answeringClient, MASK } from "./clients.ts";
import { registerAll } from "./harness.ts";

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const nodePeer = (name) => here(`../../.cache/mcp-peers/node_modules/.bin/mcp-server-${name}`);
const GIT_SERVER = here("../../.cache/mcp-server-git/bin/mcp-server-git");
const PYTHON = here("../../.cache/fastmcp/bin/python");

const [folder, repository] = [tempFolder(), tempFolder()];
const note = path.join(folder, "메모.txt");
const tool = (name, args = {}, more = {}) => ({ method: "tools/call", params: { name, arguments: args }, ...more });
const read = (uri) => ({ method: "resources/read", params: { uri } });
const prompt = (name, args) => ({ method: "prompts/get", params: { name, arguments: args }, onlyOwnRoute: true });

/** Each script leaves its server as it found it. */
const SERVERS = {
  everything: {
    command: [process.execPath, nodePeer("everything")],
    script: [
      tool("echo", { message: `안녕 ${ADDRESS}` }),
      tool("get-structured-content", { location: "Chicago" }),
      tool("get-annotated-message", { messageType: "error", includeImage: true }),
      tool("get-resource-links", { count: 2 }),
      tool("trigger-long-running-operation", { duration: 0.1, steps: 2 }),
      tool("trigger-sampling-request", { prompt: "Hello" }, { needsClient: true }),
      tool("get-roots-list", {}, { needsClient: true }),
      tool("trigger-url-elicitation", { url: "https://example.org/in", elicitationId: "1" }, { answer: "accept" }),
      { ...read("demo://resource/static/document/extension.md"), onlyOwnRoute: true },
      { ...read("demo://nothing"), onlyOwnRoute: true },
      { method: "resources/templates/list", params: {}, onlyOwnRoute: true },
      prompt("args-prompt", { city: "Busan" }),
    ],
  },
  filesystem: {
    command: [process.execPath, nodePeer("filesystem"), folder],
    script: [
      tool("write_file", { path: note, content: `Ask ${ADDRESS}\r\n` }),
      tool("edit_file", { path: note, edits: [{ oldText: "Ask", newText: "Tell" }] }),
      tool("read_text_file", { path: note }),
      tool("read_text_file", { path: path.join(repository, "a.txt") }),
    ],
  },
  memory: {
    command: [process.execPath, nodePeer("memory")],
    env: { MEMORY_FILE_PATH: path.join(tempFolder(), "memory.jsonl") },
    script: [
      tool("create_entities", { entities: [{ name: "Ann", entityType: "person", observations: [ADDRESS] }] }),
      tool("search_nodes", { query: "ann" }),
      tool("delete_entities", { entityNames: ["Ann"] }),
    ],
  },
  git: {
    command: [GIT_SERVER, "--repository", repository],
    script: [
      tool("git_status", { repo_path: repository }),
      tool("git_diff_unstaged", { repo_path: repository }),
      tool("git_show", { repo_path: repository, revision: "nowhere" }),
    ],
  },
  fastmcp: {
    script: [
      tool("select_project", { name: "shop" }),
      tool("current_project"),
      tool("rename", {}, { answer: '{"value": "yes"}' }),
      tool("sizes"),
      tool("refuse"),
      { ...read("project://readme"), onlyOwnRoute: true },
      prompt("review", { project: "shop" }),
    ],
  },
};

/** Without what the gateway adds for masking, and what names the server that answered. */
function comparable(value, hidden) {
  const isOwn = (key) => key === "loregate/masked" || key === "io.modelcontextprotocol/serverInfo";
  const isEmpty = (meta) => Object.keys(meta).every(isOwn);
  const json = JSON.stringify(value, (key, inner) =>
    isOwn(key) || (key === "_meta" && isEmpty(inner)) ? undefined : inner,
  );
  return JSON.parse(json.replaceAll(hidden, "MASKED"));
}

async function play(script, transport, generation, asSent = (step) => step) {
  const client = answeringClient(generation, { roots: [pathToFileURL(folder).href] });
  await client.connect(transport);
  const results = [];
  for (const step of script) {
    const { method, params } = asSent(step);
    const result = await client
      .request({ method, params })
      .catch(({ code, message, data }) => ({ code, message, data }));
    const { ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
    results.push(rest);
  }
  const tools = (await client.listTools()).tools.map(({ name, title, description = title }) => ({ name, description }));
  await client.close();
  return { results, tools, asked: client.heard.asked };
}

/** What `mcp call` is to print for a result. */
function printed({ content, structuredContent }) {
  if (content.some(({ type }) => type !== "text")) return { content, structuredContent };
  try {
    return JSON.parse(content[0].text);
  } catch {
    return structuredContent ?? (content.length === 1 ? content[0].text : content.map(({ text }) => text));
  }
}

const installed = [nodePeer("memory"), GIT_SERVER, PYTHON].every(existsSync);
describeWith(".ci/install/mcp-peers.sh", installed, "real servers", () => {
  const home = makeHome({ policy: { default: { write: ["agent"] } } });
  let url;
  let python;
  afterAll(() => void python?.kill());
  beforeAll(async () => {
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=Ann", "-c", `user.email=${ADDRESS}`, ...args], { cwd: repository });
    writeFiles(repository, { "a.txt": "one\n" });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "First"],
    ])
      git(...args);
    writeFiles(repository, { "a.txt": `one\nby ${ADDRESS}\n` });
    const env = { PATH: process.env.PATH, FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_TELEMETRY_MODE: "off" };
    python = spawn(PYTHON, [here("fixtures/fastmcp_server.py")], { env, stdio: ["ignore", "pipe", "ignore"] });
    SERVERS.fastmcp.url = `http://127.0.0.1:${String((await once(python.stdout, "data"))[0]).trim()}/mcp`;
    const sourceOf = ({ command: [program, ...args] = [], env, url: address }) =>
      address ? { kind: "mcp", address } : { kind: "mcp", command: { program, args, env } };
    await registerAll(home, mapValues(SERVERS, sourceOf));
    ({ url } = await serve(home));
  });

  describe.each(Object.keys(SERVERS))("%s", (name) => {
    const server = SERVERS[name];
    const { script } = server;
    const http = (address) => new StreamableHTTPClientTransport(new URL(address));
    const stdio = ([command, ...args], env) => new StdioClientTransport({ command, args, env, stderr: "ignore" });
    const playDirectly = async (generation) =>
      comparable(
        await play(script, server.url ? http(server.url) : stdio(server.command, server.env), generation),
        ADDRESS,
      );
    let direct;
    beforeAll(async () => {
      direct = await playDirectly(2025);
      expect(JSON.stringify(direct.results)).toContain("MASKED");
    });
    const expectSame = (played, expected) => expect(comparable(played, MASK)).toEqual(expected);

    test.each([
      ["stdio", () => stdio([process.execPath, EXECUTABLE, "--home", home, "stdio", "--server", name])],
      ["Streamable HTTP", () => http(`${url}/${name}/mcp`)],
      ["HTTP+SSE", () => new SSEClientTransport(new URL(`${url}/${name}/sse`))],
    ])("is the same on its own route over %s", async (_, transport) => {
      const { tools, ...played } = await play(script, transport(), 2025);
      // The registry lists to all what a server lists only to clients that run tasks of their own.
      expectSame({ ...played, tools: tools.filter((one) => !one.name.endsWith("-async")) }, direct);
    });

    test("is the same in the stateless protocol", async () => {
      const { results } = await play(script, http(`${url}/${name}/mcp`), 2026);
      // Only FastMCP answers otherwise there: it keeps no state.
      expectSame(results, (server.url ? await playDirectly(2026) : direct).results);
    });

    test("is the same through Omni", async () => {
      const viaOmni = ({ params }) =>
        tool("invoke_tool", { server: name, tool: params.name, arguments: params.arguments });
      const calls = script.filter((step) => !step.onlyOwnRoute);
      const { results, asked } = await play(calls, http(`${url}/omni/mcp`), 2025, viaOmni);
      expectSame([results, asked], [direct.results.slice(0, calls.length), direct.asked]);
    });

    test("is the same in Code Mode", async () => {
      for (const [index, { params, answer, needsClient, onlyOwnRoute }] of script.entries()) {
        if (needsClient || onlyOwnRoute) continue;
        const call = ["mcp", "call", name, params.name, JSON.stringify(params.arguments), "--url", url];
        const { stdout, stderr } = await run(home, answer ? [...call, "--answer", answer] : call);
        const result = direct.results[index];
        if (result.isError) expect(stderr).toContain(result.content[0].text);
        else expectSame(JSON.parse(stdout), printed(result));
      }
    });
  });
});
