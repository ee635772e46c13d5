// A variable, key, table, column, topic or field that a changed file names, and its uses after the change.

import { edgesInto } from "../graph/dependencies.ts";
import { type GraphNode, repoNameOf } from "../graph/model.ts";
import { relationsOf } from "../graph/relations.ts";
import { thingsKeyed } from "../graph/thing-copies.ts";
import { HOLE, type NamedUse, type Thing } from "../wiring/findings.ts";
import type { Comparison, World } from "./worlds.ts";

/** A use in a changed file, or else as the index has it. */
export interface Use extends Pick<NamedUse, "relation" | "line" | "possible" | "handler"> {
  path: string;
}
export type OwnUse = NamedUse & Use;

/** One thing that a changed file names, with its uses in the changed files on each side. */
export interface Named {
  comparison: Comparison;
  key: string;
  thing: Thing;
  name: string;
  repo: string;
  was: OwnUse[];
  is: OwnUse[];
}

export interface Fault {
  users: Use[];
  cause: string;
  /** Follows the thing's name. */
  fate: string;
}

export function namedIn(world: World, path: string): OwnUse[] {
  const findings = world.facts(path) ? world.links(path).findings : [];
  return findings.flatMap((one) => (one.kind === "named" && !one.name.includes(HOLE) ? { ...one, path } : []));
}

export function doing<Item extends Use>(uses: readonly Item[], ...relations: Use["relation"][]): Item[] {
  return uses.filter(({ relation }) => relations.includes(relation));
}

export function isTest({ comparison }: Named, { path }: Use): boolean {
  return comparison.after.roleOf(path) === "test";
}

/** Its uses after the change: in this repository, and in those that share it or have no source of it themselves. */
export function usesOf({ comparison: { reading, changed }, key, thing, repo, is }: Named): Use[] {
  const isConcerned = (copies: GraphNode[]) =>
    copies.some(({ file }) => repoNameOf(file.path) === repo) ||
    (thing !== "env" && thing !== "config" && !copies.some(({ exported }) => exported));
  const edges = edgesInto(reading.catalog, thingsKeyed(reading.catalog, key).filter(isConcerned).flat());
  const stored = relationsOf(reading.catalog, edges).map(
    ({ kind, source, line, possible }) => ({ relation: kind, path: source.file.path, line, possible }) as Use,
  );
  return [...stored.filter(({ path }) => !changed.has(path)), ...is];
}
