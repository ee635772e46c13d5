import * as oauth from "openid-client";
import { LoregateError, messageOf } from "../../../base/errors.ts";
import { discover } from "../../../base/oauth.ts";
import type { CredentialSettings } from "../../../base/settings/credentials.ts";
import { expandVariables } from "../../../base/settings/variables.ts";
import { expandSecrets } from "./keyring.ts";

export const TIMEOUT_SECONDS = 15;
const ASSUMED_LIFETIME_SECONDS = 3600;
const MOST_CHARS = 500;
const RENEW_EARLY_SECONDS = 30;

export interface Grant {
  accessToken: string;
  /** A little before it expires, so that it does not on the way. */
  renewAt: number;
  refreshToken?: string;
}

/** A client at an authorization server. One that was discovered is stored with its sign-in. */
export interface FoundClient {
  metadata: oauth.ServerMetadata;
  id: string;
  /** As it is sent: what a server gave is never searched for variables. */
  secret?: string;
  auth?: "basic" | "post";
  resource?: string;
}

/** The library also escapes `-`, `_` and `.`, which the many servers that do not decode take for another client. */
const inBasicHeader =
  (secret: string): oauth.ClientAuth =>
  (_server, { client_id }, _body, headers) =>
    headers.set("authorization", `Basic ${btoa([client_id, secret].map(encodeURIComponent).join(":"))}`);

export function configured({ metadata, id, secret, auth }: FoundClient): oauth.Configuration {
  const withSecret = auth === "post" ? oauth.ClientSecretPost : inBasicHeader;
  const client = new oauth.Configuration(metadata, id, {}, secret ? withSecret(secret) : oauth.None());
  client.timeout = TIMEOUT_SECONDS;
  if (metadata.token_endpoint?.startsWith("http:")) oauth.allowInsecureRequests(client);
  return client;
}

/** The client that the settings spell out. */
export async function oauthClient(server: string, settings: CredentialSettings): Promise<oauth.Configuration> {
  const { issuer, token_url, authorization_url, client_secret } = settings;
  const isSpelledOut = token_url && (authorization_url || settings.grant !== "authorization_code");
  const metadata = {
    ...(issuer && !isSpelledOut ? await discover(issuer) : { issuer: issuer ?? new URL(token_url ?? "").origin }),
    ...(token_url && { token_endpoint: token_url }),
    ...(authorization_url && { authorization_endpoint: authorization_url }),
  } as oauth.ServerMetadata;
  const secret =
    client_secret &&
    (await expandSecrets(client_secret, (text) => expandVariables(text, `credentials.${server}.client_secret`)));
  if (metadata.token_endpoint?.startsWith("http:") && !(token_url ?? issuer)?.startsWith("http:"))
    throw new Error("its token endpoint is not HTTPS");
  return configured({ metadata, id: String(settings.client_id), secret, auth: settings.client_auth });
}

/** What the token is to be good for. */
export function tokenParameters({ scopes, audience, resource }: CredentialSettings): Record<string, string> {
  return {
    ...(scopes.length > 0 && { scope: scopes.join(" ") }),
    ...(audience && { audience }),
    ...(resource && { resource }),
  };
}

export function grantOf({ access_token, refresh_token, expires_in }: oauth.TokenEndpointResponse): Grant {
  const lifetime = expires_in ?? ASSUMED_LIFETIME_SECONDS;
  const renewAt = Date.now() + (lifetime - Math.min(RENEW_EARLY_SECONDS, lifetime / 2)) * 1000;
  return { accessToken: access_token, renewAt, refreshToken: refresh_token };
}

/** The OAuth error code in a refusal, such as `invalid_grant`. */
export function oauthErrorOf(error: unknown): string | undefined {
  if (error instanceof oauth.WWWAuthenticateChallengeError) return error.cause[0]?.parameters.error ?? "invalid_client";
  return error instanceof oauth.ResponseBodyError || error instanceof oauth.AuthorizationResponseError
    ? error.error
    : undefined;
}

export function noToken(server: string, cause: unknown): LoregateError {
  if (cause instanceof LoregateError) return cause;
  const inner = cause instanceof Error && cause.cause instanceof Error ? ` (${cause.cause.message})` : "";
  const message = `The authorization server gave no token for ${server}: ${oauthErrorOf(cause) ?? (messageOf(cause) + inner).slice(0, MOST_CHARS)}.`;
  return new LoregateError(
    "credentials_failed",
    message,
    `Try again, or check credentials.${server} in loregate.yaml.`,
    { cause },
  );
}
