import { existsSync } from "node:fs";
import path from "node:path";
import type { Caller } from "../base/caller.ts";
import type { Home } from "../base/home.ts";
import type { LiveSettings } from "../base/settings/load.ts";
import { comparable } from "../gateway/crawler/handlers.ts";
import type { Gateway } from "../gateway/gateway.ts";
import type { OperationTool } from "../tools/define.ts";
import type { KnowledgeOptions } from "../tools/knowledge.ts";

/** Where the two halves meet: the tools that stand for these operations, among those that the caller may call. */
export function toolsFor({ directory }: Gateway, operations: readonly string[], caller: Caller): OperationTool[] {
  if (operations.length === 0) return [];
  const wanted = new Set(operations.map(comparable));
  return directory
    .tools({ caller })
    .filter(({ operation }) => wanted.has(comparable(operation)))
    .map(({ server, name, operation }) => ({ server, name, operation }));
}

/** The same for a process that serves no gateway: it loads one only for an answer that reaches an operation. */
export function toolsOnDemand(home: Home, settings: LiveSettings): KnowledgeOptions["toolsFor"] {
  return async (operations, caller) => {
    if (operations.length === 0 || !existsSync(path.join(home.stateDir, "registry.db"))) return [];
    const gateway = new (await import("../gateway/gateway.ts")).Gateway(home, settings);
    try {
      return toolsFor(gateway, operations, caller);
    } finally {
      await gateway.close();
    }
  };
}
