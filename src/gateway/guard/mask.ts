import { asLoregateError, LoregateError } from "../../base/errors.ts";
import type { ToolResult } from "../upstreams/adapter.ts";
import type { Call, Handler, Middleware } from "./call.ts";
import { maskersFor } from "./masking/maskers.ts";

const MARKER = /\[redacted:\w+\]/;

/** How to mask the two forms in which an upstream's words arrive. */
export interface Filter {
  text(text: string): string;
  value<Value>(value: Value): Value;
}

export const mask: Middleware = (next) => async (call) => {
  const { results } = await maskersFor(call.settings.policy, call.server.name);
  return results ? filtered(results, next, call) : next(call);
};

/** An agent that reads a record, edits one field and writes it back would overwrite the real values with their masks. */
export const refuseMaskedWrites: Middleware = (next) => (call) => {
  const marker = call.tool.access === "write" && MARKER.exec(JSON.stringify(call.arguments));
  if (!marker) return next(call);
  throw new LoregateError(
    "masked_argument",
    `The arguments hold ${marker[0]}, which is a mask and not the real value. Nothing was sent.`,
    "Leave that field out, or ask the user for its value.",
  );
};

/** Makes the call, and filters all that comes back: progress, the result or the error. */
export async function filtered(filter: Filter, next: Handler, call: Call): Promise<ToolResult> {
  const { onProgress } = call;
  try {
    const result = await next(
      onProgress ? { ...call, onProgress: (progress) => onProgress(filter.value(progress)) } : call,
    );
    return filterResult(filter, result);
  } catch (thrown) {
    const error = asLoregateError(thrown);
    throw Object.assign(error, { message: filter.text(error.message), hint: filter.text(error.hint) });
  }
}

function filterResult(filter: Filter, { content, ...rest }: ToolResult): ToolResult {
  const blocks = content.map((block) => {
    if (block.type === "text") return { ...block, text: filter.text(block.text) };
    if (block.type === "image" || block.type === "audio") return block;
    if (block.type === "resource_link") return filter.value(block);
    const { resource } = block;
    return "text" in resource ? { ...block, resource: { ...resource, text: filter.text(resource.text) } } : block;
  });
  return { content: blocks, ...(Object.keys(rest).length > 0 && filter.value(rest)) };
}
