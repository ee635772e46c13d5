import { Agent, Pool, ProxyAgent, type RequestInit, fetch as undiciFetch } from "undici";
import { proxyFor, proxyLogin } from "./proxy.ts";

/** A `fetch` that chooses the proxy anew for each origin, so also after a redirect. */
export function proxiedFetch(options: Pool.Options = {}): typeof fetch {
  const factory = (origin: string | URL) => {
    const proxy = proxyFor(new URL(origin));
    if (!proxy) return new Pool(origin, options);
    return new ProxyAgent({ ...options, uri: proxy.origin, headers: proxyLogin(proxy), proxyTunnel: false });
  };
  // An agent fits only the `fetch` of its own version of undici, which Node's is not.
  const dispatcher = new Agent({ factory });
  return async (url, init) => {
    const request = { ...(init as RequestInit), headers: [...new Headers(init?.headers)], dispatcher };
    const response = await undiciFetch(String(url), request);
    // Libraries test for Node's own class.
    const { status, statusText, headers, body } = response;
    const own = new Response(body as ReadableStream | null, { status, statusText, headers: [...headers] });
    return Object.defineProperties(own, { url: { value: response.url }, redirected: { value: response.redirected } });
  };
}
