import http from "node:http";
import type { AgentOptions } from "node:https";
import { hostOf, portOf, proxyFor, proxyLogin } from "./proxy.ts";

/** Node's own HTTP client, which is lighter and faster than `fetch`, by way of the environment's proxy. */
export class Connections {
  readonly #agents = new Map<string, http.Agent>();

  /** `options` may read a file of certificates, which only a secure connection needs. */
  constructor(private readonly options: (isSecure: boolean) => AgentOptions = () => ({})) {}

  /** The options with which `http.request(url, …)` reaches this URL, whichever its scheme. */
  async route(url: URL, headers: http.OutgoingHttpHeaders): Promise<http.RequestOptions> {
    const proxy = proxyFor(url);
    if (!proxy || url.protocol === "https:") return { headers, agent: await this.#agent(url, proxy) };
    // Many proxies open tunnels to port 443 alone, and want a plain request with its whole URL.
    return {
      protocol: proxy.protocol,
      hostname: hostOf(proxy),
      port: portOf(proxy),
      path: url.origin + url.pathname + url.search,
      headers: { ...headers, host: url.host, ...proxyLogin(proxy) },
      ...(proxy.protocol === "https:" && { servername: proxy.hostname }),
      agent: await this.#agent(proxy),
    };
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }

  async #agent(url: URL, proxy?: URL): Promise<http.Agent> {
    const known = this.#agents.get(url.origin);
    if (known) return known;
    const isSecure = url.protocol === "https:";
    const options = this.options(isSecure);
    const { Agent } = isSecure ? await import("node:https") : http;
    const made = proxy ? (await import("./tunnel.ts")).tunnellingAgent(proxy, url, options) : new Agent(options);
    // Another request may have made one meanwhile.
    const agent = this.#agents.get(url.origin) ?? made;
    this.#agents.set(url.origin, agent);
    return agent;
  }
}
