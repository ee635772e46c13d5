import { isUtf8 } from "node:buffer";
import { isJsonMediaType, isTextMediaType } from "../../../idl/openapi/binding.ts";
import { withNote } from "../../result-notes.ts";
import { type ToolResult, textResult } from "../adapter.ts";
import { unreadableReply } from "../failures.ts";
import { type HttpReply, httpFailure, textOfReply } from "../http/client.ts";

const NOT_MODIFIED = 304;

/** `told` are the reply's headers that the caller is to see. */
export function resultOf(reply: HttpReply, url: URL, told: Record<string, string>): ToolResult {
  const { status, body } = reply;
  if (status >= 300 && status !== NOT_MODIFIED) throw httpFailure(reply, url);
  const { location, ...others } = told;
  const result = body.length === 0 ? textResult(JSON.stringify({ status, location })) : contentOf(reply, url);
  const noted = body.length === 0 ? others : told;
  return Object.keys(noted).length > 0 ? withNote(result, "headers", JSON.stringify(noted)) : result;
}

function contentOf(reply: HttpReply, url: URL): ToolResult {
  const { headers, body } = reply;
  const contentType = headers["content-type"] ?? "";
  const mimeType = contentType.split(";", 1)[0]?.trim().toLowerCase() || "application/octet-stream";
  const type = mimeType.split("/", 1)[0];
  if ((type === "image" || type === "audio") && !mimeType.endsWith("+xml")) {
    return { content: [{ type, data: body.toString("base64"), mimeType }] };
  }
  if (isJsonMediaType(mimeType)) return textResult(checkedJson(textOfReply(reply)));
  if (isTextMediaType(contentType) || (!contentType && isUtf8(body))) return textResult(textOfReply(reply));
  const resource = { uri: `loregate://reply${url.pathname}`, mimeType, blob: body.toString("base64") };
  return { content: [{ type: "resource", resource }] };
}

/** The text goes on as it came, so that no number in it is rounded. */
function checkedJson(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch {
    throw unreadableReply(`it says that it is JSON, but begins ${JSON.stringify(text.slice(0, 200))}`);
  }
}
