import { newMcpServer } from "../../base/mcp-server.ts";
import { KNOWLEDGE_LABEL, observeCall } from "../../base/telemetry/calls.ts";
import type { TraceContext } from "../../base/telemetry/otlp.ts";
import type { Knowledge } from "../../tools/knowledge.ts";
import { INSTRUCTIONS, type ListedTool, listTools } from "../../tools/listing.ts";
import type { Endpoint } from "./endpoint.ts";

interface Options {
  /** The client shares this machine's disk. */
  local: boolean;
  onCall?(tool: string, outcome: string, ms: number): void;
}

/** The eight tools. */
export function knowledgeEndpoint(knowledge: Knowledge, { local, onCall }: Options): Endpoint {
  let tools: ListedTool[] | undefined;
  return {
    open(access) {
      const server = newMcpServer("loregate", { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
      server.setRequestHandler("tools/list", () => {
        tools ??= listTools();
        return { tools };
      });
      server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal } }) => {
        const startedAt = performance.now();
        const observation = observeCall(params._meta as TraceContext | undefined);
        const { answer, text, isError } = await knowledge.call(params.name, params.arguments ?? {}, {
          caller: access.caller,
          local,
          signal,
        });
        const outcome = isError ? (answer.error as { code: string }).code : "ok";
        const tool = outcome === "unknown_tool" ? "" : params.name;
        observation?.end({ server: KNOWLEDGE_LABEL, tool, caller: access.caller.id, outcome });
        onCall?.(params.name, outcome, performance.now() - startedAt);
        return { content: [{ type: "text", text }], structuredContent: answer, ...(isError && { isError }) };
      });
      return server;
    },
  };
}
