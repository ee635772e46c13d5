import { rmSync } from "node:fs";
import { refreshTokenGrant } from "openid-client";
import { LoregateError } from "../../../base/errors.ts";
import { writeFileAtomically } from "../../../base/files.ts";
import type { Home } from "../../../base/home.ts";
import { withLock } from "../../../base/lock.ts";
import type { CredentialSettings } from "../../../base/settings/credentials.ts";
import { readStateFile } from "../../../base/state.ts";
import { loginFile } from "./login-file.ts";
import { type Grant, grantOf, oauthClient, oauthErrorOf } from "./oauth-client.ts";

interface Login extends Grant {
  /** Who gave it. A refresh token is sent to nobody else, whatever the settings say by then. */
  givenBy: string;
}

const giverOf = ({ issuer, token_url, client_id }: CredentialSettings) => `${client_id} at ${token_url ?? issuer}`;

export function saveLogin(home: Home, server: string, settings: CredentialSettings, grant: Grant): void {
  writeFileAtomically(
    loginFile(home, server),
    JSON.stringify({ ...grant, givenBy: giverOf(settings) } satisfies Login),
  );
}

export function forgetLogin(home: Home, server: string): void {
  rmSync(loginFile(home, server), { force: true });
}

/** The token of `registry login`, refreshed if it is old or is the one that the upstream `refused`. */
export async function loginToken(
  home: Home,
  server: string,
  settings: CredentialSettings,
  refused?: string,
): Promise<string> {
  const read = (): Login => {
    const login = readStateFile<Login>(loginFile(home, server));
    if (login?.givenBy !== giverOf(settings)) throw loginRequired(server, `Nobody has signed in to ${server}.`);
    return login;
  };
  const isGood = ({ renewAt, accessToken }: Login) => Date.now() < renewAt && accessToken !== refused;
  const stored = read();
  if (isGood(stored)) return stored.accessToken;

  // A refresh token may work only once, so the home's processes take turns, and each looks again when it has its turn.
  return withLock(home, `login-${server}`, async () => {
    const login = read();
    if (isGood(login)) return login.accessToken;
    const lapsed = loginRequired(server, `The sign-in to ${server} has lapsed.`);
    if (!login.refreshToken) throw lapsed;
    const { resource } = settings;
    const client = await oauthClient(server, settings);
    const response = await refreshTokenGrant(client, login.refreshToken, resource ? { resource } : {}).catch(
      (error) => {
        throw oauthErrorOf(error) === "invalid_grant" ? lapsed : error;
      },
    );
    saveLogin(home, server, settings, {
      ...grantOf(response),
      refreshToken: response.refresh_token ?? login.refreshToken,
    });
    return response.access_token;
  });
}

function loginRequired(server: string, message: string): LoregateError {
  return new LoregateError("login_required", message, `Run \`loregate registry login ${server}\`.`);
}
