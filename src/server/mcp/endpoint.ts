import type { Server } from "@modelcontextprotocol/server";
import type { Caller } from "../../base/caller.ts";
import type { CallTool } from "../../gateway/serve/requests.ts";

export interface Access {
  readonly caller: Caller;
  /** `?access=read` or `--read-only`. */
  readonly readOnly: boolean;
}

/** Something that is served over MCP, whatever the transport: the eight tools, Omni, or a registered server. */
export interface Endpoint {
  /** A new server for one connection or, in the stateless protocol, for one request. */
  open(access: Access): Server;
  /** For an endpoint whose calls are many and quick: its server's name and its `tools/call`, without the server. */
  direct?: { name: string; callsOf(access: Access): CallTool };
  /** Calls back whenever its lists may have changed, until the function that it returns is called. */
  onChange?(listener: () => void): () => void;
}

/** Opens a server for a connection that stays, and tells its client when a list changes. */
export function openConnection(endpoint: Endpoint, access: Access, onClose?: () => void): Server {
  const server = endpoint.open(access);
  const unsubscribe = endpoint.onChange?.(() => {
    const { tools, resources, prompts } = server.getCapabilities();
    // A client that is gone needs no news.
    void Promise.allSettled([
      tools?.listChanged && server.sendToolListChanged(),
      resources?.listChanged && server.sendResourceListChanged(),
      prompts?.listChanged && server.sendPromptListChanged(),
    ]);
  });
  const earlier = server.onclose;
  server.onclose = () => {
    unsubscribe?.();
    earlier?.();
    onClose?.();
  };
  return server;
}
