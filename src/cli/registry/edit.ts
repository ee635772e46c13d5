import { type Command, Option } from "commander";
import type { ToolEdit } from "../../gateway/registry/edit.ts";
import type { InputOf } from "../../server/registry-operations.ts";
import { perform, subcommand, takeUrlAsGateway } from "./perform.ts";
import { printChange } from "./review.ts";
import {
  absolute,
  envOf,
  headersOf,
  locate,
  type SourceFlags,
  withConnectionFlags,
  wrongUsage,
} from "./source-flags.ts";

type EditFlags = SourceFlags & ToolEdit & { json?: boolean; owner?: string; address?: string; definition?: string };

export function editCommand(registry: Command): void {
  const edit = subcommand(
    registry,
    "edit",
    "change a server or a tool; edits outlast new readings, and an empty value takes one back",
    "--gateway",
  )
    .argument("<name>", "the server")
    .argument("[tool]", "one of its tools")
    .argument("[command...]", "after --: the server's new command")
    .option("--description <text>", "what agents read about the server or the tool")
    .option("--name <name>", "the name that the tool is served under")
    .addOption(new Option("--access <access>", "whether the tool reads or writes").choices(["read", "write", ""]))
    .option("--owner <who>", "who answers for the server")
    .option("--address <address>", "where calls go, for any kind of server")
    .option("--definition <file|url>", "where its description has moved to");
  withConnectionFlags(edit)
    .option("--no-tls", "connect in plain text")
    .option("--no-multiplexed", "the Thrift server hosts one service")
    .action(async (name: string, _: unknown, __: unknown, flags: EditFlags, command: Command) => {
      const { tools, words } = operandsOf(command.args.slice(1));
      const [tool] = tools;
      await takeUrlAsGateway(command);
      const { description, ...ofServer } = serverEditOf(command.opts(), words);
      const ofTool = { name: flags.name, access: flags.access };
      const isGiven = (values: object) => Object.values(values).some((value) => value !== undefined);
      if (!isGiven({ description, ...ofServer, ...ofTool }) && tools.length <= 1)
        throw wrongUsage(
          "No flag says what to change.",
          "Add --description, --access, --owner, --address or --header, or a command after --.",
        );
      if (tools.length > 1 || isGiven(tool === undefined ? ofTool : ofServer)) {
        throw wrongUsage(
          "A flag or a word does not fit what is edited.",
          "A tool takes --description, --access and --name; a server takes --description, all other flags, and a command after --.",
        );
      }
      const report = await (tool === undefined
        ? perform(command, "edit", { name, edit: { description, ...ofServer } })
        : perform(command, "editTool", { name, tool, edit: { description, ...ofTool } }));
      printChange(report, flags, "It is so already.");
    });
}

/** Commander does not say which operands stood after `--`. */
function operandsOf(operands: string[]): { tools: string[]; words: string[] } {
  const dashes = process.argv.indexOf("--");
  const after = dashes < 0 ? 0 : process.argv.length - dashes - 1;
  const first = after > operands.length ? operands.length : operands.length - after;
  return { tools: operands.slice(0, first), words: operands.slice(first) };
}

function serverEditOf(flags: EditFlags, words: string[]): InputOf<"edit">["edit"] {
  const { owner, description, transport, protocol, tls, multiplexed, isolation } = flags;
  return {
    ...{ owner, description, transport, protocol, tls, multiplexed, isolation },
    timeoutSeconds: flags.timeout,
    caFile: flags.caFile && absolute(flags.caFile),
    address: flags.address ?? flags.url ?? flags.baseUrl ?? flags.target,
    definition: flags.definition ? locate(flags.definition) : undefined,
    headers: flags.header && headersOf(flags.header),
    env: flags.env && envOf(flags.env),
    command: words.length > 0 ? words : undefined,
    cwd: flags.cwd && absolute(flags.cwd),
    envFile: flags.envFrom && absolute(flags.envFrom),
  };
}
