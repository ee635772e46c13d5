// Traces and metrics of calls, for OpenTelemetry. Without its variables this file is all that is loaded.
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile, VERSION } from "../installation.ts";
import type * as Otlp from "./otlp.ts";

/** The eight tools count under the name of their route, which no registered server can have. */
export const KNOWLEDGE_LABEL = "mcp";

const LAST_EXPORT_MS = 2000;

let telemetry: Otlp.Telemetry | undefined;
let hasLooked = false;

/** Undefined while nothing is exported. `trace` is the W3C context that the caller sent. */
export function observeCall(trace: Otlp.TraceContext | undefined): Otlp.Observation | undefined {
  if (!hasLooked) {
    hasLooked = true;
    const isWanted = Object.keys(process.env).some((name) => /^OTEL_.*(ENDPOINT|EXPORTER)$/.test(name));
    const load = (): typeof Otlp => createRequire(import.meta.url)(builtFile("assets/otlp.cjs"));
    if (isWanted) telemetry = load().startTelemetry(VERSION);
  }
  return telemetry?.observe(trace);
}

/** Sends what is left. A collector that is down does not keep the process. */
export async function stopTelemetry(): Promise<void> {
  if (telemetry) await Promise.race([telemetry.stop(), sleep(LAST_EXPORT_MS)]);
}
