import type { Command } from "commander";
import { refreshAll } from "../../gateway/registry/refresh-all.ts";
import { count } from "../../gateway/registry/registry.ts";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import { JSON_FLAG, printReport } from "../output.ts";
import { withGateway } from "../with-gateway.ts";

export function crawlCommands(registry: Command): void {
  registry
    .command("crawl")
    .description("read every source anew; new tools arrive disabled, and changes wait for review")
    .argument("[name...]", "only these servers")
    .option(...JSON_FLAG)
    .action((names: string[], options: { json?: boolean }, command: Command) =>
      withGateway(command, async ({ registry }) => {
        const records = names.length > 0 ? names.map((name) => registry.record(name)) : registry.records();
        const servers = await refreshAll(
          registry,
          records.map(({ name }) => name),
          COMMAND_LINE,
        );
        const news = servers.flatMap(({ name, changed, pending, error }) => [
          ...(error ? [`${name}: ${error.message} ${error.hint}`] : []),
          ...(changed ? [`${name}: ${changed}`] : []),
          ...(pending > 0
            ? [`${name}: ${count(pending, "change")} to review with \`loregate registry diff ${name}\``]
            : []),
        ]);
        printReport({ servers }, options, () =>
          [...news, `Read ${count(servers.filter(({ error }) => !error).length, "source")} of ${servers.length}.`].join(
            "\n",
          ),
        );
      }),
    );
}
