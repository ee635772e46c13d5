import { randomBytes } from "node:crypto";
import { type Caller, manages, origins } from "../../../base/caller.ts";
import { withStateLock } from "../../../base/state.ts";
import { Refusal } from "../refusal.ts";
import {
  type Account,
  HOME,
  type Invitation,
  type Login,
  readInvitation,
  readLogin,
  saveInvitation,
  saveLogin,
} from "./login-store.ts";

export const LOGIN_PATH = "/app/login";
export const LINK_MINUTES = 30;

const renewals = new Map<string, Promise<string | undefined>>();

/** Refreshed if it is old or is the one that the upstream `refused`. Undefined if its holder has to sign in. */
export async function loginToken(account: Account, refused?: string): Promise<string | undefined> {
  const isGood = ({ renewAt, accessToken }: Login) => Date.now() < renewAt && accessToken !== refused;
  const stored = readLogin(account);
  if (stored && isGood(stored)) return stored.accessToken;
  if (!stored?.refreshToken) return undefined;

  // A refresh token may work only once, so all who share the state take turns, and each looks again when it has its turn.
  const renew = async () => {
    const login = readLogin(account);
    if (!login || isGood(login)) return login?.accessToken;
    const renewed = await (await import("./authorization.ts")).refreshed(account, login);
    // Its holder may have signed out, or in anew, meanwhile.
    if (readLogin(account)?.accessToken === login.accessToken)
      saveLogin(account, renewed ?? { ...login, renewAt: 0, refreshToken: undefined });
    return renewed?.accessToken;
  };
  const { home, server, holder } = account;
  const lock = holder === HOME ? `login-${server}` : `login-${server}-${holder}`;
  const key = [home.root, lock, stored.accessToken].join();
  const renewal = renewals.get(key) ?? withStateLock(home, lock, renew).finally(() => renewals.delete(key));
  renewals.set(key, renewal);
  return renewal;
}

/** Who has to sign in. Without a caller, the gateway is reading the server's tools. */
export interface Asker {
  caller?: Caller;
  owner?: string;
}

/** Notes what the server asked for. A link that is still fresh is kept, so that each refusal does not spoil the last. */
export function invite(account: Account, { caller, owner }: Asker, challenge?: string): Invitation {
  const earlier = readInvitation(account);
  const lasts = LINK_MINUTES * 60_000;
  const isFresh = earlier !== undefined && earlier.expires - Date.now() > lasts / 2;
  const invitation = {
    ...(isFresh ? earlier : { ticket: randomBytes(24).toString("hex"), expires: Date.now() + lasts }),
    // The gateway may be reading the tools with a manager's sign-in, whose link stays that manager's.
    caller: caller?.id ?? earlier?.caller ?? "local",
    manages: caller ? manages(caller, owner) : (earlier?.manages ?? false),
    challenge: challenge ?? earlier?.challenge,
  };
  if (JSON.stringify(invitation) !== JSON.stringify(earlier)) saveInvitation(account, invitation);
  return invitation;
}

/** None for a caller who did not come over HTTP, and none to a sign-in that all callers share. */
export function linkFor(account: Account, caller: Caller | undefined, { ticket }: Invitation): string | undefined {
  const origin = caller && !account.settings?.shared ? origins.get(caller)?.() : undefined;
  return origin && `${origin}${LOGIN_PATH}/${account.server}/${account.holder}/${ticket}`;
}

export function loginRequired(account: Account, asker: Asker, challenge?: string): Refusal {
  const { server, holder } = account;
  const url = linkFor(account, asker.caller, invite(account, asker, challenge));
  const who = holder === HOME ? "Nobody has" : `${asker.caller?.id} has not`;
  let message = readLogin(account) ? `The sign-in to ${server} has lapsed.` : `${who} signed in to ${server}.`;
  if (needsMoreScope(challenge)) message = `${server} needs more rights for this than its sign-in gives.`;
  const hint = url
    ? `Ask the user to sign in at ${url} and then repeat the call.`
    : `Run \`loregate registry login ${server}\`.`;
  return new Refusal("login_required", message, hint, { url });
}

export const needsMoreScope = (challenge = "") => /\berror="?insufficient_scope\b/.test(challenge);
