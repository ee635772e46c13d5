import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { ErrorCode } from "../../base/error-codes.ts";
import { asLoregateError, type LoregateError, systemCodeOf } from "../../base/errors.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { logRefusal } from "../../base/telemetry/refusals.ts";
import { LOGIN_PATH } from "../../gateway/guard/credentials/logins.ts";
import type { RequestContext } from "./context.ts";
import { ownOrigin, RESOURCE_METADATA_PATH } from "./sign-in.ts";

/** Any other code is the client's mistake: 400. */
const STATUS: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  unauthenticated: 401,
  forbidden: 403,
  foreign_site: 403,
  not_found: 404,
  unknown_tool: 404,
  wrong_method: 405,
  already_exists: 409,
  stale_review: 409,
  widens_access: 409,
  wrong_media_type: 415,
  tool_denied: 403,
  call_denied: 403,
  command_line_only: 403,
  limit_exceeded: 413,
  too_many_connections: 429,
  rate_limited: 429,
  upstream_error: 502,
  upstream_unavailable: 502,
  upstream_busy: 503,
  circuit_open: 503,
  upstream_timeout: 504,
  internal: 500,
  storage_failed: 500,
  backend_unavailable: 503,
};

export function statusOf(error: LoregateError): ContentfulStatusCode {
  return STATUS[error.code] ?? 400;
}

/** What a route throws, as `{error: {code, message, hint}}` with a fitting status. */
export function errorResponse(thrown: unknown, c: RequestContext, settings: LiveSettings): Response {
  const error = asLoregateError(thrown);
  const status = statusOf(error);
  if (status === 500 && systemCodeOf(thrown) !== "ECONNRESET") console.error(thrown);
  logRefusedRequest(error, c);
  if (status === 401) c.header("WWW-Authenticate", challenge(c, settings));
  return c.json({ error: error.toJSON() }, status);
}

export function logRefusedRequest(error: LoregateError, c: RequestContext): void {
  const { method, path } = c.req;
  logRefusal(error, {
    caller: c.get("credential")?.caller.id,
    method,
    // The rest of a sign-in link is its ticket.
    path: path.startsWith(LOGIN_PATH) ? LOGIN_PATH : path,
    from: c.env.incoming.socket.remoteAddress,
  });
}

function challenge(c: RequestContext, settings: LiveSettings): string {
  const { oidc } = settings.current.serve;
  const parts = ['realm="loregate"'];
  if (c.req.header("authorization")) parts.push('error="invalid_token"');
  if (oidc) parts.push(`resource_metadata="${ownOrigin(c)}${RESOURCE_METADATA_PATH}${new URL(c.req.url).pathname}"`);
  if (oidc?.scopes.length) parts.push(`scope="${oidc.scopes.join(" ")}"`);
  return `Bearer ${parts.join(", ")}`;
}
