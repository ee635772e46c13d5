import type { EdgeKind } from "../languages/facts.ts";

interface EdgeTraits {
  /** Whether answers name the kind. An override is shown as `extends` or `implements`. */
  shown: boolean;
  /** When a change reaches the source: `always`, or only when the target `itself` changes, and not what it uses. */
  affected: "always" | "itself";
  /** A change of the source goes on to the target, and from there to the sources of these kinds. */
  feeds?: readonly EdgeKind[];
  /** For a kind that feeds: how the target is said to be reached. */
  passive?: string;
  /** Whether the source's file depends on the target's. Things that are wired by name lie in no place that matters. */
  ties: boolean;
}

/** Every kind of edge, the most telling first. All point from the user at the thing. */
export const EDGE_KINDS: Record<EdgeKind, EdgeTraits> = {
  calls: { shown: true, affected: "always", ties: true },
  handles: { shown: true, affected: "itself", ties: false, feeds: ["invokes"], passive: "handled" },
  invokes: { shown: true, affected: "always", ties: false },
  declares: {
    shown: true,
    affected: "itself",
    ties: false,
    feeds: ["reads", "writes", "publishes", "subscribes"],
    passive: "declared",
  },
  writes: { shown: true, affected: "itself", ties: false, feeds: ["reads"], passive: "written" },
  reads: { shown: true, affected: "always", ties: false },
  publishes: { shown: true, affected: "itself", ties: false, feeds: ["subscribes"], passive: "published" },
  subscribes: { shown: true, affected: "always", ties: false },
  extends: { shown: true, affected: "always", ties: true },
  implements: { shown: true, affected: "always", ties: true },
  references: { shown: true, affected: "always", ties: true },
  imports: { shown: true, affected: "always", ties: true },
  depends_on: { shown: true, affected: "always", ties: true },
  overrides: { shown: false, affected: "itself", ties: false },
  // These two run from a thing to the definition that stands for it, or runs for it. thing-uses.ts turns them round.
  mapped_to: { shown: false, affected: "itself", ties: false },
  delivered_to: { shown: false, affected: "itself", ties: false },
};

export type ShownKind = Exclude<EdgeKind, "overrides" | "mapped_to" | "delivered_to">;

export const STORED_KINDS = Object.keys(EDGE_KINDS) as EdgeKind[];
/** Those that a traversal follows. */
export const ALL_KINDS: EdgeKind[] = STORED_KINDS.filter((kind) => kind !== "mapped_to" && kind !== "delivered_to");

export function kindsThat(holds: (traits: EdgeTraits) => unknown): EdgeKind[] {
  return ALL_KINDS.filter((kind) => holds(EDGE_KINDS[kind]));
}

export const SHOWN_KINDS = kindsThat(({ shown }) => shown) as [ShownKind, ...ShownKind[]];
/** Control or data runs along these from the source to whoever else uses the target. */
export const FEEDING_KINDS = kindsThat(({ feeds }) => feeds);
