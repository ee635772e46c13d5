import type { Home } from "../base/home.ts";
import type { Settings } from "../base/settings/schema.ts";
import { withOwnCredentials } from "./guard/credentials.ts";
import type { Reading } from "./upstreams/adapter.ts";
import { adapterFor } from "./upstreams/adapters.ts";
import { scrubber } from "./upstreams/credentials.ts";
import { limitsOf, withDeadline } from "./upstreams/deadline.ts";
import { scrubbedError } from "./upstreams/secrets.ts";
import { isReadFromDisk, resolveSource, type Source } from "./upstreams/source.ts";

/** What a source describes now. */
export async function readSource(
  home: Home,
  settings: Settings,
  server: string,
  source: Source,
  log: (text: string) => void,
): Promise<Reading> {
  const limits = limitsOf(source, settings.limits);
  let headers: Record<string, string> = {};
  try {
    const adapter = await adapterFor(source.kind);
    const read = (resolved: Source) =>
      withDeadline(server, limits, undefined, (signal) => adapter.read(resolved, { headers, limits, signal, log }));
    if (isReadFromDisk(source)) {
      // Only the description's own variables are filled in. The others need to be set only where the tools are called.
      const { kind, variables, literal } = source;
      return await read({ ...source, ...resolveSource({ kind, variables, literal }, server) });
    }
    return await withOwnCredentials({ home, settings, server: { name: server, source } }, (credentials) => {
      headers = credentials;
      return read(resolveSource(source, server));
    });
  } catch (error) {
    throw scrubbedError(error, scrubber(source, headers));
  }
}
