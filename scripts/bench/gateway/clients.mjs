// MCP clients on node:http. The SDK's own cost more for each call than either gateway, and would be what is measured.
import http from "node:http";
import { createInterface } from "node:readline";

const agent = new http.Agent({ keepAlive: true });
const clientInfo = { name: "bench", version: "1" };
const ACCEPT = { "content-type": "application/json", accept: "application/json, text/event-stream" };

/** A server may be closing one just as it is used again. */
export const dropIdleConnections = () => agent.destroy();

function post(url, headers, message) {
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method: "POST", agent, headers: { ...ACCEPT, ...headers } }, (response) => {
      let text = "";
      response.setEncoding("utf8").on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () =>
        response.statusCode < 300 ? resolve({ text, headers: response.headers }) : reject(new Error(text)),
      );
    });
    request.on("error", reject).end(JSON.stringify({ jsonrpc: "2.0", ...message }));
  });
}

const initialize = (protocolVersion) => ({
  id: 0,
  method: "initialize",
  params: { protocolVersion, capabilities: {}, clientInfo },
});
const INITIALIZED = { method: "notifications/initialized" };

/** Each connects, and gives a function that makes one call and resolves with the JSON-RPC answer. */
export const CLIENTS = {
  async "HTTP+SSE"(url, headers) {
    const stream = await new Promise((resolve, reject) => http.get(url, { headers }, resolve).on("error", reject));
    let deliver;
    const nextEvent = () =>
      new Promise((resolve) => {
        deliver = resolve;
      });
    createInterface({ input: stream })
      .on(
        "line",
        (line) => line.startsWith("data: ") && !line.includes('"method":"notifications/') && deliver(line.slice(6)),
      )
      .on("error", () => {});
    const messages = new URL(await nextEvent(), url);
    const ask = async (message) => JSON.parse((await Promise.all([nextEvent(), post(messages, headers, message)]))[0]);
    await ask(initialize("2024-11-05"));
    await post(messages, headers, INITIALIZED);
    return (id, params) => ask({ id, method: "tools/call", params });
  },

  async "Streamable HTTP, 2025"(url, headers) {
    const opened = await post(url, headers, initialize("2025-06-18"));
    const session = {
      ...headers,
      "mcp-session-id": opened.headers["mcp-session-id"],
      "mcp-protocol-version": "2025-06-18",
    };
    await post(url, session, INITIALIZED);
    return async (id, params) => JSON.parse((await post(url, session, { id, method: "tools/call", params })).text);
  },

  async "Streamable HTTP, 2026"(url, headers) {
    const version = "2026-07-28";
    const envelope = { protocolVersion: version, clientInfo, clientCapabilities: {} };
    const _meta = Object.fromEntries(
      Object.entries(envelope).map(([key, value]) => [`io.modelcontextprotocol/${key}`, value]),
    );
    return async (id, params) => {
      const routing = {
        ...headers,
        "mcp-protocol-version": version,
        "mcp-method": "tools/call",
        "mcp-name": params.name,
      };
      return JSON.parse((await post(url, routing, { id, method: "tools/call", params: { ...params, _meta } })).text);
    };
  },
};
