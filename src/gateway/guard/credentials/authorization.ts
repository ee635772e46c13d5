// The authorization code flow with PKCE, in two halves, between which a browser is away.
import * as oauth from "openid-client";
import { clientAt, findAuthority, scopesIn } from "./discovery.ts";
import {
  type Account,
  type Flow,
  forgetInvitation,
  giverOf,
  isSpelledOut,
  type Login,
  readInvitation,
  readLogin,
  saveLogin,
} from "./login-store.ts";
import { configured, type FoundClient, grantOf, noToken, oauthClient, oauthErrorOf } from "./oauth-client.ts";

const OFFLINE = "offline_access";

/** Throws unless the server says where to sign in. */
export async function checkSignIn(account: Account): Promise<void> {
  if (isSpelledOut(account)) return;
  await findAuthority(account, readInvitation(account)?.challenge).catch((error) => {
    forgetInvitation(account);
    throw noToken(account.server, error);
  });
}

/** `name` is what the consent page calls the client. The scopes grow: those held, and those that the server missed. */
export async function beginSignIn(
  account: Account,
  redirect: string,
  name: string,
): Promise<{ page: URL; flow: Flow }> {
  const { server, holder, settings } = account;
  try {
    const challenge = readInvitation(account)?.challenge;
    const authority = isSpelledOut(account) ? undefined : await findAuthority(account, challenge);
    const missed = scopesIn(challenge);
    const held = readLogin(account)?.scopes ?? [];
    const usual = held.length + missed.length > 0 ? [] : (authority?.scopes ?? []);
    const wanted = [...(settings?.scopes.length ? settings.scopes : usual), ...held, ...missed];
    if (wanted.length > 0 && authority?.metadata.scopes_supported?.includes(OFFLINE)) wanted.push(OFFLINE);
    const scopes = [...new Set(wanted)];
    const client = authority && (await clientAt(authority, account, { name, redirect, scopes }));
    const flow = {
      ...{ redirect, scopes, client, givenBy: giverOf(account) },
      state: `${server}.${holder}.${oauth.randomState()}`,
      verifier: oauth.randomPKCECodeVerifier(),
    };
    const page = oauth.buildAuthorizationUrl(await clientOf(account, client), {
      ...(scopes.length > 0 && { scope: scopes.join(" ") }),
      ...(settings?.audience && { audience: settings.audience }),
      ...resourceOf(account, client),
      redirect_uri: redirect,
      state: flow.state,
      code_challenge: await oauth.calculatePKCECodeChallenge(flow.verifier),
      code_challenge_method: "S256",
      // OpenID Connect grants offline_access, and so a refresh token, only after asking.
      ...(scopes.includes(OFFLINE) && { prompt: "consent" }),
    });
    return { page, flow };
  } catch (error) {
    throw noToken(server, error);
  }
}

/** `query` is what the browser came back with. */
export async function finishSignIn(account: Account, flow: Flow, query: string, manages = false): Promise<void> {
  const { client, scopes, givenBy } = flow;
  try {
    if (givenBy !== giverOf(account)) throw new Error("the server's address or settings changed meanwhile");
    const checks = { pkceCodeVerifier: flow.verifier, expectedState: flow.state };
    const returned = new URL(flow.redirect + query);
    const tokens = await oauth.authorizationCodeGrant(
      await clientOf(account, client),
      returned,
      checks,
      resourceOf(account, client),
    );
    saveLogin(account, { ...grantOf(tokens), givenBy, scopes, client, manages });
    forgetInvitation(account);
  } catch (error) {
    throw noToken(account.server, error);
  }
}

/** Undefined once the authorization server no longer knows the sign-in. */
export async function refreshed(account: Account, login: Login): Promise<Login | undefined> {
  const { client, refreshToken } = login;
  if (!refreshToken) return undefined;
  try {
    const tokens = await oauth.refreshTokenGrant(
      await clientOf(account, client),
      refreshToken,
      resourceOf(account, client),
    );
    return { ...login, ...grantOf(tokens), refreshToken: tokens.refresh_token ?? refreshToken };
  } catch (error) {
    const code = oauthErrorOf(error);
    if (code === "invalid_grant" || (client && code === "invalid_client")) return undefined;
    throw noToken(account.server, error);
  }
}

async function clientOf({ server, settings }: Account, found: FoundClient | undefined): Promise<oauth.Configuration> {
  if (found) return configured(found);
  if (settings) return oauthClient(server, settings);
  throw new Error("its settings are gone");
}

function resourceOf({ settings }: Account, found: FoundClient | undefined): Record<string, string> {
  const resource = found?.resource ?? settings?.resource;
  return resource ? { resource } : {};
}
