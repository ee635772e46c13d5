import type { MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { ANONYMOUS_CALLER, type Caller, origins } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { isDefaultHome } from "../../base/home.ts";
import { isJsonObject } from "../../base/json.ts";
import { shellWord } from "../../base/shell-word.ts";
import { sharedStateOf } from "../../base/state.ts";
import { SESSION_SECONDS } from "../identity/browser-sessions.ts";
import { type Credential, unauthenticated } from "../identity/credential.ts";
import { readJson } from "./body.ts";
import type { App, Env, RequestContext, Services } from "./context.ts";
import { isRelayed } from "./own-site.ts";

export const SIGN_IN_PATH = "/app/sign-in";
export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";
const REPLICAS_COOKIE = "loregate_replicas";

/** Browsers share cookies between the ports of a host, so two servers on one machine need two names. Replicas are one. */
const cookieName = (c: RequestContext, home: Home) =>
  sharedStateOf(home) ? REPLICAS_COOKIE : `loregate_${c.env.incoming.socket.localPort}`;

/** A sign-in that was moved from replicas keeps their cookie. */
const cookiesOf = (c: RequestContext, home: Home) =>
  [...new Set([cookieName(c, home), REPLICAS_COOKIE])].flatMap((name) => getCookie(c, name) ?? []);

/** The address that the client used. Behind a proxy that ends TLS, only the proxy knows its scheme. */
export function ownOrigin(c: RequestContext): string {
  const { origin } = new URL(c.req.url);
  return c.req.header("x-forwarded-proto") === "https" ? origin.replace(/^http:/, "https:") : origin;
}

/** Refuses a wrong token on every route, the public ones included. */
export function identify({ identities, home }: Services): MiddlewareHandler<Env> {
  return async (c, next) => {
    const { incoming } = c.env;
    const { authorization, cookie } = incoming.headers;
    const sender = authorization !== undefined || isRelayed(incoming) ? undefined : incoming.socket;
    c.set("credential", await identities.identify(authorization, cookie ? cookiesOf(c, home) : [], sender));
    return next();
  };
}

export function requireCaller({ openResponses }: Services): MiddlewareHandler<Env> {
  return (c, next) => {
    const credential = c.get("credential");
    if (!credential) throw unauthenticated("This server needs a token.");
    c.set("caller", credential.caller);
    origins.set(credential.caller, () => ownOrigin(c));
    openResponses.add(c.env.outgoing, credential);
    return next();
  };
}

/** Signing in to the web app, and what an MCP client needs to find the OIDC issuer (RFC 9728). */
export function signInRoutes(app: App, { identities, settings, home }: Services): void {
  const { browserSessions } = identities;
  const signIn = (c: RequestContext, credential: Credential) =>
    setCookie(c, cookieName(c, home), browserSessions.open(credential), {
      httpOnly: true,
      sameSite: "Strict",
      secure: ownOrigin(c).startsWith("https:"),
      maxAge: SESSION_SECONDS,
    });
  /** For the commands that the app shows. Only an admin and the home's owner learn where it is. */
  function homeFor(caller?: Caller): string | undefined {
    if (isDefaultHome(home)) return undefined;
    const isOwner = caller === ANONYMOUS_CALLER && identities.anonymous.admits === "owner";
    return caller?.admin || isOwner ? shellWord(home.root) : "YOUR_HOME";
  }
  const describe = (credential: Credential | undefined) => ({
    caller: credential?.caller ?? null,
    signed_in: credential !== undefined && credential.caller !== ANONYMOUS_CALLER,
    home: homeFor(credential?.caller),
  });

  app.get(SIGN_IN_PATH, (c) => {
    const owner = c.req.method === "GET" ? browserSessions.redeem(c.req.query("code") ?? "") : undefined;
    if (owner) signIn(c, owner);
    c.header("Cache-Control", "no-store");
    return c.redirect(owner || describe(c.get("credential")).signed_in ? "/" : "/?sign-in=expired", 303);
  });

  app.get("/api/session", (c) => c.json(describe(c.get("credential"))));

  app.post("/api/session", async (c) => {
    const body = await readJson(c, settings.current.limits);
    if (!isJsonObject(body) || typeof body.token !== "string") {
      throw new LoregateError("invalid_arguments", "The request has no token.", 'Send {"token": "…"}.');
    }
    const credential = await identities.ofToken(body.token.trim());
    signIn(c, credential);
    return c.json(describe(credential));
  });

  app.delete("/api/session", (c) => {
    for (const cookie of cookiesOf(c, home)) browserSessions.close(cookie);
    deleteCookie(c, cookieName(c, home));
    return c.body(null, 204);
  });

  app.get(`${RESOURCE_METADATA_PATH}/*`, (c) => {
    const { oidc } = settings.current.serve;
    if (!oidc) return c.notFound();
    const origin = ownOrigin(c);
    // A client asks the issuer for a token for this value, so it is the audience wherever that covers the address.
    const asked = origin + c.req.path.slice(RESOURCE_METADATA_PATH.length);
    const isCovered = `${asked}/`.startsWith(oidc.audience.replace(/\/?$/, "/"));
    return c.json({
      resource: isCovered ? oidc.audience : asked,
      resource_name: "loregate",
      authorization_servers: [oidc.issuer],
      bearer_methods_supported: ["header"],
      ...(oidc.scopes.length > 0 && { scopes_supported: oidc.scopes }),
    });
  });
}
