import { toText } from "../../base/files.ts";
import type { Limits } from "../../base/settings/limits.ts";
import { parseRequestJson, requestTooLarge } from "../request-json.ts";
import type { RequestContext } from "./context.ts";

/** The way for every route to read a body: within the limits, and with exact integers. */
export async function readJson(c: RequestContext, limits: Limits): Promise<unknown> {
  const { incoming } = c.env;
  if (Number(incoming.headers["content-length"]) > limits.request_bytes) throw requestTooLarge(limits);
  const bytes = await new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    incoming
      .on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= limits.request_bytes) chunks.push(chunk);
        else reject(requestTooLarge(limits));
      })
      .on("end", () => resolve(Buffer.concat(chunks)))
      .on("error", reject);
  });
  return parseRequestJson(toText(bytes), limits);
}
