import type { Caller } from "../../base/caller.ts";
import type { Credential } from "./credential.ts";
import { hashOfSecret, newSecret } from "./tokens.ts";

export const SESSION_SECONDS = 7 * 24 * 3600;
const SESSIONS_PER_CALLER = 32;

/** Whoever can read the output of `serve`. No token can take this name, since a token's name starts with a letter or digit. */
const OWNER: Caller = { id: "human:@owner", kind: "human", admin: true };

/** Sign-ins to the web app. They live in memory, so they end with the process. */
export class BrowserSessions {
  readonly #sessions = new Map<string, Credential>();
  #ownerCodeHash: string | undefined;

  /** A code that signs the owner in once. It replaces the one before. */
  newOwnerCode(): string {
    const code = newSecret();
    this.#ownerCodeHash = hashOfSecret(code);
    return code;
  }

  redeem(code: string): Credential | undefined {
    if (hashOfSecret(code) !== this.#ownerCodeHash) return undefined;
    this.#ownerCodeHash = undefined;
    return { caller: OWNER, holds: () => true };
  }

  /** A cookie's value, which stands for the credential for as long as that holds. */
  open({ caller, holds }: Credential): string {
    const cookie = newSecret();
    const key = hashOfSecret(cookie);
    const endsAt = Date.now() + SESSION_SECONDS * 1000;
    this.#sessions.set(key, { caller, holds: () => this.#sessions.has(key) && Date.now() < endsAt && holds() });
    const own = [...this.#sessions].filter(([, session]) => session.caller.id === caller.id);
    for (const [oldest] of own.slice(0, -SESSIONS_PER_CALLER)) this.#sessions.delete(oldest);
    return cookie;
  }

  find(cookie: string): Credential | undefined {
    const session = this.#sessions.get(hashOfSecret(cookie));
    return session?.holds() ? session : undefined;
  }

  close(cookie: string): void {
    this.#sessions.delete(hashOfSecret(cookie));
  }
}
