import type { Server } from "@modelcontextprotocol/server";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { LargeResults } from "../results/large-results.ts";
import { omniCalls, omniServer, type SchemaOf } from "./omni.ts";
import { type CallTool, finished } from "./requests.ts";
import { virtualCalls, virtualServer } from "./virtual-server.ts";

const largeResults = new WeakMap<Gateway, LargeResults>();

function resultsOf(gateway: Gateway): LargeResults {
  const results = largeResults.get(gateway) ?? new LargeResults(gateway);
  largeResults.set(gateway, results);
  return results;
}

/** A new MCP server, "omni" or a registered one, for one connection or request. Apart from `Gateway`, so that commands start without the SDK. */
export function mcpServer(gateway: Gateway, name: string, viewer: Viewer, schemaOf: SchemaOf): Server {
  const results = resultsOf(gateway);
  const server = name === "omni" ? omniServer(results, viewer) : virtualServer(gateway, results, name, viewer);
  const callTool = toolCalls(gateway, name, viewer, schemaOf);
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) =>
    finished(await callTool(params, mcpReq), server.getNegotiatedProtocolVersion()),
  );
  return server;
}

/** What that server does for `tools/call`. */
export function toolCalls(gateway: Gateway, name: string, viewer: Viewer, schemaOf: SchemaOf): CallTool {
  const results = resultsOf(gateway);
  const callTool =
    name === "omni" ? omniCalls(gateway, results, viewer, schemaOf) : virtualCalls(gateway, results, name, viewer);
  return (call, asker) => gateway.underWay.run(() => callTool(call, asker));
}
