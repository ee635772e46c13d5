import { Console } from "node:console";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { LOCAL_CALLER } from "../../base/caller.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { type Endpoint, openConnection } from "./endpoint.ts";
import { StdioTransport } from "./stdio-transport.ts";

/** Serves one client of either protocol generation, until it has closed its end and had its answers. */
export function serveOverStdio(endpoint: Endpoint, readOnly: boolean, settings: LiveSettings): Promise<void> {
  // One stray line from any library would break the protocol.
  globalThis.console = new Console(process.stderr);
  const transport = new StdioTransport(process.stdin, process.stdout, settings);
  const access = { caller: LOCAL_CALLER, readOnly };
  serveStdio(() => openConnection(endpoint, access), { transport });
  endpoint.gateway?.converse(transport, { viewer: access, lasts: true });
  return transport.closed;
}
