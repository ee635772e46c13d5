import { statSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { asLoregateError } from "../../base/errors.ts";
import { inTurns } from "../../base/in-turns.ts";
import { readClientConfig } from "../../gateway/registry/client-config.ts";
import { count, type Registry } from "../../gateway/registry/registry.ts";
import { isSame } from "../../gateway/registry/review.ts";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import type { Source } from "../../gateway/upstreams/source.ts";
import { readNamedFile } from "../named-file.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";
import { withGateway } from "../with-gateway.ts";
import { credentialWarnings, skippedLines } from "./added.ts";
import { absolute, type SourceFlags, sourceOf, withSourceFlags, wrongUsage } from "./source-flags.ts";

const READ_AT_ONCE = 4;
const OWNER_FLAG = ["--owner <who>", "who answers for it, such as a person's token name or a team"] as const;

interface Options {
  owner?: string;
  project?: string;
  keepCredentials?: boolean;
  json?: boolean;
}

interface Imported {
  name: string;
  outcome: "added" | "unread" | "exists" | "skipped";
  detail: string;
}

export function addCommands(registry: Command): void {
  const add = registry
    .command("add")
    .description("register a server and read its tools; all start disabled")
    .argument("<name>", "its name in routes and calls")
    .argument("[command...]", "after --: the command that starts an MCP server");
  withSourceFlags(add)
    .option("--keep-credentials", "hand it the OAuth credentials of a removed server of the same name")
    .option(...OWNER_FLAG)
    .option(...JSON_FLAG)
    .action((name: string, words: string[], options: SourceFlags & Options, command: Command) => {
      const source = sourceOf(options, words);
      return withGateway(command, async ({ registry, settings }) => {
        await registry.add(name, source, {
          by: COMMAND_LINE,
          owner: options.owner,
          keepCredentials: options.keepCredentials,
        });
        const record = registry.record(name);
        const skipped = record.findings.reading?.skipped ?? [];
        const warnings = credentialWarnings(record, settings.current);
        printReport({ ...registry.views.summary(name), skipped, warnings }, options, ({ tools }) =>
          [
            `Added ${name} with ${count(tools, "tool")}, all disabled.`,
            ...skippedLines(skipped),
            ...warnings,
            `Look at them with \`loregate registry show ${name}\`, then \`loregate registry enable ${name} --reads\`.`,
          ].join("\n"),
        );
      });
    });

  registry
    .command("import")
    .description("register the servers of an MCP client's configuration file, and start each once to read its tools")
    .argument("<file>", "a file with mcpServers, such as .mcp.json or claude_desktop_config.json")
    .option(
      "--project <dir>",
      `the folder that \${workspaceFolder} and relative paths mean (default: the file's project)`,
    )
    .option(...OWNER_FLAG)
    .option(...JSON_FLAG)
    .action((file: string, options: Options, command: Command) => {
      const entries = readClientConfig(path.resolve(file), readNamedFile(file), projectNamed(options));
      return withGateway(command, async ({ registry }) => {
        const servers = await inTurns(entries, READ_AT_ONCE, async (entry): Promise<Imported> => {
          const { name, line } = entry;
          if ("reason" in entry) return { name, outcome: "skipped", detail: `line ${line}: ${entry.reason}` };
          const first = entries.find((other) => other.name === name && "source" in other);
          if (first !== entry)
            return { name, outcome: "skipped", detail: `line ${line}: line ${first?.line} gives the same name` };
          return importServer(registry, name, entry.source, options);
        });
        printReport({ servers }, options, () =>
          servers.length === 0
            ? "The file names no server."
            : `${table([["SERVER", "OUTCOME", ""], ...servers.map(({ name, outcome, detail }) => [name, outcome, detail])])}\nNew servers start disabled: see \`loregate registry enable\`.`,
        );
      });
    });
}

function projectNamed({ project }: Options): string | undefined {
  const folder = project && absolute(project);
  if (!folder || statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder || undefined;
  throw wrongUsage(`There is no folder ${folder}.`, "Give --project the folder of the project.");
}

/** A server that cannot be read now is registered all the same, so that its settings need not be typed again. */
async function importServer(registry: Registry, name: string, source: Source, { owner }: Options): Promise<Imported> {
  if (isLoregate(source)) return { name, outcome: "skipped", detail: "it is loregate itself" };
  const existing = registry.find(name);
  if (existing)
    return {
      name,
      outcome: "exists",
      detail: isSame(existing.state.source, source) ? "unchanged" : "with another source, which is kept",
    };
  try {
    await registry.add(name, source, { by: COMMAND_LINE, owner });
    return { name, outcome: "added", detail: count(registry.record(name).state.tools.length, "tool") };
  } catch (thrown) {
    const { code, message } = asLoregateError(thrown);
    if (code === "invalid_arguments" || code === "already_exists") return { name, outcome: "skipped", detail: message };
    registry.addRead(name, source, null, { by: COMMAND_LINE, owner });
    registry.health.report(name, "failing", message);
    return { name, outcome: "unread", detail: `${message} \`loregate registry crawl\` tries again.` };
  }
}

function isLoregate({ command }: Source): boolean {
  const words = command ? [command.program, ...command.args] : [];
  return words.includes("stdio") && words.some((word) => /^loregate(\.js|\.cmd|@.*)?$/.test(path.basename(word)));
}
