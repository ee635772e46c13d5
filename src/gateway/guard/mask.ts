import { asLoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import { isJsonObject, parseJson } from "../../base/json.ts";
import type { ServedServer } from "../registry/served.ts";
import type { ToolResult } from "../upstreams/adapter.ts";
import type { Call, Handler, Middleware } from "./call.ts";
import { isJson, replaceStrings } from "./masking/json-strings.ts";
import type { Hide } from "./masking/masker.ts";
import { maskersFor } from "./masking/maskers.ts";
import { countMasks, withMaskCounts } from "./masking/masks.ts";
import type { Tags } from "./masking/tags.ts";

/** How to mask the two forms in which an upstream's words arrive. */
export interface Filter {
  text(text: string): string;
  value<Value>(value: Value): Value;
}

export const mask =
  (tags: Tags): Middleware =>
  (next) =>
  async (call) => {
    const { results } = await maskersFor(call.settings.policy, call.server.name);
    if (!results) return next(call);
    const hide: Hide = (kind, value) => tags.maskOf(scopeOf(call), kind, value);
    const filter: Filter = { text: (text) => results.text(text, hide), value: (value) => results.value(value, hide) };
    try {
      return await filtered(filter, next, call);
    } finally {
      await tags.save();
    }
  };

const destinations = new WeakMap<ServedServer, string>();

/** Who may send a mask back, and where to. A name that now leads elsewhere gets none of the old values. */
export function scopeOf({ caller, server }: Call): string {
  const { address, command } = server.source;
  const destination =
    destinations.get(server) ?? contentHash(JSON.stringify([server.name, address, command?.program, command?.args]));
  destinations.set(server, destination);
  return `${destination} ${caller.id}`;
}

/** Says in `_meta` how many masks a result holds. Its content stays as programs expect it. */
export const reportMasks: Middleware = (next) => async (call) => {
  const result = await next(call);
  const { content, structuredContent } = result;
  // The structured content says the same again, unless the text is only a summary.
  const counts = countMasks(content.map(wordsOf).join()) ?? countMasks(JSON.stringify(structuredContent ?? null));
  if (!counts) return result;
  const isAnswer = call.method !== undefined && isJsonObject(structuredContent);
  return isAnswer
    ? { content, structuredContent: withMaskCounts(structuredContent, counts) }
    : withMaskCounts(result, counts);
};

function wordsOf(block: ToolResult["content"][number]): string {
  if (block.type === "text") return block.text;
  return block.type === "image" || block.type === "audio" ? "" : JSON.stringify(block);
}

/** A filter from a function that knows nothing of JSON. Where it would break some, it gets the strings alone. */
export function filterOf(change: (text: string) => string): Filter {
  const text = (given: string) => {
    const changed = change(given);
    const breaksJson = changed !== given && given.includes('"') && !isJson(changed) && isJson(given);
    return breaksJson ? replaceStrings(given, text) : changed;
  };
  const value = <Value>(given: Value) => {
    const json = JSON.stringify(given);
    const changed = text(json);
    return changed === json ? given : (parseJson(changed) as Value);
  };
  return { text, value };
}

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

export function filterResult(filter: Filter, { content, ...rest }: ToolResult): ToolResult {
  const blocks = content.map((given) => {
    const block = given._meta ? { ...given, _meta: filter.value(given._meta) } : given;
    if (block.type === "text") return { ...block, text: filter.text(block.text) };
    if (block.type === "image" || block.type === "audio") return block;
    if (block.type === "resource_link") return filter.value(block);
    if ("text" in block.resource) {
      const { text, ...about } = block.resource;
      return { ...block, resource: { ...filter.value(about), text: filter.text(text) } };
    }
    const { blob, ...about } = block.resource;
    return { ...block, resource: { ...filter.value(about), blob } };
  });
  return { content: blocks, ...(Object.keys(rest).length > 0 && filter.value(rest)) };
}
