// Apart from `Gateway`, so that commands start without the SDK.
import type { Server } from "@modelcontextprotocol/server";
import { newMcpServer } from "../../base/mcp-server.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { LargeResults } from "../results/large-results.ts";
import { omni, type SchemaOf } from "./omni.ts";
import type { Service } from "./requests.ts";
import { toolset } from "./toolset.ts";
import { virtualServer } from "./virtual-server.ts";

const largeResults = new WeakMap<Gateway, LargeResults>();

/** "omni", a toolset or a registered server. */
export function serviceOf(gateway: Gateway, name: string, schemaOf: SchemaOf): Service {
  const results = largeResults.get(gateway) ?? new LargeResults(gateway);
  largeResults.set(gateway, results);
  if (name === "omni") return omni(gateway, results, schemaOf);
  return (gateway.rules().toolsets.has(name) ? toolset : virtualServer)(gateway, results, name);
}

/** A service's handshake and list of tools, for one connection or request. A `Conversation` answers the rest. */
export function mcpServer(service: Service, viewer: Viewer): Server {
  const options = { capabilities: service.capabilities(), instructions: service.instructions(viewer) };
  const server = newMcpServer(service.title, options);
  server.setRequestHandler("tools/list", () => ({ tools: service.tools(viewer) }));
  return server;
}
