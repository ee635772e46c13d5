import { allowInsecureRequests, discovery, type ServerMetadata } from "openid-client";

const DISCOVERY_SECONDS = 10;

/** An authorization server's metadata, by OpenID Connect Discovery or else by RFC 8414. */
export async function discover(issuer: string): Promise<ServerMetadata> {
  const url = new URL(issuer);
  const execute = url.protocol === "http:" ? [allowInsecureRequests] : [];
  const ask = (algorithm: "oidc" | "oauth2") =>
    discovery(url, "loregate", undefined, undefined, { algorithm, execute, timeout: DISCOVERY_SECONDS });
  return (await ask("oidc").catch(() => ask("oauth2"))).serverMetadata();
}
