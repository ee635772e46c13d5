// `policy.repos` names repositories, and a name follows its folder. A rule must follow the repository instead.
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { readText, writeFileAtomically } from "./files.ts";
import { git } from "./git.ts";
import { contentHash } from "./hash.ts";
import type { Home } from "./home.ts";
import { inTurns } from "./in-turns.ts";
import { nearNames } from "./nearest.ts";
import type { Settings } from "./settings/schema.ts";
import { readStateFile } from "./state.ts";

/** A folder that was indexed under a name, in lower case. */
interface Sighting {
  name: string;
  /** Its inode and time of birth, which a rename keeps. */
  folder: string;
  /** Its first commits, which a copy or a new clone keeps. */
  commits?: string[];
  /** Hashes of its place and of where it was cloned from. A shallow clone shares one, though it lacks those commits. */
  places?: string[];
}

const LOOKED_UP_AT_ONCE = 4;

const fileOf = (home: Home) => path.join(home.stateDir, "sightings.json");
const sightingsIn = (home: Home): Sighting[] => readStateFile(fileOf(home)) ?? [];

/** For the holder of the index's lock, before it publishes these repositories. */
export async function recordSightings(
  home: Home,
  { policy }: Settings,
  repositories: readonly { name: string; root: string }[],
): Promise<void> {
  const before = sightingsIn(home);
  const keyOf = ({ name, folder }: Sighting) => `${name} ${folder}`;
  const sightings = new Map(before.map((known) => [keyOf(known), known]));
  // A rule applies from the moment that it is written, so clones have to be known before.
  const needsCommits = repositories.length > 1 || Object.keys(policy.repos).length > 0;
  const present = await inTurns(repositories, LOOKED_UP_AT_ONCE, async ({ name, root }) => {
    const stats = statSync(root, { bigint: true, throwIfNoEntry: false });
    if (!stats) return [];
    const seen: Sighting = { name: name.toLowerCase(), folder: `${stats.ino}:${stats.birthtimeNs}` };
    seen.commits = sightings.get(keyOf(seen))?.commits;
    if (!seen.commits && needsCommits && existsSync(path.join(root, ".git"))) {
      const commits = await git(root, ["rev-list", "--max-parents=0", "HEAD"]).catch(() => undefined);
      seen.commits = commits?.trim().split("\n");
    }
    return [{ ...seen, places: placesOf(root) }];
  });
  for (const seen of present.flat()) sightings.set(keyOf(seen), seen);
  const after = JSON.stringify([...sightings.values()]);
  if (after !== JSON.stringify(before)) writeFileAtomically(fileOf(home), after);
}

function placesOf(root: string): string[] {
  const config = path.join(root, ".git", "config");
  const [, origin] = /\[remote "origin"\][^[]*?\burl ?= ?(.+)/.exec(existsSync(config) ? readText(config) : "") ?? [];
  // The same for `https://host/a/b` and `git@host:a/b.git`.
  const plain = (place: string) =>
    place
      .trim()
      .replace(/^\w+:\/\/|[^/@]*@|\/?(\.git)?\/?$/g, "")
      .replace(":", "/");
  return (origin ? [root, origin] : [root]).map((place) => contentHash(plain(place)));
}

/**
 * Each repository that a rule applies to, in lower case, with whom the rule allows. Besides its own name, a rule covers
 * that repository's clones and later names, and, if there never was one, the near names. One with its own rule is exempt.
 */
export function restrictedRepositories(home: Home, { policy }: Settings): { name: string; allow: readonly string[] }[] {
  const rules = Object.entries(policy.repos).map(([name, { allow }]) => ({ name: name.toLowerCase(), allow }));
  const sightings = rules.length > 0 ? sightingsIn(home) : [];
  const unruled = sightings.filter(({ name }) => !rules.some((rule) => rule.name === name));
  return rules.flatMap((rule) => {
    const named = sightings.filter(({ name }) => name === rule.name);
    const heirs = unruled.filter((other) => named.some((old) => isSameRepository(old, other))).map(({ name }) => name);
    const near =
      named.length > 0
        ? []
        : nearNames(
            rule.name,
            unruled.map(({ name }) => name),
          );
    return [rule.name, ...heirs, ...near].map((name) => ({ name, allow: rule.allow }));
  });
}

function isSameRepository(a: Sighting, b: Sighting): boolean {
  const share = (marks: "commits" | "places") => a[marks]?.some((mark) => b[marks]?.includes(mark)) ?? false;
  return a.folder === b.folder || share("commits") || share("places");
}
