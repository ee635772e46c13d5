import type { Command } from "commander";
import { LiveSettings } from "../../base/settings/load.ts";
import { IndexReader } from "../../indexer/reader.ts";
import { updateIndex } from "../../indexer/update/update.ts";
import { OWN_WIKI } from "../../wiki/locations.ts";
import type { Run } from "../../wiki/run.ts";
import { checkWiki, verifyWiki } from "../../wiki/verifying/verify.ts";
import { writeWiki } from "../../wiki/writing/write.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printable, printReport } from "../output.ts";
import { progressBar } from "../progress-bar.ts";
import { renderFailures, renderVerified, renderWritten } from "../wiki-reports.ts";

const MODULES = ["[module...]", "these modules and all below them (default: the whole wiki)"] as const;

export default function wiki(command: Command): void {
  command.description("write the wiki with a model, verify its claims, and export it");

  command
    .command("write")
    .description("have the writer model write the pages whose sources have changed")
    .argument(...MODULES)
    .option("--dry-run", "call no model: show the pages, their tokens, and whether they would leave this machine")
    .option("--force", "also write the pages whose sources have not changed")
    .option(...JSON_FLAG)
    .action(async (modules: string[], options: { dryRun?: boolean; force?: boolean; json?: boolean }) => {
      const report = await withRun(command, (run) => writeWiki(run, { ...options, modules }));
      printReport(report, options, () => renderWritten(report, options.dryRun));
      if (report.failures.length > 0) fail(renderFailures(report.failures));
    });

  command
    .command("verify")
    .description("check every claim against the graph, then have the verifier models judge it")
    .argument(...MODULES)
    .option("--check", "call no model, and fail when claims have lapsed or name what does not exist")
    .option(...JSON_FLAG)
    .action(async (modules: string[], options: { check?: boolean; json?: boolean }) => {
      const report = await withRun(command, (run) =>
        options.check ? run.read((reading) => checkWiki(reading, modules)) : verifyWiki(run, modules),
      );
      printReport(report, options, renderVerified);
      if (report.failures.length > 0) fail(renderFailures(report.failures));
      if (options.check && report.problems.some(({ state }) => state !== "contradicted")) {
        fail("Some claims no longer hold. Correct them, or run `loregate wiki write` and `loregate wiki verify`.");
      }
    });

  command
    .command("export")
    .description("write the wiki as a static site, with search and llms.txt")
    .argument("[dir]", "an empty or new folder, or an earlier export (default: wiki-output/public in the home)")
    .option(...JSON_FLAG)
    .action(async (dir: string | undefined, options: { json?: boolean }) =>
      (await import("../wiki-export.ts")).exportWiki(homeOf(command), dir, options),
    );
}

/** The index is brought up to date before the work, and learns of the new pages after it. */
async function withRun<Result>(command: Command, work: (run: Run) => Promise<Result>): Promise<Result> {
  const home = homeOf(command);
  const settings = new LiveSettings(home);
  const reader = new IndexReader(home, settings);
  const bar = progressBar();
  try {
    await updateIndex(home, { progress: bar.report });
    const result = await work({
      home,
      settings: settings.current,
      read: (step) => reader.read(undefined, step),
      progress: bar.report,
    });
    await updateIndex(home, { changes: { [OWN_WIKI]: "all" } });
    return result;
  } finally {
    bar.end();
    await reader.close();
  }
}

function fail(message: string): void {
  console.error(printable(message));
  process.exitCode = 1;
}
