import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from "jose";
import { CALLER_KINDS, type Caller, OWNER_CALLER, subjectTokens } from "../../base/caller.ts";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { objectOf } from "../../base/json-values.ts";
import { discover } from "../../base/oauth.ts";
import type { OidcSettings } from "../../base/settings/serve.ts";
import { unauthenticated } from "./credential.ts";

/** Signatures by a public key only: never `none`, and never an HMAC keyed with that public key. */
const ALGORITHMS = "RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519".split(" ");
const CLOCK_TOLERANCE_SECONDS = 5;
const DISCOVERY_RETRY_MS = 5000;
const HINT = "Sign in again at the issuer that /.well-known/oauth-protected-resource names.";

const keysByIssuer = new Map<string, Promise<JWTVerifyGetKey>>();

/** The caller that a JWT stands for, and the time until which it does. */
export async function verifyJwt(jwt: string, oidc: OidcSettings): Promise<{ caller: Caller; expiresAt: number }> {
  const claims = await verifiedClaims(jwt, oidc);
  const isService = claims.sub !== undefined && claims.sub === (claims.client_id ?? claims.azp);
  const name = claims[oidc.name_claim] ?? (isService ? claims.sub : undefined);
  if (typeof name !== "string" || !/^\P{Cc}{1,256}$/u.test(name)) {
    throw unauthenticated(`The JWT has no usable "${oidc.name_claim}" claim.`, "Check serve.oidc.name_claim.");
  }
  // `act` says that someone else is acting for the user (RFC 8693).
  const userKind = claims.act ? "agent" : oidc.user_kind;
  const inferred = isService ? "service" : userKind;
  const kind = CALLER_KINDS.find((kind) => kind === claims[oidc.kind_claim]) ?? inferred;
  const id = `${kind}:${name}`;
  // It would be served with the home's own sign-ins.
  if (id === OWNER_CALLER.id) throw unauthenticated(`The name ${name} is reserved.`, "Sign in under another name.");
  const groups = groupsIn(claims, oidc.groups_claim);
  const admin = [id, ...groups.map((group) => `group:${group}`)].some((name) => oidc.admins.includes(name));
  const caller = { id, kind, admin, ...(groups.length > 0 && { groups }) };
  subjectTokens.set(caller, jwt);
  return { caller, expiresAt: ((claims.exp ?? 0) + CLOCK_TOLERANCE_SECONDS) * 1000 };
}

/** A claim's own name may hold dots, as a URL does. Keycloak nests its roles: `realm_access.roles`. */
function groupsIn(claims: JWTPayload, claim: string): string[] {
  const value = claims[claim] ?? claim.split(".").reduce<unknown>((outer, key) => objectOf(outer)[key], claims);
  return [value].flat().filter((group) => typeof group === "string");
}

async function verifiedClaims(jwt: string, { issuer, audience }: OidcSettings): Promise<JWTPayload> {
  const keys: JWTVerifyGetKey = async (header, token) => (await keysOf(issuer))(header, token);
  const checks = { issuer, audience, algorithms: ALGORITHMS, clockTolerance: CLOCK_TOLERANCE_SECONDS };
  try {
    return (await jwtVerify(jwt, keys, { ...checks, requiredClaims: ["exp"] })).payload;
  } catch (cause) {
    const isIssuersFault = !(cause instanceof errors.JOSEError) || /GENERIC|JWKS_(TIMEOUT|INVALID)/.test(cause.code);
    if (!isIssuersFault) throw unauthenticated(`The JWT is refused: ${cause.message}.`, HINT);
    const message = `Cannot get the keys of ${issuer}: ${messageOf(cause)}`;
    throw new LoregateError("backend_unavailable", message, "Check serve.oidc.issuer, and that it is up.", { cause });
  }
}

function keysOf(issuer: string): Promise<JWTVerifyGetKey> {
  let keys = keysByIssuer.get(issuer);
  if (!keys) {
    keys = discover(issuer).then(({ jwks_uri }) => createRemoteJWKSet(new URL(jwks_uri ?? "")));
    keys.catch(() => setTimeout(() => keysByIssuer.delete(issuer), DISCOVERY_RETRY_MS).unref());
    keysByIssuer.set(issuer, keys);
  }
  return keys;
}
