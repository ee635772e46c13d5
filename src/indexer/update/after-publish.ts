import { seedHomeId } from "../../base/home-id.ts";
import type { Progress } from "../../base/progress.ts";
import type { Reading } from "../../graph/reading.ts";

/** Catches up with the published index by itself, so that a step that was cut short is finished by the next run. */
export type Step<Result = void> = (reading: Reading, progress: Progress) => Promise<Result>;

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
