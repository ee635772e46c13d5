import { readFileSync } from "node:fs";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { noAddress } from "./failures.ts";
import type { Source } from "./source.ts";

export interface Target {
  /** Without the brackets of an IPv6 address. */
  host: string;
  port: number;
  /** HOST:PORT. */
  authority: string;
  /** What follows the port, without its slash. */
  path: string;
  tls: boolean;
}

/** A source's `HOST:PORT`, which may have a scheme before it and a path after it. */
export function targetOf({ address, tls, caFile }: Source): Target {
  if (!address) throw noAddress("--target HOST:PORT");
  const [, scheme = "", name = "", digits, path = ""] =
    /^(?:(\w+):\/\/)?(\[[\da-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?(?:\/(.*))?$/i.exec(address) ?? [];
  const isSecure = /^(https|grpcs|tls)$/i.test(scheme);
  const plainPort = scheme === "http" ? 80 : 0;
  const port = Number(digits ?? (isSecure ? 443 : plainPort));
  if (!name || port < 1 || port > 65535) {
    throw new LoregateError("invalid_arguments", "The target is not HOST:PORT.", "Write it as in 127.0.0.1:50051.");
  }
  const secure = tls ?? (isSecure || caFile !== undefined || port === 443);
  return { host: name.replace(/^\[|\]$/g, ""), port, authority: `${name}:${port}`, path, tls: secure };
}

/** The certificates to trust in place of the system's. */
export function trustedCertificates({ caFile }: Source): Buffer | undefined {
  try {
    return caFile === undefined ? undefined : readFileSync(caFile);
  } catch (cause) {
    const hint = "Name a PEM file with --ca-file.";
    throw new LoregateError("not_found", `Cannot read the certificates: ${messageOf(cause)}`, hint, { cause });
  }
}
