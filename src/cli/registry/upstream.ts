import { type Command, InvalidArgumentError } from "commander";
import { printReport } from "../output.ts";
import { perform, subcommand } from "./perform.ts";

export function upstreamCommands(registry: Command): void {
  subcommand(registry, "logs", "print what a server's command last wrote to standard error, masked")
    .argument("<name>", "the server")
    .option("--lines <n>", "how many of the last lines", lineCount, 200)
    .action(async (name: string, options: { lines: number; json?: boolean }, command: Command) => {
      const { lines, isCommand } = await perform(command, "logs", { name, lines: options.lines });
      const none = isCommand
        ? `${name} has written nothing to standard error.`
        : `${name} is not started by loregate, so its log is where it runs.`;
      printReport({ lines }, options, () => lines.map(({ time, text }) => `${time} ${text}`).join("\n") || none);
    });

  subcommand(
    registry,
    "restart",
    "end a server's connections and processes, in every running loregate; calls under way finish",
  )
    .argument("<name>", "the server")
    .action(async (name: string, options: { json?: boolean }, command: Command) =>
      printReport(
        await perform(command, "restart", { name }),
        options,
        () => `The next call of ${name} gets a new connection.`,
      ),
    );
}

function lineCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}
