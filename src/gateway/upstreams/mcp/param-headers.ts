import type { JsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";

/** The stateless protocol repeats in a header each argument that its schema marks with `x-mcp-header`. */
export function paramHeaders(schema: unknown, args: JsonObject): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [key, property] of Object.entries(objectOf(objectOf(schema).properties))) {
    const value = Object.hasOwn(args, key) ? args[key] : undefined;
    if (value === undefined || value === null) continue;
    const name = objectOf(property)["x-mcp-header"];
    if (typeof name !== "string") Object.assign(headers, paramHeaders(property, objectOf(value)));
    else headers[`Mcp-Param-${name}`] = encoded(typeof value === "string" ? value : JSON.stringify(value));
  }
  return headers;
}

function encoded(text: string): string {
  const isPlain = /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith("=?base64?");
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
