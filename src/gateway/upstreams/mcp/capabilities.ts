// What the gateway tells a server that its client can do.
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";
import type { ClientSide } from "../client-side.ts";

/** For callers who are not known yet. Roots are left out, since one caller's would become everyone's. */
export const FOR_ANY_CALLER: JsonObject = { elicitation: { form: {}, url: {} }, sampling: {} };

/** A server may list a tool only to clients that can answer its questions, and review has to see all tools. */
export const ALL: JsonObject = {
  ...FOR_ANY_CALLER,
  sampling: { context: {}, tools: {} },
  roots: { listChanged: true },
  tasks: { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
};

const passed = new WeakMap<JsonObject, { capabilities: JsonObject; key: string }>();
const NONE = {};

/** Those of a client's that pass through, and a key that is the same for clients that can do the same. */
export function capabilitiesOf(client: ClientSide | undefined): { capabilities: JsonObject; key: string } {
  const declared = client?.capabilities ?? NONE;
  let known = passed.get(declared);
  if (!known) {
    const capabilities = knownCapabilities(client?.isStateless ? { ...declared, tasks: undefined } : declared);
    known = { capabilities, key: JSON.stringify(capabilities) };
    passed.set(declared, known);
  }
  return known;
}

export function knownCapabilities(declared: JsonObject): JsonObject {
  return common(ALL, declared);
}

function common(known: JsonObject, declared: JsonObject): JsonObject {
  const both: JsonObject = {};
  for (const [key, value] of Object.entries(known)) {
    if (declared[key]) both[key] = isJsonObject(value) ? common(value, objectOf(declared[key])) : value;
  }
  return both;
}
