import { schemaWithHandler } from "../../crawler/handlers.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { unknownServer } from "../../gateway/guard/find-tool.ts";
import { mcpServer, toolCalls } from "../../gateway/serve/mcp-server.ts";
import { OMNI_TITLE } from "../../gateway/serve/omni.ts";
import type { Access, Endpoint } from "./endpoint.ts";

/**
 * Finds Omni or a registered server by its name. One that is disabled can be connected to and lists nothing,
 * so that its clients learn of its tools when they are enabled.
 */
export function gatewayEndpoints(gateway: Gateway): (name: string, access: Access) => Endpoint {
  const endpoints = new Map<string, Endpoint>();
  return (name, access) => {
    if (!gateway.has(name) && !gateway.registry.find(name)) {
      throw unknownServer(name, ["omni", ...gateway.directory.servers(access).map((server) => server.name)]);
    }
    const endpoint: Endpoint = endpoints.get(name) ?? {
      open: (viewer) => mcpServer(gateway, name, viewer, schemaWithHandler),
      direct: {
        name: name === "omni" ? OMNI_TITLE : name,
        callsOf: (viewer) => toolCalls(gateway, name, viewer, schemaWithHandler),
      },
      onChange: (listener) =>
        gateway.onChange((changed) => name !== "omni" && (changed ?? name) === name && listener()),
    };
    endpoints.set(name, endpoint);
    return endpoint;
  };
}
