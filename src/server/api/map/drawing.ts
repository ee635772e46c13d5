import type { MapLink, MapNode, MapView } from "../../../api/map.ts";
import { groupBy } from "../../../base/collections.ts";
import type { Catalog } from "../../../graph/catalog.ts";
import type { GraphNode } from "../../../graph/model.ts";
import { nameOf } from "../names.ts";

const MAX_INSIDE = 36;
const MAX_OUTSIDE = 4;
/** Of a symbol's users, and of what it uses. */
export const MAX_PER_SIDE = 11;

export const lastName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function kindOfPath(path: string, isFile: boolean): "repository" | "folder" | "file" {
  if (!path.includes("/")) return "repository";
  return isFile ? "file" : "folder";
}

function mostDrawn({ side, role }: Pick<MapNode, "side" | "role">): number {
  if (role === "outside") return MAX_OUTSIDE;
  return side ? MAX_PER_SIDE : MAX_INSIDE;
}

export function symbolNode(catalog: Catalog, node: GraphNode): MapNode {
  const { kind, file } = node;
  if (kind === "file") return { id: file.path, label: node.name, kind, detail: "top level", path: file.path };
  const lines: MapNode["lines"] = [node.firstLine, node.lastLine];
  const label = kind === "operation" ? node.qualifiedName.replace(/^[\w.]+\.(?=\w+\/)/, "") : node.qualifiedName;
  return { id: nameOf(catalog, node), label, kind, detail: kind, path: file.path, lines };
}

/** The name under which code outside an opened folder or file is drawn: the outermost folder that does not hold it. */
export function outsideNode(opened: string, path: string, isFile = true): MapNode {
  const ours = opened.split("/");
  const theirs = path.split("/");
  const depth = theirs.findIndex((segment, index) => segment !== ours[index]) + 1 || theirs.length;
  const id = theirs.slice(0, depth).join("/");
  const kind = kindOfPath(id, isFile && id === path);
  return {
    id,
    label: lastName(id),
    kind,
    detail: depth === 1 ? kind : `in ${theirs[depth - 2]}`,
    path: id,
    role: "outside",
  };
}

/** Collects nodes and the links between them, and keeps the best connected when there are too many to read. */
export class Drawing {
  readonly #nodes = new Map<string, MapNode>();
  readonly #links = new Map<string, { from: MapNode; to: MapNode; weight: number; remote?: boolean }>();

  add(node: MapNode): MapNode {
    const key = `${node.side} ${node.id}`;
    const known = this.#nodes.get(key) ?? node;
    this.#nodes.set(key, known);
    return known;
  }

  link(user: MapNode, used: MapNode, weight: number, remote?: boolean): void {
    if (user.role === "outside" && used.role === "outside") return;
    // What lies outside is drawn once on each side that it has, so that no arrow leads through it and back in.
    const from = this.add(user.role === "outside" ? { ...user, side: "in" } : user);
    const to = this.add(used.role === "outside" ? { ...used, side: "out" } : used);
    const key = `${from.side} ${from.id}\0${to.side} ${to.id}`;
    const known = this.#links.get(key);
    if (from !== to)
      this.#links.set(key, { from, to, weight: weight + (known?.weight ?? 0), remote: remote || known?.remote });
  }

  finish(trail: MapView["trail"]): MapView {
    const strength = new Map<MapNode, number>();
    for (const { from, to, weight } of this.#links.values()) {
      for (const end of [from, to]) strength.set(end, (strength.get(end) ?? 0) + weight);
    }
    const ranked = [...this.#nodes.values()].sort((a, b) => (strength.get(b) ?? 0) - (strength.get(a) ?? 0));
    const kept = new Set(
      [...groupBy(ranked, ({ side }) => side).values()].flatMap((nodes) =>
        nodes.filter((node, rank) => rank < mostDrawn(node)),
      ),
    );
    const nodes = [...this.#nodes.values()].filter((node) => kept.has(node));
    const links = [...this.#links.values()].flatMap(({ from, to, ...link }): MapLink[] =>
      kept.has(from) && kept.has(to) ? [{ ...link, from: nodes.indexOf(from), to: nodes.indexOf(to) }] : [],
    );
    return { trail, nodes, links, omitted: ranked.filter((node) => !kept.has(node)) };
  }
}
