import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { LoregateError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { bracketed } from "./own-site.ts";

export interface Binding {
  host: string;
  port: number;
  tls?: { cert: string; key: string };
}

/** Longer than clients keep an idle connection, so that they close it first and never write into a closing one. */
const OPTIONS = { keepAliveTimeout: 120_000, headersTimeout: 20_000, requestTimeout: 120_000, keepAlive: true };

export async function resolveHost(host: string): Promise<string> {
  try {
    return (await lookup(host.replace(/^\[(.*)\]$/, "$1"))).address;
  } catch (cause) {
    throw notThisMachine(host, cause);
  }
}

export function createServer(tls: Binding["tls"]): http.Server {
  if (!tls) return http.createServer(OPTIONS);
  try {
    return https.createServer({ ...OPTIONS, cert: readFileSync(tls.cert), key: readFileSync(tls.key) });
  } catch (cause) {
    const hint = "Give --tls-cert a PEM certificate, and --tls-key its PEM key without a passphrase.";
    throw new LoregateError("invalid_certificate", `Cannot serve TLS: ${messageOf(cause)}`, hint, { cause });
  }
}

/** Starts listening, and gives the address to open on this machine. */
export async function listen(server: http.Server, address: string, { host, port, tls }: Binding): Promise<string> {
  try {
    await once(server.listen(port, address), "listening");
  } catch (cause) {
    const code = systemCodeOf(cause);
    if (code !== "EADDRINUSE" && code !== "EACCES") throw notThisMachine(host, cause);
    const problem = code === "EACCES" ? "needs privileges that this user lacks" : "is already in use";
    const hint = "Choose another with --port; --port 0 takes a free one.";
    throw new LoregateError("port_in_use", `Port ${port} on ${host} ${problem}.`, hint, { cause });
  }
  const name = /^(0\.0\.0\.0|::)$/.test(address) ? "127.0.0.1" : bracketed(host.includes(":") ? address : host);
  return `${tls ? "https" : "http"}://${name}:${(server.address() as AddressInfo).port}`;
}

function notThisMachine(host: string, cause: unknown): LoregateError {
  const hint = "Give --host one of this machine's addresses, or 0.0.0.0 for all of them.";
  return new LoregateError("not_found", `Cannot listen on ${host}: ${messageOf(cause)}`, hint, { cause });
}
