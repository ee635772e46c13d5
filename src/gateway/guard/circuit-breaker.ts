import { LoregateError } from "../../base/errors.ts";
import { UpstreamError } from "../upstreams/adapter.ts";
import type { Middleware } from "./call.ts";
import { refusedFor } from "./refusal.ts";

const FAILURES_TO_OPEN = 5;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

interface Circuit {
  failures: number;
  pauseMs: number;
  openUntil: number;
}

/**
 * Leaves a failing upstream alone for a while, then lets one call try it. A server that cannot be reached is paused as
 * a whole; a 5xx or a time-out pauses that tool alone, so that one broken operation does not take the others with it.
 */
export const breakCircuit: Middleware = (next) => {
  // A server that is edited is a new object, and starts afresh.
  const circuits = new WeakMap<object, Map<string, Circuit>>();
  const WHOLE_SERVER = "";

  return async (call) => {
    const { server, tool } = call;
    const own = circuits.get(server) ?? new Map<string, Circuit>();
    circuits.set(server, own);
    admit(own.get(WHOLE_SERVER), server.name);
    admit(own.get(tool.name), `${server.name}/${tool.name}`);
    try {
      const result = await next(call);
      own.delete(WHOLE_SERVER);
      own.delete(tool.name);
      return result;
    } catch (error) {
      const code = error instanceof LoregateError ? error.code : undefined;
      const status = error instanceof UpstreamError ? (error.httpStatus ?? 0) : 0;
      if (code === "upstream_error") own.delete(WHOLE_SERVER);
      if (code === "upstream_unavailable") countFailure(own, WHOLE_SERVER);
      else if (code === "upstream_timeout" || status >= 500) countFailure(own, tool.name);
      else if (code === "upstream_error") own.delete(tool.name);
      throw error;
    }
  };
};

function admit(circuit: Circuit | undefined, subject: string): void {
  if (!circuit || circuit.failures < FAILURES_TO_OPEN) return;
  const now = performance.now();
  if (now < circuit.openUntil) {
    const message = `${subject} failed ${circuit.failures} times in a row and is left alone for now.`;
    throw refusedFor(circuit.openUntil - now, "circuit_open", message);
  }
  // This call is the trial. The others wait for the next one, unless it succeeds.
  circuit.pauseMs = Math.min(circuit.pauseMs * 2, LONGEST_PAUSE_MS);
  circuit.openUntil = now + circuit.pauseMs;
}

function countFailure(circuits: Map<string, Circuit>, key: string): void {
  const circuit = circuits.get(key) ?? { failures: 0, pauseMs: FIRST_PAUSE_MS, openUntil: 0 };
  circuits.set(key, circuit);
  if (++circuit.failures >= FAILURES_TO_OPEN) circuit.openUntil = performance.now() + circuit.pauseMs;
}
