// Puts the quoted functions in the order in which control passes through them.
import { compareText } from "../../graph/model.ts";
import type { Line } from "./candidates.ts";
import type { Link, Spot } from "./spot.ts";

/** A function, as its passages. */
type Pieces = readonly Spot[];

export interface Stop {
  pieces: Pieces;
  /** How control gets here. None where a chain begins. */
  cameBy?: Link;
  /** The lines on which it goes on to later stops. */
  exits: number[];
}

/** So many functions that are not quoted may stand between two that are. */
const MAX_BRIDGE = 2;

/**
 * Chains through the functions of the `quoted` lines, the longest first. Those that no other is joined to are left out.
 * `weighed` are all lines that are no filler: a call in a log's message leads nowhere.
 */
export function stopsThrough(quoted: readonly Line[], weighed: readonly Line[]): Stop[] {
  const functions = new Set<Pieces>(quoted.map(({ spot }) => spot.pieces));
  const telling = new Map<Spot, Set<number>>();
  for (const { spot, number } of weighed) telling.set(spot, (telling.get(spot) ?? new Set<number>()).add(number));
  const leadsOn = ({ kind, source, from }: Link) => kind !== "use" && (telling.get(source)?.has(from.line) ?? true);
  const onward = new Map([...functions].map((pieces) => [pieces, routesFrom(pieces, functions, leadsOn)]));
  const reach = (start: Pieces) => {
    const reached = new Set([start]);
    for (const pieces of reached) for (const route of onward.get(pieces) ?? []) reached.add(endOf(route));
    return reached.size;
  };

  const stops = new Map<Pieces, Stop>();
  const visit = (pieces: Pieces, cameBy?: Link) => {
    stops.set(pieces, { pieces, cameBy, exits: [] });
    for (const route of onward.get(pieces) ?? []) {
      if (stops.has(endOf(route))) continue;
      for (const link of route) {
        stops.get(link.source.pieces)?.exits.push(link.from.line);
        if (!stops.has(link.target.pieces)) visit(link.target.pieces, link);
      }
    }
  };
  const starts = [...functions].map((pieces) => ({ pieces, size: reach(pieces) })).sort((a, b) => b.size - a.size);
  for (const { pieces } of starts) {
    if (!stops.has(pieces) && onward.get(pieces)?.some((route) => !stops.has(endOf(route)))) visit(pieces);
  }
  return [...stops.values()];
}

function endOf(route: readonly Link[]): Pieces {
  return (route.at(-1) as Link).target.pieces;
}

/** The shortest way to each quoted function that follows this one, in the order of the lines that they start on. */
function routesFrom(start: Pieces, quoted: ReadonlySet<Pieces>, leadsOn: (link: Link) => boolean): Link[][] {
  const seen = new Set([start]);
  const open: Link[][] = [[]];
  const found: Link[][] = [];
  for (const route of open) {
    const links = (route.length > 0 ? endOf(route) : start).flatMap(({ leaving }) => leaving.filter(leadsOn));
    for (const link of links.sort(byPlace)) {
      const { pieces } = link.target;
      if (seen.has(pieces)) continue;
      seen.add(pieces);
      if (quoted.has(pieces)) found.push([...route, link]);
      else if (route.length < MAX_BRIDGE) open.push([...route, link]);
    }
  }
  return found.sort((a, b) => byPlace(a[0] as Link, b[0] as Link));
}

function byPlace(a: Link, b: Link): number {
  return a.from.line - b.from.line || compareText(a.target.file.path, b.target.file.path) || a.to.line - b.to.line;
}
