import { type Command, Option } from "commander";
import { counted } from "../../base/words.ts";
import type { Grant } from "../../server/registry-operations.ts";
import { printReport } from "../output.ts";
import { perform, subcommand } from "./perform.ts";
import { printChange } from "./review.ts";
import { wrongUsage } from "./source-flags.ts";

const MOST_NAMES = 6;

type Options = { json?: boolean; reads?: boolean; all?: boolean };

export function exposeCommands(registry: Command): void {
  subcommand(
    registry,
    "enable",
    "serve the chosen tools exactly as they are shown now; with none, the server as it was",
  )
    .argument("<name>", "the server")
    .argument("[tool...]", "tools, by name or by operation")
    .addOption(new Option("--reads", "every tool that only reads").conflicts("all"))
    .option("--all", "every tool")
    .action(async (name: string, chosen: string[], options: Options, command: Command) => {
      const choice = choiceOf(chosen, options.all ? "all" : options.reads && "reads");
      const more = options.reads ? "--all: none is known to only read" : "--reads or --all";
      printReport(
        await perform(command, "enable", { name, choice }),
        options,
        ({ enabled_tools, tools, grants, pending }) =>
          [
            `${name} is enabled, with ${enabled_tools} of ${counted(tools, "tool")}.`,
            ...grants.map(renderGrant),
            ...(enabled_tools === 0 && tools > 0 ? [`Name the tools to enable, or add ${more}.`] : []),
            ...(pending > 0
              ? [`To review: ${counted(pending, "change")}, with \`loregate registry diff ${name}\`.`]
              : []),
          ].join("\n"),
      );
    });

  subcommand(registry, "disable", "stop serving some tools, or the whole server, which keeps its choice of tools")
    .argument("<name>", "the server")
    .argument("[tool...]", "tools, by name or by operation")
    .option("--all", "every tool")
    .action(async (name: string, tools: string[], options: Options, command: Command) => {
      const choice = choiceOf(tools, options.all && "all");
      printChange(await perform(command, "disable", { name, choice }), options, "It is disabled already.");
    });

  subcommand(registry, "remove", "remove a server; its history stays, so `rollback` brings it back")
    .argument("<name>", "the server")
    .action(async (name: string, options: Options, command: Command) =>
      printChange(await perform(command, "remove", { name }), options),
    );
}

function choiceOf<Group extends string>(tools: string[], group: Group | false | undefined): string[] | Group {
  if (group && tools.length > 0)
    throw wrongUsage(`--${group} and names of tools do not go together.`, "Give one or the other.");
  return group || tools;
}

function renderGrant({ access, callers, tools }: Grant): string {
  const names = tools.length > MOST_NAMES ? "" : ` (${tools.join(", ")})`;
  const who = callers.map((caller) =>
    caller === "local" ? "local (agents on this machine, over stdio or the command line)" : caller,
  );
  return `Who can call the ${counted(tools.length, `${access} tool`)}${names}: ${who.join(", ") || "nobody"}.`;
}
