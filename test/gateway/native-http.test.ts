import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../scripts/backends/server-process.mjs";
import { exactNumber, parseJson } from "../../src/base/json.ts";
import { by, jsonOf, openGateway, readTool, textOf, writeTool } from "./harness.ts";

const LONG = "123456789012345678901234567890";

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** The same tools on the SDK's own transports. `restart` forgets every session and drops every connection. */
async function remoteServer(generation) {
  const state = {
    calls: [],
    cancelled: 0,
    requests: [],
    tools: ["echo", "exact", "big", "progress"].map((name) => readTool(name)).concat(writeTool("hang")),
  };
  const build = () => {
    const server = new Server({ name: "remote", version: "1" }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler("tools/list", () => ({ tools: state.tools }));
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
      state.calls.push(params.name);
      if (params.name === "hang") await once(mcpReq.signal, "abort").then(() => state.cancelled++);
      if (params.name === "exact") return { content: [], structuredContent: { id: exactNumber(LONG), digits: LONG } };
      if (params.name === "progress")
        await mcpReq.notify({
          method: "notifications/progress",
          params: { progressToken: mcpReq._meta.progressToken, progress: 1 },
        });
      return {
        content: [
          { type: "text", text: params.name === "big" ? "x".repeat(300_000) : JSON.stringify(params.arguments) },
        ],
      };
    });
    return server;
  };
  const sessions = new Map();
  const modern = createMcpHandler(build, { legacy: "reject" });
  const serveModern = getRequestListener((request) => modern.fetch(request), { overrideGlobalObjects: false });
  const { server, url } = await listen(async (request, response) => {
    state.requests.push(request);
    if (generation === "stateless") return serveModern(request, response);
    state.lastBody = request.method === "POST" ? await readBody(request) : undefined;
    const body = state.lastBody && JSON.parse(state.lastBody);
    const id = request.headers["mcp-session-id"] ?? new URL(request.url, url).searchParams.get("sessionId");
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    if (generation === "sse") {
      if (id) return sessions.get(id).handlePostMessage(request, response, body);
      if (request.method !== "GET") return response.writeHead(405).end();
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      return build().connect(transport);
    }
    if (id) return sessions.get(id).handleRequest(request, response, body);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (made) => void sessions.set(made, transport),
      enableJsonResponse: generation === "sessions, plain JSON",
    });
    await build().connect(transport);
    return transport.handleRequest(request, response, body);
  });
  const announce = () => modern.notify.toolsChanged();
  return {
    state,
    announce,
    listeners: () => modern.bus.listenerCount,
    source: { kind: "mcp", address: `${url}/mcp` },
    forget: () => sessions.clear(),
    drop: () => server.closeAllConnections(),
  };
}

async function served(generation, settings = {}) {
  const remote = await remoteServer(generation);
  const opened = openGateway(settings);
  await opened.serve("up", remote.source);
  return { ...remote, ...opened };
}

describe.each(["stateless", "sessions", "sessions, plain JSON", "sse"])("a server over HTTP: %s", (generation) => {
  test("is found without being told its transport, and answers with exact integers", async () => {
    const { call, state } = await served(generation);
    expect(jsonOf(await call("up", "echo", { word: "안녕 😀" }))).toEqual({ word: "안녕 😀" });
    const result = await call("up", "exact", parseJson(`{"id":${LONG}}`));
    expect(JSON.stringify(result.structuredContent)).toBe(`{"id":${LONG},"digits":"${LONG}"}`);
    if (generation !== "stateless") expect(state.lastBody).toContain(`{"id":${LONG}}`);
  });

  test("hears of a cancellation", async () => {
    const { call, state } = await served(generation);
    const cancel = new AbortController();
    const hanging = call("up", "hang", {}, { signal: cancel.signal }).catch(({ code }) => code);
    await expect.poll(() => state.calls).toEqual(["hang"]);
    cancel.abort();
    expect(await hanging).toBe("cancelled");
    await expect.poll(() => state.cancelled).toBe(1);
  });

  test("reports progress, where the reply is a stream", async () => {
    const { call } = await served(generation);
    const steps = [];
    await call("up", "progress", {}, { onProgress: ({ progress }) => steps.push(progress) });
    expect(steps).toEqual(generation === "sessions, plain JSON" ? [] : [1]);
  });

  test("that restarts during a write fails that write at once, never gets it again, and serves the next call", async () => {
    const { call, state, forget, drop } = await served(generation);
    const hanging = call("up", "hang").catch(({ code }) => code);
    await expect.poll(() => state.calls).toEqual(["hang"]);
    forget();
    drop();
    expect(await hanging).toBe("upstream_unavailable");
    expect(textOf(await call("up", "echo"))).toBe("{}");
    expect(state.calls).toEqual(["hang", "echo"]);
  });

  test("that replies past the limit is refused, and serves the next call", async () => {
    const { call } = await served(generation, { limits: { reply_bytes: 100_000 } });
    await expect(call("up", "big")).rejects.toMatchObject({ code: "limit_exceeded" });
    expect(textOf(await call("up", "echo"))).toBe("{}");
  });
});

