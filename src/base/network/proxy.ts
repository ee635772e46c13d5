// Which proxy an address is reached through, by the variables that curl and most programs read.
import { BlockList, isIP } from "node:net";
import { LoregateError } from "../errors.ts";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1)$/;

const variable = (name: string) => (process.env[name] || process.env[name.toUpperCase()] || "").trim();

/** Without the brackets of an IPv6 address. */
export const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");
export const portOf = (url: URL) => Number(url.port) || (url.protocol === "https:" ? 443 : 80);

/** Undefined for a direct connection. To a proxy, loopback would mean its own machine. */
export function proxyFor(url: URL): URL | undefined {
  const name = url.protocol === "https:" ? "https_proxy" : "http_proxy";
  const address = variable(name);
  if (!address || LOOPBACK.test(hostOf(url))) return undefined;
  const exceptions = variable("no_proxy").toLowerCase();
  if (exceptions.split(/[\s,]+/).some((exception) => covers(exception, url))) return undefined;
  const proxy = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  throw new LoregateError(
    "invalid_settings",
    `$${name.toUpperCase()} is not the address of an HTTP proxy, so nothing was sent to ${url.host}.`,
    "Write it as http://HOST:PORT, or name that host in $NO_PROXY.",
  );
}

/** An entry is `*`, a range of addresses, or a host with all below it and perhaps a port. */
function covers(exception: string, url: URL): boolean {
  const host = hostOf(url).replace(/\.$/, "");
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(exception) ?? [];
  if (isIP(network)) {
    const family = isIP(network) === 4 ? "ipv4" : "ipv6";
    const range = new BlockList();
    range.addSubnet(network, Math.min(Number(bits), family === "ipv4" ? 32 : 128), family);
    return range.check(host, family);
  }
  if (exception === "*" || exception === host) return true;
  const [, name, port = portOf(url)] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(exception) ?? [];
  return Number(port) === portOf(url) && (host === name || host.endsWith(`.${name}`));
}

/** The header with the name and password of a proxy's address. */
export function proxyLogin({ username, password }: URL): Record<string, string> {
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`.replace(/%(?![\da-f]{2})/gi, "%25")));
  return username ? { "proxy-authorization": `Basic ${login.toString("base64")}` } : {};
}
