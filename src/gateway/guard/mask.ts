import { holderOf } from "../../base/caller.ts";
import { contentHash } from "../../base/hash.ts";
import { isJsonObject } from "../../base/json.ts";
import type { ServedServer } from "../registry/served.ts";
import type { ToolResult } from "../upstreams/adapter.ts";
import type { Call, Middleware } from "./call.ts";
import { filtered } from "./filter.ts";
import type { Occasion } from "./masking/masker.ts";
import { maskersFor } from "./masking/maskers.ts";
import { countMasks, withMaskCounts } from "./masking/masks.ts";
import { filesNamedIn } from "./masking/quoted-files.ts";
import type { Tags } from "./masking/tags.ts";

export const mask =
  (tags: Tags): Middleware =>
  (next) =>
  async (call) => {
    const { results } = await maskersFor(call.settings.policy, call.server.name);
    if (!results) return next(call);
    const scope = scopeOf(call);
    const occasion: Occasion = {
      hide: (kind, value) => tags.maskOf(scope, kind, value),
      files: filesNamedIn(call.arguments),
    };
    try {
      return await filtered((text, isJson) => results.steps(text, occasion, isJson), next, call);
    } finally {
      await tags.save(scope);
    }
  };

const destinations = new WeakMap<ServedServer, string>();

/** Who may send a mask back, and where to. A name that now leads elsewhere gets none of the old values. */
export function scopeOf({ caller, server }: Call): string {
  const { address, command } = server.source;
  const destination =
    destinations.get(server) ?? contentHash(JSON.stringify([server.name, address, command?.program, command?.args]));
  destinations.set(server, destination);
  return `${destination} ${holderOf(caller)}`;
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
