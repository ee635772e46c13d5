import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import path from "node:path";
import { readText, writeFileAtomically } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import { contentHash } from "../../base/hash.ts";
import { readStateFile } from "../../base/state.ts";
import type { Repo } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { ownWikiFolder } from "../locations.ts";
import { parsePage } from "./format.ts";

// Pages, records and notes are kept under a repository's name, and another project may come to have that name.
// What was written about the first is then set aside, and comes back with it.

/** What tells a project from its namesakes, wherever it is moved or cloned. */
interface Project {
  root?: string;
  /** A commit that it had. */
  commit?: string;
  /** A hash of the address of `origin`, which may hold a password. */
  origin?: string;
  /** The hashes of some of its files. */
  files: string[];
}

/** By the folder that holds a project's pages, from the wiki's: `private/shop` or `set-aside/shop-…`. */
type Owners = Record<string, Project>;

const SAMPLED_FILES = 40;

/** Sees to it that the folder of each of these repositories holds its own project's pages. */
export async function settleOwners(reading: Reading, repos: readonly Repo[]): Promise<void> {
  const file = path.join(reading.home.stateDir, "page-owners.json");
  const owners = readStateFile<Owners>(file) ?? {};
  const wiki = ownWikiFolder(reading.home, reading.settings);
  const exists = (folder: string) => existsSync(path.join(wiki, folder));
  // The record is saved before the move, and one whose folder is absent means nothing, so a crash between loses none.
  const move = (from: string, to: string, owner: Project) => {
    owners[to] = owner;
    writeFileAtomically(file, JSON.stringify(owners));
    mkdirSync(path.dirname(path.join(wiki, to)), { recursive: true });
    renameSync(path.join(wiki, from), path.join(wiki, to));
    delete owners[from];
  };

  for (const repo of repos) {
    const hashes = reading.catalog.filesUnder(repo.name).flatMap(({ hash, lines }) => (lines > 0 ? hash : []));
    // A folder that is unplugged or empty shows nothing of what it is.
    if (hashes.length === 0) continue;
    const project = await projectOf(repo, hashes);
    const isThis = (other: Project) => isSameProject(other, project, new Set(hashes));
    const folder = `private/${repo.name}`;
    const owner = exists(folder) ? (owners[folder] ?? ownerByPages(path.join(wiki, folder))) : undefined;
    if (owner && !(await isThis(owner))) move(folder, `set-aside/${repo.name}-${randomUUID().slice(0, 8)}`, owner);
    for (const [aside, former] of Object.entries(owners)) {
      const isCandidate = aside.startsWith(`set-aside/${repo.name}-`) && exists(aside) && !exists(folder);
      if (isCandidate && (await isThis(former))) move(aside, folder, project);
    }
    owners[folder] = project;
  }
  if (repos.length > 0) writeFileAtomically(file, JSON.stringify(owners));
}

async function projectOf({ root, head }: Repo, hashes: readonly string[]): Promise<Project> {
  const address = head ? await git(root, ["config", "--get", "remote.origin.url"]).catch(() => "") : "";
  const origin = address
    .trim()
    .replace(/^(\w+:\/\/)?([^/]*@)?|(\.git)?\/?$/g, "")
    .replace(":", "/");
  const files = hashes.toSorted().slice(0, SAMPLED_FILES);
  return { root, commit: head ?? undefined, origin: origin ? contentHash(origin.toLowerCase()) : undefined, files };
}

async function isSameProject(before: Project, now: Project, hashes: ReadonlySet<string>): Promise<boolean> {
  if (before.origin && before.origin === now.origin) return true;
  if (before.commit && before.commit === now.commit) return true;
  if (before.commit && now.commit && now.root) {
    const hasCommit = await git(now.root, ["cat-file", "-e", `${before.commit}^{commit}`]).then(
      () => true,
      () => false,
    );
    if (hasCommit) return true;
  }
  if (before.root === now.root && !before.commit) return true;
  // Its history was begun anew, or it has none and has moved.
  return before.files.filter((hash) => hashes.has(hash)).length * 2 > before.files.length;
}

/**
 * For a folder whose owner was never recorded. Removing a repository takes its pages of facts along, so while one is
 * there, so is its project. Otherwise a generated page says which commit it was written from.
 */
function ownerByPages(folder: string): Project | undefined {
  const pages = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name === "index.md")
    .map((entry) => parsePage(readText(path.join(entry.parentPath, entry.name))))
    .filter(({ fields }) => fields.generator?.[0] === "loregate");
  if (pages.some(({ generated }) => generated && !generated.written)) return undefined;
  const commit = pages.flatMap(({ fields }) => fields.commit_sha ?? []).find((sha) => /^[\da-f]{7,64}$/.test(sha));
  return commit ? { commit, files: [] } : undefined;
}
