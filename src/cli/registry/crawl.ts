import type { Command } from "commander";
import { counted } from "../../base/words.ts";
import { newsOf } from "../../crawler/news.ts";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport } from "../output.ts";
import { progressBar } from "../progress-bar.ts";
import { withGateway } from "../with-gateway.ts";
import { perform, subcommand } from "./perform.ts";

export function crawlCommands(registry: Command): void {
  subcommand(
    registry,
    "crawl",
    "find the APIs in the repositories and read every source anew; what is new arrives disabled",
  )
    .argument("[name...]", "only read these servers anew")
    .option("--files", "read only files: start no server and contact none")
    .option("--quiet", "print only news and problems")
    .action(
      async (names: string[], options: { json?: boolean; files?: boolean; quiet?: boolean }, command: Command) => {
        const report = await perform(command, "crawl", { names, filesOnly: options.files });
        const read = report.servers.filter(({ error }) => !error).length;
        const total = `Read ${counted(read, "source")} of ${report.servers.length}.`;
        const removed = report.removed.map(
          (name) => `${name}: stays removed until \`loregate registry rollback ${name}\``,
        );
        const lines = [...newsOf(report), ...(options.quiet ? [] : [...removed, total])];
        if (lines.length > 0 || options.json) printReport(report, options, () => lines.join("\n"));
      },
    );

  // What `serve` runs beside itself where the state is shared.
  registry
    .command("join-crawls <minutes>", { hidden: true })
    .action(async (minutes: string, _options, command: Command) =>
      (await import("../../crawler/durable/process.ts")).runCrawler(homeOf(command), Number(minutes)),
    );

  registry
    .command("describe")
    .description("have the writer model rewrite descriptions from the definition and the handlers' code, for review")
    .argument("<name>", "the server")
    .argument("[tool...]", "only these tools; by default all that have no rewritten or proposed description")
    .option(...JSON_FLAG)
    .action((name: string, tools: string[], options: { json?: boolean }, command: Command) =>
      withGateway(command, async (gateway) => {
        const { describeTools } = await import("../../crawler/describe.ts");
        const bar = progressBar();
        const report = await describeTools(gateway, name, tools, COMMAND_LINE, bar.report).finally(bar.end);
        const { proposed, failed } = report;
        printReport(report, options, () =>
          [
            ...proposed.map(({ tool, description }) => `${tool}: ${description}`),
            ...failed.map(({ tool, error }) => `${tool} failed: ${error.message} ${error.hint}`),
            `${counted(proposed.length, "description")} proposed. Review with \`loregate registry diff ${name}\`.`,
          ].join("\n"),
        );
        if (failed.length > 0) process.exitCode = 1;
      }),
    );
}
