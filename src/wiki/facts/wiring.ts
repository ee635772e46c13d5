import { distinct, groupBy } from "../../base/collections.ts";
import { contentHash } from "../../base/hash.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { folderOf, type GraphNode, type IndexedFile, type NodeId } from "../../graph/model.ts";
import { callsIn, entriesIn, type WiredUse, wiredUses } from "../../graph/wired.ts";

/** A definition, in words that hold while lines move. A file's top level has no name. */
export interface Spot {
  path: string;
  name?: string;
}

/** A way into the code. */
export interface Entrance {
  kind: "operation" | "topic" | "entry";
  /** An operation's or a topic's target, or how a framework calls it. */
  name: string;
  handler: Spot;
  /** How much its own file does for it: a first guess at the main flows. */
  weight: number;
}

const TOUCHES = ["invokes", "publishes", "declares", "reads", "writes"] as const;

/** What a file does with an operation or a thing, by that one's target. */
export interface Touch {
  does: (typeof TOUCHES)[number] | "maps";
  target: string;
  by: Spot;
}

/** What the files of one folder add to what a page says of coming in and going out. */
export interface Wiring {
  entrances: Entrance[];
  touches: Touch[];
  /** Changes with any call, so that the flows above are drawn anew. */
  calls: string;
}

function spotOf({ kind, file, qualifiedName }: GraphNode): Spot {
  return { path: file.path, name: kind === "file" ? undefined : qualifiedName };
}

/** By folder. */
export function wiringOf(catalog: Catalog, files: readonly IndexedFile[]): Map<string, Wiring> {
  const calls = callsIn(catalog, files);
  // A thing's node is in the file that names it, and an operation's in the one that defines it.
  const writtenIn = ({ user, thing }: WiredUse) => folderOf((thing.kind === "operation" ? user : thing).file.path);
  const uses = groupBy(wiredUses(catalog, files), writtenIn);
  const entries = groupBy(entriesIn(catalog, files), ([file]) => file);
  return new Map(
    [...groupBy(files, ({ path }) => folderOf(path))].map(([folder, own]) => {
      const pairs = own.flatMap(({ id }) => calls.get(id) ?? []);
      const callees = groupBy(pairs, ([source]) => source);
      const found = uses.get(folder) ?? [];
      const entrances = found
        .filter(({ kind }) => kind === "handles" || kind === "subscribes")
        .map(({ kind, user, thing }): Entrance => {
          const handler = spotOf(user);
          return {
            kind: kind === "handles" ? "operation" : "topic",
            name: thing.qualifiedName,
            handler,
            weight: reachOf(user, callees),
          };
        });
      const handlers = new Set(
        found.flatMap(({ kind, user }) => (kind === "handles" || kind === "subscribes" ? user.id : [])),
      );
      for (const [, node, how] of own.flatMap(({ id }) => entries.get(id) ?? [])) {
        if (!handlers.has(node.id) && !isSetUp(node, how))
          entrances.push({ kind: "entry", name: how, handler: spotOf(node), weight: reachOf(node, callees) });
      }
      const touches = distinct(found.flatMap(touchOf), ({ does, target, by }) => `${does} ${target} ${by.path}`);
      return [folder, { entrances, touches, calls: contentHash(pairs.join()).slice(0, 12) }];
    }),
  );
}

function touchOf({ kind, user, thing }: WiredUse): Touch[] {
  const target = thing.qualifiedName;
  if (kind === "mapped_to") return thing.kind === "table" ? [{ does: "maps", target, by: spotOf(user) }] : [];
  const does = TOUCHES.find((touch) => touch === kind);
  const isShown = thing.kind !== "field" && thing.kind !== "config" && (thing.kind !== "column" || does === "declares");
  return does && isShown ? [{ does, target, by: { path: user.file.path } }] : [];
}

/** What a container builds, and what runs once to make the schema, is no way in. */
function isSetUp({ kind }: GraphNode, how: string): boolean {
  return (how.startsWith("@") && kind === "class") || how === "@Bean" || how === "migration";
}

function reachOf(start: GraphNode, callees: ReadonlyMap<NodeId, readonly [NodeId, NodeId][]>): number {
  if (start.kind === "file") return 0;
  const reached = new Set([start.id]);
  for (const id of reached) for (const [, target] of callees.get(id) ?? []) reached.add(target);
  return reached.size - 1;
}

/** What changes something is more often what a program is for than what shows something. */
export function isRead(operation: string): boolean {
  return /^(GET|HEAD|OPTIONS) |^ANY \/$/.test(operation);
}
