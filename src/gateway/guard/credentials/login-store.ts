// state/logins/: SERVER.json is the home's own sign-in, and the folder SERVER/ holds the callers' and those under way.
import { ANONYMOUS_CALLER, type Caller, holderOf, LOCAL_CALLER, OWNER_CALLER } from "../../../base/caller.ts";
import { contentHash } from "../../../base/hash.ts";
import type { Home } from "../../../base/home.ts";
import type { CredentialSettings } from "../../../base/settings/credentials.ts";
import type { Settings } from "../../../base/settings/schema.ts";
import { stateFiles } from "../../../base/state-files.ts";
import { isUrl, type Source, withKnownVariables } from "../../upstreams/source.ts";
import { own } from "../policy.ts";
import type { FoundClient, Grant } from "./oauth-client.ts";

/** The holder of the sign-in that `registry login` makes. */
export const HOME = "home";

/** One holder's sign-in to one server, whether or not it has been made. */
export interface Account {
  home: Home;
  server: string;
  /** `HOME`, or a hash that stands for the caller. */
  holder: string;
  settings?: CredentialSettings;
  /** An MCP server's address, which says itself where to sign in. */
  address?: string;
}

export interface Login extends Grant {
  /** Who gave it, or for which address. Its tokens are sent to nobody else, whatever the settings say by then. */
  givenBy: string;
  /** Those that were asked for. */
  scopes?: string[];
  client?: FoundClient;
  /** Its holder manages the server, so its tools may be read with it. */
  manages?: boolean;
}

/** A sign-in that a server has asked for. */
export interface Invitation {
  /** The secret of its link. */
  ticket: string;
  expires: number;
  caller: string;
  manages: boolean;
  /** The `WWW-Authenticate` header of the server's refusal. */
  challenge?: string;
  /** From the moment that a browser is sent to the authorization server. */
  flow?: Flow & { browser: string };
}

export interface Flow {
  state: string;
  verifier: string;
  redirect: string;
  givenBy: string;
  scopes: string[];
  client?: FoundClient;
}

const callerHolder = (caller: Caller) => contentHash(holderOf(caller));

/** Undefined for a server that is not signed in to. Without a caller, the home's. */
export function accountOf(
  home: Home,
  { credentials, serve }: Settings,
  { name: server, source }: { name: string; source?: Source },
  caller?: Caller,
): Account | undefined {
  const settings = own(credentials, server);
  const hasHeader = Object.keys(source?.headers ?? {}).some((name) => name.toLowerCase() === "authorization");
  const written = source?.kind === "mcp" ? source.address : undefined;
  const address = source && written?.includes("${") ? withKnownVariables(source).address : written;
  if (settings ? settings.grant !== "authorization_code" : !address || hasHeader) return undefined;
  // With `anonymous: true`, a request without a token may be anybody's.
  const isHomes = [LOCAL_CALLER.id, OWNER_CALLER.id, !serve.anonymous && ANONYMOUS_CALLER.id].includes(
    caller?.id ?? "",
  );
  const holder = !caller || isHomes || settings?.shared ? HOME : callerHolder(caller);
  return { home, server, holder, settings, address: address && isUrl(address) ? address : undefined };
}

/** The settings name the authorization server and the client, so nothing is discovered. */
export function isSpelledOut({ settings }: Account): boolean {
  return settings?.client_id !== undefined && (settings.issuer ?? settings.token_url) !== undefined;
}

export function giverOf(account: Account): string {
  const { client_id, token_url, issuer } = account.settings ?? {};
  if (isSpelledOut(account)) return `${client_id} at ${token_url ?? issuer}`;
  return contentHash(JSON.stringify([client_id, issuer, account.address?.replace(/[?#].*/, "")]));
}

const loginName = ({ server, holder }: Account) => `logins/${server}${holder === HOME ? "" : `/${holder}`}.json`;
const invitationName = ({ server, holder }: Account) => `logins/${server}/${holder}.asked.json`;

export function readLogin(account: Account): Login | undefined {
  const login = stateFiles(account.home).read<Login>(loginName(account));
  return login?.givenBy === giverOf(account) ? login : undefined;
}

export const saveLogin = (account: Account, login: Login) => stateFiles(account.home).write(loginName(account), login);

export function forgetLogin(account: Account): void {
  for (const name of [loginName(account), invitationName(account)]) stateFiles(account.home).remove(name);
}

export const readInvitation = (account: Account) => stateFiles(account.home).read<Invitation>(invitationName(account));
export const forgetInvitation = (account: Account) => stateFiles(account.home).remove(invitationName(account));
export const saveInvitation = (account: Account, invitation: Invitation) =>
  stateFiles(account.home).write(invitationName(account), invitation);

/** The account that a server's tools are read with: the home's, or else that of a caller who manages the server. */
export function readersAccount(account: Account): Account {
  if (readLogin(account)) return account;
  const holders = stateFiles(account.home)
    .list(`logins/${account.server}`)
    .flatMap((name) => /\/([^/.]+)\.json$/.exec(name)?.[1] ?? []);
  return holders.map((holder) => ({ ...account, holder })).find((other) => readLogin(other)?.manages) ?? account;
}

export function forgetLoginsOf(home: Home, caller: Caller): void {
  const files = stateFiles(home);
  for (const name of files.list("logins")) if (name.includes(`${callerHolder(caller)}.`)) files.remove(name);
}

/** Keeps a removed server's sign-ins under a name that no server can have, by the version that removed it. */
export function setLoginsAside(home: Home, server: string, removal: number): void {
  const files = stateFiles(home);
  const stem = `logins/${server}`;
  files.rename(`${stem}.json`, `${stem}.v${removal}.json`);
  for (const name of files.list(stem)) files.rename(name, `${stem}.v${removal}.${name.slice(stem.length + 1)}`);
}
