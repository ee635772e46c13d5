import { generateKeyPairSync } from "node:crypto";
import http from "node:http";
import { jwtVerify, SignJWT } from "jose";
import { vi } from "vitest";
import { listening } from "./upstream.ts";

export const GATEWAY_AUDIENCE = "https://gateway.example/";
export const BANK_AUDIENCE = "https://bank.example/";
const TOKEN_EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

const CLIENTS = [
  {
    client_id: "gateway",
    client_secret: "gateway-secret",
    grant_types: ["client_credentials", TOKEN_EXCHANGE],
    response_types: [],
    redirect_uris: [],
  },
  {
    client_id: "desktop",
    application_type: "native",
    token_endpoint_auth_method: "none",
    grant_types: ["authorization_code", "refresh_token"],
    redirect_uris: ["http://127.0.0.1/callback"],
  },
];

/** A real OpenID provider on loopback. With `registration` it knows no client but those that register themselves. `grants` lists the grant type of each token that it gave out. */
export async function startIssuer({ registration = false } = {}) {
  // It warns of its sign-in pages for development, which are what a test wants.
  const quiet = ["warn", "info"].map((level) => vi.spyOn(console, level).mockImplementation(() => {}));
  const { Provider, errors } = await import("oidc-provider");
  const server = http.createServer();
  const url = await listening(server);
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const resourceServer = (audience) => ({ audience, scope: "bank bank:pay", accessTokenFormat: "jwt" });
  const provider = new Provider(url, {
    clients: registration ? [] : CLIENTS,
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: "one" }] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      registration: { enabled: registration },
      clientCredentials: { enabled: !registration },
      resourceIndicators: { enabled: true, getResourceServerInfo: (_, resource) => resourceServer(resource) },
    },
    ttl: Object.fromEntries(
      ["AccessToken", "ClientCredentials", "RefreshToken", "IdToken", "Grant", "Session", "Interaction"].map((kind) => [
        kind,
        600,
      ]),
    ),
  });
  // The provider leaves what may be exchanged for what to its operator.
  const exchange = async (context) => {
    const { subject_token, audience } = context.oidc.params;
    const { payload } = await jwtVerify(subject_token, publicKey, { audience: GATEWAY_AUDIENCE }).catch(() => {
      throw new errors.InvalidGrant();
    });
    const token = new provider.AccessToken({
      accountId: payload.sub,
      client: context.oidc.client,
      resourceServer: new provider.ResourceServer(audience, resourceServer(audience)),
    });
    context.body = {
      access_token: await token.save(),
      token_type: "Bearer",
      expires_in: 600,
      issued_token_type: "urn:ietf:params:oauth:token-type:access_token",
    };
  };
  provider.registerGrantType(TOKEN_EXCHANGE, exchange, [
    "subject_token",
    "subject_token_type",
    "requested_token_type",
    "audience",
  ]);
  const grants = [];
  provider.on("grant.success", (context) => grants.push(context.oidc.params.grant_type));
  server.on("request", provider.callback());
  for (const spy of quiet) spy.mockRestore();

  return {
    url,
    grants,
    publicKey,
    claimsOf: async (authorization, audience = BANK_AUDIENCE) =>
      (await jwtVerify(authorization.replace("Bearer ", ""), publicKey, { audience })).payload,
    /** A JWT with any claims, for what the provider would never issue. */
    sign: (claims, key = privateKey, alg = "RS256") =>
      new SignJWT({ iss: url, aud: GATEWAY_AUDIENCE, sub: "ann", exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg, kid: "one" })
        .sign(key),
  };
}

/** Does what a person does in a browser: follows redirects, signs in and consents. Gives the last page. */
export async function signInAs(login, start) {
  const cookies = new Map();
  let next = { url: start };
  for (;;) {
    const cookie = [...cookies.values()].join("; ");
    const response = await fetch(next.url, {
      redirect: "manual",
      headers: { cookie },
      method: next.body ? "POST" : "GET",
      body: next.body,
    });
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(";")))
      cookies.set(pair.split("=")[0], pair);
    const page = await response.text();
    const [, prompt] = /name="prompt" value="(\w+)"/.exec(page) ?? [];
    if (response.headers.has("location")) next = { url: new URL(response.headers.get("location"), next.url) };
    else if (prompt) next = { url: next.url, body: new URLSearchParams({ prompt, login, password: "any" }) };
    else if (page.includes("<form") && !next.body) next = { url: next.url, body: new URLSearchParams() };
    else return page;
  }
}
