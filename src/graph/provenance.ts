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
  if (source === "wiki") return "prose";
  return source === "decisions" ? "decision" : "source";
}

export function citeFile(catalog: Catalog, file: IndexedFile): Evidence {
  return cite(file.path, catalog.repoOf(file.path)?.head, file.dirty === 1);
}

/** Cites the repository that holds a path or module id. */
export function citeRepo(catalog: Catalog, path: string): Evidence[] {
  const repo = catalog.repoOf(path);
  return repo ? [cite(repo.name, repo.head, repo.dirty === 1)] : [];
}

function cite(source: string, head: string | null | undefined, dirty: boolean): Evidence {
  return head ? `${source}@${head}${dirty ? "+dirty" : ""}` : `${source}@worktree`;
}
