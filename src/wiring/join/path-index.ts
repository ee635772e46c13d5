// Finds the routes that may fit an address without trying them all. Paths are compared from their ends.
import { type Address, isParameter } from "./paths.ts";

/** An ending that more routes share says nothing about which is meant. */
const MOST_LONGER_ROUTES = 200;
const ANY_SEGMENT = "{}";

interface Branch<Route> {
  earlier: Map<string, Branch<Route>>;
  /** The routes that are no longer than the way here, and those that are. */
  whole: Route[];
  longer: Route[];
}

const newBranch = <Route>(): Branch<Route> => ({ earlier: new Map(), whole: [], longer: [] });

export class PathIndex<Route extends { segments: string[] }> {
  private readonly root = newBranch<Route>();

  constructor(routes: readonly Route[]) {
    for (const route of routes) {
      let branch = this.root;
      for (const segment of route.segments.toReversed()) {
        const key = isParameter(segment) ? ANY_SEGMENT : segment.toLowerCase();
        const next = branch.earlier.get(key) ?? newBranch();
        branch.longer.push(route);
        branch.earlier.set(key, next);
        branch = next;
      }
      branch.whole.push(route);
    }
  }

  /** The routes that the address ends with, and under an unknown base those that end with it. */
  endingLike({ segments, hasUnknownBase }: Address): Route[] {
    const found = [this.root.whole];
    let branches = [this.root];
    for (const segment of segments.toReversed()) {
      const keys = isParameter(segment) ? [ANY_SEGMENT] : [segment.toLowerCase(), ANY_SEGMENT];
      branches = branches.flatMap(({ earlier }) => keys.flatMap((key) => earlier.get(key) ?? []));
      for (const { whole } of branches) found.push(whole);
    }
    for (const { longer } of hasUnknownBase ? branches : [])
      if (longer.length <= MOST_LONGER_ROUTES) found.push(longer);
    return found.flat();
  }
}
