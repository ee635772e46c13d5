// The registry as one caller sees it: all of a server that they manage, and of any other only what they may call.

import type { ServerDetail, ServerRow, ToolDetail } from "../../api/gateway.ts";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { findHandlers, operationsAmong } from "../../crawler/handlers.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { asksForUser } from "../../gateway/guard/confirm.ts";
import { confirmRule, mayCall, rateRule, whoMayCall } from "../../gateway/guard/policy.ts";
import { type ServerSummary, type ServerView, sourceInForce, type ToolView } from "../../gateway/registry/views.ts";
import { type Neighbor, stepFrom } from "../../graph/neighbors.ts";
import type { Reading } from "../../graph/reading.ts";
import { byImportance, type Relation } from "../../graph/relations.ts";
import { managedBy } from "../hidden-servers.ts";
import { useOf } from "./symbol.ts";

export function serverRows(gateway: Gateway, caller: Caller): ServerRow[] {
  return rowsOf(gateway, caller, gateway.registry.views.list());
}

function rowsOf(gateway: Gateway, caller: Caller, summaries: readonly ServerSummary[]): ServerRow[] {
  const manages = managedBy(gateway, caller);
  return summaries.flatMap((summary) => rowOf(gateway, caller, summary, manages(summary.name, summary.owner)) ?? []);
}

function rowOf(
  { directory }: Gateway,
  caller: Caller,
  summary: ServerSummary,
  isManaged: boolean,
): ServerRow | undefined {
  const served = directory.served(summary.name);
  const description = served?.description ?? "";
  if (isManaged) return { ...summary, description, managed: true };
  const tools = served ? directory.callable({ caller }, served).length : 0;
  const { origin: _, rejected: __, health, ...open } = summary;
  const hidden = { tools, enabled_tools: tools, pending: 0, health: { status: health.status } };
  return tools > 0 ? { ...open, ...hidden, description, managed: false } : undefined;
}

function visibleServer(gateway: Gateway, caller: Caller, name: string): { server: ServerRow; view: ServerView } {
  const { registry, directory } = gateway;
  const [row] = rowsOf(gateway, caller, registry.find(name) ? [registry.views.summary(name)] : []);
  if (!row) {
    const hint = "A server that is disabled is shown only to an admin and to its owner, once they have signed in.";
    throw new LoregateError("not_found", `There is no server ${name}.`, hint);
  }
  const view = registry.views.show(name);
  const isOffered = (tool: ToolView) => tool.enabled && !tool.withheld && directory.mayCall({ caller }, name, tool);
  const tools = row.managed ? view.tools : view.tools.filter(isOffered);
  return { server: { ...row, description: view.description }, view: { ...view, tools } };
}

export function serverDetail(gateway: Gateway, caller: Caller, name: string): ServerDetail {
  const { registry } = gateway;
  const { server, view } = visibleServer(gateway, caller, name);
  const { source, trusted, skipped } = view;
  return {
    server,
    tools: view.tools.map(({ inputSchema: _, annotations: __, ...tool }) => tool),
    managed: server.managed
      ? { source, trusted, skipped, review: registry.views.review(name), history: registry.history(name) }
      : undefined,
  };
}

export async function toolDetail(
  gateway: Gateway,
  caller: Caller,
  reading: Reading,
  names: { server: string; tool: string },
): Promise<ToolDetail> {
  const { server, view } = visibleServer(gateway, caller, names.server);
  const tool = view.tools.find(({ name }) => name === names.tool);
  if (!tool)
    throw new LoregateError("unknown_tool", `${server.name} has no tool ${names.tool}.`, "Its page lists them.");

  const { state } = gateway.registry.record(server.name);
  const source = sourceInForce(state);
  const operations = state.tools.map(({ operation }) => operation);
  const handlers = (await findHandlers(reading, source, operations)).get(tool.operation) ?? [];
  const handled: Relation[] = [];
  // One function may handle several operations.
  for (const relation of await stepFrom(
    reading,
    handlers.map(({ node }) => node),
    "out",
    ["handles"],
  )) {
    if ((await operationsAmong(reading, source, operations, [relation.target])).has(tool.operation))
      handled.push(relation);
  }
  // An RPC's name is its own, so its clients are known even when its handler is in no indexed repository.
  const named = source.kind === "mcp" || source.kind === "openapi" ? [] : reading.catalog.operations([tool.operation]);
  const clients = await stepFrom(reading, [...handled.map(({ target }) => target), ...named], "in", ["invokes"]);
  const uses = (relations: Relation[]) =>
    [...new Map(relations.sort(byImportance).map((one) => [`${one.source.id} ${one.line}`, one])).values()]
      .map((relation): Neighbor => ({ ...relation, direction: "in", depth: 1 }))
      .map((neighbor) => useOf(reading, neighbor));

  const { policy } = gateway.rules().bound;
  return {
    server,
    tool,
    policy: {
      allows: whoMayCall(policy, server.name, tool),
      confirm: confirmRule(policy, server.name, tool) !== undefined || asksForUser(tool),
      rate: rateRule(policy, server.name, tool.name)?.value,
      mayCall: mayCall(policy, { caller }, server.name, tool),
    },
    untrusted: server.managed && !view.trusted ? view.source : undefined,
    handlers: uses(handled),
    callers: uses(clients),
  };
}
