import type { MiddlewareHandler } from "hono";
import { sharedStateOf } from "../base/state.ts";
import type { App, Env, Services } from "./http/context.ts";

const MANAGING = /^\/(app\/sign-in|api\/(?!tools\/))/;

/** For a load balancer. It needs no token, so it names no cause: the log does. */
export function readyRoute(app: App, { home, isStopping }: Services): void {
  app.get("/readyz", (c) => {
    c.header("Cache-Control", "no-store");
    if (isStopping()) return c.json({ status: "draining" }, 503);
    return sharedStateOf(home)?.problem ? c.json({ status: "no_state" }, 503) : c.json({ status: "ready" });
  });
}

/**
 * A person who changes something through one replica must see that on the next. Tool calls do not pay for this round
 * trip: they learn of a change by its notification, a moment later.
 */
export function catchUpFirst({ home }: Services): MiddlewareHandler<Env>[] {
  const state = sharedStateOf(home);
  if (!state) return [];
  return [(c, next) => (MANAGING.test(c.req.path) ? state.catchUpOnce().then(next) : next())];
}
