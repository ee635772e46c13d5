// Real clients that can answer a server's questions, and note all that they hear.
import { Client } from "@modelcontextprotocol/client";

export const ADDRESS = "ann@example.org";
export const MASK = /\[redacted:email:\w+\]/g;

export const GENERATIONS = {
  2025: { versionNegotiation: { mode: "legacy" } },
  2026: { versionNegotiation: { mode: "auto" } },
};

/** It fills in each form with its defaults, and `word` elsewhere. */
export function answeringClient(generation, { word = "yes", roots = ["file:///project"] } = {}) {
  const capabilities = { elicitation: { form: {}, url: {} }, sampling: {}, roots: { listChanged: true } };
  const client = new Client({ name: "test", version: "1" }, { capabilities, ...GENERATIONS[generation] });
  const heard = { asked: [], logs: [], updates: [] };
  client.setRequestHandler("elicitation/create", ({ params }) => {
    heard.asked.push(params);
    const texts = Object.entries(params.requestedSchema?.properties ?? {}).filter(([, { type }]) => type === "string");
    const content = Object.fromEntries(texts.map(([name, field]) => [name, field.default ?? field.enum?.[0] ?? word]));
    return params.mode === "url" ? { action: "accept" } : { action: "accept", content };
  });
  client.setRequestHandler("sampling/createMessage", ({ params }) => {
    heard.asked.push(params);
    return { role: "assistant", model: "test", content: { type: "text", text: word } };
  });
  client.setRequestHandler("roots/list", () => ({ roots: roots.map((uri) => ({ uri })) }));
  client.setNotificationHandler("notifications/message", ({ params }) => void heard.logs.push(params.data));
  client.setNotificationHandler("notifications/resources/updated", ({ params }) => void heard.updates.push(params.uri));
  return Object.assign(client, { heard });
}

const ENVELOPE = "io.modelcontextprotocol/";

/** The headers and the message of a request in the stateless protocol, for `post`. */
export function stateless(method, params, clientCapabilities = {}) {
  const _meta = { [`${ENVELOPE}protocolVersion`]: "2026-07-28", [`${ENVELOPE}clientCapabilities`]: clientCapabilities };
  const name = params.name ?? params.taskId;
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": method, ...(name && { "mcp-name": name }) };
  return [{ method, params: { ...params, _meta } }, headers];
}

export const TAKES_TASKS = { elicitation: {}, extensions: { [`${ENVELOPE}tasks`]: {} } };
