import { type Command, InvalidArgumentError } from "commander";
import { LoregateError } from "../../base/errors.ts";
import { stopTelemetry } from "../../base/telemetry/calls.ts";
import { logRefusalsFromNow } from "../../base/telemetry/refusals.ts";
import { homeOf } from "../home-option.ts";
import { stopSignal } from "../stop-signal.ts";

interface Options {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
}

export default function serve(command: Command): void {
  command
    .description("serve the eight tools, the tool gateway and the web app over HTTP")
    .argument("[paths...]", "repositories to add first")
    .option("--host <host>", "the address to listen on; beyond loopback every request needs a token", "127.0.0.1")
    .option("--port <port>", "the port; 0 takes a free one", parsePort, 8190)
    .option("--tls-cert <file>", "serve HTTPS with this PEM certificate")
    .option("--tls-key <file>", "that certificate's PEM key")
    .action(async (paths: string[], { host, port, tlsCert, tlsKey }: Options) => {
      if (!tlsCert !== !tlsKey) {
        throw new LoregateError(
          "invalid_arguments",
          "TLS needs a certificate and its key.",
          "Give both --tls-cert and --tls-key.",
        );
      }
      if (host === "")
        throw new LoregateError("invalid_arguments", "--host is empty.", "Give an address, or leave it out.");
      const home = homeOf(command);
      if (paths.length > 0) await (await import("../../indexer/membership.ts")).addRepositories(home, paths);
      const { startServing } = await import("../../server/serve.ts");
      const tls = tlsCert && tlsKey ? { cert: tlsCert, key: tlsKey } : undefined;
      logRefusalsFromNow();
      const stopped = stopSignal();
      const { url, signInUrl, onLoopback, needsToken, stop } = await startServing(home, { host, port, tls });
      console.log(`Serving on ${url}`);
      console.error(`  MCP clients: ${url}/mcp\n  Web app:     ${signInUrl} (signs you in, once)`);
      if (needsToken && onLoopback)
        console.error(`  A client needs a token: \`loregate connect CLIENT --url ${url} --write\` sets one up.`);
      if (!onLoopback && !tls)
        console.error("  Without --tls-cert, tokens and answers cross the network in the clear.");
      await stopped;
      await stop();
      await stopTelemetry();
      process.exit();
    });
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}
