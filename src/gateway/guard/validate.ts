import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { objectOf, textOf } from "../../base/json-values.ts";
import { checkArguments } from "../check-arguments.ts";
import type { Middleware } from "./call.ts";

export const validate: Middleware = (next) => async (call) => {
  const subject = `${call.server.name}/${call.tool.name}`;
  const { inputSchema, binding } = call.tool.definition();
  try {
    checkArguments(subject, inputSchema, call.arguments);
  } catch (error) {
    const mediaType = call.arguments["Content-Type"] ?? objectOf(objectOf(binding).body).mediaType;
    if (!textOf(mediaType).includes("merge-patch")) throw error;
    checkArguments(subject, inputSchema, withoutRemovals(call.arguments, objectOf(inputSchema.properties)));
  }
  return next(call);
};

/** In a merge patch `null` removes a field, whatever its type. An argument that is not `known` stays, to be refused. */
function withoutRemovals(patch: JsonObject, known?: JsonObject): JsonObject {
  const kept = Object.entries(patch).filter(([key, value]) => value !== null || (known && !Object.hasOwn(known, key)));
  return Object.fromEntries(kept.map(([key, value]) => [key, isJsonObject(value) ? withoutRemovals(value) : value]));
}
