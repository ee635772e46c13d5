import { appFileRoutes } from "./api/app-files.ts";
import { apiRoutes } from "./api/routes.ts";
import { codeModeRoutes } from "./code-mode.ts";
import { heartbeatRoute } from "./heartbeat.ts";
import type { App, Services } from "./http/context.ts";
import { signInRoutes } from "./http/sign-in.ts";
import { loginLinkRoutes } from "./login-links.ts";
import { MANIFEST_PATH, manifestText } from "./manifest.ts";
import { mcpRoutes } from "./mcp/routes.ts";
import { metricsRoute } from "./metrics.ts";
import { readyRoute } from "./readiness.ts";

type Routes = (app: App, services: Services) => void;

/** These need no token. They come first, so a pattern here must match nothing that should need one. */
export const PUBLIC_ROUTES: readonly Routes[] = [
  (app) => app.get("/healthz", (c) => c.json({ status: "ok" })),
  readyRoute,
  signInRoutes,
  loginLinkRoutes,
  appFileRoutes,
];

/** Here `c.get("caller")` is set. A route reads its body with `readJson`, and refuses by throwing a `LoregateError`. */
export const ROUTES: readonly Routes[] = [
  (app) => app.get(`/${MANIFEST_PATH}`, (c) => c.body(manifestText(), 200, { "Content-Type": "application/json" })),
  metricsRoute,
  codeModeRoutes,
  heartbeatRoute,
  // After every other route under /api.
  apiRoutes,
  // Last, since `/:server/…` matches any first segment.
  mcpRoutes,
];
