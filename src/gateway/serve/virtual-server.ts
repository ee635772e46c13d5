import type { Tool } from "@modelcontextprotocol/server";
import { objectOf } from "../../base/json-values.ts";
import { published } from "../directory.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import type { ServedServer, ServedTool } from "../registry/served.ts";
import { type LargeResults, RESULT_URI } from "../results/large-results.ts";
import { type ToolResult, UpstreamError } from "../upstreams/adapter.ts";
import { TASKS_EXTENSION } from "../upstreams/client-side.ts";
import { callOf, errorResult, type Incoming, type Service } from "./requests.ts";
import { EMPTY_LISTS, forward, readStoredPart } from "./resources.ts";

/** The gateway gives these by itself, whichever generation the server behind it speaks. */
export const PASSED_THROUGH = {
  logging: {},
  tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
  extensions: { [TASKS_EXTENSION]: {} },
};

const listings = new WeakMap<ServedTool, Tool>();

/** One registered server. Its tools are listed from the registry, so listing starts nothing. */
export function virtualServer(gateway: Gateway, results: LargeResults, name: string): Service {
  const { directory } = gateway;
  const mayRead = (viewer: Viewer, method: string) => directory.mayCall(viewer, name, { name: method, access: "read" });
  let lastServed: ServedServer | undefined;
  return {
    title: name,
    capabilities() {
      // A client that asks a server which has been disabled since should hear that, and not that it lacks the method.
      lastServed = directory.served(name) ?? lastServed;
      const { features = [], source } = lastServed ?? {};
      const hasResources = features.includes("resources");
      return {
        tools: { listChanged: true },
        resources: { listChanged: hasResources, ...(hasResources && { subscribe: true }) },
        ...(features.includes("prompts") && { prompts: { listChanged: true } }),
        ...(features.includes("completions") && { completions: {} }),
        ...(source?.kind === "mcp" && PASSED_THROUGH),
      };
    },
    instructions: (viewer) => (mayRead(viewer, "tools/list") && directory.served(name)?.description) || undefined,
    tools(viewer) {
      const served = directory.served(name);
      return served ? directory.callable(viewer, served).map(listingOf) : [];
    },
    async answer(incoming) {
      const { method, params, viewer } = incoming;
      if (method === "tools/call") return callListedTool(gateway, results, incoming, name, String(params.name));
      const served = directory.served(name);
      const offers = served?.features.some((feature) => method.startsWith(feature));
      const empty = EMPTY_LISTS[method];
      if (empty && !(offers && mayRead(viewer, method))) return empty;
      const uri = String(params.uri);
      if (method === "resources/read" && (uri.startsWith(RESULT_URI) || offers === false))
        return readStoredPart(results, viewer, uri);
      return forward(gateway, name, incoming);
    },
    upstreamOf: () => name,
    onChange: (listener) => gateway.onChange((changed) => (changed ?? name) === name && listener()),
  };
}

/** A tool that the client knows by its own listing, and so fails as it would without the gateway. */
export async function callListedTool(
  gateway: Gateway,
  results: LargeResults,
  incoming: Incoming,
  server: string,
  tool: string,
): Promise<ToolResult> {
  const request = callOf(incoming, server, tool, objectOf(incoming.params.arguments));
  request.clientSeesTool = true;
  try {
    return await results.fit(request, await gateway.call(request), false);
  } catch (error) {
    if (error instanceof UpstreamError && error.isRpcError) throw error;
    return errorResult(error);
  }
}

export function listingOf(tool: ServedTool): Tool {
  let listing = listings.get(tool);
  if (!listing) {
    const { annotations, taskSupport } = tool.definition();
    const execution = taskSupport && { execution: { taskSupport } };
    listing = { name: tool.name, title: annotations.title, ...published(tool), ...execution } as Tool;
    listings.set(tool, listing);
  }
  return listing;
}
