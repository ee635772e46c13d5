import path from "node:path";
import { contentHash } from "../../base/hash.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Database } from "../../base/sqlite.ts";
import { Catalog } from "../../graph/catalog.ts";
import { checkoutOf } from "../update/checkouts.ts";
import { type Listing, listFiles } from "../update/list-files.ts";
import type { Root } from "../update/roots.ts";
import { isRacy, stampOf, statOf } from "../update/scan.ts";

/** A linked worktree of what is indexed. It has several roots where several folders of one checkout are repositories. */
export interface Worktree {
  top: string;
  roots: Root[];
}

/** A worktree's files at one moment. */
export interface Survey extends Worktree {
  /** One for each root. */
  listings: Listing[];
  /** Changes with anything that would change its index. */
  fingerprint: string;
}

/** The worktree that holds a folder, unless that is indexed as a repository of its own. */
export function worktreeAt(folder: string, db: Database): Worktree | undefined {
  const checkout = checkoutOf(folder);
  if (!checkout?.isLinked) return undefined;
  const kin = new Catalog(db).repos.flatMap((repo) => {
    const own = checkoutOf(repo.root);
    return own?.commonFolder === checkout.commonFolder ? { repo, ...own } : [];
  });
  const original = kin.find(({ isLinked }) => !isLinked) ?? kin[0];
  if (!original || kin.some(({ top }) => top === checkout.top)) return undefined;
  const roots = kin
    .filter(({ top }) => top === original.top)
    .map(({ repo: { name, root, kind } }) => ({
      name,
      kind,
      root: path.join(checkout.top, path.relative(original.top, root)),
      standsFor: root,
    }));
  return { top: checkout.top, roots };
}

export async function survey(worktree: Worktree, settings: Settings, indexed: readonly string[]): Promise<Survey> {
  const listings = await Promise.all(worktree.roots.map(({ root }) => listFiles(root, { indexed })));
  const marks = listings.map(({ head, files, blobs, dirty }, index) => {
    const markOf = (name: string) => {
      const stats = statOf(`${worktree.roots[index]?.root}/${name}`);
      return stats && (isRacy(stats) ? Math.random() : stampOf(stats));
    };
    return [head, [...dirty], files, files.map((name) => blobs.get(name) ?? markOf(name))];
  });
  return { ...worktree, listings, fingerprint: contentHash(JSON.stringify([worktree.roots, settings, marks])) };
}

/** Differs after any update that an overlay made before it might not fit. */
export function versionOfIndex(db: Database): string {
  // Vectors are added without a new generation, but they count up.
  const version = "identity || ' ' || generation || ' ' || (SELECT total(seq) FROM sqlite_sequence)";
  return db.column<string>(`SELECT ${version} FROM state`)[0] ?? "";
}
