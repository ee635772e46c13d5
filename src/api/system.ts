// What the API answers about a system: its services, its flows, and the things that are known by a name.
import type { Excerpt, Mentions, SymbolRow, Use } from "./knowledge.ts";
import type { MapNode } from "./map.ts";

export interface Named {
  name: string;
  target: string;
}

/** A service, a repository, or the topics or tables that the same services use in the same way. */
export interface SystemNode extends MapNode {
  things?: Named[];
}

/** It runs the way that requests and data do: `subscribes` from a topic, and `reads` from a table. */
export interface SystemLink {
  from: string;
  to: string;
  does: "calls" | "publishes" | "subscribes" | "stores" | "reads";
  /** Its operations, topics or tables. None where only an address shows it. */
  names: string[];
}

export interface SystemView {
  /** Absent where the boxes are repositories. */
  repo?: string;
  nodes: SystemNode[];
  links: SystemLink[];
}

/** The lines that make a link, for one operation, topic or table, or for an address. */
export interface LinkPart {
  kind: string;
  name: string;
  target?: string;
  uses: Use[];
}

export interface Party {
  id: string;
  label: string;
  kind: string;
}

export interface FlowHop {
  kind: "starts" | "calls" | "invokes" | "publishes" | "reads" | "writes";
  label: string;
  depth: number;
  /** Ids of parties. */
  from: string;
  to: string;
  /** The definition that it arrives at. */
  arrives?: SymbolRow;
  /** Its table or topic. */
  thing?: string;
  code: Excerpt[];
  /** Whether it is a request, a message or a query, or leads to one. */
  isMain: boolean;
}

export interface FlowView {
  title: string;
  /** The kind of what it starts at, or "question". */
  kind: string;
  parties: Party[];
  hops: FlowHop[];
  /** Who starts it. */
  before: Named[];
  /** Where its links, forms, redirects and callbacks lead. */
  onward: Named[];
  /** For a question: the lines that bear on it and lie on no hop. */
  beside: Excerpt[];
  /** For a name with several meanings. */
  candidates: string[];
  notes: string[];
}

export interface Entrance extends Named {
  service: string;
  handler: string;
}

export interface ThingRow extends Named {
  /** The services whose files name it. */
  services: string[];
  files: number;
}

export interface ThingView extends Named {
  kind: string;
  services: string[];
  uses: Use[];
  /** Of all kinds, shown or not. */
  total: number;
  mentions: Mentions;
  /** A table's columns, or a column's table. */
  kin: Named[];
  notes: string[];
}
