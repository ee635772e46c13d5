import { contentHash } from "../base/hash.ts";
import { toServerName } from "../gateway/registry/rules.ts";
import type { Copy } from "./services.ts";

/** What frameworks put in a description whose author gave it no title. */
const NO_TITLE = /^(server|api-server|fastapi|openapi-definition|my-api|rest-api|swagger|v\d+)$/;

/** The service's own name where that is free, else with its package or repository before it. */
export function serverNameFor({ title, key, kind, origin, in: file }: Copy, taken: ReadonlySet<string>): string {
  const repository = file.repository.name;
  const own = toServerName(title);
  const base = kind === "openapi" && NO_TITLE.test(own) ? toServerName(repository) : own;
  const scope = kind === "grpc" && key.includes(".") ? key.slice(0, key.lastIndexOf(".")) : repository;
  const scoped = toServerName(`${scope.slice(-Math.max(8, 31 - base.length))}-${base}`);
  const marked = `${base.slice(0, 25)}-${contentHash(origin).slice(0, 6)}`;
  return [base, scoped].find((name) => !taken.has(name)) ?? marked;
}
