import { schemaWithHandler } from "../../crawler/handlers.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { unknownServer } from "../../gateway/guard/find-tool.ts";
import { Conversation } from "../../gateway/serve/conversation.ts";
import { mcpServer, serviceOf } from "../../gateway/serve/mcp-server.ts";
import { isServed } from "../../gateway/serve/methods.ts";
import type { Access, Endpoint } from "./endpoint.ts";

/**
 * Finds Omni, a toolset or a registered server by its name. One that is disabled can be connected to and lists nothing,
 * so that its clients learn of its tools when they are enabled.
 */
export function gatewayEndpoints(gateway: Gateway): (name: string, access: Access) => Endpoint {
  const endpoints = new Map<string, Endpoint>();
  return (name, access) => {
    if (!gateway.has(name) && !gateway.registry.find(name)) {
      throw unknownServer(name, ["omni", ...gateway.directory.servers(access).map((server) => server.name)]);
    }
    const key = gateway.rules().toolsets.has(name) ? `toolset ${name}` : name;
    const endpoint = endpoints.get(key) ?? endpointOf(gateway, name);
    endpoints.set(key, endpoint);
    return endpoint;
  };
}

function endpointOf(gateway: Gateway, name: string): Endpoint {
  const service = serviceOf(gateway, name, schemaWithHandler);
  return {
    name,
    open: (access) => mcpServer(service, access),
    gateway: {
      takes: (message) => isServed(service, message),
      converse: (transport, setting) => void new Conversation(gateway, service, transport, setting),
      isBoundToSession(message) {
        const upstream = isServed(service, message) && service.upstreamOf(message.method, message.params ?? {});
        return Boolean(upstream && gateway.directory.served(upstream)?.source.isolation === "session");
      },
    },
    onChange: (listener) => service.onChange(listener),
  };
}
