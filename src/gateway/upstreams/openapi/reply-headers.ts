import type { IncomingHttpHeaders } from "node:http";
import type { HttpRequest } from "../http/client.ts";

/** Words in the names of headers that say where more is, how much there is, or what to send next. */
const TELLING =
  /(^|-)(link|location|etag|range|pages?|paging|pagination|cursor|total(count|pages|results)?|count|next(page|link|token)?|prev(ious)?|offset|marker|after|before|scroll|locator|records|entityid|continuation(token)?|continue|more|truncated|asyncoperation|deprecation|sunset|warning)(-|$)/;
/** All that a HEAD or an OPTIONS is made for. */
const OF_NO_BODY = /^(content-(type|length)|last-modified|allow|x-.*)$/;
/** Credentials, and what only the connection or a browser needs. */
const NEVER =
  /cookie|authenticat|authoriz|^access-control-|^(date|connection|transfer-encoding|content-encoding|vary)$/;
const ADDRESS = /https?:\/\/[^\s<>"]+|(?<=^|<)[/?][^\s<>"]*/g;

/** The headers that a caller needs: those that the description names for this operation, and the telling ones. */
export function headersThatMatter(
  headers: IncomingHttpHeaders,
  { method }: HttpRequest,
  declared: readonly string[],
  ownQuery: readonly string[],
): Record<string, string> {
  const hasNoBody = method === "HEAD" || method === "OPTIONS";
  const matters = (name: string) =>
    !NEVER.test(name) &&
    (TELLING.test(name) ||
      (hasNoBody && OF_NO_BODY.test(name)) ||
      (declared.includes(name) && !/^content-(type|length)$/.test(name)));
  const kept = Object.keys(headers).filter(matters);
  return Object.fromEntries(
    kept.map((name) => [name, String(headers[name]).replace(ADDRESS, (url) => without(ownQuery, url))]),
  );
}

/** The address that we called may hold a key, which the link to the next page repeats. */
function without(names: readonly string[], url: string): string {
  const [place = "", query] = url.split(/\?(.*)/s);
  const kept = query?.split("&").filter((pair) => !names.some((name) => new URLSearchParams(pair).has(name)));
  return kept?.length ? `${place}?${kept.join("&")}` : place;
}
