import type { RequestMethod, ResultTypeMap, Server, ServerContext, Tool } from "@modelcontextprotocol/server";
import type { JsonObject } from "../../base/json.ts";
import { newMcpServer } from "../../base/mcp-server.ts";
import { published } from "../directory.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import type { ServedTool } from "../registry/served.ts";
import { type LargeResults, RESULT_URI } from "../results/large-results.ts";
import type { Feature } from "../upstreams/adapter.ts";
import { type CallTool, errorResult, passedThrough } from "./requests.ts";
import { asProtocolError, RESULT_TEMPLATE, readOwnResource } from "./resources.ts";

const listings = new WeakMap<ServedTool, Tool>();

/** One registered server. Its tools are listed from the registry, so listing starts nothing. */
export function virtualServer(gateway: Gateway, results: LargeResults, name: string, viewer: Viewer): Server {
  const { directory } = gateway;
  const { description, features = [] } = directory.served(name) ?? {};
  const isVisible = (method: string) => directory.mayCall(viewer, name, { name: method, access: "read" });
  const server = newMcpServer(name, {
    capabilities: {
      tools: { listChanged: true },
      resources: { listChanged: features.includes("resources") },
      ...(features.includes("prompts") && { prompts: { listChanged: true } }),
      ...(features.includes("completions") && { completions: {} }),
    },
    instructions: description && isVisible("tools/list") ? description : undefined,
  });

  server.setRequestHandler("tools/list", () => {
    const served = directory.served(name);
    return { tools: served ? directory.callable(viewer, served).map(listingOf) : [] };
  });

  const offers = (feature: Feature, method: string) =>
    directory.served(name)?.features.includes(feature) && isVisible(method);
  async function forward<Method extends RequestMethod>(
    method: Method,
    { _meta, ...params }: JsonObject = {},
    context: ServerContext,
  ) {
    const request = {
      ...viewer,
      ...passedThrough(context.mcpReq),
      serverName: name,
      toolName: method,
      method,
      arguments: params,
    };
    try {
      return (await gateway.call(request)).structuredContent as ResultTypeMap[Method];
    } catch (error) {
      throw asProtocolError(error, params.uri);
    }
  }

  server.setRequestHandler("resources/list", ({ method, params }, context) =>
    offers("resources", method) ? forward(method, params, context) : { resources: [] },
  );
  server.setRequestHandler("resources/templates/list", ({ method, params }, context) =>
    offers("resources", method) ? forward(method, params, context) : { resourceTemplates: [RESULT_TEMPLATE] },
  );
  server.setRequestHandler("resources/read", async ({ method, params }, context) => {
    const { uri } = params;
    if (!uri.startsWith(RESULT_URI) && features.includes("resources")) return forward(method, params, context);
    return readOwnResource(results, viewer, uri);
  });
  if (features.includes("prompts")) {
    server.setRequestHandler("prompts/list", ({ method, params }, context) =>
      offers("prompts", method) ? forward(method, params, context) : { prompts: [] },
    );
    server.setRequestHandler("prompts/get", ({ method, params }, context) => forward(method, params, context));
  }
  if (features.includes("completions")) {
    server.setRequestHandler("completion/complete", ({ method, params }, context) => forward(method, params, context));
  }
  return server;
}

export function virtualCalls(gateway: Gateway, results: LargeResults, serverName: string, viewer: Viewer): CallTool {
  const { caller, readOnly } = viewer;
  return async ({ name: toolName, arguments: args = {} }, asker) => {
    try {
      const { signal, trace, onProgress } = passedThrough(asker);
      const request = {
        caller,
        readOnly,
        serverName,
        toolName,
        arguments: args,
        signal,
        trace,
        onProgress,
        clientSeesTool: true,
      };
      return await results.fit(request, await gateway.call(request), false);
    } catch (error) {
      return errorResult(error);
    }
  };
}

function listingOf(tool: ServedTool): Tool {
  const listing =
    listings.get(tool) ?? ({ name: tool.name, title: tool.definition().annotations.title, ...published(tool) } as Tool);
  listings.set(tool, listing);
  return listing;
}
