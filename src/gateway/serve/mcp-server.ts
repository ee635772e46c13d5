import type { Server } from "@modelcontextprotocol/server";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { LargeResults } from "../results/large-results.ts";
import { omniServer } from "./omni.ts";
import { virtualServer } from "./virtual-server.ts";

const largeResults = new WeakMap<Gateway, LargeResults>();

/** A new MCP server, "omni" or a registered one, for one connection or request. Apart from `Gateway`, so that commands start without the SDK. */
export function mcpServer(gateway: Gateway, name: string, { caller, readOnly }: Viewer): Server {
  const results = largeResults.get(gateway) ?? new LargeResults(gateway);
  largeResults.set(gateway, results);
  const viewer = { caller, readOnly };
  return name === "omni" ? omniServer(gateway, results, viewer) : virtualServer(gateway, results, name, viewer);
}
