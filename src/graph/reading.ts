import type { Home } from "../base/home.ts";
import type { Settings } from "../base/settings/schema.ts";
import type { EdgeKind } from "../languages/facts.ts";
import type { Catalog } from "./catalog.ts";
import type { Caveats } from "./caveats.ts";
import type { Edge, GraphNode, IndexedFile } from "./model.ts";
import type { Direction, GraphStore } from "./store.ts";

export interface Screen {
  /** Whether a page or record is about a hidden repository. */
  conceals(file: IndexedFile): boolean;
  /** These lines, which start at `first`, with those that tell of a hidden repository left empty. */
  blanked(file: IndexedFile, lines: readonly string[], first: number): readonly string[];
}

export interface KnownUse {
  source: GraphNode;
  target: GraphNode;
  line: number;
  possible: boolean;
}

/** One caller's consistent look at the index, for the length of one call. */
export interface Reading {
  readonly home: Home;
  readonly settings: Settings;
  readonly catalog: Catalog;
  readonly graph: GraphStore;
  readonly caveats: Caveats;
  /** The name of the repository that the user is working in. It comes first on a tie. */
  readonly project?: string;
  /** Present when a repository is hidden from the caller. */
  readonly screen?: Screen;
  /** The uses of a thing that only the text tells, at other places than the `known` ones. The search layer supplies it. */
  speltUses?(reading: Reading, thing: GraphNode, known: ReadonlySet<string>): Promise<Edge[]>;
  /** The same for each step of a walk, where the caller pays for that. */
  speltSteps?(
    nodes: readonly GraphNode[],
    direction: Direction,
    kinds: readonly EdgeKind[],
    known: readonly KnownUse[],
  ): Promise<Edge[]>;
}
