import type { Command } from "commander";
import { LOCAL_CALLER } from "../../base/caller.ts";
import type { JsonObject } from "../../base/json.ts";
import { type AskUser, codeModeClient, namedCall } from "../../gateway/code-mode-client.ts";
import type { SearchOptions, ServerListing, ToolListing, ToolSchema } from "../../gateway/directory.ts";
import type { ToolResult } from "../../gateway/upstreams/adapter.ts";
import { stopSignal } from "../stop-signal.ts";
import { withGateway } from "../with-gateway.ts";

/** The gateway as the `mcp` commands use it, in this process or on another machine. */
export interface Toolbox {
  servers(): Promise<ServerListing[]>;
  tools(server: string): Promise<ToolListing[]>;
  search(query: string, options: SearchOptions): Promise<ToolListing[]>;
  schema(server: string, tool: string): Promise<ToolSchema>;
  call(
    server: string,
    tool: string,
    args: JsonObject,
    options: { fields?: string; askUser?: AskUser },
  ): Promise<ToolResult>;
}

export function withLocalToolbox(
  command: Command,
  readOnly: boolean,
  work: (toolbox: Toolbox) => Promise<void>,
): Promise<void> {
  const viewer = { caller: LOCAL_CALLER, readOnly };
  return withGateway(command, (gateway) => {
    const { directory } = gateway;
    return work({
      servers: async () => directory.servers(viewer),
      tools: async (server) => directory.tools(viewer, server),
      search: (query, options) => directory.search(viewer, query, options),
      schema: async (server, tool) =>
        (await import("../../crawler/handlers.ts")).schemaWithHandler(gateway, viewer, server, tool),
      call(serverName, tool, args, { fields, askUser }) {
        const interrupted = new AbortController();
        // The error says that a write may have been made, and the upstream is ended in order.
        void stopSignal().then(() => interrupted.abort());
        const call = { ...viewer, ...namedCall(tool), serverName, arguments: args, fields };
        return gateway.call({ ...call, signal: interrupted.signal, client: codeModeClient(askUser) });
      },
    });
  });
}
