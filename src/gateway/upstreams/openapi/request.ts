import type { JsonObject } from "../../../base/json.ts";
import type { HttpBinding, ParameterBinding } from "../../../idl/openapi/binding.ts";
import type { UpstreamCall } from "../adapter.ts";
import { wrongArgument } from "../failures.ts";
import { type HttpRequest, lowerCased } from "../http/client.ts";
import { requestBody } from "./request-body.ts";
import { inlineValue, pairs, percentEncode } from "./styles.ts";

/** The HTTP request of a call. No argument can replace a credential or leave its place in the URL. */
export function buildRequest(address: string, call: UpstreamCall<HttpBinding>): HttpRequest {
  const { tool, arguments: args, limits, signal } = call;
  const { method, basePath = "", server, parameters, accept = "application/json, */*;q=0.8" } = tool.binding;
  const url = new URL(server?.inPlaceOf === address.replace(/\/$/, "") ? server.url : address);
  const [template = "", fixedQuery] = tool.binding.path.replace(/#.*/, "").split("?");
  url.pathname =
    (url.pathname === "/" ? basePath : url.pathname).replace(/\/$/, "") + filledPath(template, parameters, args);

  const query = [url.search.slice(1), fixedQuery];
  const cookies: string[] = [];
  const headers: Record<string, string> = { accept };
  for (const parameter of parameters) {
    const { key, name } = parameter;
    const value = Object.hasOwn(args, key) ? args[key] : undefined;
    if (value === undefined || value === null || parameter.in === "path") continue;
    if (parameter.in === "header") {
      const text = inlineValue(name, value, parameter, (piece) => piece);
      if (/[^\t -~\xa0-\xff]/.test(text))
        throw wrongArgument(key, "is sent as a header, which takes one line of Latin text");
      headers[name.toLowerCase()] = text;
    } else if (parameter.in === "cookie") cookies.push(...pairs(name, value, parameter));
    else {
      const isOwn = (pair: string) => url.searchParams.has(decodeURIComponent(pair.split("=", 1)[0] ?? ""));
      query.push(
        pairs(name, value, parameter)
          .filter((pair) => !isOwn(pair))
          .join("&"),
      );
    }
  }
  url.search = query.filter(Boolean).join("&");

  const content = requestBody(tool.binding, args);
  const own = lowerCased(call.trace, call.headers);
  if (cookies.length > 0) own.cookie = [own.cookie ?? [], cookies].flat().join("; ");
  return {
    method,
    url,
    headers: { ...headers, ...own, ...(content && { "content-type": headers["content-type"] ?? content.mediaType }) },
    body: content?.bytes,
    signal,
    limit: { bytes: limits.reply_bytes },
    repeatable: tool.access === "read" && (method === "GET" || method === "HEAD"),
  };
}

function filledPath(template: string, parameters: readonly ParameterBinding[], args: JsonObject): string {
  const segments = template.split("/").map((segment) => {
    let key: string | undefined;
    const filled = segment.replace(/\{([^{}]+)\}/g, (placeholder, name: string) => {
      const parameter = parameters.find((candidate) => candidate.in === "path" && candidate.name === name);
      if (!parameter) return placeholder;
      key = parameter.key;
      return inlineValue(name, args[key] ?? null, parameter, percentEncode);
    });
    // Servers resolve these however they are encoded, and would answer for another path.
    if (key !== undefined && /^\.{0,2}$/.test(filled))
      throw wrongArgument(key, 'is part of the path, so it cannot be empty, "." or ".."');
    return filled;
  });
  return segments.join("/");
}
