import { IN_LIST } from "../../base/sqlite.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { connectionOf } from "../../graph/connection.ts";
import { usesSince } from "../../graph/dependencies.ts";
import { folderOf, type NodeId, pathRange, type Repo } from "../../graph/model.ts";

/** What happened to the index since the wiki last caught up. */
export interface Changes {
  /** The files that were added, changed, linked anew or removed. */
  paths: Set<string>;
  /** The folders of those, and of the definitions that gained or lost a user. */
  folders: Set<string>;
}

/**
 * Brings `wiki_files`, the wiki's memory of each file and of what it uses, up to date with these repositories, and
 * says what differed. `since` is undefined for a new repository. `gone` names the removed ones.
 */
export function takeChanges(
  catalog: Catalog,
  repos: readonly [Repo, since?: number][],
  gone: readonly string[],
): Changes {
  const db = connectionOf(catalog);
  const under = "wiki_files WHERE path > ? AND path < ?";
  const after = new Map(repos.flatMap(([repo, since]) => usesSince(catalog, repo, since)));
  const remembered = (paths: Iterable<string>) =>
    db.tuples<[string, NodeId[]]>(
      "path, json(targets)",
      `wiki_files WHERE path ${IN_LIST}`,
      JSON.stringify([...paths]),
    );
  const before = new Map(remembered(after.keys()));
  db.insertRows(
    "INSERT OR REPLACE INTO wiki_files",
    [...after].map(([file, used]) => [file, folderOf(file), JSON.stringify(used)]),
  );

  const lost = [...gone, ...repos.map(([{ name }]) => name)].flatMap((name) => {
    if (db.column<number>(`SELECT count(*) FROM ${under}`, ...pathRange(name))[0] === catalog.countUnder(name))
      return [];
    const present = new Set(catalog.pathsStarting(`${name}/`));
    return db.values<string>("path", under, ...pathRange(name)).filter((file) => !present.has(file));
  });
  for (const [file, used] of remembered(lost)) before.set(file, used);
  db.run(`DELETE FROM wiki_files WHERE path ${IN_LIST}`, JSON.stringify(lost));

  const paths = new Set([...after.keys(), ...lost]);
  const targets = [...paths].flatMap((file) => {
    const had = new Set(before.get(file));
    const has = new Set(after.get(file));
    return [...had, ...has].filter((target) => had.has(target) !== has.has(target));
  });
  return {
    paths,
    folders: new Set([...paths, ...catalog.filesHolding(targets).map(({ path }) => path)].map(folderOf)),
  };
}
