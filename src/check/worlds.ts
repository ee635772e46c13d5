// The workspace before a change and after it. Any file can be linked in either, and what it loses between them is broken.

import { breathe } from "../base/breathe.ts";
import { type FileRole, roleOf } from "../base/file-roles.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceLines } from "../graph/source.ts";
import { storedWorkspace } from "../indexer/stored-facts.ts";
import { CALLABLE_KINDS, type Definition, type FileFacts, type Workspace } from "../languages/facts.ts";
import { listings } from "../wiring/conventions.ts";
import { createWiredLinker, type WiredLinker, type WiredLinks } from "../wiring/link.ts";
import type { Side, Versions } from "./versions.ts";

export class World implements Workspace {
  readonly #linker: WiredLinker = createWiredLinker(this);
  readonly #links = new Map<string, WiredLinks>();
  readonly #linkedInPart = new Set<string>();
  #listed: [path: string, keys: Set<string>][] | undefined;

  constructor(
    private readonly reading: Reading,
    private readonly changed: ReadonlyMap<string, Versions>,
    private readonly side: Side,
    private readonly stored: Workspace,
  ) {}

  facts(path: string): FileFacts | undefined {
    const versions = this.changed.get(path);
    return versions ? versions[this.side]?.facts : this.stored.facts(path);
  }

  listed(key: string): readonly string[] {
    this.#listed ??= [...this.changed.keys()].map((path) => {
      const facts = this.facts(path);
      return [path, new Set(facts && listings(path, facts))];
    });
    const own = this.#listed.flatMap(([path, keys]) => (keys.has(key) ? path : []));
    return [...this.stored.listed(key).filter((path) => !this.changed.has(path)), ...own].sort();
  }

  lines(path: string): readonly string[] {
    const versions = this.changed.get(path);
    const file = versions ? undefined : this.reading.catalog.file(path);
    return file ? sourceLines(this.reading, file) : (versions?.[this.side]?.lines ?? []);
  }

  links(path: string): WiredLinks {
    const links = this.#links.get(path) ?? this.#linker.link(path, this.roleOf(path));
    this.#links.set(path, links);
    return links;
  }

  /** It may lack the links of functions that hold none of these lines. A file that is needed again is linked whole. */
  linksAround(path: string, lines: readonly number[]): WiredLinks {
    if (this.changed.has(path) || this.#links.has(path) || this.#linkedInPart.has(path)) return this.links(path);
    this.#linkedInPart.add(path);
    const others = this.facts(path)?.definitions.flatMap(({ kind, firstLine, lastLine }, index) =>
      CALLABLE_KINDS.has(kind) && !lines.some((line) => firstLine <= line && line <= lastLine) ? index : [],
    );
    return this.#linker.link(path, this.roleOf(path), new Set(others));
  }

  definition(path: string, key: number): Definition | undefined {
    return this.facts(path)?.definitions.find((definition) => definition.key === key);
  }

  roleOf(path: string): FileRole {
    return this.reading.catalog.file(path)?.role ?? roleOf(path.slice(path.indexOf("/") + 1));
  }
}

/** A change, with all that the checks ask of it. */
export interface Comparison extends Record<Side, World> {
  reading: Reading;
  changed: ReadonlyMap<string, Versions>;
}

export function compare(reading: Reading, versions: readonly Versions[]): Comparison {
  const changed = new Map(versions.map((one) => [one.path, one]));
  const stored = storedWorkspace(reading.catalog);
  const world = (side: Side) => new World(reading, changed, side, stored);
  return { reading, changed, before: world("before"), after: world("after") };
}

/** Both sides of every changed file, one at a time, so that a server answers others meanwhile. */
export async function linkChanged({ changed, before, after }: Comparison): Promise<void> {
  for (const path of changed.keys()) {
    for (const world of [before, after]) {
      if (world.facts(path)) world.links(path);
      await breathe();
    }
  }
}

/** The lines of a file after the change that read as this line did before it. */
export function survivorsOf({ before, after, changed }: Comparison, path: string, line: number): number[] {
  if (!changed.has(path)) return [line];
  const text = before.lines(path)[line - 1]?.trim();
  return after.lines(path).flatMap((other, index) => (other.trim() === text ? index + 1 : []));
}
