// Gives each route its whole path, through the routers that it is mounted on.

import { folderOf } from "../../languages/linking/project.ts";
import { type Finding, type GlobalPrefix, HOLE, type Mount, type Route, type RouterId } from "../findings.ts";
import { segmentsOf } from "./paths.ts";

const MOST_PREFIXES = 16;
const DEEPEST_MOUNT = 32;

/** A finding, with the file that it is from. */
export type Placed<Kind extends Finding = Finding> = Kind & { file: string; role?: string };

const isUnder = (folder: string, path: string) => path.startsWith(`${folder}/`);

export interface WholeRoute extends Placed<Route> {
  segments: string[];
  /** Whether a prefix was left out because the code does not spell it. */
  hasUnknownPrefix: boolean;
}

export function wholeRoutes(findings: readonly Placed[]): WholeRoute[] {
  const tree = new RouterTree([...findings, ...folderMounts(findings)]);
  const globals = findings.filter((finding) => finding.kind === "globalPrefix");
  return findings
    .filter((finding) => finding.kind === "route")
    .flatMap((route) => {
      const prefixes = route.router ? tree.prefixesOf(route.router) : globalPrefixesOf(route, globals);
      return prefixes.map((prefix) => {
        const own = segmentsOf(route.path);
        const known = [...prefix.filter((segment) => segment !== HOLE), ...own.slice(Number(own[0] === HOLE))];
        return { ...route, segments: known, hasUnknownPrefix: known.length < prefix.length + own.length };
      });
    });
}

function globalPrefixesOf(route: Placed<Route>, globals: readonly Placed<GlobalPrefix>[]): string[][] {
  const above = route.takesGlobalPrefix ? globals.filter(({ file }) => isUnder(folderOf(file), route.file)) : [];
  const { prefix = "", except = [] } = above.findLast((one) => one.prefix !== undefined) ?? {};
  const isExcepted = except.some((path) => String(segmentsOf(path)) === String(segmentsOf(route.path)));
  const versions = above.findLast((one) => one.versions)?.versions;
  return (versions ? (route.versions ?? versions) : [""]).map((version) =>
    segmentsOf(`${isExcepted ? "" : prefix}/${version}`),
  );
}

function folderMounts(findings: readonly Placed[]): Mount[] {
  return findings
    .filter((finding) => finding.kind === "folderMount")
    .flatMap(({ folder, parent, prefix }) =>
      findings.flatMap((route): Mount[] => {
        if (route.kind !== "route" || !route.router || !isUnder(folder, route.file)) return [];
        const below = folderOf(route.file).slice(folder.length).replaceAll("/_", "/:");
        return [{ kind: "mount", router: route.router, parent, prefix: prefix + below, isFallback: true }];
      }),
    );
}

class RouterTree {
  private readonly aliases = new Map<RouterId, RouterId>();
  private readonly mounts = new Map<RouterId, Mount[]>();
  private readonly ownPrefixes = new Map<RouterId, string>();
  private readonly known = new Map<RouterId, string[][]>();

  constructor(findings: readonly Finding[]) {
    for (const { routers } of findings.filter((finding) => finding.kind === "same")) {
      const one = this.canonical(routers[0]);
      const other = this.canonical(routers[1]);
      if (one !== other) this.aliases.set(one, other);
    }
    for (const finding of findings) {
      if (finding.kind === "prefix") this.ownPrefixes.set(this.canonical(finding.router), finding.prefix);
      if (finding.kind !== "mount") continue;
      const router = this.canonical(finding.router);
      if (router === this.canonical(finding.parent)) continue;
      if (!this.mounts.get(router)?.push(finding)) this.mounts.set(router, [finding]);
    }
  }

  prefixesOf(id: RouterId, depth = 0): string[][] {
    const router = this.canonical(id);
    const known = this.known.get(router);
    if (known) return known;
    // A circle of mounts adds nothing.
    this.known.set(router, []);
    const own = segmentsOf(this.ownPrefixes.get(router) ?? "");
    const all = depth < DEEPEST_MOUNT ? (this.mounts.get(router) ?? []) : [];
    const mounts = all.some(({ isFallback }) => !isFallback) ? all.filter(({ isFallback }) => !isFallback) : all;
    const prefixes = mounts.flatMap(({ parent, prefix, replaces }) =>
      this.prefixesOf(parent, depth + 1).map((outer) => [...outer, ...segmentsOf(prefix), ...(replaces ? [] : own)]),
    );
    const distinct = [...new Map(prefixes.map((prefix) => [prefix.join("/"), prefix])).values()];
    this.known.set(router, distinct.length > 0 ? distinct.slice(0, MOST_PREFIXES) : [own]);
    return this.known.get(router) ?? [];
  }

  private canonical(router: RouterId): RouterId {
    let found = router;
    for (let next = this.aliases.get(found); next; next = this.aliases.get(found)) found = next;
    return found;
  }
}
