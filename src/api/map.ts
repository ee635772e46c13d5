// What the API answers for the map.
import type { Mentions, SymbolRow } from "./knowledge.ts";

export interface MapNode {
  /** Its name in an address. */
  id: string;
  label: string;
  /** "repository", "service", "folder", "file", or a symbol's kind. */
  kind: string;
  detail: string;
  /** The folder or file that it stands for, and of a symbol its lines. */
  path: string;
  lines?: [first: number, last: number];
  /** `outside` lies beyond what is opened, `focus` is the opened symbol, and `group` stands for several neighbours. */
  role?: "outside" | "focus" | "group";
  /** Tells a caller from a callee of the same id. */
  side?: "in" | "out";
}

export interface MapLink {
  /** Indexes into the nodes. The first uses the second. */
  from: number;
  to: number;
  weight: number;
  /** A call over the network, from its client to its handler. */
  remote?: boolean;
}

export interface MapView {
  /** What is opened, after all that holds it. */
  trail: { id: string; label: string }[];
  nodes: MapNode[];
  links: MapLink[];
  /** Those that would crowd the drawing. */
  omitted: MapNode[];
}

export interface ImpactView extends ReachView {
  subject: Pick<MapNode, "label" | "kind" | "path" | "lines">;
}

export interface ReachView {
  /** For each file, the lines of the definitions that the change reaches. */
  reached: Record<string, number[]>;
  nearest: (SymbolRow & { via: string })[];
  /** How many more it may reach. */
  possible: number;
  mentions: Mentions;
  tests: string[];
  isComplete: boolean;
}
