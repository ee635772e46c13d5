// Puts the quoted places in the order in which control passes through them.
import { compareText } from "../../graph/model.ts";
import type { Link, Spot } from "./spots.ts";

export interface Stop {
  spot: Spot;
  /** How control gets here. None where a chain begins. */
  cameBy?: Link;
  /** The lines on which it goes on to later stops. */
  exits: number[];
}

/** So many places that are not quoted may stand between two that are. */
const MAX_BRIDGE = 2;

/** Chains through the quoted spots, the longest first. Spots that no other is joined to are left out. */
export function stopsThrough(quoted: ReadonlySet<Spot>): Stop[] {
  const onward = new Map([...quoted].map((spot) => [spot, routesFrom(spot, quoted)]));
  const reach = (start: Spot) => {
    const reached = new Set([start]);
    for (const spot of reached) for (const route of onward.get(spot) ?? []) reached.add(endOf(route));
    return reached.size;
  };
  const starts = [...quoted]
    .map((spot) => ({ spot, size: reach(spot) }))
    .filter(({ size }) => size > 1)
    .sort((a, b) => b.size - a.size || b.spot.chance - a.spot.chance);

  const stops = new Map<Spot, Stop>();
  const visit = (spot: Spot, cameBy?: Link) => {
    stops.set(spot, { spot, cameBy, exits: [] });
    for (const route of onward.get(spot) ?? []) {
      if (stops.has(endOf(route))) continue;
      for (const link of route) {
        stops.get(link.source)?.exits.push(link.from.line);
        if (!stops.has(link.target)) visit(link.target, link);
      }
    }
  };
  for (const { spot } of starts) {
    const leadsOn = onward.get(spot)?.some((route) => !stops.has(endOf(route)));
    if (!stops.has(spot) && leadsOn) visit(spot);
  }
  return [...stops.values()];
}

function endOf(route: readonly Link[]): Spot {
  return (route.at(-1) as Link).target;
}

/** The shortest way to each quoted spot that follows this one, in the order of the lines that they start on. */
function routesFrom(start: Spot, quoted: ReadonlySet<Spot>): Link[][] {
  const seen = new Set([start]);
  const open: Link[][] = [[]];
  const found: Link[][] = [];
  for (const route of open) {
    const links = (route.at(-1)?.target ?? start).leaving.filter(({ kind }) => kind !== "use").sort(byPlace);
    for (const link of links) {
      if (seen.has(link.target)) continue;
      seen.add(link.target);
      if (quoted.has(link.target)) found.push([...route, link]);
      else if (route.length < MAX_BRIDGE) open.push([...route, link]);
    }
  }
  return found.sort((a, b) => byPlace(a[0] as Link, b[0] as Link));
}

function byPlace(a: Link, b: Link): number {
  return a.from.line - b.from.line || compareText(a.target.file.path, b.target.file.path) || a.to.line - b.to.line;
}
