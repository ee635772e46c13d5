import path from "node:path";
import { isInside } from "../base/files.ts";
import { nearest } from "../base/nearest.ts";
import type { Reading } from "../graph/reading.ts";
import { childrenOf, moduleOf, moduleTree } from "./modules.ts";
import { pathNamed } from "./paths.ts";
import { findPage, moduleIdFrom, WORKSPACE } from "./shelves/find.ts";

const MAX_OFFERS = 10;

export type ModuleTarget = { moduleId: string } | { candidates: string[] } | { suggestions: string[] };

/** The module or folder that an id means. An absolute path, a dotted name or an id's end will do if it fits one only. */
export function resolveModule(reading: Reading, typed: string): ModuleTarget {
  const { catalog } = reading;
  const holder = path.isAbsolute(typed) ? catalog.repos.find(({ root }) => isInside(root, typed)) : undefined;
  const id = moduleIdFrom(holder ? `${holder.name}/${path.relative(holder.root, typed)}` : typed);
  const isFolder = (name: string) => catalog.repoOf(name)?.kind === "repository" && catalog.hasFolder(name);
  if (id === WORKSPACE || isFolder(id)) return { moduleId: id };
  const { page, records } = findPage(reading, id);
  if (page || records.length > 0 || childrenOf(reading, id).length > 0) return { moduleId: id };

  const named = [...new Set([id, id.replaceAll(".", "/")])].flatMap((spelling) => pathNamed(catalog, spelling));
  const [moduleId, ...rivals] = named.filter(isFolder);
  if (moduleId) return rivals.length > 0 ? { candidates: [moduleId, ...rivals].slice(0, MAX_OFFERS) } : { moduleId };

  const ids = [...moduleTree(reading).ids];
  const lastName = nearest(path.posix.basename(id), new Set(ids.map((other) => path.posix.basename(other))));
  const offers = [
    ...named.map((file) => moduleOf(reading, file)),
    nearest(id, ids),
    ids.find((other) => path.posix.basename(other) === lastName),
    moduleOf(reading, id),
  ];
  return { suggestions: [...new Set(offers.filter((offer) => offer !== undefined))].slice(0, MAX_OFFERS) };
}
