import { distinct, groupBy } from "../../base/collections.ts";
import { connectionOf } from "../../graph/connection.ts";
import { declaredLinks } from "../../graph/declared-links.ts";
import { serviceCalls } from "../../graph/dependencies.ts";
import { compareText, folderOf, isUnder, pathRange, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { type ServiceLinks, systemOf } from "../../graph/system.ts";
import { notices } from "../../graph/wired.ts";
import { selfAndAncestors, totalsOf } from "../rows.ts";
import type { Digest } from "./digest.ts";
import { type Entrance, isRead } from "./wiring.ts";

/** One folder's use of another, by how many files, and over a network by which operation or topic. */
export type Link = [source: string, target: string, files: number, via?: string];
type StoredLink = [source: string, target: string, files: number];

export type Tie = "use" | "request" | "topic";

const isTopic = ([, , , via]: Link) => via?.startsWith("topic:") ?? false;
const IS_TIE: Record<Tie, (link: Link) => boolean> = {
  use: (link) => !isTopic(link),
  request: (link) => !isTopic(link) && link[3] !== undefined,
  topic: isTopic,
};

/** Services hold at least one part in so many of a system's code. */
const MIN_SERVICE_SHARE = 3;
const MAX_MODULES = 120;
/** The fewest functions and types that a module may have: the first that leaves few enough modules. */
const MIN_SIZES = [0, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];

/** One repository's folders, arranged into modules. */
export class Outline {
  readonly modules: ReadonlySet<string>;
  readonly #below = new Map<string, Digest[]>();
  readonly #children: ReadonlyMap<string, string[]>;
  readonly #units: ReadonlySet<string>;
  readonly #entrances = new Map<string, Entrance[]>();
  readonly #linksFrom: ReadonlyMap<string, Link[]>;
  readonly #linksTo: ReadonlyMap<string, Link[]>;

  constructor(
    readonly repo: string,
    digests: readonly Digest[],
    links: readonly Link[],
    /** The repository's services, if it has several. */
    readonly system: readonly ServiceLinks[],
  ) {
    for (const digest of digests.toSorted((a, b) => compareText(a.folder, b.folder))) {
      for (const folder of selfAndAncestors(digest.folder)) {
        if (!this.#below.get(folder)?.push(digest)) this.#below.set(folder, [digest]);
      }
    }
    this.modules = this.#chooseModules();
    const built = digests.flatMap(({ folder, project }) => (project?.isUnit ? folder : []));
    const services = system.map(({ id }) => id);
    // A project in `cart/src` is a part of the service `cart`.
    const isInService = (folder: string) => services.some((id) => id !== repo && isUnder(id, folder));
    this.#units = new Set([
      repo,
      ...services,
      ...built.filter((folder) => this.modules.has(folder) && !isInService(folder)),
    ]);
    const inner = [...this.modules].filter((id) => id !== repo).sort();
    this.#children = groupBy(inner, (id) => this.moduleOf(folderOf(id)));
    const byModule = (end: 0 | 1) => {
      const index = new Map<string, Link[]>();
      for (const link of links) {
        for (const folder of selfAndAncestors(link[end])) if (!index.get(folder)?.push(link)) index.set(folder, [link]);
      }
      return index;
    };
    this.#linksFrom = byModule(0);
    this.#linksTo = byModule(1);
  }

  /** The digests of a folder and of all below it, by path. */
  digestsUnder(folder: string): readonly Digest[] {
    return this.#below.get(folder) ?? [];
  }

  childrenOf(folder: string): string[] {
    return (this.#children.get(this.moduleOf(folder)) ?? []).filter((id) => isUnder(folder, id));
  }

  moduleOf(folder: string): string {
    return selfAndAncestors(folder).find((id) => this.modules.has(id)) ?? this.repo;
  }

  /** Whether a module is built on its own: a repository, or a folder with a manifest or a Dockerfile. */
  isUnit(id: string): boolean {
    return this.#units.has(id);
  }

  /** The ways into a module, those that seem to do most first. */
  entrancesOf(id: string): Entrance[] {
    const known = this.#entrances.get(id);
    if (known) return known;
    const weight = (entrance: Entrance) => entrance.weight / (isRead(entrance.name) ? 3 : 1);
    const all = this.digestsUnder(id).flatMap(({ wiring }) => wiring?.entrances ?? []);
    const found = distinct(
      all.sort((a, b) => weight(b) - weight(a) || compareText(a.name, b.name)),
      ({ kind, name, handler }) =>
        `${name} ${kind === "entry" ? handler.path + handler.name : this.unitOf(handler.path)}`,
    );
    this.#entrances.set(id, found);
    return found;
  }

  /** A unit that takes requests or messages, or a system of such. */
  isApplication(id: string): boolean {
    const takesAny = ({ wiring }: Digest) => wiring?.entrances.some(({ kind }) => kind !== "entry");
    return this.isUnit(id) && (this.servicesIn(id).length > 0 || this.digestsUnder(id).some(takesAny));
  }

  /** The innermost unit that holds a path. */
  unitOf(path: string): string {
    return selfAndAncestors(path).find((id) => this.#units.has(id)) ?? this.repo;
  }

  /** The units in a module that run on their own, if there are several. */
  servicesIn(id: string): string[] {
    const found = this.system.map((service) => service.id).filter((unit) => unit !== id && isUnder(id, unit));
    // An application with a few tools beside it is no system.
    const size = (folder: string) => this.digestsUnder(folder).reduce((sum, digest) => sum + digest.size, 0);
    const inServices = found.reduce((sum, unit) => sum + size(unit), 0);
    return found.length > 1 && inServices * MIN_SERVICE_SHARE >= size(id) ? found : [];
  }

  /** The names under which compose files run a unit. Where a variable holds the path, the name has to do. */
  containersOf(unit: string): string[] {
    const all = this.digestsUnder(this.repo).flatMap(({ folder, project }) =>
      folder === this.repo ? (project?.containers ?? []) : [],
    );
    return all.flatMap(({ name, folder }) =>
      folder && (this.unitOf(folder) === unit || (folder.includes("$") && name === unitName(unit))) ? name : [],
    );
  }

  /** What a folder's files use outside it, or what uses them, the strongest first. To publish is no dependency. */
  neighbours(folder: string, direction: "out" | "in", by: Tie = "use"): string[] {
    return strongestFirst(this.#outside(folder, direction, by).map(([other, link]) => [other, link[2]]));
  }

  /** The operations, or the topics, between a folder and a neighbour. */
  via(folder: string, neighbour: string, direction: "out" | "in", by: Tie): string[] {
    return this.#outside(folder, direction, by)
      .flatMap(([other, link]) => (other === neighbour ? link[3] || [] : []))
      .sort();
  }

  /** The operations and topics of a folder's requests and messages that reach indexed code, and its own routes. */
  answered(folder: string): Set<string> {
    const routes = this.digestsUnder(folder).flatMap(({ operations }) =>
      operations.filter((name) => name.includes(" ")),
    );
    return new Set([
      ...routes,
      ...this.entrancesOf(folder).map(({ name }) => name),
      ...(this.#linksFrom.get(folder) ?? []).flatMap((link) => link[3] ?? []),
    ]);
  }

  #outside(folder: string, direction: "out" | "in", by: Tie): [other: string, link: Link][] {
    const far = direction === "out" ? 1 : 0;
    const isParentManifest = (other: string) =>
      isUnder(other, folder) && !this.digestsUnder(other).some((digest) => digest.folder === other && hasCode(digest));
    const links = (direction === "out" ? this.#linksFrom : this.#linksTo).get(folder) ?? [];
    return links
      .filter(IS_TIE[by])
      .flatMap((link): [string, Link][] =>
        isUnder(folder, link[far]) || isParentManifest(link[far]) ? [] : [[this.#seenFrom(folder, link[far]), link]],
      );
  }

  /** The links between a module's children, the strongest first. */
  innerLinks(folder: string): [string, string][] {
    const children = new Set(this.childrenOf(folder));
    const childOf = (inner: string) => selfAndAncestors(inner).find((id) => children.has(id));
    const pairs = (this.#linksFrom.get(folder) ?? [])
      .filter((link) => !isTopic(link))
      .flatMap(([source, target, files]): [string, number][] => {
        const from = childOf(source);
        const to = childOf(target);
        return from && to && from !== to ? [[`${from}\0${to}`, files]] : [];
      });
    return strongestFirst(pairs).map((pair) => pair.split("\0") as [string, string]);
  }

  /** Distant code is named coarsely: by its repository, or by its outermost module that does not hold `folder` too. */
  #seenFrom(folder: string, other: string): string {
    if (repoNameOf(other) !== this.repo) return repoNameOf(other);
    const holders = selfAndAncestors(other).filter((id) => this.modules.has(id));
    return holders.findLast((id) => !isUnder(id, folder)) ?? holders[0] ?? this.repo;
  }

  /** Packages, and folders that hold enough code. A folder that only leads to one other is passed over. */
  #chooseModules(): Set<string> {
    const candidates = [...this.#below].flatMap(([folder, digests]) => {
      const code = digests.filter(hasCode);
      const branches = new Set(code.map((digest) => digest.folder.slice(folder.length).split("/", 2)[1]));
      const own = digests[0]?.folder === folder ? digests[0] : undefined;
      const isPackage = own && (own.packages.length > 0 || own.project?.isUnit) && code.length > 0;
      const size = isPackage ? Infinity : code.reduce((sum, digest) => sum + digest.size, 0);
      return isPackage || branches.has(undefined) || branches.size > 1 ? { folder, size } : [];
    });
    const atLeast = (min: number) => candidates.filter(({ size }) => size >= min).map(({ folder }) => folder);
    const chosen = MIN_SIZES.map(atLeast).find(({ length }) => length <= MAX_MODULES) ?? atLeast(Infinity);
    return new Set([this.repo, ...chosen, ...this.system.map(({ id }) => id).filter((id) => this.#below.has(id))]);
  }
}

/** How a unit is called in a sentence or a diagram. */
export function unitName(id: string): string {
  return (
    id
      .replace(/\/(src|app)$/, "")
      .split("/")
      .at(-1) ?? id
  );
}

function hasCode({ languages, operations }: Digest): boolean {
  return Object.keys(languages).length > 0 || operations.length > 0;
}

function strongestFirst(weighted: readonly [string, number][]): string[] {
  return totalsOf(weighted).map(([name]) => name);
}

/** A repository as the wiki's tables have it. `extra` are digests that the tables do not keep. */
export function loadOutline(reading: Reading, repo: string, extra: readonly Digest[] = []): Outline {
  const db = connectionOf(reading.catalog);
  const digests = db.tuples<[Digest]>("json(digest)", "folder_digests WHERE repo = ?", repo).flat();
  const within = (end: string) => `(${end} = ?1 OR (${end} > ?2 AND ${end} < ?3))`;
  const from = `folder_links WHERE ${within("source")} OR ${within("target")}`;
  const links = db.tuples<Link>("source, target, files", from, repo, ...pathRange(repo));
  return new Outline(
    repo,
    [...digests, ...extra],
    [...links, ...extra.flatMap(linksOf), ...remoteLinks(reading, repo)],
    systemOf(reading.catalog, repo),
  );
}

/** The links of a repository that no digest holds: those of the settings, and calls over a network. */
export function remoteLinks(reading: Reading, repo: string): Link[] {
  // A file's path stands for its folder, since links are only looked up by the folders above their ends.
  const declared = declaredLinks(reading).map((link): Link => [link.from, link.to, 1]);
  const calls = [...serviceCalls(reading.catalog).calls, ...notices(reading.catalog)].map(
    ([user, used, via]): Link => [folderOf(user.path), folderOf(used.path), 1, via],
  );
  return distinct([...declared, ...calls], String)
    .filter(([source, target]) => isUnder(repo, source) || isUnder(repo, target))
    .sort();
}

export function storedLinks({ catalog }: Reading): StoredLink[] {
  return connectionOf(catalog).tuples("source, target, files", "folder_links");
}

export function linksOf({ folder, uses }: Digest): StoredLink[] {
  return Object.entries(uses).map(([target, files]) => [folder, target, files]);
}
