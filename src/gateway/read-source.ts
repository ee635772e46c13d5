import type { Home } from "../base/home.ts";
import type { Settings } from "../base/settings/schema.ts";
import { ownCredentials } from "./guard/credentials.ts";
import type { Reading } from "./upstreams/adapter.ts";
import { adapterFor } from "./upstreams/adapters.ts";
import { scrubber } from "./upstreams/credentials.ts";
import { withDeadline } from "./upstreams/deadline.ts";
import { scrubbedError } from "./upstreams/secrets.ts";
import { isReadFromDisk, resolveSource, type Source } from "./upstreams/source.ts";

/** What a source describes now. */
export async function readSource(home: Home, settings: Settings, server: string, source: Source): Promise<Reading> {
  const { limits } = settings;
  let headers: Record<string, string> = {};
  try {
    const adapter = await adapterFor(source.kind);
    // A file is read without the variables, which need to be set only where the tools are called.
    const fromDisk = isReadFromDisk(source);
    if (!fromDisk) headers = await ownCredentials(home, settings, server, source);
    const resolved = fromDisk ? source : resolveSource(source, server);
    return await withDeadline(server, limits, undefined, (signal) =>
      adapter.read(resolved, { headers, limits, signal }),
    );
  } catch (error) {
    throw scrubbedError(error, scrubber(source, headers));
  }
}
