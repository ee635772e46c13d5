import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { ServedServer, ServedTool } from "../registry/served.ts";

export interface Scope {
  servers: readonly ServedServer[];
  allows(server: ServedServer, tool: ServedTool): boolean;
  limit: number;
  perServer: number;
}

export interface ToolHit {
  server: ServedServer;
  tool: ServedTool;
  score: number;
}

export class ToolSearch {
  constructor(readonly home: Home) {}

  async find({ limits }: Settings, query: string, scope: Scope): Promise<ToolHit[]> {
    if (query.length > limits.query_chars) {
      const hint = "Say in a sentence what the tool should do.";
      throw new LoregateError(
        "limit_exceeded",
        `The query is longer than ${limits.query_chars} characters (limits.query_chars).`,
        hint,
      );
    }
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const hits = scope.servers.flatMap((server) =>
      [...server.tools.values()]
        .filter((tool) => scope.allows(server, tool))
        .map((tool) => {
          const text = `${server.name} ${tool.name} ${tool.description}`.toLowerCase();
          return { server, tool, score: words.filter((word) => text.includes(word)).length };
        }),
    );
    return hits
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, scope.limit);
  }

  close(): void {}
}
