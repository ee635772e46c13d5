import { breathe } from "../base/breathe.ts";
import { chunks } from "../base/collections.ts";
import type { Catalog } from "./catalog.ts";
import { ALL_KINDS, type ShownKind } from "./edge-kinds.ts";
import { compareText, type Edge, type GraphNode, isThing, placeOf } from "./model.ts";
import type { Reading } from "./reading.ts";
import { copiesOfThing, isTentative, loadThings } from "./thing-copies.ts";

/** An edge with both of its ends looked up. */
export interface Relation extends Omit<Edge, "source" | "target"> {
  source: GraphNode;
  target: GraphNode;
  /** Set on a possible relation that rests on a name alone. */
  byName?: boolean;
  /** Set on a possible relation whose only doubt is which override runs. */
  byDispatch?: boolean;
}

/** The most edges that one level of a traversal follows. */
export const MAX_EDGES = 20_000;
const EDGES_AT_ONCE = 1000;

const ROLE_ORDER = ["own", "data", "example", "generated", "test", "vendored"];

/** Edges with an end that the caller may not see are left out. All copies of a thing become one. */
export async function lookUp({ catalog, caveats }: Reading, edges: readonly Edge[]): Promise<Relation[]> {
  if (edges.length >= MAX_EDGES) caveats.note(`Only ${MAX_EDGES} edges of a level were followed; narrow the target.`);
  const relations: Relation[][] = [];
  for (const some of chunks(edges, EDGES_AT_ONCE)) {
    await breathe();
    relations.push(relationsOf(catalog, some));
  }
  return relations.flat();
}

/** The same at once, for a few edges. */
export function relationsOf(catalog: Catalog, edges: readonly Edge[]): Relation[] {
  const nodes = catalog.nodes(edges.map(({ source }) => source).concat(edges.map(({ target }) => target)));
  loadThings(catalog, [...nodes.values()].filter(isThing));
  const standing = (node: GraphNode) => (isThing(node) ? (copiesOfThing(catalog, node)[0] ?? node) : node);
  const relations: Relation[] = [];
  for (const { source: from, target: to, kind, line, possible } of edges) {
    const source = nodes.get(from);
    const found = nodes.get(to);
    const target = found && standing(found);
    if (!source || !target || (isThing(target) && isTentative(target))) continue;
    if (isThing(source) && isTentative(standing(source))) continue;
    relations.push({ source: standing(source), target, kind, line, possible });
  }
  return relations;
}

/** A method that overrides another `extends` it, and one that fills in an interface's `implements` it. */
export function shownKind({ catalog }: Reading, { kind, target }: Relation): ShownKind {
  if (kind !== "overrides") return kind as ShownKind;
  const owner = catalog.node(target.parent)?.kind;
  return owner === "interface" || owner === "trait" ? "implements" : "extends";
}

/** Where a relation is written. */
export function siteOf({ source, line }: Relation): string {
  return placeOf(source.file.path, line);
}

/** The project's own code before its tests, then by kind and place. Ids play no part, so every index agrees. */
export function byImportance(a: Relation, b: Relation): number {
  return (
    ROLE_ORDER.indexOf(a.source.file.role) - ROLE_ORDER.indexOf(b.source.file.role) ||
    ALL_KINDS.indexOf(a.kind) - ALL_KINDS.indexOf(b.kind) ||
    compareText(a.source.file.path, b.source.file.path) ||
    a.line - b.line ||
    compareText(a.source.qualifiedName, b.source.qualifiedName) ||
    compareText(a.target.file.path, b.target.file.path) ||
    a.target.line - b.target.line ||
    compareText(a.target.qualifiedName, b.target.qualifiedName)
  );
}
