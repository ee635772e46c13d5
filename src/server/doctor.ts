import type { Home } from "../base/home.ts";
import { checkHealth, type Finding } from "../indexer/health/health.ts";
import { readIndex } from "../indexer/reader.ts";
import { checkClients } from "./clients/health.ts";
import { checkSharedState } from "./state-health.ts";

/** What `doctor` and the web app both report. The settings are read anew, not taken from a running server. */
export async function checkEverything(home: Home): Promise<Finding[]> {
  return [...(await readIndex(home, checkHealth)), ...(await checkSharedState(home)), ...checkClients(home)];
}
