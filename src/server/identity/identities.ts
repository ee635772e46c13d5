import type { Socket } from "node:net";
import type { Caller } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { AnonymousAccess } from "./anonymous.ts";
import { BrowserSessions } from "./browser-sessions.ts";
import { type Credential, type Proof, unauthenticated } from "./credential.ts";
import { callerOf, hasExpired, hashOfSecret, TOKEN_PREFIX, Tokens } from "./tokens.ts";

/** Every way in which an HTTP request can say who sends it. */
export class Identities {
  readonly tokens: Tokens;
  readonly browserSessions: BrowserSessions;
  readonly anonymous: AnonymousAccess;
  readonly #settings: LiveSettings;

  constructor(home: Home, settings: LiveSettings, onLoopback: boolean) {
    this.tokens = new Tokens(home);
    this.browserSessions = new BrowserSessions(home, (proof) => this.#isStillGood(proof));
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
    cookies: readonly string[],
    sender: Socket | undefined,
  ): Promise<Credential | undefined> {
    if (authorization !== undefined) return this.ofToken(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? "");
    const session = cookies.map((cookie) => this.browserSessions.find(cookie)).find(Boolean);
    return session ?? this.anonymous.credentialOf(sender);
  }

  async ofToken(token: string): Promise<Credential> {
    const oidc = token.startsWith(TOKEN_PREFIX) ? undefined : this.#settings.current.serve.oidc;
    if (oidc) {
      const { caller, expiresAt } = await (await import("./oidc.ts")).verifyJwt(token, oidc);
      return this.#credential(caller, { expiresAt, oidc: JSON.stringify(oidc) });
    }
    const tokenHash = hashOfSecret(token);
    const entry = this.tokens.find(tokenHash);
    if (!entry) throw unauthenticated("The token is wrong, or was revoked.");
    if (hasExpired(entry))
      throw unauthenticated(`The token expired at ${entry.expires}.`, "Ask an admin for a new one.");
    this.tokens.noteUse(tokenHash);
    return this.#credential(callerOf(entry), { tokenHash });
  }

  #credential(caller: Caller, proof: Proof): Credential {
    return { caller, proof, holds: () => this.#isStillGood(proof) };
  }

  #isStillGood(proof: Proof): boolean {
    if ("oidc" in proof) {
      return Date.now() < proof.expiresAt && JSON.stringify(this.#settings.current.serve.oidc) === proof.oidc;
    }
    const entry = this.tokens.find(proof.tokenHash);
    return entry !== undefined && !hasExpired(entry);
  }
}
