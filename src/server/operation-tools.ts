import type { Caller } from "../base/caller.ts";
import type { Home } from "../base/home.ts";
import type { LiveSettings } from "../base/settings/load.ts";
import { hasState } from "../base/state.ts";
import { operationsAmong } from "../crawler/handlers.ts";
import type { Gateway } from "../gateway/gateway.ts";
import type { GraphNode } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import type { OperationTool } from "../tools/define.ts";
import type { KnowledgeOptions } from "../tools/knowledge.ts";

/** Where the two halves meet: the tools that stand for these operations, among those that the caller may call. */
export async function toolsFor(
  { directory }: Gateway,
  operations: readonly GraphNode[],
  caller: Caller,
  reading: Reading,
): Promise<OperationTool[]> {
  const callable = directory.tools({ caller });
  const affected = new Map<string, Set<string>>();
  for (const name of new Set(callable.map(({ server }) => server))) {
    const served = directory.served(name);
    if (!served) continue;
    const offered = [...served.tools.values()].map(({ operation }) => operation);
    affected.set(name, await operationsAmong(reading, served.source, offered, operations));
  }
  return callable
    .filter(({ server, operation }) => affected.get(server)?.has(operation))
    .map(({ server, name, operation }) => ({ server, name, operation }));
}

/** The same for a process that serves no gateway: it loads one only for an answer that reaches an operation. */
export function toolsOnDemand(home: Home, settings: LiveSettings): KnowledgeOptions["toolsFor"] {
  return async (operations, caller, reading) => {
    if (operations.length === 0 || !hasState(home, "registry")) return [];
    const gateway = new (await import("../gateway/gateway.ts")).Gateway(home, settings);
    try {
      return await toolsFor(gateway, operations, caller, reading);
    } finally {
      await gateway.close();
    }
  };
}
