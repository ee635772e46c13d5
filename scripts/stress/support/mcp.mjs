import * as current from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { loregateCommand } from "../../bench/support/measure.mjs";
import { fault } from "./faults.mjs";

const INFO = { name: "loregate-stress", version: "1" };

/** The official clients, by transport. Each takes the address up to `/mcp` or `/sse`. */
export const NETWORK_CLIENTS = {
  "HTTP 2026": (base, options) => [
    new current.Client(INFO, { versionNegotiation: { mode: "auto" } }),
    new current.StreamableHTTPClientTransport(new URL(`${base}/mcp`), options),
  ],
  "HTTP 2025": (base, options) => [
    new OlderClient(INFO),
    new StreamableHTTPClientTransport(new URL(`${base}/mcp`), options),
  ],
  "HTTP+SSE": (base, options) => [new OlderClient(INFO), new SSEClientTransport(new URL(`${base}/sse`), options)],
};

export async function connectOver(transportName, base, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const [client, transport] = NETWORK_CLIENTS[transportName](base, { requestInit: { headers } });
  await client.connect(transport);
  return client;
}

export async function connectOverStdio(home, ...args) {
  const client = new current.Client(INFO);
  const launch = { ...loregateCommand(home, "stdio", ...args), env: { ...process.env, HF_HUB_OFFLINE: "1" } };
  const transport = new StdioClientTransport({ ...launch, stderr: "pipe" });
  transport.stderr.on("data", (text) => fault("a stdio server said", text));
  await client.connect(transport);
  return client;
}

/** The text of a call's answer, or of the server's refusal. `body` may stand in for the request. */
export async function postCall(url, name, args, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: body ?? callMessage(name, args),
    duplex: "half",
  });
  return response.text();
}

export function callMessage(name, args) {
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
}
