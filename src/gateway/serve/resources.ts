import { ProtocolError, ProtocolErrorCode, type ReadResourceResult } from "@modelcontextprotocol/server";
import { asLoregateError, LoregateError } from "../../base/errors.ts";
import type { Viewer } from "../guard/call.ts";
import { type LargeResults, RESULT_URI } from "../results/large-results.ts";
import { UpstreamError } from "../upstreams/adapter.ts";

export const RESULT_TEMPLATE = {
  name: "result",
  uriTemplate: `${RESULT_URI}{id}{?offset,fields}`,
  description: "A result that was too large to show, in parts",
};

/** The gateway's own resources are its stored results. */
export async function readOwnResource(results: LargeResults, viewer: Viewer, uri: string): Promise<ReadResourceResult> {
  try {
    if (uri.startsWith(RESULT_URI)) return await readPart(results, viewer, uri);
    throw new LoregateError(
      "not_found",
      `There is no resource ${uri.slice(0, 200)}.`,
      "Use the address that a result gave.",
    );
  } catch (error) {
    throw asProtocolError(error, uri);
  }
}

/** If more follows, a second item names its address. */
async function readPart(results: LargeResults, viewer: Viewer, uri: string): Promise<ReadResourceResult> {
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

/** Resources and prompts have no way to fail but a protocol error. An upstream's own code is kept. */
export function asProtocolError(thrown: unknown, uri?: unknown): ProtocolError {
  const error = asLoregateError(thrown);
  const isOwnCode = error instanceof UpstreamError && typeof error.status === "number" && error.status < 0;
  const isCallersFault = error.code === "not_found" || error.code === "invalid_arguments";
  const code = isOwnCode
    ? Number(error.status)
    : isCallersFault
      ? ProtocolErrorCode.InvalidParams
      : ProtocolErrorCode.InternalError;
  return new ProtocolError(code, `${error.message} ${error.hint}`, { ...error.toJSON(), uri });
}
