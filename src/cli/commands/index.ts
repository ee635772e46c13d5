import type { Command } from "commander";
import { loadSettings } from "../../base/settings/load.ts";
import { addRepositories, addWiki } from "../../indexer/membership.ts";
import { updateIndex } from "../../indexer/update/update.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";
import { progressBar } from "../progress-bar.ts";

export default function index(command: Command): void {
  command
    .description("add repositories, and bring the index, its vectors and the wiki up to date")
    .argument("[path...]", "a repository, or a folder of them")
    .option("--wiki <dir>", "include an existing wiki, which is only read", (dir, dirs: string[] = []) => [
      ...dirs,
      dir,
    ])
    .option("--rebuild", "read every file again")
    .option(...JSON_FLAG)
    .action(async (paths: string[], options: { wiki?: string[]; rebuild?: boolean; json?: boolean }) => {
      const home = homeOf(command);
      await addRepositories(home, paths);
      for (const dir of options.wiki ?? []) await addWiki(home, dir);

      const bar = progressBar();
      const { repos, notes } = await updateIndex(home, { rebuild: options.rebuild, progress: bar.report }).finally(
        bar.end,
      );
      const seconds = Number(process.uptime().toFixed(2));
      printReport({ repos, notes, seconds }, options, () => {
        const hasWiki = () => loadSettings(home).wiki.include.length > 0;
        if (repos.length === 0 && hasWiki()) return `The included wikis are up to date in ${seconds} s.`;
        if (repos.length === 0) return "No repository has been added. Name one: loregate index PATH";
        const rows = repos.map(({ name, files, changed }) => [name, files, changed]);
        return `${table([["REPOSITORY", "FILES", "CHANGED"], ...rows])}\nUp to date in ${seconds} s.`;
      });
      for (const note of notes) console.error(note);
    });
}
