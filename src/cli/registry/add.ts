import { statSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { groupBy } from "../../base/collections.ts";
import { counted } from "../../base/words.ts";
import { readClientConfig } from "../../gateway/registry/client-config.ts";
import type { SkippedOperation } from "../../idl/operation.ts";
import type { OutputOf } from "../../server/registry-operations.ts";
import { readNamedFile } from "../named-file.ts";
import { printReport, table } from "../output.ts";
import { login } from "./login.ts";
import { gatewayUrlOf, perform, subcommand, takeUrlAsGateway } from "./perform.ts";
import { absolute, type SourceFlags, sourceOf, withSourceFlags, wrongUsage } from "./source-flags.ts";

const MOST_REASONS = 20;
const MOST_NAMED = 3;
const OWNER_FLAG = ["--owner <who>", "who answers for it: a person's token name, or group:NAME"] as const;

interface Options {
  owner?: string;
  project?: string;
  keepCredentials?: boolean;
  json?: boolean;
}

export function addCommands(registry: Command): void {
  const add = subcommand(registry, "add", "register a server and read its tools; all start disabled", "--gateway")
    .argument("<name>", "its name in routes and calls")
    .argument("[command...]", "after --: the command that starts an MCP server");
  withSourceFlags(add)
    .option("--keep-credentials", "hand it the OAuth credentials of a removed server of the same name")
    .option(...OWNER_FLAG)
    .action(async (name: string, words: string[], options: SourceFlags & Options, command: Command) => {
      const { owner, keepCredentials } = options;
      await takeUrlAsGateway(command);
      const report = await perform(command, "add", {
        name,
        source: sourceOf(command.opts(), words),
        owner,
        keepCredentials,
      });
      if (!report.needs_login) return printReport(report, options, renderAdded);
      const remote = gatewayUrlOf(command);
      const signsInNow = process.stderr.isTTY && !options.json;
      const next = signsInNow ? "" : ` Run \`loregate registry login ${name}${remote ? ` --url ${remote}` : ""}\`.`;
      printReport(report, options, () => `Added ${name}, which shows its tools only after a sign-in.${next}`);
      if (signsInNow) await login(command, name, { browser: true });
    });

  subcommand(
    registry,
    "import",
    "register the servers of an MCP client's configuration file, and start each once to read its tools",
  )
    .argument("<file>", "such as .mcp.json, ~/.claude.json, claude_desktop_config.json or Codex's config.toml")
    .option(
      "--project <dir>",
      `the folder that \${workspaceFolder} and relative paths mean (default: the file's project)`,
    )
    .option(...OWNER_FLAG)
    .action(async (file: string, options: Options, command: Command) => {
      const entries = readClientConfig(path.resolve(file), readNamedFile(file), projectNamed(options));
      printReport(await perform(command, "import", { entries, owner: options.owner }), options, ({ servers }) =>
        servers.length === 0
          ? "The file names no server."
          : `${table([["SERVER", "OUTCOME", ""], ...servers.map(({ name, outcome, detail }) => [name, outcome, detail])])}\nNew servers start disabled: see \`loregate registry enable\`.`,
      );
    });
}

function renderAdded({ name, tools, skipped, warnings }: OutputOf<"add">): string {
  return [
    `Added ${name} with ${counted(tools, "tool")}, all disabled.`,
    ...skippedLines(skipped),
    ...warnings,
    `Look at them with \`loregate registry show ${name}\`, then \`loregate registry enable ${name} --reads\`.`,
  ].join("\n");
}

function skippedLines(skipped: readonly SkippedOperation[]): string[] {
  const lines = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const names = group.slice(0, MOST_NAMED).map(({ operation }) => operation);
    const more = group.length > MOST_NAMED ? ` and ${group.length - MOST_NAMED} more` : "";
    return `Skipped ${names.join(", ")}${more}: ${reason}`;
  });
  return lines.length > MOST_REASONS ? [...lines.slice(0, MOST_REASONS), "`registry show` lists the rest."] : lines;
}

function projectNamed({ project }: Options): string | undefined {
  const folder = project && absolute(project);
  if (!folder || statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder || undefined;
  throw wrongUsage(`There is no folder ${folder}.`, "Give --project the folder of the project.");
}
