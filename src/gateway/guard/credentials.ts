import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { UpstreamError } from "../upstreams/adapter.ts";
import { expand, type Source } from "../upstreams/source.ts";
import type { Call, Middleware } from "./call.ts";
import type { TokenRequest } from "./credentials/access-tokens.ts";
import { echoFilter } from "./credentials/echoes.ts";
import { expandSecrets } from "./credentials/keyring.ts";
import { filtered } from "./mask.ts";
import { own } from "./policy.ts";

/** The headers that the gateway sends as itself, when it reads a server's tools. */
export async function ownCredentials(
  home: Home,
  settings: Settings,
  server: string,
  source: Source,
): Promise<Record<string, string>> {
  const oauth = own(settings.credentials, server);
  return headersFor(server, source, "loregate", oauth && (await accessToken({ home, server, settings: oauth })));
}

export const addCredentials =
  (home: Home): Middleware =>
  (next) => {
    const send = async (call: Call, token?: string) => {
      const { name, source } = call.server;
      const headers = token || source.headers ? await headersFor(name, source, call.caller.id, token) : call.headers;
      const echoes = echoFilter(call.server, headers);
      const sent = headers === call.headers ? call : { ...call, headers };
      return echoes ? filtered(echoes, next, sent) : next(sent);
    };
    return async (call) => {
      const settings = own(call.settings.credentials, call.server.name);
      if (!settings) return send(call);
      const request = { home, server: call.server.name, settings, caller: call.caller };
      const token = await accessToken(request);
      try {
        return await send(call, token);
      } catch (error) {
        if (!(error instanceof UpstreamError) || error.httpStatus !== 401) throw error;
        // The token was withdrawn early. A write gets a new one for its next call, but is never sent twice.
        const renewed = await accessToken({ ...request, refused: token });
        if (call.tool.access === "write") throw error;
        return send(call, renewed);
      }
    };
  };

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
