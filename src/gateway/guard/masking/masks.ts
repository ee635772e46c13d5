// Masks as they stand in results and arguments.
import { isJsonObject } from "../../../base/json.ts";
import type { ToolResult } from "../../upstreams/adapter.ts";

export const MASK_START = "[redacted:";
/** With its kind, and its tag if it has one. */
export const MASK = /\[redacted:(\w+)(?::(\w+))?\]/g;
const COUNTS_KEY = "loregate/masked";

/** By kind. */
export type MaskCounts = Record<string, number>;

export function countMasks(text: string): MaskCounts | undefined {
  if (!text.includes(MASK_START)) return undefined;
  const counts = new Map<string, number>();
  // Not `matchAll`, which copies its pattern at each call.
  for (let found = MASK.exec(text); found; found = MASK.exec(text)) {
    const [, kind = ""] = found;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return counts.size > 0 ? Object.fromEntries(counts) : undefined;
}

export function withMaskCounts<Result extends { _meta?: unknown }>(result: Result, counts: MaskCounts): Result {
  const _meta = { ...(isJsonObject(result._meta) && result._meta), [COUNTS_KEY]: counts };
  return Object.assign({}, result, { _meta });
}

export function maskCountsOf({ _meta }: ToolResult): MaskCounts | undefined {
  return _meta?.[COUNTS_KEY] as MaskCounts | undefined;
}
