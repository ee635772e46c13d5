import http from "node:http";
import https from "node:https";
import { isIP, type Socket } from "node:net";
import tls from "node:tls";
import { hostOf, portOf, proxyLogin } from "./proxy.ts";

const OPEN_WITHIN_MS = 30_000;

/** A connection to a URL's host through a proxy. For `https:` it has TLS from end to end. */
export async function tunnel(proxy: URL, url: URL, options: tls.ConnectionOptions = {}): Promise<Socket> {
  const path = `${url.hostname}:${portOf(url)}`;
  const socket = await new Promise<Socket>((resolve, reject) => {
    const fail = (reason: string) => reject(new Error(`the proxy ${proxy.host} ${reason}`));
    const request = { method: "CONNECT", path, headers: { host: path, ...proxyLogin(proxy) }, agent: false };
    const outgoing = (proxy.protocol === "https:" ? https : http)
      .request(proxy.origin, { ...request, servername: serverNameOf(proxy), timeout: OPEN_WITHIN_MS })
      .on("timeout", () => outgoing.destroy(new Error("no answer")))
      .on("error", (error) => fail(`cannot be reached: ${error.message}`))
      .on("connect", ({ statusCode }, opened, head) => {
        if (statusCode === 200) {
          opened.unshift(head);
          return resolve(opened.setTimeout(0));
        }
        opened.destroy();
        fail(`answered ${statusCode}`);
      });
    outgoing.end();
  });
  if (url.protocol !== "https:") return socket;
  return tls.connect({ ...options, socket, host: hostOf(url), servername: serverNameOf(url) });
}

/** TLS takes no IP address as a name. */
function serverNameOf(url: URL): string {
  return isIP(hostOf(url)) ? "" : url.hostname;
}

/** Pools the tunnels to one origin. */
export function tunnellingAgent(proxy: URL, url: URL, options: https.AgentOptions): http.Agent {
  const { ca, cert, key } = options;
  const createConnection = (_: unknown, done: (error: unknown, socket?: Socket) => void) =>
    void tunnel(proxy, url, { ca, cert, key }).then((socket) => done(null, socket), done);
  return Object.assign(new (url.protocol === "https:" ? https : http).Agent(options), { createConnection });
}
