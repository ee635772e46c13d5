// Where an MCP server's users sign in (RFC 9728, RFC 8414), and a client for the gateway there (RFC 7591).
import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  registerClient,
} from "@modelcontextprotocol/client";
import { LoregateError } from "../../../base/errors.ts";
import type { Account } from "./login-store.ts";
import { type FoundClient, TIMEOUT_SECONDS } from "./oauth-client.ts";

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|localhost)$/;
const CLIENT_AUTH = ["none", "client_secret_basic", "client_secret_post"];

export type Authority = Awaited<ReturnType<typeof findAuthority>>;

export function scopesIn(challenge: string | undefined): string[] {
  return wordsOf(parametersOf(challenge).scope);
}

const wordsOf = (text = "") => text.split(" ").filter(Boolean);

function parametersOf(challenge: string | null | undefined) {
  const headers = { "www-authenticate": challenge?.replace(/^.*?(?=\bBearer\b)/i, "") ?? "" };
  return extractWWWAuthenticateParams(new Response(null, { headers }));
}

export async function findAuthority(account: Account, challenge?: string) {
  const { server, settings } = account;
  const address =
    account.address === undefined
      ? undefined
      : Object.assign(new URL(account.address), { username: "", password: "", search: "", hash: "" });
  const fetchFn = (url: string | URL, init?: RequestInit) =>
    fetch(checkedUrl(account, url), { ...init, signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000) });
  const first = parametersOf(address && (await challengeOf(address, fetchFn)));
  const resourceMetadataUrl = parametersOf(challenge).resourceMetadataUrl ?? first.resourceMetadataUrl;
  const found = address && (await discoverOAuthServerInfo(address, { resourceMetadataUrl, fetchFn }));
  const metadata = settings?.issuer
    ? await discoverAuthorizationServerMetadata(settings.issuer, { fetchFn })
    : found?.authorizationServerMetadata;
  if (!metadata) {
    throw new LoregateError(
      "credentials_failed",
      `${settings?.issuer ?? server} does not say where to sign in with OAuth.`,
      `If it takes a key, send that with --header 'Authorization: Bearer \${TOKEN}'. Otherwise set credentials.${server}.issuer in loregate.yaml.`,
    );
  }
  const named = found?.resourceMetadata?.resource;
  // Otherwise a server could have us fetch a token for another, and hand it over.
  if (address && named && !checkResourceAllowed({ requestedResource: address, configuredResource: named }))
    throw refused(server, `it asks for a token for ${named}, which is not its own address`);
  if (metadata.code_challenge_methods_supported?.includes("S256") === false)
    throw refused(server, "its authorization server has no PKCE with S256");
  for (const endpoint of [metadata.authorization_endpoint, metadata.token_endpoint]) checkedUrl(account, endpoint);
  const scopes = first.scope ? wordsOf(first.scope) : (found?.resourceMetadata?.scopes_supported ?? []);
  return { metadata, scopes, resource: settings?.resource ?? named ?? address?.href, fetchFn };
}

/** Each sign-in registers anew, so it never depends on a client that the authorization server has since dropped. */
export async function clientAt(
  { metadata, resource, fetchFn }: Authority,
  { server, settings }: Account,
  wanted: { name: string; redirect: string; scopes: readonly string[] },
): Promise<FoundClient> {
  const known = { metadata: metadata as FoundClient["metadata"], resource };
  if (settings?.client_id !== undefined) return { ...known, id: String(settings.client_id) };
  if (!metadata.registration_endpoint) {
    throw new LoregateError(
      "credentials_failed",
      `${metadata.issuer}, where users of ${server} sign in, does not let clients register themselves.`,
      `Register one there, and add to loregate.yaml: credentials: { ${server}: { grant: authorization_code, client_id: ID } }`,
    );
  }
  const offered = metadata.token_endpoint_auth_methods_supported ?? ["none"];
  const method = CLIENT_AUTH.find((name) => offered.includes(name)) ?? "none";
  const canRefresh = metadata.grant_types_supported?.includes("refresh_token") ?? true;
  const clientMetadata = {
    client_name: wanted.name,
    redirect_uris: [wanted.redirect],
    application_type: LOOPBACK.test(new URL(wanted.redirect).hostname) ? "native" : "web",
    grant_types: ["authorization_code", ...(canRefresh ? ["refresh_token"] : [])],
    response_types: ["code"],
    token_endpoint_auth_method: method,
  };
  const scope = wanted.scopes.join(" ") || undefined;
  const register = (asked?: string) =>
    registerClient(metadata.issuer, { metadata, clientMetadata, scope: asked, fetchFn });
  // Some let a client ask only for the scopes that it registered, and others refuse to register those of a resource.
  const client = await register(scope).catch((error) => (scope ? register() : Promise.reject(error)));
  const posts = (client.token_endpoint_auth_method ?? method) === "client_secret_post";
  const secret = client.token_endpoint_auth_method === "none" ? undefined : client.client_secret;
  return { ...known, id: client.client_id, secret, auth: posts ? "post" : "basic" };
}

/** What the server answers a stranger. */
async function challengeOf(address: URL, fetchFn: (url: URL, init: RequestInit) => Promise<Response>) {
  const response = await fetchFn(address, {
    method: "POST",
    redirect: "manual",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
  });
  await response.body?.cancel();
  return response.headers.get("www-authenticate");
}

/** An upstream names these addresses. None may be plain HTTP or on this machine, unless the upstream itself is. */
function checkedUrl({ server, address, settings }: Account, written: string | URL): URL {
  const url = new URL(written);
  const trusted = [address, settings?.issuer].flatMap((text) => (text ? new URL(text) : []));
  const isPrivate =
    url.protocol === "https:" || (url.protocol === "http:" && trusted.some(({ protocol }) => protocol === "http:"));
  if (!isPrivate) throw refused(server, `it names ${url.protocol}//${url.host}, which is not HTTPS`);
  if (LOOPBACK.test(url.hostname) && !trusted.some(({ hostname }) => LOOPBACK.test(hostname)))
    throw refused(server, `it names ${url.host}, which is this machine`);
  return url;
}

function refused(server: string, reason: string): LoregateError {
  const hint = `Check its address, or set issuer, client_id and resource under credentials.${server} in loregate.yaml.`;
  return new LoregateError("credentials_failed", `loregate does not sign in to ${server}: ${reason}.`, hint);
}
