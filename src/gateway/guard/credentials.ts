import type { Caller } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { UpstreamError } from "../upstreams/adapter.ts";
import { expand, type Source } from "../upstreams/source.ts";
import type { Middleware } from "./call.ts";
import type { TokenRequest } from "./credentials/access-tokens.ts";
import { echoFilter } from "./credentials/echoes.ts";
import { expandSecrets } from "./credentials/keyring.ts";
import { type Account, accountOf, isSpelledOut, readersAccount } from "./credentials/login-store.ts";
import { loginRequired, loginToken, needsMoreScope } from "./credentials/logins.ts";
import { filtered } from "./filter.ts";
import { own } from "./policy.ts";

type Headers = Record<string, string>;

/** What the gateway calls itself in `${caller}`. */
const GATEWAY = "loregate";

/** Who asks which server. */
interface Asking {
  home: Home;
  settings: Settings;
  server: { name: string; source: Source; owner?: string };
  caller?: Caller;
  /** A write is never sent twice. */
  once?: boolean;
}

/** Lets `send` ask with the headers that the gateway has as itself, when it reads a server's tools. */
export function withOwnCredentials<Result>(
  asking: Asking,
  send: (headers: Headers) => Promise<Result>,
): Promise<Result> {
  const { name, source } = asking.server;
  return withToken(asking, async (token) => send(await headersFor(name, source, GATEWAY, token)));
}

export const addCredentials =
  (home: Home): Middleware =>
  (next) =>
  (call) => {
    const { settings, server, caller } = call;
    const { name, source } = server;
    return withToken({ home, settings, server, caller, once: call.tool.access === "write" }, async (token) => {
      const headers = token || source.headers ? await headersFor(name, source, caller.id, token) : call.headers;
      const echoes = echoFilter(server, headers);
      const sent = headers === call.headers ? call : { ...call, headers };
      return echoes ? filtered(echoes, next, sent) : next(sent);
    });
  };

function withToken<Result>(asking: Asking, send: (token?: string) => Promise<Result>): Promise<Result> {
  const { home, server, caller } = asking;
  const account = accountOf(home, asking.settings, server, caller);
  if (account) return withLogin(caller ? account : readersAccount(account), asking, send);
  const settings = own(asking.settings.credentials, server.name);
  if (!settings) return send();
  return renewing((refused) => accessToken({ home, server: server.name, settings, caller, refused }), asking, send);
}

/** A server that the settings do not name may need no sign-in, so it is asked without one first. */
async function withLogin<Result>(account: Account, asking: Asking, send: (token?: string) => Promise<Result>) {
  const asker = { caller: asking.caller, owner: asking.server.owner };
  let token: string | undefined;
  const tokenFor = async (refused?: string) => {
    token = await loginToken(account, refused);
    if (!token && (refused || isSpelledOut(account))) throw loginRequired(account, asker);
    return token;
  };
  try {
    return await renewing(tokenFor, asking, send);
  } catch (error) {
    if (!(error instanceof UpstreamError)) throw error;
    const { httpStatus, challenge } = error;
    // A refusal need not name its scheme, but from a server that was sent a key it is about that key.
    const { headers, address = "" } = asking.server.source;
    const isOAuth = challenge === undefined ? !headers && !/[?@]/.test(address) : /\bbearer\b/i.test(challenge);
    const asksForLogin = httpStatus === 401 && (account.settings !== undefined || isOAuth);
    throw (asksForLogin && !token) || needsMoreScope(challenge) ? loginRequired(account, asker, challenge) : error;
  }
}

/** A token may be withdrawn early. A write then gets a new one for its next call. */
async function renewing<Result>(
  tokenFor: (refused?: string) => Promise<string | undefined>,
  { once }: Asking,
  send: (token?: string) => Promise<Result>,
): Promise<Result> {
  const token = await tokenFor();
  try {
    return await send(token);
  } catch (error) {
    if (!token || !(error instanceof UpstreamError) || error.httpStatus !== 401) throw error;
    const renewed = await tokenFor(token);
    if (once) throw error;
    return send(renewed);
  }
}

async function accessToken(request: TokenRequest): Promise<string> {
  return (await import("./credentials/access-tokens.ts")).accessToken(request);
}

async function headersFor(
  server: string,
  source: Source,
  caller: string,
  token: string | undefined,
): Promise<Record<string, string>> {
  const headers: Record<string, string> = {};
  const asAscii = caller.replace(/[^!-$&-~]+/g, (text) =>
    Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  for (const [name, value] of Object.entries(source.headers ?? {})) {
    if (token && name.toLowerCase() === "authorization") continue;
    headers[name] = source.literal
      ? value
      : (await expandSecrets(value, (text) => expand(text, server, asAscii))).trim();
  }
  return token ? { ...headers, Authorization: `Bearer ${token}` } : headers;
}
