import { type Command, Option } from "commander";
import type { Gateway } from "../../gateway/gateway.ts";
import { whoMayCall } from "../../gateway/guard/policy.ts";
import type { ServerEdit, ToolEdit } from "../../gateway/registry/edit.ts";
import { count } from "../../gateway/registry/registry.ts";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import type { Access } from "../../idl/operation.ts";
import { JSON_FLAG, printReport } from "../output.ts";
import { withGateway } from "../with-gateway.ts";
import { printChange } from "./review.ts";
import {
  absolute,
  checkTransport,
  envOf,
  headersOf,
  locate,
  type SourceFlags,
  withConnectionFlags,
  wrongUsage,
} from "./source-flags.ts";

const MOST_NAMES = 6;

type Options = { json?: boolean; reads?: boolean; all?: boolean };
type EditFlags = Options & SourceFlags & ToolEdit & { owner?: string; address?: string; definition?: string };

/** Tools that the same callers may use. */
interface Grant {
  access: Access;
  callers: readonly string[];
  tools: string[];
}

export function exposeCommands(registry: Command): void {
  registry
    .command("enable")
    .description("serve the chosen tools exactly as they are shown now; with none, the server as it was")
    .argument("<name>", "the server")
    .argument("[tool...]", "tools, by name or by operation")
    .addOption(new Option("--reads", "every tool that only reads").conflicts("all"))
    .option("--all", "every tool")
    .option(...JSON_FLAG)
    .action((name: string, tools: string[], options: Options, command: Command) =>
      withGateway(command, async (gateway) => {
        await gateway.registry.enable(
          name,
          choiceOf(tools, options.all ? "all" : options.reads && "reads"),
          COMMAND_LINE,
        );
        const report = { ...gateway.registry.views.summary(name), grants: grantsOf(gateway, name) };
        printReport(report, options, ({ enabled_tools, tools, grants, pending }) =>
          [
            `${name} is enabled, with ${enabled_tools} of ${count(tools, "tool")}.`,
            ...grants.map(renderGrant),
            ...(enabled_tools === 0 && tools > 0
              ? [
                  `Name the tools to enable, or add ${options.reads ? "--all: none is known to only read" : "--reads or --all"}.`,
                ]
              : []),
            ...(pending > 0
              ? [`To review: ${count(pending, "change")}, with \`loregate registry diff ${name}\`.`]
              : []),
          ].join("\n"),
        );
      }),
    );

  registry
    .command("disable")
    .description("stop serving some tools, or the whole server, which keeps its choice of tools")
    .argument("<name>", "the server")
    .argument("[tool...]", "tools, by name or by operation")
    .option("--all", "every tool")
    .option(...JSON_FLAG)
    .action((name: string, tools: string[], options: Options, command: Command) =>
      withGateway(command, ({ registry }) =>
        printChange(
          registry.disable(name, choiceOf(tools, options.all && "all"), COMMAND_LINE),
          options,
          "It is disabled already.",
        ),
      ),
    );

  const edit = registry
    .command("edit")
    .description("change a server or a tool; edits outlast new readings, and an empty value takes one back")
    .argument("<name>", "the server")
    .argument("[tool]", "one of its tools")
    .option("--description <text>", "what agents read about the server or the tool")
    .addOption(new Option("--access <access>", "whether the tool reads or writes").choices(["read", "write", ""]))
    .option("--owner <who>", "who answers for the server")
    .option("--address <address>", "where calls go, for any kind of server")
    .option("--definition <file|url>", "where its description has moved to");
  withConnectionFlags(edit)
    .option("--no-tls", "connect in plain text")
    .option("--no-multiplexed", "the Thrift server hosts one service")
    .option(...JSON_FLAG)
    .action((name: string, tool: string | undefined, flags: EditFlags, command: Command) =>
      withGateway(command, ({ registry }) => {
        const { json: _, description, access, ...ofServer } = flags;
        const isServerEdit = Object.keys(ofServer).length > 0;
        if (!isServerEdit && description === undefined && access === undefined) {
          throw wrongUsage(
            "No flag says what to change.",
            "Add --description, --access, --owner, --address or --header.",
          );
        }
        if (tool === undefined ? access !== undefined : isServerEdit) {
          throw wrongUsage(
            "A flag does not fit what is edited.",
            "A tool takes --description and --access; a server takes all flags but --access.",
          );
        }
        checkTransport(registry.record(name).state.source.kind, flags.transport);
        const change =
          tool === undefined
            ? registry.edit(name, serverEditOf(flags), COMMAND_LINE)
            : registry.editTool(name, tool, { description, access }, COMMAND_LINE);
        printChange(change, flags, "It is so already.");
      }),
    );

  registry
    .command("remove")
    .description("remove a server; its history stays, so `rollback` brings it back")
    .argument("<name>", "the server")
    .option(...JSON_FLAG)
    .action((name: string, options: Options, command: Command) =>
      withGateway(command, ({ registry }) => printChange(registry.remove(name, COMMAND_LINE), options)),
    );
}

function choiceOf<Group extends string>(tools: string[], group: Group | false | undefined): string[] | Group {
  if (group && tools.length > 0)
    throw wrongUsage(`--${group} and names of tools do not go together.`, "Give one or the other.");
  return group || tools;
}

function serverEditOf(flags: EditFlags): ServerEdit {
  const { owner, description, transport, protocol, tls, multiplexed, isolation } = flags;
  return {
    ...{ owner, description, transport, protocol, tls, multiplexed, isolation },
    timeoutSeconds: flags.timeout,
    caFile: flags.caFile && absolute(flags.caFile),
    address: flags.address ?? flags.url ?? flags.baseUrl ?? flags.target,
    definition: flags.definition ? locate(flags.definition) : undefined,
    headers: flags.header && headersOf(flags.header),
    env: flags.env && envOf(flags.env),
  };
}

function grantsOf(gateway: Gateway, server: string): Grant[] {
  const { policy } = gateway.rules().bound;
  const grants = new Map<string, Grant>();
  for (const tool of gateway.directory.served(server)?.tools.values() ?? []) {
    const callers = whoMayCall(policy, server, tool);
    const key = [tool.access, ...callers].join(" ");
    const grant = grants.get(key) ?? { access: tool.access, callers, tools: [] };
    grant.tools.push(tool.name);
    grants.set(key, grant);
  }
  return [...grants.values()].sort((a, b) => a.access.localeCompare(b.access));
}

function renderGrant({ access, callers, tools }: Grant): string {
  const names = tools.length > MOST_NAMES ? "" : ` (${tools.join(", ")})`;
  const who = callers.map((caller) =>
    caller === "local" ? "local (agents on this machine, over stdio or the command line)" : caller,
  );
  return `Who can call the ${count(tools.length, `${access} tool`)}${names}: ${who.join(", ") || "nobody"}.`;
}
