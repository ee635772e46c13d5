import { existsSync } from "node:fs";
import path from "node:path";
import { asLoregateError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { sharedStateOf } from "../base/state.ts";
import type { Finding } from "../indexer/health/health.ts";

/** Says nothing of an embedded state. Wrong settings are another check's to report. */
export async function checkSharedState(home: Home): Promise<Finding[]> {
  const name = "state";
  try {
    const state = sharedStateOf(home);
    if (!state) return [];
    if (state.problem) throw state.problem;
    const { connection } = state;
    const { holdsData } = await import("../gateway/move/parts.ts");
    if (holdsData(state) || !existsSync(path.join(home.stateDir, "registry.db"))) {
      return [{ name, ok: true, detail: `in ${connection.name}` }];
    }
    const detail = `${connection.name} is empty, and the home has a state of its own`;
    return [{ name, ok: false, detail, hint: "Copy it there with `loregate state move --to postgres`." }];
  } catch (thrown) {
    const { code, message, hint } = asLoregateError(thrown);
    return code === "backend_unavailable" || code === "newer_home" ? [{ name, ok: false, detail: message, hint }] : [];
  }
}
