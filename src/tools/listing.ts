import * as z from "zod";
import { TOOLS } from "./all.ts";
import { argumentsOf } from "./define.ts";

export const INSTRUCTIONS = `loregate knows all of the user's repositories: their code graph, search index, wiki and design decisions. Put a question or task to context_pack, a rename or removal to graph_neighbors, and call graph_impact before changing shared code.
Skip grep: every indexed line that spells a name is in the answer of graph_neighbors, graph_impact or rag_search, unless it provably means something else. "mentions" are the lines that could not be resolved (templates, configuration, callbacks, strings): read them before you rename or delete. Only names that are built at run time, and what meta.notes tells of, can be missing.
A target is a symbol (refund, Invoice.refund, shop/src/invoice.ts#refund), a path or module (shop/src), a place (shop/a.ts:12) or an operation (GET /pets/{id}). Paths start with the repository's name; meta.roots gives its folder. If you get candidates or suggestions, send one back.
meta.basis "source" was parsed or quoted from the code; trust "prose" as far as meta.verification_tier (none < local < haiku < sonnet). Unless meta.index is "ready", an answer may be incomplete. If meta.truncated, repeat the call with cursor = next_cursor.`;

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, z.core.util.JSONType>; required?: string[] };
  annotations: { readOnlyHint: true };
  _meta?: Record<string, unknown>;
}

/** Claude Code may defer tools; the one to start with stays loaded. */
const ALWAYS_LOADED = "context_pack";

/** The tools as `tools/list` gives them, on every transport. */
export function listTools(): ListedTool[] {
  return TOOLS.map((tool) => {
    const { properties, required } = z.toJSONSchema(argumentsOf(tool), { io: "input", override: dropNeedless });
    return {
      name: tool.name,
      description: tool.description,
      inputSchema: { type: "object", properties, required } as ListedTool["inputSchema"],
      annotations: { readOnlyHint: true },
      ...(tool.name === ALWAYS_LOADED && { _meta: { "anthropic/alwaysLoad": true } }),
    };
  });
}

/** Every conversation pays for the schemas, so they omit what goes without saying. */
function dropNeedless({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  delete jsonSchema.minLength;
  delete jsonSchema.minItems;
  if (jsonSchema.minimum === 1) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}
