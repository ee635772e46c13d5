import { distinct, groupBy } from "../../base/collections.ts";
import { connectionOf } from "../../graph/connection.ts";
import { declaredLinks } from "../../graph/declared-links.ts";
import { serviceCalls } from "../../graph/dependencies.ts";
import { compareText, folderOf, isUnder, pathRange, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { selfAndAncestors, totalsOf } from "../rows.ts";
import type { Digest } from "./digest.ts";

/** One folder's use of another, and by how many files. */
export type Link = [source: string, target: string, files: number];

const MAX_MODULES = 120;
/** The fewest functions and types that a module may have: the first that leaves few enough modules. */
const MIN_SIZES = [0, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];

/** One repository's folders, arranged into modules. */
export class Outline {
  readonly modules: ReadonlySet<string>;
  readonly #below = new Map<string, Digest[]>();
  readonly #children: ReadonlyMap<string, string[]>;
  readonly #linksFrom: ReadonlyMap<string, Link[]>;
  readonly #linksTo: ReadonlyMap<string, Link[]>;

  constructor(
    readonly repo: string,
    digests: readonly Digest[],
    links: readonly Link[],
  ) {
    for (const digest of digests.toSorted((a, b) => compareText(a.folder, b.folder))) {
      for (const folder of selfAndAncestors(digest.folder)) {
        if (!this.#below.get(folder)?.push(digest)) this.#below.set(folder, [digest]);
      }
    }
    this.modules = this.#chooseModules();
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

  /** What a folder's files use outside it, or what uses them, the strongest first. */
  neighbours(folder: string, direction: "out" | "in"): string[] {
    const far = direction === "out" ? 1 : 0;
    const links = (direction === "out" ? this.#linksFrom : this.#linksTo).get(folder) ?? [];
    const outside = links.filter((link) => !isUnder(folder, link[far]));
    return strongestFirst(outside.map((link) => [this.#seenFrom(folder, link[far]), link[2]]));
  }

  /** The links between a module's children, the strongest first. */
  innerLinks(folder: string): [string, string][] {
    const children = new Set(this.childrenOf(folder));
    const childOf = (inner: string) => selfAndAncestors(inner).find((id) => children.has(id));
    const pairs = (this.#linksFrom.get(folder) ?? []).flatMap(([source, target, files]): [string, number][] => {
      const [from, to] = [childOf(source), childOf(target)];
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
      const isPackage = digests[0]?.folder === folder && digests[0].packages.length > 0 && code.length > 0;
      const size = isPackage ? Infinity : code.reduce((sum, digest) => sum + digest.size, 0);
      return isPackage || branches.has(undefined) || branches.size > 1 ? { folder, size } : [];
    });
    const atLeast = (min: number) => candidates.filter(({ size }) => size >= min).map(({ folder }) => folder);
    const chosen = MIN_SIZES.map(atLeast).find(({ length }) => length <= MAX_MODULES) ?? atLeast(Infinity);
    return new Set([this.repo, ...chosen]);
  }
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
  );
}

/** The links of a repository that no digest holds: those of the settings, and calls over a network. */
export function remoteLinks(reading: Reading, repo: string): Link[] {
  // A file's path stands for its folder, since links are only looked up by the folders above their ends.
  const declared = declaredLinks(reading).map((link): Link => [link.from, link.to, 1]);
  const calls = serviceCalls(reading.catalog).calls.map(
    ([user, used]): Link => [folderOf(user.path), folderOf(used.path), 1],
  );
  return distinct([...declared, ...calls], String)
    .filter(([source, target]) => isUnder(repo, source) || isUnder(repo, target))
    .sort();
}

export function storedLinks({ catalog }: Reading): Link[] {
  return connectionOf(catalog).tuples("source, target, files", "folder_links");
}

export function linksOf({ folder, uses }: Digest): Link[] {
  return Object.entries(uses).map(([target, files]) => [folder, target, files]);
}
