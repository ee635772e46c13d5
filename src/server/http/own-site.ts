import type { IncomingMessage } from "node:http";
import os from "node:os";
import type { MiddlewareHandler } from "hono";
import { LoregateError } from "../../base/errors.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { Env } from "./context.ts";

/** A laptop's addresses change while it serves. */
const MACHINE_NAMES_MS = 5000;
const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/** Nearly every request names the host that the one before it did. */
let last: { text?: string; address: URL | null } = { address: null };
let machine = { names: new Set<string>(), readAt: -Infinity };

/** An address as it is written in a URL. */
export const bracketed = (address: string) => (address.includes(":") ? `[${address}]` : address);

export const isLoopback = (address: string) => /^(127(\.\d+){3}|\[?::1\]?|localhost)$/.test(address);

/** Reads "name", "name:port" or a whole URL. */
function addressOf(text: string): URL | null {
  if (text !== last.text) last = { text, address: URL.parse(text.includes("://") ? text : `http://${text}`) };
  return last.address;
}

function machineNames(): ReadonlySet<string> {
  if (performance.now() - machine.readAt > MACHINE_NAMES_MS) {
    const name = os.hostname().toLowerCase();
    const [short] = name.split(".");
    const addresses = Object.values(os.networkInterfaces()).flatMap((list) => list ?? []);
    const names = [name, `${short}`, `${short}.local`, ...addresses.map(({ address }) => bracketed(address))];
    machine = { names: new Set(names), readAt: performance.now() };
  }
  return machine.names;
}

export function isOwnName(hostname: string, hosts: readonly string[]): boolean {
  const name = hostname.replace(/\.$/, "");
  return isLoopback(name) || machineNames().has(name) || hosts.some((host) => addressOf(host)?.hostname === name);
}

/** A proxy or a tunnel may be the owner's own process, but it asks for others. */
export function isRelayed({ headers }: IncomingMessage): boolean {
  return PROXY_HEADERS.some((name) => name in headers) || !isOwnName(addressOf(headers.host ?? "")?.hostname ?? "", []);
}

/** Keeps out the pages of other sites, also those whose name has been pointed at this machine (DNS rebinding). */
export function ownSiteOnly(settings: LiveSettings, boundHost: string): MiddlewareHandler<Env> {
  const bound = bracketed(boundHost);
  return (c, next) => {
    checkSite(c.env.incoming, () => [bound, ...settings.current.serve.hosts]);
    return next();
  };
}

function checkSite({ headers, method, socket }: IncomingMessage, hosts: () => string[]): void {
  const isOwn = ({ hostname }: URL) => isLoopback(hostname) || isOwnName(hostname, hosts());
  const host = /^[^@/\\]+$/.test(headers.host ?? "") ? addressOf(headers.host ?? "") : null;
  if (!host || !isOwn(host)) {
    const hint = "If this server should answer to that name, add it to serve.hosts in the settings.";
    throw new LoregateError("foreign_site", `${headers.host} is not a name of this server.`, hint);
  }
  const hint = "Pages of other sites may not call loregate. Open the address that `loregate serve` printed.";
  if (headers.origin !== undefined) {
    const origin = /^https?:\/\//.test(headers.origin) ? addressOf(headers.origin) : null;
    // The port matters: another one on this machine is another program. A proxy may have rewritten Host.
    const isOwnOrigin =
      origin &&
      (origin.host === host.host ||
        (isOwn(origin) && origin.port === String(socket.localPort)) ||
        (!isLoopback(origin.hostname) && hosts().some((name) => addressOf(name)?.host === origin.host)));
    if (!isOwnOrigin) throw new LoregateError("foreign_site", `${headers.origin} is not this server's origin.`, hint);
  }
  const site = headers["sec-fetch-site"];
  const opensPage =
    method === "GET" &&
    headers["sec-fetch-mode"] === "navigate" &&
    (headers["sec-fetch-dest"] ?? "document") === "document";
  if ((site === "cross-site" || site === "same-site") && !opensPage) {
    throw new LoregateError("foreign_site", "The request comes from a page of another site.", hint);
  }
}
