import type { ServedServer } from "../../registry/served.ts";
import { resultScrubber } from "../../upstreams/credentials.ts";
import { type Filter, filterOf } from "../filter.ts";

const lastFilters = new WeakMap<ServedServer, { headers: string; filter: Filter | undefined }>();

/** An upstream may repeat the credentials that it was given. The caller never gets them, even where masking is off. */
export function echoFilter(server: ServedServer, headers: Record<string, string>): Filter | undefined {
  const sent = JSON.stringify(headers);
  const last = lastFilters.get(server);
  if (last?.headers === sent) return last.filter;
  const scrub = resultScrubber(server.source, headers);
  const filter = scrub && filterOf(scrub);
  lastFilters.set(server, { headers: sent, filter });
  return filter;
}
