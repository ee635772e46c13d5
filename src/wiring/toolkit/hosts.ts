// What an address in code or configuration says about the service behind it.
import type { Destination } from "../findings.ts";
import { ADDRESS_SETTING } from "./setting-names.ts";

const AUTHORITY =
  /^(?:[\w+.:-]+:\/\/+(?:[^@/\s]*@)?)?(\$\{?[\w.-]+\}?|[a-z][\w.-]*|127\.0\.0\.1)(?::([\w${}:.-]+))?(?:(\/[\w/.-]*)|[?;,]|$)/i;
/** The developer's machine, or a name that only it knows. */
const NEAR_HOST = /^(localhost|127\.0\.0\.1)$|\.(local|localhost|internal|test)$/;
/** A name inside a cluster or a compose project, with what Kubernetes and Consul add to it. .NET has `cart.api`. */
const INNER_HOST =
  /^([a-z][\w-]*(?:\.(?:api|grpc|web))?)(\.[\w-]+\.svc(\..*)?|\.(default|local|internal|service\.consul))?$/i;

export const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, "-")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);

/** What "CartService", "cart-svc" and "carts" share. */
export const plainName = (name: string): string =>
  wordsOf(name)
    .join("")
    .replace(/(?<=.)(service|svc|server|api)$/, "")
    .replace(/s$/, "");

export function innerHost(host: string): string | undefined {
  const name = INNER_HOST.exec(host)?.[1]?.toLowerCase();
  return name === "localhost" ? undefined : name;
}

/** Of "http://cart:8080/a", "cart:7070", "${CART_HOST}:80" or "${CART_URL:-http://cart}". */
export function destinationOf(address: unknown): Destination | undefined {
  const written = typeof address === "string" ? address.trim() : "";
  const [, host = "", port = "", path] = AUTHORITY.exec(written.replace(/\$\{[\w.-]+:-?([^{}]+)\}/g, "$1")) ?? [];
  const rest = path && path !== "/" ? { path } : {};
  if (host.startsWith("$")) return { setting: host.replace(/[${}]/g, ""), ...rest };
  const name = innerHost(host);
  if (name) return { host: name, ...rest };
  // A default of `localhost` is for a developer's machine, and the deployment sets the variable.
  const setting = /^(?:\w+:\/\/)?\$\{([\w.-]+):/.exec(written)?.[1];
  return NEAR_HOST.test(host) ? { setting, port: /^\d+$/.test(port) ? port : "", ...rest } : undefined;
}

/** A bare word is a host only under a name that says so. */
export function destinationIn(name: string, value: unknown): Destination | undefined {
  const isAddress = typeof value === "string" && /:\/\/|^[a-z][\w.-]*:\d{2,5}$/.test(value);
  return isAddress || ADDRESS_SETTING.test(name) ? destinationOf(value) : undefined;
}

/** Without its registry, owner and tag. */
export const imageName = (image: string): string => image.replace(/@.*|:[^/]*$/, "").replace(/.*\//, "");
