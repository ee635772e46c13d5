import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { LoregateError } from "../../base/errors.ts";
import { checkChange } from "../../check/check.ts";
import { placeOfCall, readAsAgent } from "../../tools/project.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printable, printReport } from "../output.ts";

export default function check(command: Command): void {
  command
    .description("say what a change leaves broken, anywhere in the workspace; exit 1 if anything")
    .argument(
      "[diff]",
      "<repo>, <repo>@<git range>, or - for a unified diff on standard input (default: the working folder's uncommitted work)",
    )
    .option(...JSON_FLAG)
    .action(async (given: string | undefined, options: { json?: boolean }) => {
      const written = given === "-" ? await readAll(process.stdin) : given;
      const problems = await readAsAgent(
        homeOf(command),
        async (reading) => {
          const { catalog, caveats, project } = reading;
          const diff = written ?? project;
          if (diff === undefined) {
            const hint =
              [...caveats.notes].at(-1) ?? `Name a repository: loregate check ${catalog.repos[0]?.name ?? "NAME"}`;
            throw new LoregateError("invalid_arguments", "The working folder is in no indexed repository.", hint);
          }
          const found = diff.trim() === "" ? [] : await checkChange(reading, diff);
          for (const note of caveats.notes)
            if (caveats.index !== "ready" || /(since|is in) the diff/.test(note)) console.error(printable(note));
          return found;
        },
        placeOfCall({ diff: written }),
      );
      if (problems.length > 0) process.exitCode = 1;
      if (problems.length === 0 && !options.json) return;
      printReport({ problems }, options, () =>
        problems.map(({ at, cause, message }) => `${at}: ${message} (${cause})`).join("\n"),
      );
    });
}
