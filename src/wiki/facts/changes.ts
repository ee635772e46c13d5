import type { Database } from "../../base/sqlite.ts";
import { IN_LIST, pathRange } from "../../graph/catalog.ts";
import { fileIdOf, folderOf, type NodeId, type Repo } from "../../graph/model.ts";
import { tuplesOf, valuesOf } from "../rows.ts";

/** What happened to the index since the wiki last caught up. */
export interface Changes {
  /** The files that were added, changed, linked anew or removed. */
  paths: Set<string>;
  /** The folders of those, and of the definitions that gained or lost a user. */
  folders: Set<string>;
}

/** The files whose edges count, and whose loss must be noticed. */
const TRACKED = "(language IS NOT NULL OR source != 'code')";
const FOLDER = "rtrim(rtrim(path, replace(path, '/', '')), '/')";
const TARGETS = `SELECT json_group_array(DISTINCT target) FROM edges
  WHERE source >= files.id << 32 AND source < (files.id + 1) << 32 AND NOT possible AND target >> 32 != files.id`;

/**
 * Brings `wiki_files`, the wiki's memory of each file and of what it uses, up to date with these repositories, and
 * says what differed. `since` is undefined for a new repository. `gone` names the removed ones.
 */
export function takeChanges(db: Database, repos: readonly [Repo, since?: number][], gone: readonly string[]): Changes {
  const changes: Changes = { paths: new Set(), folders: new Set() };
  const targets = new Set<NodeId>();
  const note = (file: string, before: readonly NodeId[], after: readonly NodeId[]) => {
    changes.paths.add(file);
    changes.folders.add(folderOf(file));
    const [had, has] = [new Set(before), new Set(after)];
    for (const target of [...before, ...after]) if (had.has(target) !== has.has(target)) targets.add(target);
  };
  const remove = (condition: string, repo: string) => {
    const lost = tuplesOf<[string, NodeId[]]>(db, "path, json(targets)", `wiki_files WHERE ${condition}`, repo);
    for (const [file, before] of lost) note(file, before, []);
    if (lost.length > 0) db.run(`DELETE FROM wiki_files WHERE ${condition}`, repo);
  };

  for (const name of gone) remove("repo = ?", name);
  for (const [repo, since] of repos) {
    const changed =
      since === undefined
        ? `files WHERE path > ?2 AND path < ?3 AND generation > ?4 AND ${TRACKED}`
        : `files INDEXED BY files_by_generation WHERE generation > ?4 AND path > ?2 AND path < ?3 AND ${TRACKED}`;
    const values = [repo.name, ...pathRange(repo.name), since ?? -1];
    const remembered = () =>
      tuplesOf<[string, NodeId[] | null]>(
        db,
        `path, json((SELECT targets FROM wiki_files AS known WHERE repo = ?1 AND folder = changed.folder AND known.path = changed.path))`,
        `(SELECT path, ${FOLDER} AS folder FROM ${changed}) AS changed`,
        ...values,
      );
    const before = new Map(since === undefined ? [] : remembered());
    db.run(`INSERT OR REPLACE INTO wiki_files SELECT ?1, ${FOLDER}, path, (${TARGETS}) FROM ${changed}`, ...values);
    for (const [file, after] of remembered()) note(file, before.get(file) ?? [], after ?? []);
    if (since !== undefined)
      remove("repo = ? AND NOT EXISTS (SELECT 1 FROM files WHERE path = wiki_files.path)", repo.name);
  }

  const fileIds = JSON.stringify([...new Set([...targets].map(fileIdOf))]);
  for (const file of valuesOf<string>(db, `SELECT path AS value FROM files WHERE id ${IN_LIST}`, fileIds)) {
    changes.folders.add(folderOf(file));
  }
  return changes;
}
