// `policy.repos` names repositories, and a name follows its folder. A rule must follow the repository instead.
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { writeFileAtomically } from "./files.ts";
import { git } from "./git.ts";
import type { Home } from "./home.ts";
import { nearNames } from "./nearest.ts";
import type { Settings } from "./settings/schema.ts";
import { readStateFile } from "./state.ts";

/** A folder that was indexed under a name, in lower case. */
interface Sighting {
  name: string;
  /** Its inode and time of birth, which a rename keeps. */
  folder: string;
  /** Its first commits, which a copy or a new clone keeps. Looked up only where the policy restricts a repository. */
  commits?: string[];
  isGone?: true;
}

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
  const sightings = new Map(before.map((known): [string, Sighting] => [keyOf(known), { ...known, isGone: true }]));
  for (const { name, root } of repositories) {
    const stats = statSync(root, { bigint: true, throwIfNoEntry: false });
    if (!stats) continue;
    const seen: Sighting = { name: name.toLowerCase(), folder: `${stats.ino}:${stats.birthtimeNs}` };
    seen.commits = sightings.get(keyOf(seen))?.commits;
    if (!seen.commits && Object.keys(policy.repos).length > 0 && existsSync(path.join(root, ".git"))) {
      const commits = await git(root, ["rev-list", "--max-parents=0", "HEAD"]).catch(() => undefined);
      seen.commits = commits?.trim().split("\n");
    }
    sightings.set(keyOf(seen), seen);
  }
  const after = JSON.stringify([...sightings.values()]);
  if (after !== JSON.stringify(before)) writeFileAtomically(fileOf(home), after);
}

/**
 * Each repository that a rule applies to, in lower case, with whom the rule allows. Besides its own name, a rule covers
 * what a repository of that name has become, and, if there never was one, the near names. One with its own rule is exempt.
 */
export function restrictedRepositories(home: Home, { policy }: Settings): { name: string; allow: readonly string[] }[] {
  const rules = Object.entries(policy.repos).map(([name, { allow }]) => ({ name: name.toLowerCase(), allow }));
  const sightings = rules.length > 0 ? sightingsIn(home) : [];
  const unruled = sightings.filter(({ name }) => !rules.some((rule) => rule.name === name));
  return rules.flatMap((rule) => {
    const named = sightings.filter(({ name }) => name === rule.name);
    const stillThere = named.filter(({ isGone }) => !isGone);
    const moved = named.filter((old) => !stillThere.some((present) => isSameRepository(old, present)));
    const heirs = unruled.filter((other) => moved.some((old) => isSameRepository(old, other))).map(({ name }) => name);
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
  return a.folder === b.folder || (a.commits ?? []).some((commit) => b.commits?.includes(commit));
}
