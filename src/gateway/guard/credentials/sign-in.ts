import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import * as oauth from "openid-client";
import { LoregateError, messageOf } from "../../../base/errors.ts";
import type { Home } from "../../../base/home.ts";
import type { CredentialSettings } from "../../../base/settings/credentials.ts";
import { saveLogin } from "./logins.ts";
import { grantOf, noToken, oauthClient, tokenParameters } from "./oauth-client.ts";

const PATIENCE_MINUTES = 5;

/** The authorization code flow with PKCE, for a program on the user's own machine (RFC 8252). */
export async function signIn(
  home: Home,
  server: string,
  settings: CredentialSettings,
  show: (url: string) => void,
): Promise<void> {
  const listener = createServer();
  try {
    const client = await oauthClient(server, settings);
    await once(listener.listen(settings.redirect_port, "127.0.0.1"), "listening").catch((error) => {
      throw new LoregateError(
        "port_in_use",
        messageOf(error),
        `Free it, or change credentials.${server}.redirect_port.`,
      );
    });
    const redirect = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const verifier = oauth.randomPKCECodeVerifier();
    const state = oauth.randomState();
    const page = oauth.buildAuthorizationUrl(client, {
      ...tokenParameters(settings),
      redirect_uri: redirect,
      state,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      // OpenID Connect grants offline_access, and so a refresh token, only after asking.
      ...(settings.scopes.includes("offline_access") && { prompt: "consent" }),
    });
    const returned = new Promise<[URL, ServerResponse]>((resolve, reject) => {
      const message = `Nobody signed in within ${PATIENCE_MINUTES} minutes.`;
      const giveUp = () => reject(new LoregateError("login_required", message, "Run the command again."));
      setTimeout(giveUp, PATIENCE_MINUTES * 60_000).unref();
      listener.on("request", (request: IncomingMessage, response: ServerResponse) => {
        const url = URL.parse(request.url ?? "", redirect);
        if (url?.searchParams.get("state") === state) resolve([url, response]);
        else response.writeHead(404).end();
      });
    });
    show(page.href);

    const [url, response] = await returned;
    let outcome = "Signing in failed. The terminal says why.";
    try {
      const checks = { pkceCodeVerifier: verifier, expectedState: state };
      const { resource } = settings;
      const tokens = await oauth.authorizationCodeGrant(client, url, checks, resource ? { resource } : {});
      saveLogin(home, server, settings, grantOf(tokens));
      outcome = `loregate is signed in to ${server}. You can close this page.`;
    } finally {
      await new Promise<void>((resolve) => {
        response.once("close", resolve).setHeader("Content-Type", "text/plain; charset=utf-8").end(outcome);
        if (response.closed) resolve();
      });
    }
  } catch (error) {
    throw noToken(server, error);
  } finally {
    listener.close().closeAllConnections();
  }
}
