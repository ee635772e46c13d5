import { setTimeout as sleep } from "node:timers/promises";
import { LoregateError } from "../../base/errors.ts";
import { UpstreamError } from "../upstreams/adapter.ts";
import type { Middleware } from "./call.ts";

const PAUSES_MS = [100, 400];
/** No further try starts later than this after the first, so that retries never stretch a call's time-out by much. */
const PATIENCE_MS = 3000;
const PASSING_STATUSES = new Set([502, 503, 504]);

/** A write may have been made although its answer was lost, so it is never sent again. */
export const retryReads: Middleware = (next) => async (call) => {
  if (call.tool.access !== "read") return next(call);
  const deadline = performance.now() + PATIENCE_MS;
  for (const pauseMs of PAUSES_MS) {
    try {
      return await next(call);
    } catch (error) {
      const waitMs = waitBeforeRetry(error, pauseMs * (0.5 + Math.random()));
      if (performance.now() + waitMs > deadline) throw error;
      await sleep(waitMs);
      if (call.signal?.aborted) throw error;
    }
  }
  return next(call);
};

/** Infinite for a failure that another try would meet again. */
function waitBeforeRetry(error: unknown, pauseMs: number): number {
  if (error instanceof LoregateError && error.code === "upstream_unavailable") return pauseMs;
  if (!(error instanceof UpstreamError) || !PASSING_STATUSES.has(error.httpStatus ?? 0)) return Infinity;
  return Math.max(pauseMs, (error.retryAfterSeconds ?? 0) * 1000);
}
