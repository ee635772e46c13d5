import type { Middleware } from "./call.ts";
import { refusedFor } from "./refusal.ts";

/** Refuses instead of queueing, so that a slow upstream holds no more than its share of the gateway. */
export const limitInFlight: Middleware = (next) => {
  const inFlight = new Map<string, number>();
  const count = (server: string, change: number) => inFlight.set(server, (inFlight.get(server) ?? 0) + change);
  return async (call) => {
    const { name } = call.server;
    const limit = call.settings.limits.calls_in_flight;
    if ((inFlight.get(name) ?? 0) >= limit) {
      throw refusedFor(1000, "upstream_busy", `${name} has ${limit} calls in flight (limits.calls_in_flight).`);
    }
    count(name, 1);
    try {
      return await next(call);
    } finally {
      count(name, -1);
    }
  };
};
