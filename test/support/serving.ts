import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import * as current from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport as OlderSse } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport as OlderStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OlderHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { Tokens } from "../../src/server/identity/tokens.ts";
import { EXECUTABLE } from "./cli.ts";
// Clean-ups run in reverse, so the folders are removed after their servers have stopped.
import "./workspace.ts";

const clients = [];
const servers = [];
afterAll(async () => {
  await Promise.allSettled(clients.map((client) => client.close()));
  await Promise.all(servers.map((stop) => stop()));
});

/** Runs `loregate serve` on a free port until the test file ends. */
export async function serve(home, args = [], env = {}) {
  const argv = [EXECUTABLE, "--home", home, "serve", "--port", "0", ...args];
  const child = spawn(process.execPath, argv, { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  const stop = async (signal = "SIGTERM") => {
    child.kill(signal);
    return (await exited)[0];
  };
  servers.push(stop);
  let log = "";
  const signInUrl = await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      const [link] = /http\S+sign-in\S+(?=\s)/.exec(log) ?? [];
      if (link) resolve(link);
    });
    exited.then(() => reject(new Error(`serve ended: ${log}`)));
  });
  return { url: new URL(signInUrl).origin, signInUrl, stop, signal: (name) => child.kill(name), log: () => log };
}

/** As `token create` does, without a process for each. */
export function makeToken(home, name, kind, admin = false) {
  const tokens = new Tokens(openHome(home));
  const token = tokens.create(name, kind, { admin });
  tokens.close();
  return token;
}

export const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});

const INFO = { name: "test", version: "1" };
const SDKS = {
  "1.x": { client: () => new OlderClient(INFO), stdio: OlderStdio, sse: OlderSse, mcp: OlderHttp },
  "2.x": {
    client: () => new current.Client(INFO, { versionNegotiation: { mode: "auto" } }),
    stdio: StdioClientTransport,
    sse: current.SSEClientTransport,
    mcp: current.StreamableHTTPClientTransport,
  },
};

async function connected(sdk, transport) {
  const client = SDKS[sdk].client();
  clients.push(client);
  await client.connect(transport);
  return client;
}

/** A real MCP client of either SDK generation. The address's last segment, `mcp` or `sse`, chooses the transport. */
export function httpClient(address, { sdk = "2.x", token = undefined } = {}) {
  const url = new URL(address);
  const Transport = SDKS[sdk][url.pathname.split("/").at(-1)];
  return connected(sdk, new Transport(url, { requestInit: { headers: bearer(token) } }));
}

export function stdioClient(home, args = [], { sdk = "2.x" } = {}) {
  const launch = { command: process.execPath, args: [EXECUTABLE, "--home", home, "stdio", ...args], env: process.env };
  return connected(sdk, new SDKS[sdk].stdio(launch));
}

/** A request with any headers, `Host` included, which `fetch` does not allow. Resolves when the response begins. */
export async function open(url, { body = undefined, ...options } = {}) {
  const request = (url.startsWith("https") ? https : http).request(url, { agent: false, ...options });
  request.on("error", () => {}).end(body);
  const [response] = await once(request, "response");
  return response.on("error", () => {});
}

export async function request(url, options = {}) {
  const response = await open(url, options);
  const text = Buffer.concat(await response.toArray()).toString();
  return { status: response.statusCode, headers: response.headers, text, json: () => JSON.parse(text) };
}

/** One JSON-RPC message, as an object or as text. */
export function post(url, message, headers = {}) {
  const body = typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", id: 1, ...message });
  const accept = "application/json, text/event-stream";
  return request(url, { method: "POST", body, headers: { "content-type": "application/json", accept, ...headers } });
}

export const INITIALIZE = {
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: INFO },
};

/** Opens an HTTP+SSE stream, and gives it with the address for its messages. */
export async function openSse(url, headers = {}) {
  const stream = await open(url, { headers });
  const [first] = await once(stream, "data");
  return { stream, messages: new URL(/data: (\S+)/.exec(first)[1], url).href };
}
