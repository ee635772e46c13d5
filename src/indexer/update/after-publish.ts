import { existsSync } from "node:fs";
import path from "node:path";
import { contentHash } from "../../base/hash.ts";
import { seedHomeId } from "../../base/home-id.ts";
import type { Progress } from "../../base/progress.ts";
import { connectionOf } from "../../graph/connection.ts";
import type { Reading } from "../../graph/reading.ts";
import { ownWikiFolder } from "../../wiki/locations.ts";

/** Catches up with the published index by itself, so that a step that was cut short is finished by the next run. */
export type Step<Result = void> = (reading: Reading, progress: Progress) => Promise<Result>;

/** Returns whether it may have written pages. The wiki is not even loaded until there is news. */
export const catchUpWiki: Step<boolean> = async (reading, progress) => {
  const { home, settings, catalog } = reading;
  const db = connectionOf(catalog);
  const hasPages = existsSync(path.join(ownWikiFolder(home, settings), "private"));
  const mark = contentHash(
    JSON.stringify([catalog.generation, catalog.roots, hasPages, settings.wiki, settings.links]),
  );
  if (db.get("SELECT 1 FROM idle_wiki WHERE mark = ?", mark)) return false;
  const hadWork = await (await import("../../wiki/update.ts")).updateWiki(reading, progress);
  db.run("REPLACE INTO idle_wiki VALUES (1, ?)", mark);
  return hadWork;
};

export const embedPassages: Step = async (reading, progress) => {
  if (reading.settings.embedder.provider === "none") return;
  await (await import("../../search/vectors/update.ts")).updateVectors(reading, progress);
};

export const BACKEND_STEPS: readonly Step[] = [
  async (reading, progress) => {
    const { graph, vectors } = reading.settings;
    if (graph.backend !== "embedded" || vectors.backend !== "embedded") seedHomeId(reading.home);
    if (graph.backend === "neo4j") await (await import("../../graph/neo4j/update.ts")).updateNeo4j(reading, progress);
  },
  embedPassages,
];
