import type { Command } from "commander";
import { counted } from "../../base/words.ts";
import type { HandlerPlaces } from "../../crawler/handlers.ts";
import type { Health } from "../../gateway/registry/state.ts";
import type { ServerSummary, ServerView, ToolView } from "../../gateway/registry/views.ts";
import { shorten } from "../../gateway/shorten.ts";
import { printReport, table } from "../output.ts";
import { perform, subcommand } from "./perform.ts";

type Options = { json?: boolean };

export function inspectCommands(registry: Command): void {
  subcommand(registry, "list", "list the registered servers").action(async (options: Options, command: Command) =>
    printReport(await perform(command, "list", {}), options, renderList),
  );

  subcommand(registry, "show", "show a server and its tools, or some tools with their whole text and schema")
    .argument("<name>", "the server")
    .argument("[tool...]", "only these tools, in full")
    .action(async (name: string, tools: string[], options: Options, command: Command) =>
      printReport(await perform(command, "show", { name, tools }), options, (view) =>
        tools.length === 0 ? renderServer(view) : view.tools.map(renderTool).join("\n\n"),
      ),
    );
}

function renderList({ servers }: { servers: ServerSummary[] }): string {
  if (servers.length === 0) return "No server is registered. Add one with `loregate registry add`.";
  return table([
    ["NAME", "KIND", "STATE", "TOOLS", "PENDING", "HEALTH", "OWNER"],
    ...servers.map((server) => [
      server.name,
      server.kind,
      server.enabled ? "enabled" : "disabled",
      `${server.enabled_tools}/${server.tools}`,
      server.pending,
      server.health.status,
      server.owner ?? "",
    ]),
  ]);
}

function renderServer(view: Omit<ServerView, "tools"> & { tools: (ToolView & HandlerPlaces)[] }): string {
  const { name, source, tools, skipped } = view;
  const { command } = source;
  const pairs = (record: Record<string, string> | undefined, separator: string) =>
    Object.entries(record ?? {})
      .map((pair) => pair.join(separator))
      .join(", ");
  const facts = Object.entries({
    about: shorten(view.description),
    owner: view.owner,
    origin: view.origin,
    definition: source.definition,
    address: source.address,
    headers: pairs(source.headers, ": "),
    command:
      command &&
      [command.program, ...command.args]
        .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word)))
        .join(" "),
    folder: command?.cwd,
    "variables from": command?.envFile,
    environment: pairs(command?.env, "="),
    "also serves": view.features.join(", "),
    health: renderHealth(view.health),
    pending: view.pending > 0 && `${counted(view.pending, "change")}: \`loregate registry diff ${name}\``,
    note: !view.trusted && "Enabling the server approves its command or address, which is not used until then.",
  });
  const rows = tools.map((tool) => [
    tool.name,
    stateOf(tool),
    tool.access,
    tool.operation === tool.name ? "" : tool.operation,
    shorten(tool.description).slice(0, 80),
    tool.handler ?? "",
  ]);
  return [
    `${name} (${view.kind}, ${view.enabled ? "enabled" : "disabled"}, version ${view.version})`,
    table(facts.flatMap(([label, value]) => (value ? [[`${label}:`, value]] : []))),
    "",
    tools.length > 0
      ? table([
          ["TOOL", "STATE", "ACCESS", "OPERATION", "DESCRIPTION", tools.some((tool) => tool.handler) ? "HANDLER" : ""],
          ...rows,
        ])
      : "It has no tools.",
    ...skipped.map(({ operation, reason }) => `Skipped ${operation}: ${reason}`),
  ].join("\n");
}

function renderTool(tool: ToolView & HandlerPlaces): string {
  const heading = `${tool.name} (${tool.operation}, ${tool.access}, ${stateOf(tool)})`;
  return [
    heading,
    ...(tool.handler ? [`Handled at ${tool.handler}`] : []),
    tool.description,
    JSON.stringify(tool.inputSchema, null, 2),
  ].join("\n");
}

function renderHealth({ status, since, detail }: Health): string {
  return [status, since && `since ${since}`, detail && `(${detail})`].filter(Boolean).join(" ");
}

function stateOf({ enabled, withheld }: ToolView): string {
  if (withheld) return "withheld";
  return enabled ? "enabled" : "disabled";
}
