// Where the boxes of a map stand, and which links are drawn between them.
import { Graph, layout } from "@dagrejs/dagre";
import type { MapLink, MapNode, MapView } from "../../api/map.ts";
import { curveAlong, curveBetween, type Point, type Rectangle } from "./curves.ts";

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Rectangle {
  node: MapNode;
}

export interface Plan extends Size {
  boxes: Box[];
  /** A minor link shows only while one of its ends is pointed at or chosen. */
  arrows: { link: MapLink; path: string; isMinor: boolean }[];
}

const BOX_HEIGHT = 50;
const NARROWEST = 132;
const WIDEST = 250;
const MARGIN = 28;
const GAP = 16;
/** Up to this many boxes stand further apart. */
const SPACIOUS = 12;
/** With more links than this for each box, only the strongest are laid out. */
const READABLE_LINKS = 1.5;

function widthOf({ label, detail }: MapNode): number {
  const letters = label.length + (label.match(/[\u1100-\uffff]/g)?.length ?? 0);
  return Math.round(Math.min(WIDEST, Math.max(NARROWEST, letters * 7.4 + 74, detail.length * 6.1 + 42)));
}

/** Each box's strongest link in either direction and every remote call, then the next strongest while there is room. */
function majorLinks({ nodes, links }: MapView): Set<MapLink> {
  const ranked = links.toSorted((a, b) => b.weight - a.weight);
  const major = new Set(links.filter(({ remote }) => remote));
  for (const index of nodes.keys()) {
    const strongest = ranked.find(({ from }) => from === index) ?? ranked.find(({ to }) => to === index);
    if (strongest) major.add(strongest);
  }
  for (const link of ranked) if (major.size < nodes.length * READABLE_LINKS) major.add(link);
  return major;
}

function planTowards(view: MapView, rankdir: "LR" | "TB", room: Size): Plan {
  const major = majorLinks(view);
  const boxes = view.nodes.map((node): Box => ({ node, x: 0, y: 0, width: widthOf(node), height: BOX_HEIGHT }));
  const linked = new Set([...major].flatMap(({ from, to }) => [from, to]));
  const graph = new Graph().setGraph({
    rankdir,
    nodesep: view.nodes.length <= SPACIOUS ? 2 * GAP : GAP,
    ranksep: rankdir === "LR" ? 76 : 60,
    edgesep: 10,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  // dagre puts first what it was given last.
  for (const index of [...linked].reverse()) graph.setNode(String(index), boxes[index]);
  for (const { from, to } of [...major].reverse()) graph.setEdge(String(from), String(to), {});
  if (linked.size > 0) layout(graph);
  const placed = boxes.filter((_, index) => linked.has(index));
  const bends = [...major].flatMap(({ from, to }): Point[] => graph.edge(String(from), String(to)).points ?? []);
  const { width, height } = makeRoomFor(bends, placed, { width: 0, height: MARGIN, ...graph.graph() });
  const loose = boxes.filter((_, index) => !linked.has(index));
  const size = placeInRows(loose, height, width, Math.max(width, Math.min(room.width, 900)));
  const axis = rankdir === "LR" ? "x" : "y";
  const columnWidth = (x: number) => Math.max(0, ...placed.flatMap((box) => (box.x === x ? box.width : [])));
  if (axis === "x") for (const box of placed) box.width = columnWidth(box.x);
  const arrows = view.links.flatMap((link) => {
    const from = boxes[link.from];
    const to = boxes[link.to];
    const points: Point[] | undefined = graph.edge(String(link.from), String(link.to))?.points;
    if (!from || !to) return [];
    if (!points) return { link, isMinor: true, path: curveBetween(from, to) };
    // Between its ends, the points of an edge lie by turns in a gap and in a rank.
    const passed = points.slice(1, -1).filter((_, index) => index % 2 === 1);
    const stops = passed.map((point) => ({ ...point, width: columnWidth(point.x), height: BOX_HEIGHT }));
    return { link, isMinor: false, path: curveAlong(axis, [from, ...stops, to]) };
  });
  return { ...size, boxes, arrows };
}

/** dagre measures only the boxes, and an arrow may pass outside them all. Gives the size with those. */
function makeRoomFor(bends: Point[], boxes: Box[], size: Size): Size {
  const extent = (axis: "x" | "y", length: number) => {
    const shift = Math.max(0, ...bends.map((bend) => MARGIN - bend[axis]));
    for (const point of [...bends, ...boxes]) point[axis] += shift;
    return Math.max(length + shift, ...bends.map((bend) => bend[axis] + MARGIN));
  };
  return { width: extent("x", size.width), height: extent("y", size.height) };
}

/** Boxes without a link stand in a grid under the drawing. Gives the size of the whole. */
function placeInRows(boxes: Box[], top: number, drawnWidth: number, mostWidth: number): Size {
  if (boxes.length === 0) return { width: drawnWidth, height: top };
  const step = Math.max(...boxes.map(({ width }) => width)) + GAP;
  const columns = Math.max(1, Math.min(boxes.length, Math.floor((mostWidth - 2 * MARGIN + GAP) / step)));
  const width = Math.max(drawnWidth, columns * step - GAP + 2 * MARGIN);
  for (const [index, box] of boxes.entries()) {
    box.width = step - GAP;
    box.x = width / 2 + ((index % columns) - (columns - 1) / 2) * step;
    box.y = top + Math.floor(index / columns) * (BOX_HEIGHT + GAP) + BOX_HEIGHT / 2;
  }
  return { width, height: top + Math.ceil(boxes.length / columns) * (BOX_HEIGHT + GAP) - GAP + MARGIN };
}

export const scaleToFit = (plan: Size, room: Size) => Math.min(1, room.width / plan.width, room.height / plan.height);

/** Left to right, unless top to bottom fits the room better. */
export function planOf(view: MapView, room: Size): Plan {
  const across = planTowards(view, "LR", room);
  if (scaleToFit(across, room) === 1) return across;
  const down = planTowards(view, "TB", room);
  return scaleToFit(down, room) > scaleToFit(across, room) ? down : across;
}
