import type http from "node:http";
import type { MiddlewareHandler } from "hono";
import { sharedStateOf } from "../base/state.ts";
import type { App, Env, Services } from "./http/context.ts";

const MANAGING = /^\/(app\/sign-in|api\/(?!tools\/))/;

/**
 * Answers the probes while `load` runs, and has other requests wait for the listeners that it adds: a load balancer
 * cannot try a refused POST elsewhere. If it fails, the server closes.
 */
export async function whileStarting<Result>(server: http.Server, load: () => Promise<Result>): Promise<Result> {
  const waiting: Parameters<http.RequestListener>[] = [];
  const answer = (response: http.ServerResponse, code: number, status: string) =>
    response
      .writeHead(code, { "Content-Type": "application/json", "Cache-Control": "no-store" })
      .end(JSON.stringify({ status }));
  const hold: http.RequestListener = (request, response) => {
    const [path] = request.url?.split("?") ?? [];
    if (path === "/readyz") answer(response, 503, "starting");
    else if (path === "/healthz") answer(response, 200, "ok");
    else waiting.push([request, response]);
  };
  server.on("request", hold);
  try {
    const result = await load();
    server.off("request", hold);
    for (const request of waiting) server.emit("request", ...request);
    return result;
  } catch (error) {
    for (const [, response] of waiting) answer(response, 503, "no_state");
    server.close().closeAllConnections();
    throw error;
  }
}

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
