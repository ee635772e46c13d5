import type { Tool } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { isJsonObject, type JsonObject, jsonIn } from "../../base/json.ts";
import { objectOf, textOf } from "../../base/json-values.ts";
import { countTokens } from "../../base/tokens.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import { checkArguments } from "../check-arguments.ts";
import type { ToolListing } from "../directory.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { type LargeResults, type PartRequest, READ_RESULT, RESULTS_SERVER } from "../results/large-results.ts";
import { type ToolResult, textResult } from "../upstreams/adapter.ts";
import { TASKS_EXTENSION } from "../upstreams/client-side.ts";
import { Links, serverNamedBy } from "./links.ts";
import { callOf, errorResult, type Service } from "./requests.ts";

/** For the list of tools and the instructions together. */
const MOST_TOKENS = 260;
const FOUND = 10;
const LISTED = 60;
const text = { type: "string" };
const words = { type: "array", items: text };
const reads = { readOnlyHint: true };
const object = (properties: JsonObject, ...required: string[]) => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
});

/** Every word here is in each agent's context, all the time. What they leave of the budget names servers. */
const TOOLS = [
  {
    name: "discover_server",
    description: "Find APIs.",
    inputSchema: object({ query: text, terms: words }, "query"),
    annotations: reads,
  },
  {
    name: "discover_tools",
    description: "Find tools. terms: guessed API words.",
    inputSchema: object({ server: text, query: text, terms: words }),
    annotations: reads,
  },
  {
    name: "get_tool_schema",
    description: "Get its arguments.",
    inputSchema: object({ server: text, tool: text }, "server", "tool"),
    annotations: reads,
  },
  {
    name: "invoke_tool",
    description: "Call it. _fields: result paths to keep.",
    inputSchema: object({ server: text, tool: text, arguments: { type: "object" }, _fields: words }, "server", "tool"),
  },
];

/** Checked more strictly than is published: an argument beside `arguments` would otherwise be dropped in silence. */
const SCHEMAS = new Map(
  TOOLS.map(({ name, inputSchema }) => [name, { ...inputSchema, additionalProperties: false } as JsonSchema]),
);

interface OmniArguments {
  query?: string;
  terms?: string[];
  server?: string;
  tool?: string;
  arguments?: JsonObject;
  _fields?: unknown;
}

/** Answers `get_tool_schema`. It comes from outside, since it may add what only the index knows. */
export type SchemaOf = (gateway: Gateway, viewer: Viewer, server: string, tool: string) => Promise<object>;

/** Four tools that stand for all others. */
export function omni(gateway: Gateway, results: LargeResults, schemaOf: SchemaOf): Service {
  const links = new Links(gateway, results);
  return {
    title: "loregate-omni",
    capabilities: () => ({ tools: {}, resources: {}, logging: {}, extensions: { [TASKS_EXTENSION]: {} } }),
    instructions: (viewer) => namesOf(gateway.directory.servers(viewer).map(({ name }) => name)),
    tools: () => TOOLS as Tool[],
    async answer(incoming) {
      const { method, params, viewer } = incoming;
      if (method !== "tools/call") return links.answer(incoming);
      try {
        const name = String(params.name);
        const args = readArguments(name, objectOf(params.arguments));
        if (name !== "invoke_tool")
          return textResult(JSON.stringify(await discover(gateway, viewer, name, args, schemaOf)));
        const { server = "", tool = "", arguments: inner = {}, _fields: fields } = args;
        if (server === RESULTS_SERVER) return await readStored(results, viewer, tool, inner, fields);
        const request = callOf(incoming, server, tool, inner);
        request.fields = fields;
        return links.noted(await results.fit(request, await gateway.call(request), true), viewer, server);
      } catch (error) {
        return errorResult(error);
      }
    },
    upstreamOf: (_method, { name, arguments: args, uri }) =>
      name === "invoke_tool" ? textOf(objectOf(args).server) : serverNamedBy(uri),
    onChange: () => () => {},
  };
}

/** As many as fit, so that an agent knows when to look here. */
function namesOf(servers: readonly string[]): string | undefined {
  const listed = JSON.stringify({ tools: TOOLS });
  let fitting: string | undefined;
  for (let count = 1; count <= servers.length; count++) {
    const more = count < servers.length ? ` +${servers.length - count} more` : "";
    const text = `Servers: ${servers.slice(0, count).join(" ")}${more}`;
    const tokens = Math.max(countTokens(listed + text), countTokens(listed) + countTokens(text));
    if (tokens <= MOST_TOKENS) fitting = text;
    else if (count < servers.length - 1) break;
  }
  return fitting;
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
  for (const key of ["_fields", "terms"]) {
    const list = args[key];
    if (typeof list === "string") args[key] = jsonIn(list) ?? list.split(",");
  }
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
    const found = query ? await directory.searchServers(viewer, query, FOUND, args.terms) : [];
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
  const tools = await directory.search(viewer, query, { server, limit: FOUND, terms: args.terms });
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
