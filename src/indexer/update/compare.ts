// Whether the index is behind, found out without writing to it.
import { existsSync } from "node:fs";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { inTurns } from "../../base/in-turns.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database } from "../../base/sqlite.ts";
import { Catalog } from "../../graph/catalog.ts";
import { diskPath, readInside } from "../../graph/source.ts";
import { reasonToSkipContent } from "./classify.ts";
import { rootsOf } from "./roots.ts";
import { exclusions, SCANS_AT_ONCE, type Suspect, scanRoot } from "./scan.ts";

/** A repository whose folder is missing does not count: answers tell of that anyway. */
export async function isBehind(
  home: Home,
  settings: Settings,
  db: Database,
  except: readonly string[],
): Promise<boolean> {
  const catalog = new Catalog(db);
  const wanted = rootsOf(home, settings);
  const indexed = wanted.map(({ root }) => root);
  if (wanted.some(({ name, root }) => !catalog.repoOf(name) && existsSync(root))) return true;
  const verdicts = await inTurns(catalog.roots, SCANS_AT_ONCE, async (repo) => {
    if (!wanted.some(({ name, root }) => name === repo.name && root === repo.root)) return true;
    if (except.includes(repo.name) || !existsSync(repo.root)) return false;
    const { head, dirty, removed, suspects } = await scanRoot({ home, settings, db, indexed }, repo);
    const [knownDirty] = db.column<string>("SELECT dirty_paths FROM repos WHERE id = ?", repo.id);
    if (head !== repo.head || JSON.stringify([...dirty].sort()) !== knownDirty || removed.length > 0) return true;
    return suspects.some((suspect) => !suspect.isRecheck || hasNewContent(catalog, suspect));
  });
  return verdicts.includes(true);
}

export function hasNewContent(catalog: Catalog, { path, root }: Suspect): boolean {
  const bytes = readInside(root.root, diskPath(root, path));
  return bytes !== undefined && !reasonToSkipContent(path, bytes) && contentHash(bytes) !== catalog.file(path)?.hash;
}

/** The repositories of which the index still holds something that the settings now leave out. */
export function reposWithExcludedFiles(home: Home, settings: Settings, db: Database): string[] {
  const catalog = new Catalog(db);
  const wanted = rootsOf(home, settings);
  return catalog.repos
    .filter((repo) => {
      if (!wanted.some(({ name }) => name === repo.name)) return true;
      if (settings.exclude.length === 0) return false;
      const isExcluded = exclusions(home, settings, repo);
      const paths = db.values<string>("path", "files WHERE repo_id = ?", repo.id);
      return paths.some((file) => isExcluded(file.slice(repo.name.length + 1)));
    })
    .map(({ name }) => name);
}
