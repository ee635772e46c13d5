// What an address in code or configuration says about the service behind it.
import type { Destination } from "../findings.ts";

const AUTHORITY = /^(?:[\w+.:-]+:\/\/+(?:[^@/\s]*@)?)?(\$\{?[\w.-]+\}?|[a-z][\w.-]*)(?::[\w${}:-]+)?(?:[/?;,]|$)/i;
/** A name inside a cluster or a compose project, with what Kubernetes and Consul add to it. .NET has `cart.api`. */
const INNER_HOST =
  /^([a-z][\w-]*(?:\.(?:api|grpc|web))?)(\.[\w-]+\.svc(\..*)?|\.(default|local|internal|service\.consul))?$/i;

/** The names of settings that hold an address. The first group names what it is the address of. */
export const ADDRESS_SETTING = /^(.+?)[_.:-]?(?:base)?[_.-]?(addr(?:ess)?|host(?:name)?|ur[li]|endpoint)$/i;

export function innerHost(host: string): string | undefined {
  const name = INNER_HOST.exec(host)?.[1]?.toLowerCase();
  return name === "localhost" ? undefined : name;
}

/** Of "http://cart:8080/a", "cart:7070", "${CART_HOST}:80" or "${CART_URL:-http://cart}". */
export function destinationOf(address: unknown): Destination | undefined {
  // A default of `localhost` is for a developer's machine, and the deployment sets the variable.
  const withDefaults = (typeof address === "string" ? address.trim() : "").replace(
    /\$\{([\w.-]+):-?([^{}]+)\}/g,
    (_, name: string, fallback: string) => (/localhost|127\.0\.0\.1/.test(fallback) ? `\${${name}}` : fallback),
  );
  const [, host = ""] = AUTHORITY.exec(withDefaults) ?? [];
  if (host.startsWith("$")) return { setting: host.replace(/[${}]/g, "") };
  const name = innerHost(host);
  return name ? { host: name } : undefined;
}

/** A bare word is a host only under a name that says so. */
export function destinationIn(name: string, value: unknown): Destination | undefined {
  return ADDRESS_SETTING.test(name) || (typeof value === "string" && value.includes("://"))
    ? destinationOf(value)
    : undefined;
}

/** Without its registry, owner and tag. */
export const imageName = (image: string): string => image.replace(/@.*|:[^/]*$/, "").replace(/.*\//, "");
