import { existsSync } from "node:fs";
import { groupBy } from "../base/collections.ts";
import { contentHash } from "../base/hash.ts";
import type { Progress } from "../base/progress.ts";
import { connectionOf } from "../graph/connection.ts";
import { type Repo, repoNameOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { systemOf } from "../graph/system.ts";
import { storeDecisions } from "./decisions/store.ts";
import { takeChanges } from "./facts/changes.ts";
import { loadOutline, remoteLinks } from "./facts/outline.ts";
import { contentWith, factsOf } from "./facts/page.ts";
import { storeDigests } from "./facts/store.ts";
import { workspaceFacts } from "./facts/workspace.ts";
import { OWN_WIKI } from "./locations.ts";
import { selfAndAncestors } from "./rows.ts";
import { WORKSPACE } from "./shelves/find.ts";
import { OwnPages } from "./shelves/own-pages.ts";
import { settleOwners } from "./shelves/owners.ts";

const OWN_PAGES = `${OWN_WIKI}/private/`;

interface Progressed {
  repo: string;
  generation: number;
  circumstances: string;
  inputs: string | null;
}

/**
 * Catches up with the published index: the decisions' ties, the modules and their pages of facts.
 * How far it got is committed with its work, so the next run finishes one that was cut short.
 * Returns whether there was anything to catch up with. With `copy`, the folder of a worktree's copy of the wiki,
 * nothing outside that folder is changed.
 */
export async function updateWiki(reading: Reading, progress: Progress, copy?: string): Promise<boolean> {
  const { catalog, settings } = reading;
  const db = connectionOf(catalog);
  const pages = new OwnPages(reading, copy);
  const known = new Map(db.all<Progressed>("SELECT * FROM wiki_progress").map((row) => [row.repo, row]));
  // Whatever every page of a repository depends on.
  const contentOf = ({ name, head }: Repo) =>
    JSON.stringify([head, settings.wiki.language, remoteLinks(reading, name), systemOf(catalog, name)]);
  const circumstancesOf = (repo: Repo) => contentOf(repo) + (copy ? "" : JSON.stringify([repo.root, pages.folder]));

  // Working that out is dear, and it follows from these alone.
  const inputs = contentHash(JSON.stringify([catalog.repos, settings.wiki, settings.links, pages.folder]));
  const isCurrent = (repo: Repo, row?: Progressed) =>
    row?.inputs === inputs || row?.circumstances.startsWith(circumstancesOf(repo));

  const changed = catalog.roots.filter(({ name, generation }) => known.get(name)?.generation !== generation);
  const gone = [...known.keys()].filter((name) => !catalog.repoOf(name));
  const hasPages = existsSync(pages.folder);
  const outdated = catalog.repos.filter((repo) => !hasPages || !isCurrent(repo, known.get(repo.name)));
  if (changed.length + gone.length + outdated.length === 0) return false;
  if (!copy) await settleOwners(reading, outdated);

  const moduleIds = () => db.values<string>("id", "modules");
  const pageIds = () =>
    catalog
      .pathsStarting(OWN_PAGES)
      .flatMap((file) => /^(.+)\/index\.md$/.exec(file.slice(OWN_PAGES.length))?.[1] ?? []);
  db.transaction(() => {
    const changes = takeChanges(
      catalog,
      changed.map((repo) => [repo, known.get(repo.name)?.generation]),
      gone,
    );
    const stale = [...storeDigests(reading, changes.folders), ...storeDecisions(reading, changes.paths)];
    if (changed.some(({ name }) => name === OWN_WIKI)) stale.push(...difference(moduleIds(), pageIds()));

    const staleByRepo = groupBy(stale, repoNameOf);
    const repos = catalog.repos.filter((repo) => outdated.includes(repo) || staleByRepo.has(repo.name));
    let hasNewModules = gone.length > 0 || known.size === 0;
    for (const [done, repo] of repos.entries()) {
      if (outdated.includes(repo)) progress("writing pages", done, repos.length);
      const folders = outdated.includes(repo) ? undefined : staleByRepo.get(repo.name);
      hasNewModules = writePages(reading, pages, repo.name, folders) || hasNewModules;
    }

    for (const name of gone) {
      db.run("DELETE FROM modules WHERE repo = ?", name);
      db.run("DELETE FROM wiki_progress WHERE repo = ?", name);
    }
    if (repos.length + gone.length > 0 && pages.has(WORKSPACE)) {
      pages.update(WORKSPACE, (current) => contentWith(workspaceFacts(reading), current));
    }
    if (hasNewModules) for (const id of difference(pageIds(), moduleIds())) pages.removeFacts(id);
    for (const repo of new Set([...changed, ...outdated])) {
      const circumstances = repo.kind === "wiki" ? "" : circumstancesOf(repo);
      db.run("REPLACE INTO wiki_progress VALUES (?, ?, ?, NULL)", repo.name, repo.generation, circumstances);
    }
    if (!copy) db.run("UPDATE wiki_progress SET inputs = ?", inputs);
  });
  return true;
}

/** Writes the pages that hold these folders, or all of them. Returns whether the set of modules has changed. */
function writePages(reading: Reading, pages: OwnPages, repo: string, folders: readonly string[] | undefined): boolean {
  const db = connectionOf(reading.catalog);
  const outline = loadOutline(reading, repo);
  const before = db.values<string>("id", "modules WHERE id >= ?1 AND id < ?1 || '0' AND repo = ?1", repo);
  const isSameTree = before.length === outline.modules.size && before.every((id) => outline.modules.has(id));
  const holders = new Set(folders?.flatMap(selfAndAncestors));
  const ids = [...outline.modules].filter((id) => !isSameTree || !folders || holders.has(id));

  for (const id of ids) pages.update(id, (current) => contentWith(factsOf(reading, outline, id), current));
  if (!isSameTree) db.run("DELETE FROM modules WHERE repo = ?", repo);
  db.insertRows(
    "INSERT OR REPLACE INTO modules",
    ids.map((id) => [id, repo, JSON.stringify(outline.neighbours(id, "out"))]),
  );
  return !isSameTree;
}

function difference(these: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return these.filter((id) => !known.has(id));
}
