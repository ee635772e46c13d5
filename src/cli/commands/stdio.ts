import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { LOCAL_CALLER } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import { LiveSettings } from "../../base/settings/load.ts";
import { stopTelemetry } from "../../base/telemetry/calls.ts";
import type { Endpoint } from "../../server/mcp/endpoint.ts";
import { homeOf } from "../home-option.ts";
import { stopSignal } from "../stop-signal.ts";

const TIME_TO_READ_MS = 1000;

interface Opened {
  endpoint: Endpoint;
  close(): Promise<unknown>;
}

export default function stdio(command: Command): void {
  command
    .description("serve one MCP client on standard input and output")
    .argument("[paths...]", "repositories to add first")
    .option("--server <name>", "serve `omni` or a registered server instead of the eight tools")
    .option("--read-only", "hide and refuse the gateway's tools that write")
    .action(async (paths: string[], { server, readOnly = false }: { server?: string; readOnly?: boolean }) => {
      const home = homeOf(command);
      if (paths.length > 0) await (await import("../../indexer/membership.ts")).addRepositories(home, paths);
      const settings = new LiveSettings(home);
      const [{ serveOverStdio }, { endpoint, close }] = await Promise.all([
        import("../../server/mcp/stdio.ts"),
        server === undefined ? openKnowledge(home, settings) : openGateway(home, settings, server),
      ]);
      // A client that is gone cannot be answered, but the processes that it caused must still be ended.
      const clientGone = new Promise((resolve) => process.stdout.removeAllListeners("error").on("error", resolve));
      await Promise.race([serveOverStdio(endpoint, readOnly, settings), clientGone, stopSignal()]);
      await close();
      await stopTelemetry();
      // The last answers are written within this turn, and a pipe may not have taken them yet.
      await setImmediate();
      const written = new Promise((resolve) => process.stdout.write("", resolve));
      await Promise.race([written, sleep(TIME_TO_READ_MS)]);
      process.exit();
    });
}

async function openKnowledge(home: Home, settings: LiveSettings): Promise<Opened> {
  const [{ Knowledge }, { followWorkspace }, { knowledgeEndpoint }, { toolsOnDemand }] = await Promise.all([
    import("../../tools/knowledge.ts"),
    import("../../indexer/watch/follow.ts"),
    import("../../server/mcp/knowledge-endpoint.ts"),
    import("../../server/operation-tools.ts"),
  ]);
  const knowledge = new Knowledge(home, settings, { toolsFor: toolsOnDemand(home, settings) });
  const follower = followWorkspace(home, settings);
  return {
    endpoint: knowledgeEndpoint(knowledge, { local: true }),
    close: () => Promise.all([follower.stop(), knowledge.close()]),
  };
}

async function openGateway(home: Home, settings: LiveSettings, name: string): Promise<Opened> {
  const [{ Gateway }, { gatewayEndpoints }, { logRefusalsFromNow }] = await Promise.all([
    import("../../gateway/gateway.ts"),
    import("../../server/mcp/gateway-endpoints.ts"),
    import("../../base/telemetry/refusals.ts"),
  ]);
  logRefusalsFromNow();
  const gateway = new Gateway(home, settings);
  const endpoint = gatewayEndpoints(gateway)(name, { caller: LOCAL_CALLER, readOnly: false });
  return { endpoint, close: () => gateway.close() };
}
