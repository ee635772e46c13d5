import { readdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { isInside, readText } from "../../base/files.ts";
import { isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { OWN_WIKI, sourceOfPath } from "../locations.ts";
import { parsePage, type StoredPage } from "./format.ts";

/** The module id of the page about all repositories. */
export const WORKSPACE = ".";
export const PAGE_NAME = /^index\.md$/i;

/** A `private/` folder. */
export interface Shelf {
  /** Its path in the index, with a slash at the end. */
  prefix: string;
  folder: string;
  /** Nothing is read from outside this folder. */
  root: string;
  /** The repository that brings it along. */
  repo?: string;
  isOwn: boolean;
}

export interface FoundPage extends StoredPage {
  /** Its path in the index. */
  path: string;
  /** Only the home's own pages are taken for generated: anyone can put a checksum into a repository. */
  isOwn: boolean;
}

const shelvesByCatalog = new WeakMap<object, Shelf[]>();

/** In the order of precedence: the home's wiki, the included ones, those of the repositories. */
export function shelvesOf({ catalog }: Pick<Reading, "catalog">): Shelf[] {
  const known = shelvesByCatalog.get(catalog);
  if (known) return known;
  const wikis = catalog.roots.filter(({ kind }) => kind === "wiki");
  const shelves: Shelf[] = [
    ...wikis.map(({ name, root }) => ({
      prefix: `${name}/private/`,
      folder: path.join(root, "private"),
      root,
      isOwn: name === OWN_WIKI,
    })),
    ...catalog.repos
      .filter(({ name }) => catalog.hasFolder(`${name}/${OWN_WIKI}/private`))
      .map(({ name, root }) => ({
        prefix: `${name}/${OWN_WIKI}/private/`,
        folder: path.join(root, OWN_WIKI, "private"),
        root,
        repo: name,
        isOwn: false,
      })),
  ];
  shelvesByCatalog.set(catalog, shelves);
  return shelves;
}

/** A repository's wiki has no say about another repository, or about the workspace. */
export function mayDescribe({ catalog }: Pick<Reading, "catalog">, shelf: Shelf, moduleId: string): boolean {
  if (!catalog.isVisible(moduleId)) return false;
  return !shelf.repo || isUnder(shelf.repo, moduleId) || (moduleId !== WORKSPACE && !catalog.repoOf(moduleId));
}

/** The wiki and the module that an indexed page or decision record belongs to. */
export function shelfOf(
  reading: Pick<Reading, "catalog">,
  file: string,
): { shelf: Shelf; moduleId: string } | undefined {
  const shelf = shelvesOf(reading).find(({ prefix }) => file.startsWith(prefix));
  return shelf && { shelf, moduleId: path.posix.dirname(file.slice(shelf.prefix.length)) };
}

/** A module id as the caller typed it, in its plain form. */
export function moduleIdFrom(typed: string): string {
  const segments = typed.trim().split(/[/\\]/);
  if (segments.includes("..") || typed.includes("\0")) {
    const hint = "Use a module id from wiki_list_modules, such as shop/src.";
    throw new LoregateError("invalid_arguments", 'A module id cannot hold ".." or a NUL.', hint);
  }
  return segments.filter((segment) => segment !== "" && segment !== ".").join("/") || WORKSPACE;
}

/** The page that is served for a module, and the names of its decision records, as they are on disk now. */
export function findPage(reading: Reading, moduleId: string): { page?: FoundPage; records: string[] } {
  const pages: FoundPage[] = [];
  const records = new Set<string>();
  for (const shelf of shelvesOf(reading).filter((candidate) => mayDescribe(reading, candidate, moduleId))) {
    const names = namesIn(path.join(shelf.folder, moduleId));
    const page = names
      .filter((name) => PAGE_NAME.test(name))
      .flatMap((name) => loadPage(reading, shelf, path.posix.join(moduleId, name)) ?? [])
      .sort((a, b) => Number(isGenerated(a)) - Number(isGenerated(b)))[0];
    if (page && isAboutHidden(reading, page)) continue;
    if (page) pages.push(page);
    for (const name of names) if (sourceOfPath(`private/${name}`, "wiki") === "decisions") records.add(name);
  }
  return { page: pages.find((page) => !isGenerated(page)) ?? pages[0], records: [...records].sort() };
}

export function isGenerated(page: FoundPage): boolean {
  return page.isOwn && page.generated !== undefined;
}

/** Whether an indexed file is a page that neither a person nor a model has written in. */
export function holdsOnlyFacts(reading: Reading, file: string): boolean {
  const shelf = shelfOf(reading, file)?.shelf;
  const generated = shelf && loadPage(reading, shelf, file.slice(shelf.prefix.length))?.generated;
  return generated !== undefined && !generated.written;
}

export function isAboutHidden({ catalog }: Reading, page: StoredPage): boolean {
  return page.fields.source?.some((source) => catalog.hidden.has(repoNameOf(source).toLowerCase())) ?? false;
}

export function loadPage({ caveats, settings }: Reading, shelf: Shelf, name: string): FoundPage | undefined {
  const indexedPath = shelf.prefix + name;
  const refuse = (reason: string) => void caveats.note(`${indexedPath} is not served: ${reason}.`);
  try {
    const file = realpathSync.native(path.join(shelf.folder, name));
    if (!isInside(shelf.root, file)) return refuse("it is a link that leads out of its wiki");
    const stats = statSync(file);
    if (!stats.isFile()) return undefined;
    if (stats.size > settings.limits.file_bytes) return refuse("it is larger than limits.file_bytes");
    const text = readText(file);
    if (text.includes("\0")) return refuse("it is not UTF-8 text; save it as UTF-8");
    return { ...parsePage(text), path: indexedPath, isOwn: shelf.isOwn };
  } catch {
    return refuse("it cannot be read");
  }
}

function namesIn(folder: string): string[] {
  try {
    return statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}
