import { LoregateError } from "../../base/errors.ts";
import { nearest } from "../../base/nearest.ts";
import type { ServedServer, ServedTool } from "../registry/served.ts";
import type { CallRequest, GuardContext, Viewer } from "./call.ts";
import { mayCall } from "./policy.ts";

type Lookup = Viewer & Pick<CallRequest, "serverName" | "toolName" | "method">;

/** What is disabled gets the same answer as what does not exist, and suggestions name only what the viewer may call. */
export function findTool(context: GuardContext, lookup: Lookup): { server: ServedServer; tool: ServedTool } {
  const server = context.served(lookup.serverName);
  if (!server) throw unknownServer(lookup.serverName, context.serverNames(lookup));
  if (lookup.method) return { server, tool: methodAsTool(lookup.method) };
  const tool = server.tools.get(lookup.toolName);
  if (tool) return { server, tool };
  const withheld = server.withheld.get(lookup.toolName);
  if (withheld && mayCall(context.settings().policy, lookup, server.name, withheld)) {
    throw toolChanged(server.name, withheld.name);
  }
  throw unknownTool(context, lookup, server);
}

export function unknownServer(name: string, known: readonly string[]): LoregateError {
  const guess = nearest(name, known);
  const hint = `${guess ? `The nearest is "${guess}". ` : ""}A server is off until \`loregate registry enable\` names it.`;
  return new LoregateError("not_found", `There is no enabled server "${name.slice(0, 100)}".`, hint);
}

export function unknownTool(context: GuardContext, lookup: Lookup, server: ServedServer): LoregateError {
  const { policy } = context.settings();
  const callable = [...server.tools.values()].filter((tool) => mayCall(policy, lookup, server.name, tool));
  const guess = nearest(
    lookup.toolName,
    callable.map(({ name }) => name),
  );
  return new LoregateError(
    "unknown_tool",
    `${server.name} has no enabled tool "${lookup.toolName.slice(0, 100)}".`,
    `${guess ? `The nearest is "${guess}". ` : ""}A tool is off until \`loregate registry enable\` names it.`,
  );
}

export function toolChanged(server: string, tool: string): LoregateError {
  return new LoregateError(
    "tool_changed",
    `${server}/${tool} is withheld: the server changed it after it was approved. It was not called.`,
    `Its owner reviews the change with \`loregate registry diff ${server}\` and \`loregate registry approve ${server}\`.`,
  );
}

function methodAsTool(method: string): ServedTool {
  const summary = { name: method, operation: method, access: "read", description: "" } as const;
  const definition = { ...summary, inputSchema: { type: "object" }, annotations: {}, binding: null };
  return { ...summary, pin: method, definition: () => definition };
}
