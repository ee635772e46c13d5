import { existsSync } from "node:fs";
import { connectionOf } from "../../graph/connection.ts";
import { type FileNote, fileNotes, repoFigures } from "../../graph/figures.ts";
import type { Reading } from "../../graph/reading.ts";
import { type ClaimCounts, countClaims } from "../../wiki/claim-counts.ts";
import { type Activity, activities } from "../update/activity.ts";
import { hasNewContent } from "../update/compare.ts";
import { configuredRepositories } from "../update/repositories.ts";
import { scanRoot } from "../update/scan.ts";

export interface RepoStatus {
  name: string;
  path: string;
  /** `behind` when files have changed on disk since it was indexed. */
  state: "ready" | "behind" | "missing" | "not indexed";
  commit: string | null;
  dirty: boolean;
  files: number;
  symbols: number;
  edges: number;
  /** How many files each language has. */
  languages: Record<string, number>;
  /** The same for source in languages that are searched, but not parsed. */
  unparsed: Record<string, number>;
  /** When it was last compared with its folder. */
  checked: string | null;
  problem?: string;
}

export interface IndexStatus {
  index: Reading["caveats"]["index"];
  progress?: Activity["progress"];
  repos: RepoStatus[];
  /** Files that are not indexed. */
  skipped: FileNote[];
  /** Files that are indexed, though a part of them was not understood. */
  problems: FileNote[];
  claims: ClaimCounts;
  notes: string[];
}

/** With `compare`, each folder is scanned for changes, which takes as long as `git status`. */
export async function indexStatus(reading: Reading, { compare }: { compare: boolean }): Promise<IndexStatus> {
  const { catalog, caveats, home } = reading;
  return {
    index: caveats.index,
    progress: activities(home).find(({ progress }) => progress)?.progress,
    repos: await repoStatuses(reading, compare),
    skipped: fileNotes(catalog, "skipped"),
    problems: fileNotes(catalog, "problems"),
    notes: [...caveats.notes],
    claims: countClaims(reading),
  };
}

export async function repoStatuses(reading: Reading, compare: boolean): Promise<RepoStatus[]> {
  const { home, settings, catalog } = reading;
  const statuses: RepoStatus[] = [];
  for (const { name, root } of configuredRepositories(home, settings).filter((repo) => catalog.isVisible(repo.name))) {
    const repo = catalog.repoOf(name);
    let state: RepoStatus["state"] = repo ? "ready" : "not indexed";
    if (!existsSync(root)) state = "missing";
    if (compare && repo && state === "ready") {
      const scan = await scanRoot({ home, settings, db: connectionOf(catalog), indexed: catalog.repoFolders }, repo);
      const changed = scan.suspects.some((suspect) => suspect.skip === undefined && hasNewContent(catalog, suspect));
      if (changed || scan.removed.length > 0 || scan.head !== repo.head) state = "behind";
    }
    statuses.push({ name, path: root, state, commit: repo?.head ?? null, ...repoFigures(catalog, repo) });
  }
  return statuses;
}
