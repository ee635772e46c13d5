import { type Command, InvalidArgumentError } from "commander";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import { readLog } from "../../gateway/upstream-log.ts";
import { JSON_FLAG, printReport } from "../output.ts";
import { withGateway } from "../with-gateway.ts";

export function upstreamCommands(registry: Command): void {
  registry
    .command("logs")
    .description("print what a server's command last wrote to standard error, masked")
    .argument("<name>", "the server")
    .option("--lines <n>", "how many of the last lines", lineCount, 200)
    .option(...JSON_FLAG)
    .action((name: string, options: { lines: number; json?: boolean }, command: Command) =>
      withGateway(command, (gateway) => {
        const none = gateway.registry.record(name).state.source.command
          ? `${name} has written nothing to standard error.`
          : `${name} is not started by loregate, so its log is where it runs.`;
        printReport(
          { lines: readLog(gateway.home, name, options.lines) },
          options,
          ({ lines }) => lines.map(({ time, text }) => `${time} ${text}`).join("\n") || none,
        );
      }),
    );

  registry
    .command("restart")
    .description("end a server's connections and processes, in every running loregate; calls under way finish")
    .argument("<name>", "the server")
    .option(...JSON_FLAG)
    .action((name: string, options: { json?: boolean }, command: Command) =>
      withGateway(command, (gateway) => {
        gateway.registry.restart(name, COMMAND_LINE);
        printReport({ restarted: name }, options, () => `The next call of ${name} gets a new connection.`);
      }),
    );
}

function lineCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}
