import { existsSync } from "node:fs";
import { asLoregateError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { connectionOf } from "../../graph/connection.ts";
import { endOf } from "../../graph/declared-links.ts";
import type { Reading } from "../../graph/reading.ts";
import { deletedWorktrees } from "../update/deleted-worktrees.ts";
import { isMarkedDamaged, markDamaged } from "../update/index-file.ts";
import { configuredRepositories } from "../update/repositories.ts";

export interface Finding {
  name: string;
  ok: boolean;
  detail: string;
  /** How to mend it. */
  hint?: string;
}

/** Says nothing of a backend that is not configured, and does not load its driver. */
type Check = (reading: Reading) => Promise<Finding[]>;

const CHECKS: Record<string, Check> = {
  git: checkGit,
  repositories: checkRepositories,
  index: checkIndex,
  links: checkLinks,
  async embedder({ home, settings }) {
    const { checkEmbedder } = await import("../../models/embed/open.ts");
    return [{ name: "embedder", ...(await checkEmbedder(home, settings)) }];
  },
  models: async (reading) => (await import("../../wiki/health.ts")).checkModels(reading),
  async neo4j(reading) {
    if (reading.settings.graph.backend !== "neo4j") return [];
    return [{ name: "neo4j", ...(await (await import("../../graph/neo4j/health.ts")).checkNeo4j(reading)) }];
  },
  async qdrant(reading) {
    if (reading.settings.vectors.backend !== "qdrant") return [];
    return [
      { name: "qdrant", ...(await (await import("../../search/vectors/qdrant/health.ts")).checkQdrant(reading)) },
    ];
  },
};

/** What `doctor` reports. */
export async function checkHealth(reading: Reading): Promise<Finding[]> {
  const findings = Object.entries(CHECKS).map(([name, check]) =>
    check(reading).catch((thrown): Finding[] => {
      const { message, hint } = asLoregateError(thrown);
      return [{ name, ok: false, detail: message, hint }];
    }),
  );
  return (await Promise.all(findings)).flat();
}

async function checkGit({ home }: Reading): Promise<Finding[]> {
  return [{ name: "git", ok: true, detail: (await git(home.root, ["version"])).trim() }];
}

async function checkRepositories({ home, settings, catalog }: Reading): Promise<Finding[]> {
  const deleted = deletedWorktrees(home, settings);
  const repositories = configuredRepositories(home, settings).filter(
    ({ name, root }) => catalog.isVisible(name) && !deleted.includes(root),
  );
  const faults = repositories.flatMap(({ name, root }) => {
    if (!existsSync(root)) {
      const hint = `If it has moved, run \`loregate index NEW_PATH\`; if it is gone, \`loregate repo remove ${name}\`.`;
      return { detail: `${root} does not exist.`, hint };
    }
    return catalog.repoOf(name) ? [] : { detail: `${name} is not indexed.`, hint: "Run `loregate index`." };
  });
  if (faults.length > 0) return faults.map((fault) => ({ name: "repositories", ok: false, ...fault }));
  const detail =
    repositories.length > 0 ? `${repositories.length} indexed` : "none yet; add one with `loregate index PATH`";
  return [{ name: "repositories", ok: true, detail }];
}

async function checkIndex({ home, catalog }: Reading): Promise<Finding[]> {
  if (connectionOf(catalog).column<string>("PRAGMA quick_check(1)")[0] !== "ok") markDamaged(home);
  if (!isMarkedDamaged(home)) return [{ name: "index", ok: true, detail: "sound" }];
  return [{ name: "index", ok: false, detail: "damaged", hint: "Run `loregate index`, which makes it anew." }];
}

async function checkLinks(reading: Reading): Promise<Finding[]> {
  return reading.settings.links
    .flatMap(({ from, to }) => [from, to])
    .filter((end) => reading.catalog.isVisible(end) && !endOf(reading, end))
    .map((end) => ({
      name: "links",
      ok: false,
      detail: `"${end}" names no single indexed file or module.`,
      hint: "Write it as <repository>/<path> under `links` in loregate.yaml.",
    }));
}
