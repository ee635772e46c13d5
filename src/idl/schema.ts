// JSON Schemas of any dialect, rewritten into the part of 2020-12 that MCP clients and validators accept.
import { isJsonObject, type JsonObject } from "../base/json.ts";
import { listOf, mapValues, objectOf } from "../base/json-values.ts";

export interface JsonSchema {
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
  allOf?: JsonSchema[];
  anyOf?: JsonSchema[];
  [keyword: string]: unknown;
}

export interface Dialect {
  /** What stands in the place of a `$ref`, which `holder` has. */
  refer(reference: string, holder: JsonObject): JsonSchema;
  /** The same schema without the dialect's own keywords. */
  plain?(raw: JsonObject): JsonObject;
  /** Whether a property is left out, as one that only the server sets. */
  omits?(property: unknown): boolean;
}

const MAX_DEPTH = 64;
const TYPES: ReadonlySet<unknown> = new Set(["string", "number", "integer", "boolean", "object", "array", "null"]);

const isText = (value: unknown) => typeof value === "string" && value !== "";
const isCount = (value: unknown) => Number.isSafeInteger(value) && Number(value) >= 0;
// A number past 2^53 was rounded when the definition was parsed, so it is left out rather than shown wrong.
const isExact = (value: unknown) => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
const isBound = (value: unknown) => typeof value === "number" && isExact(value);

/** The keywords that are copied as they are, when their value is sound. */
const PLAIN_KEYWORDS: ReadonlyMap<string, (value: unknown) => boolean> = new Map(
  Object.entries({
    description: isText,
    format: isText,
    contentEncoding: isText,
    contentMediaType: isText,
    pattern: isPattern,
    const: isExact,
    default: isExact,
    deprecated: (value: unknown) => value === true,
    uniqueItems: (value: unknown) => value === true,
    minimum: isBound,
    maximum: isBound,
    exclusiveMinimum: isBound,
    exclusiveMaximum: isBound,
    multipleOf: (value: unknown) => isCount(value) && value !== 0,
    minLength: isCount,
    maxLength: isCount,
    minItems: isCount,
    maxItems: isCount,
    minProperties: isCount,
    maxProperties: isCount,
  }),
);

function isPattern(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(new RegExp(value, "u"));
  } catch {
    return false;
  }
}

/** The result accepts at least what the original does: a rule that cannot be carried over is left to the upstream. */
export function cleanSchema(given: unknown, dialect: Dialect, depth = 0): JsonSchema {
  if (!isJsonObject(given) || depth > MAX_DEPTH) return {};
  const raw = dialect.plain?.(given) ?? given;
  const clean = (child: unknown) => cleanSchema(child, dialect, depth + 1);
  const schema: JsonSchema = typeof raw.$ref === "string" ? { ...dialect.refer(raw.$ref, given) } : {};

  const types = [...new Set([raw.type].flat().map((type) => (type === "file" ? "string" : type)))];
  if (types.length > 0 && types.every((type) => TYPES.has(type))) {
    schema.type = types.length === 1 ? String(types[0]) : types.map(String);
  }
  copyValueRules(raw, schema);

  const properties = objectOf(raw.properties);
  const isKept = (name: string) => !dialect.omits?.(properties[name]);
  const names = Object.keys(properties).filter(isKept);
  if (isJsonObject(raw.properties)) {
    schema.properties = Object.fromEntries(names.map((name) => [name, clean(properties[name])]));
  }
  const required = [...new Set(listOf(raw.required).map(String))].filter(isKept);
  if (required.length > 0) schema.required = required;
  const extra = raw.patternProperties ? true : raw.additionalProperties;
  if (isJsonObject(extra)) schema.additionalProperties = clean(extra);
  else if (extra === true || (extra === false && names.length === Object.keys(properties).length)) {
    schema.additionalProperties = extra;
  }

  const tuple = listOf(raw.prefixItems ?? raw.items);
  const rest = isJsonObject(raw.items) ? [raw.items] : [];
  if (tuple.length > 0) schema.items = { anyOf: [...tuple, ...rest].map(clean) };
  else if (rest.length > 0 || types.includes("array")) schema.items = clean(raw.items);

  // Real definitions are full of oneOf branches that overlap, where a strict check would refuse a sound call.
  const choices = [raw.anyOf, raw.oneOf].map((list) => listOf(list).map(clean)).filter((list) => list.length > 0);
  const parts = [...listOf(raw.allOf).map(clean), ...choices.slice(1).map((anyOf) => ({ anyOf }))];
  if (choices[0]) schema.anyOf = choices[0];
  if (parts.length > 0) schema.allOf = parts;
  return raw.nullable === true || raw["x-nullable"] === true ? orNull(schema) : schema;
}

/** The keywords that hold no schema of their own: formats, bounds, choices and an example. */
function copyValueRules(raw: JsonObject, schema: JsonSchema): void {
  for (const keyword in raw) if (PLAIN_KEYWORDS.get(keyword)?.(raw[keyword])) schema[keyword] = raw[keyword];
  if (raw.type === "file") schema.format = "binary";
  if (Array.isArray(raw.enum) && raw.enum.length > 0 && raw.enum.every(isExact)) {
    // YAML reads `enum: [1, 2]` under `type: string` as numbers, which no string could equal.
    const asTyped = (value: unknown) => (raw.type === "string" && typeof value !== "object" ? String(value) : value);
    schema.enum = [...new Set(raw.enum.map(asTyped))];
  }
  const example = raw.example ?? listOf(raw.examples)[0];
  if (typeof example === "string" && example.length <= 80 && !schema.enum) schema.examples = [example];
  // Older drafts write `exclusiveMinimum: true` beside `minimum`.
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (raw[flag] !== true || !(bound in schema)) continue;
    schema[flag] = schema[bound];
    delete schema[bound];
  }
}

function orNull(schema: JsonSchema): JsonSchema {
  if (schema.$ref || schema.allOf || schema.anyOf || "const" in schema) {
    const { description, ...rest } = schema;
    return { ...(description && { description }), anyOf: [rest, { type: "null" }] };
  }
  if (schema.type) schema.type = [...new Set([schema.type, "null"].flat())];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  return schema;
}

/** A copy of a clean schema with each direct child changed. */
export function mapChildren(schema: JsonSchema, change: (child: JsonSchema) => JsonSchema): JsonSchema {
  const { properties, additionalProperties, items, allOf, anyOf } = schema;
  const copy = { ...schema };
  if (properties) copy.properties = mapValues(properties, (child) => change(child));
  if (isJsonObject(additionalProperties)) copy.additionalProperties = change(additionalProperties);
  if (items) copy.items = change(items);
  if (allOf) copy.allOf = allOf.map((child) => change(child));
  if (anyOf) copy.anyOf = anyOf.map((child) => change(child));
  return copy;
}
