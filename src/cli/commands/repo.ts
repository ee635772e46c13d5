import type { Command } from "commander";
import { repoStatuses } from "../../indexer/health/status.ts";
import { removeRepository } from "../../indexer/membership.ts";
import { readIndex } from "../../indexer/reader.ts";
import { updateIndex } from "../../indexer/update/update.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";

export default function repo(command: Command): void {
  command.description("list and remove repositories");

  command
    .command("list")
    .description("list the repositories of this home")
    .option(...JSON_FLAG)
    .action(async (options: { json?: boolean }) => {
      const repos = await readIndex(homeOf(command), (reading) => repoStatuses(reading, false));
      printReport({ repos }, options, () =>
        repos.length === 0
          ? "No repository has been added. Add one: loregate index PATH"
          : table([
              ["NAME", "FILES", "STATE", "PATH"],
              ...repos.map((one) => [one.name, one.files, one.state, one.path]),
            ]),
      );
    });

  command
    .command("remove")
    .description("take a repository out of the index; its folder and the pages written about it stay")
    .argument("<name>", "as `repo list` shows it")
    .action(async (name: string) => {
      const home = homeOf(command);
      await removeRepository(home, name);
      const { notes } = await updateIndex(home, { changes: {} });
      console.log(`Removed ${name} from the index. Its folder is untouched.`);
      for (const note of notes) console.error(note);
    });
}
