import type { JsonObject } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { type LargeResults, RESULT_URI } from "../results/large-results.ts";
import { callOf, type Incoming, noSuchResource } from "./requests.ts";

const RESULT_TEMPLATE = {
  name: "result",
  uriTemplate: `${RESULT_URI}{id}{?offset,fields}`,
  description: "A result that was too large to show, in parts",
};

/** The answers of a server that has nothing but the gateway's own resources. */
export const EMPTY_LISTS: Record<string, JsonObject> = {
  "resources/list": { resources: [] },
  "resources/templates/list": { resourceTemplates: [RESULT_TEMPLATE] },
  "prompts/list": { prompts: [] },
};

/** A request other than a tool's call, to a native server. */
export async function forward(gateway: Gateway, server: string, incoming: Incoming, params = incoming.params) {
  const { method } = incoming;
  return objectOf((await gateway.call({ method, ...callOf(incoming, server, method, params) })).structuredContent);
}

/** The gateway's own resources are its stored results. If more follows, a second item names its address. */
export async function readStoredPart(results: LargeResults, viewer: Viewer, uri: string): Promise<JsonObject> {
  if (!uri.startsWith(RESULT_URI)) throw noSuchResource(uri);
  const url = new URL(uri);
  const { next_offset, total_chars, text } = await results.read(viewer, {
    id: url.pathname.slice(1),
    offset: Number(url.searchParams.get("offset") ?? 0),
    fields: url.searchParams.get("fields"),
  });
  const contents = [{ uri, mimeType: "text/plain", text }];
  if (next_offset === undefined) return { contents };
  url.searchParams.set("offset", String(next_offset));
  return {
    contents: [
      ...contents,
      { uri, mimeType: "application/json", text: JSON.stringify({ next: url.href, total_chars }) },
    ],
  };
}
