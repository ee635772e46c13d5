// A path alone is weak evidence between repositories: in a home of unrelated ones, `/login` fits somewhere by chance.
import { isParameter } from "./paths.ts";

/** Any service may have these, so they never show that two repositories belong together. */
const COMMONPLACE =
  /^(health(z|check)?|livez?|readyz?|ping|status|metrics|version|info|actuator|log-?(in|out)|sign-?(in|out|up)|auth|token|graphql|hello|echo)$/;
const SAYS_NOTHING = /^(api|rest|v\d+)$/;
/** This many resources in common are no coincidence. */
const ENOUGH = 3;
/** Of the resources that a repository asks vendors for, about this share has a namesake in any large application. */
const CHANCE = 0.25;

/** The words of a path that tell one API from another. The first is its resource. */
export function tellingWords(segments: readonly string[]): string[] {
  return segments
    .map((segment) => segment.toLowerCase())
    .filter((segment) => !isParameter(segment) && !SAYS_NOTHING.test(segment) && !COMMONPLACE.test(segment));
}

/** Which of the resources that one repository asks for each repository serves. */
export class Acquaintance {
  private readonly serversByResource = new Map<string, Set<string>>();
  private readonly counts = new Map<string, number>();
  private unserved = 0;

  add(resource: string, servers: readonly string[]): void {
    const before = this.serversByResource.get(resource);
    const known = before ?? new Set<string>();
    if (before?.size === 0) this.unserved--;
    for (const server of servers) {
      if (!known.has(server)) this.counts.set(server, this.sharedWith(server) + 1);
      known.add(server);
    }
    if (known.size === 0) this.unserved++;
    this.serversByResource.set(resource, known);
  }

  /** Whether its requests point to this server, rather than mostly to something outside the home. */
  uses(server: string): boolean {
    return this.isCloseTo(server) || this.sharedWith(server) >= Math.max(1, this.unserved);
  }

  asks(server: string): boolean {
    return this.sharedWith(server) > 0;
  }

  isCloseTo(server: string): boolean {
    return this.sharedWith(server) >= Math.max(ENOUGH, this.unserved * CHANCE);
  }

  private sharedWith(server: string): number {
    return this.counts.get(server) ?? 0;
  }
}
