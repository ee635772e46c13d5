import type { Socket } from "node:net";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { AnonymousAccess } from "./anonymous.ts";
import { BrowserSessions } from "./browser-sessions.ts";
import { type Credential, unauthenticated } from "./credential.ts";
import { callerOf, hasExpired, hashOfSecret, TOKEN_PREFIX, Tokens } from "./tokens.ts";

/** Every way in which an HTTP request can say who sends it. */
export class Identities {
  readonly tokens: Tokens;
  readonly browserSessions = new BrowserSessions();
  readonly anonymous: AnonymousAccess;
  readonly #settings: LiveSettings;

  constructor(home: Home, settings: LiveSettings, onLoopback: boolean) {
    this.tokens = new Tokens(home);
    this.#settings = settings;
    this.anonymous = new AnonymousAccess(home, settings, onLoopback);
  }

  /** Whether any MCP client could get in. */
  get admitsAnyone(): boolean {
    return (
      this.anonymous.admits !== "nobody" ||
      this.#settings.current.serve.oidc !== undefined ||
      this.tokens.list().some((token) => !hasExpired(token))
    );
  }

  /** Throws for a wrong token. A cookie that has lapsed counts as none, so that the browser can sign in again. */
  async identify(
    authorization: string | undefined,
    cookie: string | undefined,
    sender: Socket | undefined,
  ): Promise<Credential | undefined> {
    if (authorization !== undefined) return this.ofToken(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? "");
    const session = cookie === undefined ? undefined : this.browserSessions.find(cookie);
    return session ?? this.anonymous.credentialOf(sender);
  }

  async ofToken(token: string): Promise<Credential> {
    const oidc = token.startsWith(TOKEN_PREFIX) ? undefined : this.#settings.current.serve.oidc;
    if (oidc) {
      const { caller, expiresAt } = await (await import("./oidc.ts")).verifyJwt(token, oidc);
      const trusted = JSON.stringify(oidc);
      const holds = () => Date.now() < expiresAt && JSON.stringify(this.#settings.current.serve.oidc) === trusted;
      return { caller, holds };
    }
    const tokenHash = hashOfSecret(token);
    const entry = this.tokens.find(tokenHash);
    if (!entry) throw unauthenticated("The token is wrong, or was revoked.");
    if (hasExpired(entry))
      throw unauthenticated(`The token expired at ${entry.expires}.`, "Ask an admin for a new one.");
    this.tokens.noteUse(tokenHash);
    return { caller: callerOf(entry), holds: () => !hasExpired(entry) && this.tokens.find(tokenHash) !== undefined };
  }
}
