import type { Basis, Evidence, Tier } from "../graph/provenance.ts";

/** One item of an answer, with where it came from. `meta` is made from the parts that are left after cutting. */
export interface Part {
  /** The list that `value` goes into. Without one, the fields of `value` go into the answer itself. */
  list?: string;
  value: string | Record<string, unknown>;
  /** A text field of `value` that may be cut between its lines and continued under the cursor. */
  body?: {
    field: string;
    lines: readonly string[];
    /** For each line of prose, its lowest claim's tier; undefined for a line without a claim. */
    tiers?: readonly (Tier | undefined)[];
  };
  evidence?: readonly Evidence[];
  /** By default "source". */
  basis?: readonly Basis[];
  /** The lowest tier of the prose in this part, unless `body.tiers` gives it line by line. */
  tier?: Tier;
}

/** A whole answer, before it is cut to the budget. */
export interface Draft {
  /** What every page repeats. Each list is named here, empty, so that it is present even with no item. */
  fields: Record<string, unknown>;
  /** The most valuable first. The same question to the same index must give the same parts: cursors count on it. */
  parts: Part[];
  /** Whether the tool itself left something out. */
  truncated?: boolean;
}

/** The lists in turns, with so many items of each in a turn, so that even the first page of a vast answer shows some of each. */
export function interleaved(lists: readonly Part[][], perTurn: Record<string, number>): Part[] {
  return lists
    .flatMap((list) => list.map((part, index) => ({ part, turn: Math.floor(index / (perTurn[part.list ?? ""] ?? 1)) })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ part }) => part);
}
