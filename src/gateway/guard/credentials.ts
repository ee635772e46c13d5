import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { resolveHeaders, type Source } from "../upstreams/source.ts";
import type { Middleware } from "./call.ts";

/** The headers that the gateway sends as itself, when it reads a server's tools. */
export async function ownCredentials(
  _home: Home,
  _settings: Settings,
  server: string,
  source: Source,
): Promise<Record<string, string>> {
  return resolveHeaders(source, server);
}

export const addCredentials: Middleware = (next) => async (call) =>
  next({ ...call, headers: resolveHeaders(call.server.source, call.server.name) });
