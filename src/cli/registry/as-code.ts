import path from "node:path";
import type { Command } from "commander";
import { counted } from "../../base/words.ts";
import { asYaml } from "../../gateway/registry/as-code/export.ts";
import { readRegistryFile } from "../../gateway/registry/as-code/file.ts";
import type { PlannedChange } from "../../gateway/registry/as-code/plan.ts";
import { variablesOf } from "../../gateway/upstreams/source.ts";
import { readNamedFile } from "../named-file.ts";
import { printReport } from "../output.ts";
import { perform, subcommand } from "./perform.ts";
import { renderField, withHiddenShown } from "./review.ts";

const HEADINGS = { add: "is added", change: "changes", remove: "is removed" };

export function asCodeCommands(registry: Command): void {
  subcommand(registry, "export", "print the registry as YAML, with no secret, for `apply`")
    .argument("[name...]", "only these servers; `apply` then leaves all others alone")
    .action(async (names: string[], { json }: { json?: boolean }, command: Command) => {
      const file = await perform(command, "export", { names });
      process.stdout.write(json ? `${JSON.stringify(file, null, 2)}\n` : asYaml(file));
      const variables = new Set(Object.values(file.servers).flatMap(({ source }) => variablesOf(source)));
      if (variables.size > 0)
        console.error(`Where this is applied, loregate needs ${[...variables].join(", ")} in its environment.`);
    });

  subcommand(registry, "apply", "make the registry say what a file says, wholly or not at all")
    .argument("<file>", "as `export` prints it")
    .option("--check", "only print the difference, and exit 1 if there is any")
    .action(async (name: string, options: { json?: boolean; check?: boolean }, command: Command) => {
      const { check } = options;
      const file = readRegistryFile(readNamedFile(name), path.resolve(name));
      const report = await perform(command, "apply", { file, check });
      printReport(report, options, ({ changes }) => render(changes, check));
      if (check && report.changes.length > 0) process.exitCode = 1;
    });
}

function render(changes: readonly PlannedChange[], check = false): string {
  if (changes.length === 0) return "The registry says what the file says.";
  const sections = changes.map(({ server, action, fields }) =>
    [`${server} ${HEADINGS[action]}`, ...fields.flatMap(renderField)].join("\n"),
  );
  const servers = counted(changes.length, "server");
  return withHiddenShown(
    [...sections, check ? `The file differs in ${servers}. Nothing was changed.` : `Applied to ${servers}.`].join(
      "\n\n",
    ),
  );
}
