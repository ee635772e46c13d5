import { existsSync } from "node:fs";
import { contentHash } from "../../base/hash.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath, readInside } from "../../graph/source.ts";
import { type ClaimCounts, countClaims } from "../../wiki/claims/count.ts";
import { type Activity, activities } from "../update/activity.ts";
import { reasonToSkipContent } from "../update/classify.ts";
import { configuredRepositories } from "../update/repositories.ts";
import { type Suspect, scanRoot } from "../update/scan.ts";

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
  /** When it was last compared with its folder. */
  checked: string | null;
  problem?: string;
}

export interface FileNote {
  path: string;
  reason: string;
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
  const notes = (query: string) =>
    catalog.db.all<FileNote>(query).filter(({ path }) => catalog.isVisible(path) && catalog.repoOf(path));
  return {
    index: caveats.index,
    progress: activities(home).find(({ progress }) => progress)?.progress,
    repos: await repoStatuses(reading, compare),
    skipped: notes("SELECT path, reason FROM skipped_files ORDER BY path"),
    problems: notes("SELECT path, problem AS reason FROM files WHERE problem IS NOT NULL ORDER BY path"),
    notes: [...caveats.notes],
    claims: countClaims(reading),
  };
}

export async function repoStatuses(reading: Reading, compare: boolean): Promise<RepoStatus[]> {
  const { home, settings, catalog } = reading;
  const statuses: RepoStatus[] = [];
  for (const { name, root } of configuredRepositories(home, settings).filter((repo) => catalog.isVisible(repo.name))) {
    const repo = catalog.repoOf(name);
    let state: RepoStatus["state"] = !existsSync(root) ? "missing" : repo ? "ready" : "not indexed";
    if (compare && repo && state === "ready") {
      const scan = await scanRoot({ home, settings, db: catalog.db }, repo);
      const changed = scan.suspects.some((suspect) => suspect.skip === undefined && hasNewContent(reading, suspect));
      if (changed || scan.removed.length > 0 || scan.head !== repo.head) state = "behind";
    }
    statuses.push({ name, path: root, state, commit: repo?.head ?? null, ...figuresOf(reading, repo?.id ?? 0) });
  }
  return statuses;
}

function hasNewContent({ catalog }: Reading, { path, root }: Suspect): boolean {
  const bytes = readInside(root.root, diskPath(root, path));
  return bytes !== undefined && !reasonToSkipContent(path, bytes) && contentHash(bytes) !== catalog.file(path)?.hash;
}

function figuresOf({ catalog: { db } }: Reading, repoId: number) {
  const count = (table: string, column: string) =>
    db.column<number>(
      `SELECT count(*) FROM files CROSS JOIN ${table} ON ${table}.${column} >= files.id << 32
         AND ${table}.${column} < (files.id + 1) << 32 WHERE repo_id = ?`,
      repoId,
    )[0] ?? 0;
  const languages = db.all<{ language: string | null; files: number }>(
    "SELECT language, count(*) AS files FROM files WHERE repo_id = ? GROUP BY language ORDER BY files DESC, language",
    repoId,
  );
  const row = db.get<{ dirty: number; checked: number; problem: string | null }>(
    "SELECT dirty_paths != '[]' AS dirty, checked_at AS checked, problem FROM repos WHERE id = ?",
    repoId,
  );
  return {
    dirty: row?.dirty === 1,
    files: languages.reduce((sum, { files }) => sum + files, 0),
    symbols: count("symbols", "id"),
    edges: count("edges", "source"),
    languages: Object.fromEntries(languages.flatMap(({ language, files }) => (language ? [[language, files]] : []))),
    checked: row ? new Date(row.checked).toISOString() : null,
    problem: row?.problem ?? undefined,
  };
}