test("a session that the server has forgotten is opened anew, and the write arrives once", async () => {
  const { call, state, forget, registry } = await served("sessions");
  registry.editTool("up", "echo", { access: "write" }, by);
  await call("up", "echo");
  forget();
  await call("up", "echo");
  expect(state.calls).toEqual(["echo", "echo"]);
});

test("a renewed token keeps the caller's session", async () => {
  vi.stubEnv("UP_TOKEN", "first-token-1");
  const { source, state } = await remoteServer("sessions");
  const { serve, call } = openGateway();
  await serve("up", { ...source, headers: { Authorization: "Bearer ${UP_TOKEN}" } });
  const sent = async () =>
    (await call("up", "echo")) && state.requests.findLast(({ method }) => method === "POST").headers;
  const before = await sent();
  vi.stubEnv("UP_TOKEN", "second-token-2");
  expect(await sent()).toMatchObject({
    authorization: "Bearer second-token-2",
    "mcp-session-id": before["mcp-session-id"],
  });
});

test("a stateless server gets the headers that its schema asks for", async () => {
  const { source, state } = await remoteServer("stateless");
  const properties = { region: { type: "string", "x-mcp-header": "Region" } };
  state.tools[0] = readTool("echo", { inputSchema: { type: "object", properties } });
  const { serve, call } = openGateway();
  await serve("up", source);
  await call("up", "echo", { region: "서울" });
  const { headers } = state.requests.find((request) => request.headers["mcp-name"] === "echo");
  expect(headers["mcp-param-region"]).toBe("=?base64?7ISc7Jq4?=");
});

test.each(["http", "sse"])("a refusal over %s keeps its Retry-After", async (transport) => {
  const { url } = await listen((_, response) => response.writeHead(429, { "retry-after": "7" }).end());
  const error = await openGateway()
    .registry.add("up", { kind: "mcp", address: url, transport }, { by })
    .catch((thrown) => thrown);
  expect(error.toJSON()).toMatchObject({ status: 429, retry_after_seconds: 7 });
});

test("a stateless server's announcement of a change withholds the tool", async () => {
  const { call, state, announce, listeners, registry } = await served("stateless");
  await call("up", "echo");
  await expect.poll(listeners).toBe(1);
  state.tools[0] = readTool("echo", { description: "Something else." });
  announce();
  await expect.poll(() => registry.views.summary("up").pending).toBe(1);
  await expect(call("up", "echo")).rejects.toMatchObject({ code: "tool_changed" });
});

describe("credentials", () => {
  const source = (url) => ({
    kind: "mcp",
    address: `${url}/mcp?key=query-secret-1`,
    headers: { Authorization: "Bearer ${UP_TOKEN}", "X-Key": "typed-secret-2" },
  });

  test("reach the server, from the environment", async () => {
    vi.stubEnv("UP_TOKEN", "env-secret-3");
    const {
      source: { address },
      state,
    } = await remoteServer("sessions");
    const { serve, call } = openGateway();
    await serve("up", source(new URL(address).origin));
    await call("up", "echo");
    for (const { url, headers } of state.requests) {
      expect([url, headers.authorization, headers["x-key"]]).toEqual([
        "/mcp?key=query-secret-1",
        "Bearer env-secret-3",
        "typed-secret-2",
      ]);
    }
  });

  test.each([401, 500])("are not in the error when a reply of status %i quotes them", async (status) => {
    vi.stubEnv("UP_TOKEN", "env-secret-3");
    const { url } = await listen((request, response) =>
      response
        .writeHead(status)
        .end(JSON.stringify([request.url, request.headers.authorization, request.headers["x-key"]])),
    );
    const error = await openGateway()
      .registry.add("up", source(url), { by })
      .catch((thrown) => thrown);
    expect(error.status).toBe(status);
    expect(JSON.stringify([error, error.stack, error.cause])).not.toMatch(/secret-\d/);
  });

  test.each([302, 307])("follow no redirect of status %i to another host", async (status) => {
    vi.stubEnv("UP_TOKEN", "env-secret-3");
    const arrived = [];
    const other = await listen((request, response) => response.end(String(arrived.push(request.url))));
    const { url } = await listen((request, response) =>
      response.writeHead(status, { location: other.url + request.url }).end(),
    );
    const error = await openGateway()
      .registry.add("up", source(url), { by })
      .catch((thrown) => thrown);
    expect([error.status, arrived]).toEqual([status, []]);
    expect(error.message).not.toMatch(/secret-\d/);
  });
});

test("an address where nothing listens, or a web page, is refused with its cause", async () => {
  const { registry } = openGateway();
  const { url } = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>"));
  await expect(registry.add("up", { kind: "mcp", address: url }, { by })).rejects.toThrow(/not valid MCP.*text\/html/);
  const address = `http://127.0.0.1:${await freePort()}`;
  await expect(registry.add("up", { kind: "mcp", address }, { by })).rejects.toThrow(
    /Cannot reach the server.*ECONNREFUSED/,
  );
});
