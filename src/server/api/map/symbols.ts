// The lower levels of the map: the definitions in a file, and what stands around one symbol.
import { type GraphNode, type IndexedFile, isUnder } from "../../../graph/model.ts";
import { farEnd, neighborsOf, stepFrom } from "../../../graph/neighbors.ts";
import type { Reading } from "../../../graph/reading.ts";
import type { Subject } from "../../../graph/targets/resolve.ts";
import type { MapNode } from "../../../web/api/map.ts";
import { grouped } from "../../../wiki/rows.ts";
import { counted, Drawing, lastName, outsideNode, symbolNode } from "./drawing.ts";

const MAX_PER_SIDE = 14;

export async function drawFile(reading: Reading, file: IndexedFile): Promise<Drawing> {
  const { catalog } = reading;
  const drawing = new Drawing();
  const symbols = catalog.symbolsIn(file);
  const top = catalog.topLevelOf(file).filter(({ kind }) => kind !== "variable" && kind !== "constant");
  // A file that is one class opens into that class's members.
  const members =
    top.length === 1 ? symbols.filter(({ parent, kind }) => parent === top[0]?.id && kind !== "field") : [];
  const drawn = [...members, ...top].map((node) => ({ node, box: drawing.add(symbolNode(node)) }));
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
    const [from, to] = [nodeOf(source), nodeOf(target)];
    if (!from || !to || possible || kind === "imports") continue;
    if (kind === "handles") drawing.link(to, from, 1, true);
    else drawing.link(from, to, 1, kind === "invokes");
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
  const focus = drawing.add({ ...symbolNode(subject.node), role: "focus" });
  for (const side of ["in", "out"] as const) {
    const neighbors = (await neighborsOf(reading, subject, { direction: side })).filter(
      (neighbor) => !neighbor.possible && (!within || isUnder(within, farEnd(neighbor).file.path)),
    );
    const ends = [...new Map(neighbors.map(farEnd).map((node) => [node.id, node])).values()];
    const remote = new Set(neighbors.filter(({ kind }) => kind === "invokes").map((neighbor) => farEnd(neighbor).id));
    for (const [node, held] of readably(ends, side === "in" ? "user" : "definition")) {
      const isRemote = held.some(({ id }) => remote.has(id));
      if (side === "in") drawing.link({ ...node, side }, focus, held.length, isRemote);
      else drawing.link(focus, { ...node, side }, held.length, isRemote);
    }
  }
  return drawing;
}

/** Few symbols stand for themselves. Many are gathered by the deepest folders, or files, that leave few enough groups. */
function readably(ends: readonly GraphNode[], noun: string): [MapNode, GraphNode[]][] {
  const alone = (node: GraphNode): [MapNode, GraphNode[]] => [{ ...symbolNode(node), detail: node.file.path }, [node]];
  const byDepth = (depth: number) => grouped(ends, ({ file }) => file.path.split("/", depth).join("/"));
  const deepest = ends.reduce((most, { file }) => Math.max(most, file.path.split("/").length), 0);
  if (ends.length <= MAX_PER_SIDE || byDepth(deepest).size === 1) return ends.map(alone);
  let depth = 1;
  while (depth < deepest && (byDepth(depth).size === 1 || byDepth(depth + 1).size <= MAX_PER_SIDE)) depth++;
  return [...byDepth(depth)].map(([path, held]) => {
    const [only] = held;
    if (only && held.length === 1) return alone(only);
    const kind = only?.file.path === path ? "file" : depth === 1 ? "repository" : "folder";
    return [{ id: path, label: lastName(path), kind, detail: counted(held.length, noun), path, role: "group" }, held];
  });
}
