import type { Server, Tool } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { isJsonObject, type JsonObject, jsonIn } from "../../base/json.ts";
import { newMcpServer } from "../../base/mcp-server.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import { checkArguments } from "../check-arguments.ts";
import type { ToolListing } from "../directory.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { type LargeResults, type PartRequest, READ_RESULT, RESULTS_SERVER } from "../results/large-results.ts";
import { type ToolResult, textResult } from "../upstreams/adapter.ts";
import { type Asker, type CallTool, errorResult, passedThrough } from "./requests.ts";
import { RESULT_TEMPLATE, readOwnResource } from "./resources.ts";

export const OMNI_TITLE = "loregate-omni";
const FOUND = 10;
const LISTED = 60;
const text = { type: "string" };
const reads = { readOnlyHint: true };
const object = (properties: JsonObject, ...required: string[]) => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
});

/** Every word here is in each agent's context, all the time. A test holds the whole to 260 tokens. */
const TOOLS = [
  {
    name: "discover_server",
    description: "Find APIs and services for a task.",
    inputSchema: object({ query: text }, "query"),
    annotations: reads,
  },
  {
    name: "discover_tools",
    description: "Search the tools of all servers, or list one's.",
    inputSchema: object({ server: text, query: text }),
    annotations: reads,
  },
  {
    name: "get_tool_schema",
    description: "Get a tool's arguments.",
    inputSchema: object({ server: text, tool: text }, "server", "tool"),
    annotations: reads,
  },
  {
    name: "invoke_tool",
    description: "Call a tool. _fields keeps only these dotted paths of the result.",
    inputSchema: object(
      { server: text, tool: text, arguments: { type: "object" }, _fields: { type: "array", items: text } },
      "server",
      "tool",
    ),
  },
];

/** Checked more strictly than is published: an argument beside `arguments` would otherwise be dropped in silence. */
const SCHEMAS = new Map(
  TOOLS.map(({ name, inputSchema }) => [name, { ...inputSchema, additionalProperties: false } as JsonSchema]),
);

interface OmniArguments {
  query?: string;
  server?: string;
  tool?: string;
  arguments?: JsonObject;
  _fields?: unknown;
}

/** Four tools that stand for all others. */
export function omniServer(results: LargeResults, viewer: Viewer): Server {
  const server = newMcpServer(OMNI_TITLE, { capabilities: { tools: {}, resources: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS as Tool[] }));
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [RESULT_TEMPLATE] }));
  server.setRequestHandler("resources/read", ({ params }) => readOwnResource(results, viewer, params.uri));
  return server;
}

/** Answers `get_tool_schema`. It comes from outside, since it may add what only the index knows. */
export type SchemaOf = (gateway: Gateway, viewer: Viewer, server: string, tool: string) => Promise<object>;

export function omniCalls(gateway: Gateway, results: LargeResults, viewer: Viewer, schemaOf: SchemaOf): CallTool {
  return async ({ name, arguments: given = {} }, asker) => {
    try {
      const args = readArguments(name, given);
      if (name === "invoke_tool") return await invoke(gateway, results, viewer, args, asker);
      return textResult(JSON.stringify(await discover(gateway, viewer, name, args, schemaOf)));
    } catch (error) {
      return errorResult(error);
    }
  };
}

function readArguments(name: string, given: JsonObject): OmniArguments {
  const schema = SCHEMAS.get(name);
  if (!schema) {
    const hint = "Find a tool with discover_tools, and call it with invoke_tool.";
    throw new LoregateError("unknown_tool", `Omni has no tool "${name.slice(0, 100)}".`, hint);
  }
  // Models send null for what they leave out, and an object or a list as its JSON text.
  const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  if (typeof args.arguments === "string") args.arguments = jsonIn(args.arguments) ?? args.arguments;
  if (typeof args._fields === "string") args._fields = jsonIn(args._fields) ?? args._fields.split(",");
  checkArguments(name, schema, isJsonObject(args.arguments) ? { ...args, arguments: {} } : args);
  return args;
}

async function discover(
  gateway: Gateway,
  viewer: Viewer,
  name: string,
  args: OmniArguments,
  schemaOf: SchemaOf,
): Promise<object> {
  const { directory } = gateway;
  const query = args.query?.trim() ?? "";
  const server = args.server || undefined;
  if (name === "get_tool_schema") {
    return server === RESULTS_SERVER ? READ_RESULT : schemaOf(gateway, viewer, server ?? "", args.tool ?? "");
  }
  if (name === "discover_server") {
    const found = query ? await directory.searchServers(viewer, query, FOUND) : [];
    if (found.length > 0) return { servers: found };
    const all = directory.servers(viewer);
    if (all.length === 0) return { servers: [], note: "No tool is enabled for you." };
    if (query)
      return { servers: [], note: `Nothing matches. An empty query lists the servers: there are ${all.length}.` };
    return { servers: all.slice(0, LISTED), ...leftOut(all.length) };
  }
  if (server === RESULTS_SERVER) return { tools: [brief(READ_RESULT)] };
  if (!query) {
    const all = directory.tools(viewer, server);
    return { tools: all.slice(0, LISTED).map(brief), ...leftOut(all.length) };
  }
  const tools = await directory.search(viewer, query, { server, limit: FOUND });
  return {
    tools: tools.map(brief),
    ...(tools.length === 0 && { note: "Nothing matches. Try other words, in English." }),
  };
}

function leftOut(total: number) {
  return total > LISTED && { total, note: `These are the first ${LISTED}. Search the rest with a query.` };
}

function brief({ server, name, operation, access, description }: ToolListing) {
  return { server, name, ...(operation !== name && { operation }), access, description };
}

async function invoke(
  gateway: Gateway,
  results: LargeResults,
  viewer: Viewer,
  args: OmniArguments,
  asker: Asker,
): Promise<ToolResult> {
  const { server: serverName = "", tool: toolName = "", arguments: inner = {}, _fields: fields } = args;
  if (serverName === RESULTS_SERVER) return readStored(results, viewer, toolName, inner, fields);
  const request = { serverName, toolName, arguments: inner, fields, ...viewer, ...passedThrough(asker) };
  return results.fit(request, await gateway.call(request), true);
}

/** The part's text as it is. If more follows, a second block says where. */
async function readStored(
  results: LargeResults,
  viewer: Viewer,
  tool: string,
  args: JsonObject,
  fields: unknown,
): Promise<ToolResult> {
  if (tool !== READ_RESULT.name) {
    throw new LoregateError(
      "unknown_tool",
      `results has no tool "${tool.slice(0, 100)}".`,
      'Its one tool is "read", with {id, offset}.',
    );
  }
  checkArguments("results/read", READ_RESULT.inputSchema, args);
  const request = { ...args, fields: fields ?? args._fields } as PartRequest;
  const { text, next_offset, total_chars } = await results.read(viewer, request);
  const more = next_offset === undefined ? [] : textResult(JSON.stringify({ next_offset, total_chars })).content;
  return { content: [...textResult(text).content, ...more] };
}
