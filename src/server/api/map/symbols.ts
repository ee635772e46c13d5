// The lower levels of the map: the definitions in a file, and what stands around one symbol.

import type { MapNode } from "../../../api/map.ts";
import { groupBy } from "../../../base/collections.ts";
import { counted } from "../../../base/words.ts";
import { type Catalog, fileNode } from "../../../graph/catalog.ts";
import { fileDependencies } from "../../../graph/dependencies.ts";
import { folderOf, type GraphNode, type IndexedFile, isUnder } from "../../../graph/model.ts";
import { farEnd, neighborsOf, stepFrom } from "../../../graph/neighbors.ts";
import type { Reading } from "../../../graph/reading.ts";
import type { Subject } from "../../../graph/targets/resolve.ts";
import { Drawing, kindOfPath, lastName, MAX_PER_SIDE, outsideNode, symbolNode } from "./drawing.ts";

export async function drawFile(reading: Reading, file: IndexedFile): Promise<Drawing> {
  const { catalog } = reading;
  const drawing = new Drawing();
  const symbols = catalog.symbolsIn(file);
  const all = catalog.topLevelOf(file);
  const definitions = all.filter(({ kind }) => kind !== "variable" && kind !== "constant");
  const top = definitions.length > 0 ? definitions : all;
  if (top.length === 0 && file.language) return drawWhole(catalog, file);
  // A file that is one class opens into that class's members.
  const members =
    top.length === 1 ? symbols.filter(({ parent, kind }) => parent === top[0]?.id && kind !== "field") : [];
  const drawn = [...members, ...top].map((node) => ({ node, box: drawing.add(symbolNode(catalog, node)) }));
  const nodeOf = (end: GraphNode): MapNode | undefined => {
    if (end.file.id !== file.id) return end.file.role === file.role ? outsideNode(file.path, end.file.path) : undefined;
    if (end.kind === "file") return undefined;
    return (
      drawn.find(({ node }) => node.id === end.id) ??
      drawn.find(({ node }) => node.firstLine <= end.line && end.line <= node.lastLine)
    )?.box;
  };
  const incoming = (await stepFrom(reading, symbols, "in")).filter(({ source }) => source.file.id !== file.id);
  for (const { source, target, kind, possible } of [...incoming, ...(await stepFrom(reading, symbols, "out"))]) {
    const from = nodeOf(source);
    const to = nodeOf(target);
    if (!from || !to || possible || kind === "imports") continue;
    if (kind === "handles") drawing.link(to, from, 1, true);
    else drawing.link(from, to, 1, kind === "invokes");
  }
  return drawing;
}

/** A file that defines nothing, such as one of re-exports, stands between the files that it ties together. */
function drawWhole(catalog: Catalog, file: IndexedFile): Drawing {
  const drawing = new Drawing();
  const whole = drawing.add({ ...symbolNode(catalog, fileNode(file)), role: "focus" });
  for (const side of ["in", "out"] as const) {
    const nodeOf = ({ id, path }: IndexedFile) =>
      id === file.id ? whole : { ...outsideNode(file.path, path), role: undefined, side };
    for (const [user, used] of fileDependencies(catalog, [file], side)) drawing.link(nodeOf(user), nodeOf(used), 1);
  }
  return drawing;
}

/** Its users on one side and what it uses on the other. `within` keeps only the neighbours in a folder or file. */
export async function drawSymbol(
  reading: Reading,
  subject: Subject & { kind: "symbol" },
  within?: string,
): Promise<Drawing> {
  const drawing = new Drawing();
  const focus = drawing.add({ ...symbolNode(reading.catalog, subject.node), role: "focus" });
  const incoming = await neighborsOf(reading, subject, { direction: "in" });
  const all = [...incoming, ...(await neighborsOf(reading, subject, { direction: "out" }))].filter(
    (neighbor) => !neighbor.possible && (!within || isUnder(within, farEnd(neighbor).file.path)),
  );
  for (const side of ["in", "out"] as const) {
    // A request runs from the operation to its handler, against the edge.
    const neighbors = all.filter(({ direction, kind }) => (direction === side) !== (kind === "handles"));
    const ends = [...new Map(neighbors.map(farEnd).map((node) => [node.id, node])).values()];
    const remote = new Set(neighbors.filter(({ kind }) => kind === "invokes").map((neighbor) => farEnd(neighbor).id));
    for (const [node, held] of readably(reading.catalog, ends, side === "in" ? "user" : "definition")) {
      const isRemote = held.some(({ id }) => remote.has(id));
      if (side === "in") drawing.link({ ...node, side }, focus, held.length, isRemote);
      else drawing.link(focus, { ...node, side }, held.length, isRemote);
    }
  }
  return drawing;
}

type Group = [path: string, held: GraphNode[]];

/** The next folders or files below a path that hold these symbols. A folder that holds them all is passed over. */
function split([path, held]: Group): Group[] {
  const depth = path === "" ? 1 : path.split("/").length + 1;
  const parts = [...groupBy(held, ({ file }) => file.path.split("/", depth).join("/"))];
  const [only] = parts;
  return only && parts.length === 1 && only[0] !== path ? split(only) : parts;
}

/** Few symbols stand for themselves. Many are gathered by folder or file, the largest group split while there is room. */
function readably(catalog: Catalog, ends: GraphNode[], noun: string): [MapNode, GraphNode[]][] {
  const alone = (node: GraphNode): [MapNode, GraphNode[]] => {
    const where = node.kind === "file" ? folderOf(node.file.path) : node.file.path;
    return [{ ...symbolNode(catalog, node), detail: `in ${where.split("/").slice(-2).join("/")}` }, [node]];
  };
  let groups = split(["", ends]);
  if (ends.length <= MAX_PER_SIDE || groups.length === 1) return ends.map(alone);
  const fits = (parts: Group[]) => parts.length > 1 && groups.length + parts.length - 1 <= MAX_PER_SIDE;
  for (;;) {
    const next = groups.sort((a, b) => b[1].length - a[1].length).find((group) => fits(split(group)));
    if (!next) break;
    groups = groups.flatMap((group) => (group === next ? split(group) : [group]));
  }
  return groups.map(([path, held]) => {
    const [only] = held;
    if (only && held.length === 1) return alone(only);
    const kind = kindOfPath(path, only?.file.path === path);
    const detail = counted(held.length, noun) + (kind === "repository" ? "" : ` in ${lastName(folderOf(path))}`);
    return [{ id: path, label: lastName(path), kind, detail, path, role: "group" }, held];
  });
}
