import { clientCredentialsGrant, genericGrantRequest } from "openid-client";
import { type Caller, subjectTokens } from "../../../base/caller.ts";
import { LoregateError } from "../../../base/errors.ts";
import { contentHash } from "../../../base/hash.ts";
import type { Home } from "../../../base/home.ts";
import type { CredentialSettings } from "../../../base/settings/credentials.ts";
import { type Grant, grantOf, noToken, oauthClient, tokenParameters } from "./oauth-client.ts";

const TOKEN_EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
const ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";

export interface TokenRequest {
  home: Home;
  server: string;
  settings: CredentialSettings;
  /** None when the gateway reads a server's tools for itself. */
  caller?: Caller;
  /** A token that the upstream has refused. */
  refused?: string;
}

/** An entry is there from the moment it is asked for, so concurrent calls share one request. */
const grants = new Map<string, { coming: Promise<Grant>; grant?: Grant }>();

/** A token that needs no person: by client credentials, or by exchange. */
export async function accessToken(request: TokenRequest): Promise<string> {
  const { home, server, settings, caller, refused } = request;
  const subjectToken = settings.grant === "token_exchange" && caller ? subjectTokenOf(caller, server) : undefined;
  const key = contentHash(JSON.stringify([home.root, server, settings, subjectToken]));
  const isSpent = (grant?: Grant) => grant && (Date.now() >= grant.renewAt || grant.accessToken === refused);
  const known = grants.get(key);
  if (known && !isSpent(known.grant)) return (await known.coming).accessToken;

  for (const [other, { grant }] of grants) if (isSpent(grant)) grants.delete(other);
  const entry: { coming: Promise<Grant>; grant?: Grant } = {
    coming: ask(request, subjectToken).catch((error) => {
      grants.delete(key);
      throw noToken(server, error);
    }),
  };
  grants.set(key, entry);
  entry.grant = await entry.coming;
  return entry.grant.accessToken;
}

async function ask({ server, settings }: TokenRequest, subjectToken: string | undefined): Promise<Grant> {
  const client = await oauthClient(server, settings);
  const parameters = tokenParameters(settings);
  if (subjectToken === undefined) return grantOf(await clientCredentialsGrant(client, parameters));
  const subject = { subject_token: subjectToken, subject_token_type: ACCESS_TOKEN, requested_token_type: ACCESS_TOKEN };
  return grantOf(await genericGrantRequest(client, TOKEN_EXCHANGE, { ...parameters, ...subject }));
}

/** A caller without a JWT is refused. Falling back on the gateway's own token would lend it the gateway's rights. */
function subjectTokenOf(caller: Caller, server: string): string {
  const token = subjectTokens.get(caller);
  if (token) return token;
  throw new LoregateError(
    "login_required",
    `${server} is called as the user who asks, and ${caller.id} did not sign in with a JWT.`,
    "Connect over HTTP with a token from the issuer in serve.oidc.",
  );
}
