import type { RequestContext } from "../adapter.ts";
import type { Source } from "../source.ts";
import { HttpClient, httpFailure, lowerCased, redirectOf } from "./client.ts";

const MAX_HOSTS = 4;

/** A definition's bytes. A redirect to another host is followed without the headers. */
export async function download(
  first: URL,
  source: Source,
  context: RequestContext,
  mayBeMissing: boolean,
): Promise<Buffer | undefined> {
  const client = new HttpClient(source);
  const limit = { bytes: context.limits.definition_bytes, setting: "definition_bytes" };
  try {
    for (let url = first, hosts = 1; ; hosts++) {
      const headers = lowerCased({ accept: "application/json, */*;q=0.8" }, hosts === 1 ? context.headers : {});
      const reply = await client.send({ method: "GET", url, headers, signal: context.signal, limit, repeatable: true });
      if (reply.status >= 200 && reply.status < 300) return reply.body;
      if (reply.status === 404 && mayBeMissing) return undefined;
      const next = redirectOf(reply, url);
      if (!next || !/^https?:$/.test(next.protocol) || hosts === MAX_HOSTS) throw httpFailure(reply, url);
      for (const name of first.searchParams.keys()) next.searchParams.delete(name);
      url = next;
    }
  } finally {
    client.close();
  }
}
