import type { Catalog } from "./catalog.ts";
import type { IndexedFile } from "./model.ts";

/** From the weakest to the strongest. */
export const TIERS = ["none", "local", "haiku", "sonnet"] as const;
export type Tier = (typeof TIERS)[number];
export type Basis = "source" | "decision" | "prose";

/** An entry of `meta.evidence`: "<source>@<commit>". */
export type Evidence = string;

export function lowestTier(tiers: Iterable<Tier | undefined>): Tier | undefined {
  const present = new Set(tiers);
  return TIERS.find((tier) => present.has(tier));
}

export function basisOf({ source }: IndexedFile): Basis {
  return source === "wiki" ? "prose" : source === "decisions" ? "decision" : "source";
}

export function citeFile(catalog: Catalog, file: IndexedFile): Evidence {
  return cite(file.path, catalog.repoOf(file.path)?.head, file.dirty === 1);
}

const repoCitations = new WeakMap<Catalog, Map<number, Evidence>>();

/** Cites the repository that holds a path or module id. */
export function citeRepo(catalog: Catalog, path: string): Evidence[] {
  const repo = catalog.repoOf(path);
  if (!repo) return [];
  const known = repoCitations.get(catalog) ?? new Map<number, Evidence>();
  const isDirty = () => catalog.db.column("SELECT dirty_paths != '[]' FROM repos WHERE id = ?", repo.id)[0] === 1;
  const evidence = known.get(repo.id) ?? cite(repo.name, repo.head, isDirty());
  repoCitations.set(catalog, known.set(repo.id, evidence));
  return [evidence];
}

function cite(source: string, head: string | null | undefined, dirty: boolean): Evidence {
  return head ? `${source}@${head}${dirty ? "+dirty" : ""}` : `${source}@worktree`;
}
