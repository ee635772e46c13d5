import { compareText } from "../graph/model.ts";

/** A path or module id, then each folder above it. */
export function selfAndAncestors(id: string): string[] {
  const segments = id.split("/");
  return segments.map((_, dropped) => segments.slice(0, segments.length - dropped).join("/"));
}

/** The sum of each name's weights, the largest first. */
export function totalsOf(weighted: readonly (readonly [string, number])[]): [string, number][] {
  const totals = new Map<string, number>();
  for (const [name, weight] of weighted) totals.set(name, (totals.get(name) ?? 0) + weight);
  return [...totals].sort(([a, x], [b, y]) => y - x || compareText(a, b));
}
