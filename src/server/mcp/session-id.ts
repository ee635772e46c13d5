// Among replicas a session's id holds all that is needed to take the session up. It proves nothing, and need not: each
// request has its caller's token, and the id holds only what that caller said or could say.
import { randomUUID } from "node:crypto";
import { holderOf } from "../../base/caller.ts";
import { contentHash } from "../../base/hash.ts";
import { type JsonObject, jsonIn } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import { knownCapabilities } from "../../gateway/upstreams/mcp/capabilities.ts";
import type { Access, Endpoint } from "./endpoint.ts";

export interface SessionFacts {
  /** The replica that opened it. */
  home: string;
  readOnly: boolean;
  capabilities: JsonObject;
}

export function newSessionId(facts: SessionFacts, endpoint: Endpoint, access: Access): string {
  const json = JSON.stringify({ ...facts, capabilities: knownCapabilities(facts.capabilities) });
  const start = `${randomUUID()}.${Buffer.from(json).toString("base64url")}`;
  return `${start}.${checkOf(start, endpoint, access)}`;
}

/** Undefined for an id that was not given to this caller at this address. */
export function factsOf(id: string, endpoint: Endpoint, access: Access): SessionFacts | undefined {
  const [random, encoded = "", check] = id.split(".");
  if (check !== checkOf(`${random}.${encoded}`, endpoint, access)) return undefined;
  const { home, readOnly, capabilities } = objectOf(jsonIn(Buffer.from(encoded, "base64url").toString()));
  return { home: String(home), readOnly: readOnly === true, capabilities: objectOf(capabilities) };
}

function checkOf(start: string, { name }: Endpoint, { caller }: Access): string {
  return contentHash(JSON.stringify([start, name, holderOf(caller)])).slice(0, 16);
}
